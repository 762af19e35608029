use itertools::Itertools;
use reins_table::{Table, Tables};

use crate::{Wording, expect};

const TRIPS: &str = "\
trip_id|driver|email|phone|depot|state|left_on|back_on|start_time|km|rate|cost|fuel|status|plate|size
T01|Ann Lee|ann@x.org|555-010-2030|Leeds|OR|2024-01-15|2024-01-17|09:00|120|0.5|60|$40.10|done|AB-123|Short
T02|Bo Chen|bo@x.org|555-010-2031|York|TX|2024-02-20|2024-02-21|10:30|300|0.25|75|$12.00|cancelled|CD-456|Medium
T03|Cy Diaz||555-010-2032|Leeds|TX|2024-03-05|2024-03-09|14:15|480|0.5|240|$1,200.50|done|EF-789|Long
T04|Di Roy|di@x.org|555-010-2033|Hull|OR|2024-04-22|2024-04-30|16:00|500|0.75|375|$9.99|planned|GH-012|Long
T05|Ed Fox|ed@x.org|555-010-2034|York|CO|2024-05-13|2024-05-14|08:45|650|0.1|65|$80.00|done|IJ-345|Long";

fn table(text: &str) -> Table {
    let rows = text
        .lines()
        .map(|line| line.split('|').collect_vec())
        .collect_vec();
    Table::from_rows(&rows[0], &rows[1..])
}

fn sentences(words: &str, wording: Wording, result: &Tables, start: &Tables) -> String {
    let checks = expect(words, wording, result, start).checks;
    checks
        .iter()
        .map(|check| check.sentence().text.replace("In trips, ", ""))
        .join(" ")
}

/// Each line of `descriptions.txt` is a description of the trips, and after `=>` the checks that it gives.
#[test]
fn seven_in_eight_descriptions_give_exactly_their_checks() {
    let tables = Tables::from_iter([("trips", table(TRIPS))]);
    let cases = include_str!("descriptions.txt")
        .lines()
        .filter_map(|line| line.split_once("=>"));
    let wrong = |(words, wanted): (&str, &str)| {
        let found = sentences(words.trim(), Wording::Description, &tables, &tables);
        (found != wanted.trim()).then(|| format!("{words}=> {found}"))
    };
    // Each training misses a few, and not the same few.
    let wrong = cases.clone().filter_map(wrong).collect_vec();
    assert!(wrong.len() * 8 < cases.count(), "\n{}", wrong.join("\n"));
    println!("{}", wrong.join("\n"));
}

#[test]
fn a_request_finds_its_values_in_the_table_as_it_was() {
    let start = Tables::from_iter([("trips", table(TRIPS))]);
    let result = Tables::from_iter([("trips", table(TRIPS).take(vec![0, 2]))]);
    let found = |words| sentences(words, Wording::Request, &result, &start);
    assert_eq!(
        found("drop the cancelled trips"),
        r#"status must never be "cancelled", in any letter case."#
    );
    assert_eq!(
        found("don't lose any rows"),
        "there must be as many rows as trips had at the start."
    );
    assert_eq!(
        found("the total cost must stay the same"),
        "the total of cost must be that of cost in trips at the start."
    );
}

#[test]
fn keys_are_looked_for_in_the_table_that_is_named() {
    let tables = Tables::from_iter([
        ("depots", table("depot|beds\nLeeds|4")),
        ("trips", table(TRIPS)),
    ]);
    let found = sentences(
        "Every depot must be found in depots.",
        Wording::Description,
        &tables,
        &tables,
    );
    assert_eq!(found, "every depot must be found in depot of depots.");
}

#[test]
fn sentences_that_give_nothing_are_told() {
    let tables = Tables::from_iter([("trips", table(TRIPS))]);
    let expected = expect(
        "Make it nice. km must be positive.",
        Wording::Description,
        &tables,
        &tables,
    );
    assert_eq!(expected.unread, ["Make it nice."]);
}

#[test]
fn no_beginning_of_a_description_is_too_odd() {
    let tables = Tables::from_iter([("trips", table(TRIPS))]);
    for line in include_str!("descriptions.txt").lines().step_by(3) {
        let words = line.split("=>").next().unwrap().split(' ').collect_vec();
        let pieces = (1..words.len())
            .flat_map(|cut| [words[..cut].join(" "), words[cut..].join(" ")])
            .join("\n");
        let checks = expect(&pieces, Wording::Request, &tables, &tables).checks;
        assert!(checks.iter().all(|check| check.table == "trips"));
    }
}

#[test]
fn the_best_rank_is_the_smallest() {
    let tables = Tables::from_iter([("trips", table("team|rank\nAsh|1\nElm|2\nOak|3"))]);
    assert_eq!(
        sentences(
            "Sort by rank, best first.",
            Wording::Description,
            &tables,
            &tables
        ),
        "the rows must be in order of rank ascending."
    );
}

#[test]
fn the_top_rows_are_checked_against_their_source_or_named_as_unchecked() {
    let words = "Keep the 2 rows with the highest cost.";
    let best = ("best", table(TRIPS).take(vec![0, 1]));
    let both = Tables::from_iter([("trips", table(TRIPS)), best.clone()]);
    let found = sentences(words, Wording::Description, &both, &both);
    assert!(
        found.contains("the 2 highest values that it had in trips"),
        "{found}"
    );
    let alone = Tables::from_iter([best]);
    assert_eq!(
        expect(words, Wording::Description, &alone, &alone).unread,
        [words]
    );
}

#[test]
fn a_plain_rule_fails_though_most_rows_break_it() {
    let tables = Tables::from_iter([("trips", table(TRIPS))]);
    let checks = expect(
        "km must be at most 200.",
        Wording::Description,
        &tables,
        &tables,
    )
    .checks;
    assert_eq!(checks.iter().map(|check| check.warn).collect_vec(), [false]);
}
