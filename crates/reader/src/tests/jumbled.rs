//! The corpus's trees with other leaves, and requests with other words, reach the corners of the
//! reader. `REINS_FUZZ_RUNS` asks for more of them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use itertools::Itertools;
use reins_intent::training::{Example, read_corpus};
use reins_intent::{Kind, Node};
use reins_script::Candidate;
use reins_table::Tables;

use super::trees::{examples, read_as_labelled};
use super::{in_sales, likeliest, tables};
use crate::{Context, NotUnderstood, Wording, complete, expect, read};

const ODD: &str = "0 1 2 -1 0% 150% 0th 99999999999999999999 79228162514264337593543950335 \
    0.0000000000000000000000000001 4294967296 18446744073709551615 1e9 9m 0000-00-00 31/02/2024 2024-13 25:61 \
    \"\" \" ' ( ) [ ] , . ; : - / % é İ ß 字 \u{301} \u{0} \n yyyy-mm Q4 May a) 1. 2. mint lemon S1 yes";

fn runs() -> usize {
    std::env::var("REINS_FUZZ_RUNS").map_or(600, |runs| runs.parse().unwrap())
}

fn assert_sound(reply: Result<Vec<Candidate>, NotUnderstood>, tables: &Tables) {
    let candidates = reply.unwrap_or_else(|missed| {
        assert!(!missed.message.is_empty());
        missed.nearest.concat()
    });
    for candidate in candidates {
        assert_eq!(candidate.script.check(&tables.catalog()).err(), None);
    }
}

fn change_leaves(node: &mut Node, tables: &Tables, random: &mut Rng) {
    let pool = match node.kind {
        Kind::Col if random.u8(..20) > 0 => tables.get("sales").unwrap().names().collect_vec(),
        Kind::Table => tables.names().collect(),
        Kind::Val | Kind::Name | Kind::Col if random.u8(..3) == 0 => ODD.split(' ').collect(),
        _ => Vec::new(),
    };
    if let Some(text) = random.choice(pool) {
        node.text = text.to_owned();
    }
    node.children
        .iter_mut()
        .for_each(|child| change_leaves(child, tables, random));
}

#[test]
fn any_tree_gives_checked_scripts_or_a_message() {
    let (tables, blocks, mut random) = (tables(), read_corpus().unwrap(), Rng::with_seed(1));
    let waiting = likeliest("Sort sales by scoops ascending.", &in_sales(&tables));
    let mut faults = Vec::new();
    for run in 0..runs() {
        let block = random.choice(&blocks).unwrap();
        let Some(request) = random.choice(&block.requests) else {
            continue;
        };
        let mut example = Example::new(block, request);
        example
            .clauses
            .iter_mut()
            .for_each(|clause| change_leaves(clause, &tables, &mut random));
        let context = Context {
            script: (run % 4 == 0).then_some(&waiting),
            ..in_sales(&tables)
        };
        if catch_unwind(AssertUnwindSafe(|| {
            assert_sound(read_as_labelled(&example, &context), &tables)
        }))
        .is_err()
        {
            faults.push(example.clauses.iter().join(" || "));
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}

#[test]
fn any_words_give_checked_scripts_or_a_message() {
    let (tables, mut random) = (tables(), Rng::with_seed(1));
    let real = examples().map(|example| example.text).collect_vec();
    let pool = ODD
        .split(' ')
        .chain(real.iter().flat_map(|text| text.split(' ')))
        .collect_vec();
    for _ in 0..runs() / 10 {
        let mut words = random.choice(&real).unwrap().split(' ').collect_vec();
        for _ in 0..=random.usize(..4) {
            let at = random.usize(..=words.len());
            words.splice(
                at..words.len().min(at + random.usize(..3)),
                [*random.choice(&pool).unwrap()],
            );
        }
        let request = words.join(" ");
        assert_sound(read(&request, &in_sales(&tables)), &tables);
        expect(&request, Wording::Description, &tables, &tables);
        complete(&request, &in_sales(&tables));
    }
}
