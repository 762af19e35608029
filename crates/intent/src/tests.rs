use itertools::Itertools;
use safetensors::SafeTensors;

use crate::training::{Composer, Example, Lesson, action_names, read_corpus};
use crate::{Names, Node, parse};

#[test]
fn the_weights_were_trained_on_this_grammar() {
    let (_, header) = SafeTensors::read_metadata(include_bytes!("../trained.safetensors")).unwrap();
    assert_eq!(
        header.metadata().as_ref().unwrap()["actions"],
        action_names().join(" ")
    );
}

#[test]
fn the_corpus_is_well_typed_and_has_every_kind() {
    let blocks = read_corpus().unwrap();
    let clauses = blocks.iter().flat_map(|block| &block.requests).flatten();
    let counts = clauses
        .flat_map(|clause| clause.tree.walk())
        .counts_by(|node| node.kind);
    let rare = crate::Kind::all().filter(|kind| counts.get(kind).is_none_or(|count| *count < 5));
    assert_eq!(rare.collect_vec(), []);
}

#[test]
fn composed_requests_keep_their_leaves_on_whole_words() {
    let blocks = read_corpus().unwrap();
    let some = blocks.iter().step_by(20).collect_vec();
    let mut composer = Composer::new(&some, 1);
    for example in some.iter().flat_map(|block| composer.compose(block)) {
        let words = crate::split_words(&example.text);
        for leaf in example
            .clauses
            .iter()
            .flat_map(Node::walk)
            .filter(|node| node.kind.is_leaf())
        {
            assert!(
                words.iter().any(|word| word.start == leaf.span.start),
                "{leaf} in {}",
                example.text
            );
        }
        assert!(
            Lesson::new(&example, &mut Vec::new()).is_some(),
            "{}",
            example.text
        );
    }
}

#[test]
fn a_badly_typed_tree_is_refused_with_what_its_node_takes() {
    let fault = |line| Example::parse(line).err().unwrap();
    assert_eq!(
        fault("sort by qty ==> sort([qty])"),
        "there is no room for [qty]; sort takes: Key+"
    );
    assert_eq!(
        fault("drop it ==> drop([notes])"),
        "[notes] is not whole words of its clause"
    );
}

/// A fault in the Rust copy of the network would show here, since training runs the Python one.
#[test]
fn most_held_out_requests_get_their_labelled_tree_first() {
    let blocks = read_corpus().unwrap();
    let held_out = blocks.iter().filter(|block| block.is_held_out());
    let examples = held_out
        .flat_map(|block| {
            block
                .requests
                .iter()
                .step_by(5)
                .map(|request| Example::new(block, request))
        })
        .collect_vec();
    let is_right = |example: &&Example| {
        let parses = parse(&example.text, &example.names).expect("the build has the base model");
        parses
            .first()
            .is_some_and(|best| best.clauses.iter().join(" ") == example.clauses.iter().join(" "))
    };
    assert!(examples.iter().filter(is_right).count() * 10 > examples.len() * 6);
}

#[test]
fn a_long_request_is_read_to_its_end() {
    let request = "Remove the notes column. ".repeat(40);
    let best = parse(request.trim(), &Names::default()).unwrap().remove(0);
    assert_eq!(best.clauses.last().unwrap().span.end, request.trim().len());
}
