//! Compares what a script gives under different choices, and says it in a few words.

use itertools::Itertools;
use reins_execution::Run;
use reins_script::wording::counted;
use reins_script::{Problem, Script, Value};
use reins_table::{Column, Table};

use crate::stack::hash_rows;

const SHOWN_CELLS: usize = 4;

pub(crate) type Outcome = Result<Run, Vec<Problem>>;

/// The tables that a person gets from a run.
fn results<'r>(script: &Script, run: &'r Run) -> Vec<(&'r str, &'r Table)> {
    let is_result = |(name, _): &(&str, &Table)| {
        run.written.is_empty()
            || run.written.get(name).is_some()
            || script.outputs.iter().any(|output| output.table == *name)
    };
    run.tables
        .iter()
        .filter(is_result)
        .sorted_by_key(|(name, _)| *name)
        .collect()
}

/// Whether `own` has the rows of `other` in the columns of `other`. Their order may differ, as
/// it does when the same columns are unpivoted in another order.
fn has_rows_of(own: &Table, other: &Table) -> bool {
    let sum = |table: &Table| {
        let columns: Option<Vec<&Column>> =
            other.names().map(|name| table.column(name).ok()).collect();
        Some(
            hash_rows(table.height(), columns?.into_iter())
                .into_iter()
                .fold(0, u64::wrapping_add),
        )
    };
    own.height() == other.height() && sum(own) == sum(other)
}

pub(crate) fn agree(script: &Script, own: &Outcome, other: &Outcome, may_be_wider: bool) -> bool {
    let (Ok(own), Ok(other)) = (own, other) else {
        return false;
    };
    let (own, other) = (results(script, own), results(script, other));
    own.len() == other.len()
        && own
            .iter()
            .zip(other)
            .all(|((name, own), (other_name, other))| {
                *name == other_name
                    && (may_be_wider || own.width() == other.width())
                    && has_rows_of(own, other)
            })
}

/// Such as “gives 12 rows, and total adds up to 340”.
pub(crate) fn summarise(outcome: &Outcome) -> String {
    let Some((_, table)) = outcome.as_ref().ok().and_then(Run::final_table) else {
        return "the script cannot run yet".to_owned();
    };
    if table.height() == 1 && table.width() <= SHOWN_CELLS {
        let cell = |column: &Column| format!("{} {}", column.name(), column.evidence(0).cell);
        return format!("gives {}", table.columns().iter().map(cell).join(", "));
    }
    let rows = format!("gives {}", counted(table.height(), "row"));
    let figures = table
        .columns()
        .iter()
        .rfind(|column| column.kind().is_number());
    figures.map_or(rows.clone(), |column| {
        let sum: f64 = column
            .values()
            .iter()
            .filter_map(|value| value.as_f64())
            .sum();
        let sum = Value::float((sum * 1e4).round() / 1e4 + 0.0);
        format!("{rows}, and {} adds up to {sum}", column.name())
    })
}
