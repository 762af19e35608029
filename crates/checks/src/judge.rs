//! Checks in free words. A model judges the different values, not the rows.

use std::collections::HashSet;

use reins_execution::rows_where;
use reins_script::wording::counted;
use reins_script::{Check, Problem};
use reins_table::Table;

use super::apply::Outcome;

const MOST_JUDGED: usize = 500;

/// Given a statement, the names of its columns and rows of their values, says which rows fit it.
pub type Judge<'a> =
    &'a (dyn Fn(&str, &[String], &[Vec<String>]) -> Result<Vec<bool>, Problem> + Sync);

pub(super) struct Verdicts {
    columns: Vec<String>,
    rejected: HashSet<Vec<String>>,
    judged: usize,
    different: usize,
}

fn cells(table: &Table, row: u32) -> Vec<String> {
    table
        .columns()
        .iter()
        .map(|column| column.cell(row as usize).into_owned())
        .collect()
}

/// The judged columns of the rows that the check sees. The rows know their positions.
fn select_judged(check: &Check, table: &Table, columns: &[String]) -> Result<Table, Problem> {
    let table = table.clone().with_row_ids(None);
    let rows = check
        .only
        .as_ref()
        .map(|only| rows_where(&table, only))
        .transpose()?;
    rows.map_or_else(|| table.clone(), |rows| table.take(rows))
        .select(columns)
}

impl Verdicts {
    pub fn ask(
        judge: Judge,
        check: &Check,
        statement: &str,
        table: &Table,
    ) -> Result<Verdicts, Problem> {
        let columns: Vec<String> = check
            .rule
            .columns()
            .into_iter()
            .map(str::to_owned)
            .collect();
        let table = select_judged(check, table, &columns)?;
        let firsts = table.distinct_rows(&columns)?;
        let is_filled = |row: &u32| {
            table
                .columns()
                .iter()
                .any(|column| !column.cell(*row as usize).is_empty())
        };
        let filled: Vec<u32> = firsts.into_iter().filter(is_filled).collect();
        let values: Vec<Vec<String>> = filled
            .iter()
            .take(MOST_JUDGED)
            .map(|row| cells(&table, *row))
            .collect();
        let fits = if values.is_empty() {
            Vec::new()
        } else {
            judge(statement, &columns, &values)?
        };
        Ok(Verdicts {
            judged: fits.len().min(values.len()),
            different: filled.len(),
            rejected: values
                .into_iter()
                .zip(fits)
                .filter(|(_, fits)| !fits)
                .map(|(value, _)| value)
                .collect(),
            columns,
        })
    }

    pub fn apply(&self, check: &Check, table: &Table) -> Result<Outcome, Problem> {
        let table = select_judged(check, table, &self.columns)?;
        let groups = table.group_by(&self.columns)?;
        let rejected: Vec<bool> = groups
            .firsts()
            .iter()
            .map(|row| self.rejected.contains(&cells(&table, *row)))
            .collect();
        let rows = (0..table.height()).filter(|row| rejected[groups.of_row()[*row] as usize]);
        Ok(Outcome {
            seen: if self.judged == 0 { 0 } else { table.height() },
            rows: rows.filter_map(|row| table.row_id(row)).collect(),
            figure: None,
        })
    }

    pub fn is_complete(&self) -> bool {
        self.judged == self.different
    }

    pub fn account(&self) -> String {
        format!(
            "The model judged {} of {}.",
            self.judged,
            counted(self.different, "different value")
        )
    }
}
