//! One check on one table.

use std::sync::Arc;

use itertools::Itertools;
use reins_execution::{Effect, execute, rows_where, sort_rows};
use reins_script::check::{Evaluation, OtherTable, Shortcut, at_start};
use reins_script::steps::Target;
use reins_script::{Check, Formula, Function, Problem, Type};
use reins_table::{Column, Table, Tables};

use super::History;

#[derive(Debug, Clone, Default)]
pub(super) struct Outcome {
    /// The rows that had something to check.
    pub seen: usize,
    pub rows: Arc<[u32]>,
    /// For a broken rule about the whole table, what was found.
    pub figure: Option<String>,
}

impl Outcome {
    pub fn failing(&self) -> usize {
        self.rows.len() + usize::from(self.figure.is_some())
    }
}

impl History<'_> {
    pub(super) fn apply(&self, check: &Check, table: &Table) -> Result<Outcome, Problem> {
        // With fresh identities, the rows that come out of the plan know their positions.
        let table = table.clone().with_row_ids(None);
        let seen = count_seen(check, &table)?;
        if let Some(shortcut) = check.rule.shortcut().filter(|_| check.only.is_none())
            && shortcut_holds(shortcut, &table)?
        {
            return Ok(Outcome {
                seen,
                ..Outcome::default()
            });
        }
        let tables = self.tables_for(check, table)?;
        let Some(plan) = check.lower(&tables.catalog())? else {
            return Ok(Outcome::default());
        };
        let found = execute(&plan, &tables, &mut Effect::default())?;
        if let Evaluation::Figure(what) = check.rule.evaluation() {
            return Ok(Outcome {
                seen,
                rows: Arc::default(),
                figure: describe_figure(what, &found),
            });
        }
        let rows = (0..found.height())
            .filter_map(|row| found.row_id(row))
            .collect();
        Ok(Outcome {
            seen,
            rows,
            figure: None,
        })
    }

    pub(super) fn tables_for(&self, check: &Check, table: Table) -> Result<Tables, Problem> {
        let mut tables = Tables::default();
        match check.rule.other_table() {
            Some(OtherTable::AtStart(other)) => {
                tables.insert(at_start(other), self.start.table(other)?.clone());
            }
            Some(OtherTable::AtEnd(other)) => {
                let last = self.table_after(usize::MAX, other);
                tables.insert(
                    other,
                    last.map_or_else(|| self.start.table(other), Ok)?.clone(),
                );
            }
            None => {}
        }
        tables.insert(&check.table, table);
        Ok(tables)
    }
}

pub(super) fn describe_figure(what: &str, found: &Table) -> Option<String> {
    let cells = found.to_rows().pop()?;
    let shown = |cell: &String| {
        if cell.is_empty() {
            "blank".to_owned()
        } else {
            cell.clone()
        }
    };
    Some(format!(
        "The {what} is {}.",
        cells.iter().map(shown).join(", not ")
    ))
}

fn count_blanks(column: &Column) -> usize {
    match column.is_as_typed() {
        true => column.text().null_count(),
        false => column.values().blanks(),
    }
}

/// A rule about values has seen nothing in a row without them.
pub(super) fn count_seen(check: &Check, table: &Table) -> Result<usize, Problem> {
    let needs_values = !check.rule.definition().sees_blanks;
    let subject = check
        .rule
        .columns()
        .first()
        .copied()
        .filter(|_| needs_values);
    let Some(only) = &check.only else {
        let blanks = subject
            .map(|name| table.column(name).map(count_blanks))
            .transpose()?;
        return Ok(table.height() - blanks.unwrap_or(0));
    };
    let filled = subject.map(|name| Formula::column(name).then(Function::NotBlank, []));
    // The plan reads a dirty column more leniently, and reports a condition that is really wrong.
    let rows = rows_where(
        table,
        &Formula::all([only.clone()].into_iter().chain(filled)),
    );
    Ok(rows.map_or(table.height(), |rows| rows.len()))
}

fn shortcut_holds(shortcut: Shortcut<'_>, table: &Table) -> Result<bool, Problem> {
    let height = table.height();
    Ok(match shortcut {
        Shortcut::NoBlanks(column) => table.column(column)?.values().blanks() == 0,
        Shortcut::HasType(column, is) => {
            let column = table.column(column)?;
            let fits = match is {
                Target::Text => return Ok(true),
                Target::Number => column.kind().is_number(),
                Target::WholeNumber => column.kind() == Type::Integer,
                Target::Date | Target::DateTime => column.kind().is_day(),
                Target::Time => column.kind() == Type::Time,
                Target::YesNo => column.kind() == Type::Boolean,
            };
            fits && column.values().blanks() == count_blanks(column)
        }
        Shortcut::UniqueKeys(columns) => table.distinct_rows(columns)?.len() == height,
        Shortcut::UniqueRows => table.group_by(&table.names().collect_vec())?.len() == height,
        // This also respects an order that a step gave to a column's values.
        Shortcut::Sorted(by) => sort_rows(table, by)?.is_sorted(),
    })
}
