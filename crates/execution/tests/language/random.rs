//! The cases' steps, recombined at random on awkward tables, must run or report a problem.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use reins_execution::run;
use reins_formats::write;
use reins_script::sentence::PartKind;
use reins_script::{Code, Formula, Script, Step};
use reins_table::{Table, Tables};

use super::cases;

const COLUMNS: [&str; 7] = [
    "words", "whole", "money", "day", "unsure", "flag", "nothing",
];
const ROWS: [[&str; 7]; 4] = [
    [
        "a b;c",
        "1",
        "1.234,5",
        "2024-02-29",
        "03/04/2024",
        "true",
        "",
    ],
    ["", "", "", "", "", "", ""],
    [
        "é",
        "-999999999999999",
        "0,01",
        "0001-01-01",
        "05/06/2024",
        "false",
        "",
    ],
    ["a b;c", "0", "N/A", "9999-12-31", "03/04/2024", "true", ""],
];

/// The step's sentence with other tables, columns and numbers.
fn recombined(step: &Step, picks: &[Index]) -> Option<Step> {
    let next = std::cell::Cell::new(0);
    let pick =
        |choices: &[&'static str]| *picks[next.replace(next.get() + 1) % picks.len()].get(choices);
    let parts = step
        .sentence()
        .parts
        .into_iter()
        .map(|part| match part.kind {
            PartKind::Table => pick(&["t", "t", "u"]).to_owned(),
            PartKind::Column => pick(&COLUMNS).to_owned(),
            PartKind::Number => pick(&["0", "1", "2", "2", "99", "4000000000"]).to_owned(),
            PartKind::Text if pick(&["", "", "", "empty"]) == "empty" => "\"\"".to_owned(),
            PartKind::Formula => part
                .text
                .parse::<Formula>()
                .unwrap()
                .map_columns(&|_| Formula::column(pick(&COLUMNS)))
                .to_string(),
            _ => part.text,
        });
    Step::parse(&parts.collect::<String>()).ok()
}

#[test]
fn random_scripts_never_panic() {
    let steps: Vec<Step> = cases::all()
        .into_iter()
        .flat_map(|case| case.scripts)
        .flat_map(|(_, script)| script.steps)
        .collect();
    let step = (select(steps), prop::collection::vec(any::<Index>(), 12))
        .prop_filter_map("parses", |(step, picks)| recombined(&step, &picks));
    let config = Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let faults = std::cell::RefCell::new(Vec::new());
    let outcome = TestRunner::new(config).run(
        &(prop::collection::vec(step, 1..3), 0..=4usize, 0..=4usize),
        |(steps, own, other)| {
            let tables: Tables = [("t", own), ("u", other)]
                .map(|(name, rows)| (name, Table::from_rows(&COLUMNS, &ROWS).head(rows)))
                .into_iter()
                .collect();
            let script = Script::new(steps);
            match run(&script, &tables) {
                Ok(run) => run
                    .written
                    .iter()
                    .for_each(|(_, table)| drop(write::csv(&table.head(50)))),
                Err(problems) if problems[0].code == Code::Internal => faults
                    .borrow_mut()
                    .push(format!("{own} and {other} rows: {:?}", script.sentences())),
                Err(_) => {}
            }
            Ok(())
        },
    );
    outcome.unwrap();
    assert!(faults.borrow().is_empty(), "{}", faults.borrow().join("\n"));
}
