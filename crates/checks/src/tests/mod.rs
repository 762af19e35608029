mod blame;
mod guards;
mod repairs;
mod rules;

use itertools::Itertools;
use reins_execution::{Run, run};
use reins_script::{Check, Script};
use reins_table::{Table, Tables};

use super::*;

/// Rows are separated by ` / `, and cells by commas.
fn table(text: &str) -> Table {
    let rows = text
        .split(" / ")
        .map(|row| row.split(',').collect_vec())
        .collect_vec();
    Table::from_rows(&rows[0], &rows[1..])
}

struct Trial {
    script: Script,
    start: Tables,
    run: Run,
}

fn trial(tables: &[(&str, &str)], steps: &str, checks: &[&str]) -> Trial {
    let start: Tables = tables
        .iter()
        .map(|(name, text)| (*name, table(text)))
        .collect();
    let checks = checks
        .iter()
        .map(|text| Check::parse(text).unwrap())
        .collect();
    let script = Script {
        checks,
        ..Script::parse(steps).unwrap()
    };
    let run = run(&script, &start).unwrap();
    Trial { script, start, run }
}

impl Trial {
    fn history(&self) -> History<'_> {
        History::new(&self.script, &self.start, &self.run)
    }

    fn findings(&self) -> Vec<Finding> {
        self.history().examine(Depth::EveryStep, None)
    }

    fn repairs(&self, index: usize) -> Vec<(String, Option<String>)> {
        let repairs = repairs(&self.history(), &self.findings(), index, &|| true);
        assert!(
            repairs
                .iter()
                .all(|repair| repair.script.checks == self.script.checks)
        );
        repairs
            .into_iter()
            .map(|repair| (repair.text, repair.loss))
            .collect()
    }
}

fn approximate_amounts() -> Trial {
    let steps = "Sort t by qty descending.\n\
        Convert amount of t to numbers, leaving blank those that do not convert.\n\
        Add a column price to t, computed as amount / qty.\nSort t by qty.";
    trial(
        &[("t", "amount,qty / 10,2 / ~50,5 / 30,3")],
        steps,
        &["In t, price must never be blank."],
    )
}
