//! The check that the rows of a file add up to the totals that it states.

use reins_script::check::kinds;
use reins_script::{Check, Code, Problem};
use reins_table::Table;
use reins_table::stated_totals::{compare_total, partition_columns};

use super::apply::Outcome;

const MOST_CHECKS: usize = 10;

/// The checks that keep a table's totals. Where some columns add up, the others hold rates or means.
pub fn checks(name: &str, table: &Table) -> Vec<Check> {
    let (right, wrong) = partition_columns(table);
    let columns = if right.is_empty() { wrong } else { right };
    let check = |column: &str| {
        Check::new(
            name,
            kinds::StatedTotal {
                column: column.to_owned(),
            },
        )
    };
    columns.into_iter().take(MOST_CHECKS).map(check).collect()
}

pub(super) fn apply(table: &Table, column: &str) -> Result<Outcome, Problem> {
    table.column(column)?;
    let (sum, stated) = compare_total(table, column).ok_or_else(|| {
        Problem::new(
            Code::Unsupported,
            "No row of totals was left out when the file was read.",
        )
    })?;
    Ok(Outcome {
        seen: table.height(),
        figure: (sum != stated)
            .then(|| format!("The rows add up to {sum}, but the file states {stated}.")),
        ..Outcome::default()
    })
}
