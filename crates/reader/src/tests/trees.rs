//! Labelled trees, which test the exact half of reading with no network in the way.

use std::iter::repeat;

use itertools::Itertools;
use reins_execution::run;
use reins_formats::read::csv;
use reins_intent::Parse;
use reins_intent::training::Example;
use reins_script::Candidate;
use reins_table::Tables;

use super::tables;
use crate::lower::Request;
use crate::{Context, NotUnderstood, rank, read};

const MEMBERS: &str = "# These are about the members' tables.";
const BASKETS: &str = "basket,item 1,qty 1,item 2,qty 2,item 3,qty 3
A,tea,1,jam,2,rye,7\nB,oil,3,tea,1,jam,4\nC,jam,5,rye,2,oil,6\nD,rye,2,oil,8,tea,3";

fn parse_lines(lines: &str) -> impl Iterator<Item = Example> {
    let lines = lines.trim().lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| Example::parse(line).unwrap())
}

/// Those about the sales.
pub(super) fn examples() -> impl Iterator<Item = Example> {
    parse_lines(include_str!("trees.txt").split_once(MEMBERS).unwrap().0)
}

/// Each example, with its tables. The first is in view.
fn cases() -> impl Iterator<Item = (Example, Tables)> {
    let members = [
        ("members", include_str!("members.csv")),
        ("topics", "topic,word\nMoney,refund\nWeather,rain"),
        (
            "prices",
            "plan,since,fee,set by\nbasic,2024-01-01,5,Al\nbasic,2024-02-01,6,Al\nfull,2024-01-01,9,Jo",
        ),
        ("baskets", BASKETS),
    ];
    let members = Tables::from_iter(members.map(|(name, text)| (name, csv(text).unwrap())));
    let later = parse_lines(include_str!("trees.txt").split_once(MEMBERS).unwrap().1);
    (examples().zip(repeat(tables()))).chain(later.zip(repeat(members)))
}

fn in_first(tables: &Tables) -> Context<'_> {
    Context {
        current: tables.names().next(),
        ..Context::new(tables)
    }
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
    let reply =
        |example: &Example, tables: Tables| match read_as_labelled(example, &in_first(&tables)) {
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
    let replies = cases()
        .map(|(example, tables)| format!("{}\n  {}", example.text, reply(&example, tables)))
        .join("\n");
    insta::assert_snapshot!(replies);
}

/// The network may be unsure of a few, but it goes ahead on none with another result.
#[test]
fn the_words_alone_give_the_labelled_result_or_a_question() {
    let result = |candidates: &[Candidate], tables: &Tables| {
        let done = run(&candidates[0].script, tables).unwrap();
        done.tables
            .iter()
            .map(|(_, table)| table.to_rows())
            .collect_vec()
    };
    let (mut wrong, mut unsure) = (Vec::new(), Vec::new());
    for (example, tables) in cases() {
        match (
            read_as_labelled(&example, &in_first(&tables)),
            read(&example.text, &in_first(&tables)),
        ) {
            (Ok(wanted), Ok(got)) if result(&wanted, &tables) == result(&got, &tables) => {}
            (Err(_), Err(_)) => {}
            (_, Ok(got)) => wrong.push(format!("{}: {}", example.text, described(&got))),
            (Ok(_), Err(_)) => unsure.push(example.text),
        }
    }
    assert_eq!(wrong, Vec::<String>::new());
    assert!(unsure.len() * 5 < cases().count(), "{unsure:#?}");
}

#[test]
fn a_tree_that_leaves_out_a_named_value_is_only_offered() {
    let tables = tables();
    let reply = |line| read_as_labelled(&Example::parse(line).unwrap(), &in_first(&tables));
    assert!(reply(r#"the sales of S1 ==> keep(is(_ "S1"))"#).is_ok());
    let missed = reply(r#"the lemon sales with 3 scoops ==> keep(is([scoops] "3"))"#).unwrap_err();
    assert_eq!(missed.message, "I made no use of “lemon”.");
    assert_eq!(missed.nearest.len(), 1);
}

#[test]
fn the_parts_of_a_cell_change_places_or_are_parted() {
    let tables = Tables::from_iter([("t", csv("who,tag\n\"Hale, Josie\",firstName").unwrap())]);
    let line = "flip who || and snake case tag ==> set([who] to(flipped(this))) || set([tag] to(snake_case(this)))";
    let read = read_as_labelled(&Example::parse(line).unwrap(), &in_first(&tables)).unwrap();
    let done = run(&read[0].script, &tables).unwrap();
    let cell = |name| {
        done.tables
            .get("t")
            .unwrap()
            .column(name)
            .unwrap()
            .cell(0)
            .into_owned()
    };
    assert_eq!([cell("who"), cell("tag")], ["Josie Hale", "first_name"]);
}
