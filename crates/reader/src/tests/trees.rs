//! Labelled trees, which test the exact half of reading with no network in the way.

use itertools::Itertools;
use reins_execution::run;
use reins_intent::Parse;
use reins_intent::training::Example;
use reins_script::Candidate;

use super::{in_sales, tables};
use crate::lower::Request;
use crate::{Context, NotUnderstood, rank, read};

pub(super) fn examples() -> impl Iterator<Item = Example> {
    let lines = include_str!("trees.txt")
        .lines()
        .filter(|line| !line.starts_with('#'));
    lines.map(|line| Example::parse(line).unwrap())
}

pub(super) fn read_as_labelled(
    example: &Example,
    context: &Context<'_>,
) -> Result<Vec<Candidate>, NotUnderstood> {
    let parse = Parse {
        clauses: example.clauses.clone(),
        probability: 1.0,
    };
    rank::decide(
        &Request::new(&example.text, context),
        &[parse],
        &[],
        rank::SURE,
    )
}

fn described(candidates: &[Candidate]) -> String {
    let points = candidates.iter().flat_map(|candidate| &candidate.decisions);
    let questions = candidates[0].decisions.iter().map(|first| {
        let choices = points
            .clone()
            .filter(|point| point.question == first.question);
        format!(
            "? {} {}",
            first.question,
            choices.map(|point| &point.choice).unique().join(" | ")
        )
    });
    let open = candidates[0]
        .open
        .iter()
        .map(|(_, field)| format!("? {field}"));
    candidates[0]
        .script
        .sentences()
        .into_iter()
        .chain(questions)
        .chain(open)
        .join("\n  ")
}

#[test]
fn every_tree_gives_steps_that_run_and_say_what_was_asked() {
    let tables = tables();
    let reply = |example: &Example| match read_as_labelled(example, &in_sales(&tables)) {
        Ok(candidates) => {
            for candidate in &candidates {
                assert_eq!(
                    run(&candidate.script, &tables).err(),
                    None,
                    "{}",
                    example.text
                );
            }
            described(&candidates)
        }
        Err(missed) if missed.nearest.is_empty() => format!("Refused: {missed}"),
        Err(missed) => format!("To confirm: {}", described(&missed.nearest[0])),
    };
    let replies = examples()
        .map(|example| format!("{}\n  {}", example.text, reply(&example)))
        .join("\n");
    insta::assert_snapshot!(replies);
}

/// The network may be unsure of a few, but it goes ahead on none with another result.
#[test]
fn the_words_alone_give_the_labelled_result_or_a_question() {
    let tables = tables();
    let result = |candidates: &[Candidate]| {
        let done = run(&candidates[0].script, &tables).unwrap();
        done.tables
            .iter()
            .map(|(_, table)| table.to_rows())
            .collect_vec()
    };
    let (mut wrong, mut unsure) = (Vec::new(), Vec::new());
    for example in examples() {
        match (
            read_as_labelled(&example, &in_sales(&tables)),
            read(&example.text, &in_sales(&tables)),
        ) {
            (Ok(wanted), Ok(got)) if result(&wanted) == result(&got) => {}
            (Err(_), Err(_)) => {}
            (_, Ok(got)) => wrong.push(format!("{}: {}", example.text, described(&got))),
            (Ok(_), Err(_)) => unsure.push(example.text),
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
    assert!(unsure.len() * 5 < examples().count(), "{unsure:#?}");
}
