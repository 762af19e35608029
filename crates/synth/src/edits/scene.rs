//! One table at one point of a demonstration, and the readings that are proposed for it.

use itertools::Itertools;
use reins_execution::equals_cell;
use reins_script::{Action, Formula, Function, Step};
use reins_table::{Column, Table, Tables};

use super::trace::{Origin, Trace};
use crate::formula::{Term, find_conditions};
use crate::{sample, trial};

/// So many cells that agree leave no doubt about a row, and still make a sentence.
const MOST_STEADY: usize = 6;

/// One way to understand a part of the demonstration.
#[derive(Debug, Clone)]
pub struct Reading {
    pub label: String,
    pub steps: Vec<Step>,
    pub cost: f32,
    /// It redoes the edits, and nothing more.
    pub literal: bool,
    /// On these tables it changes no more than the edits did.
    pub idle: bool,
    /// Equal for readings with the same result.
    pub result: u64,
}

impl Reading {
    pub fn rule(steps: Vec<Step>, cost: f32) -> Reading {
        let label = steps.iter().map(|step| step.sentence().text).join(" ");
        Reading {
            label: label.trim_end_matches('.').to_owned(),
            steps,
            cost,
            literal: false,
            idle: false,
            result: 0,
        }
    }

    /// `things` completes “Just …”, for one thing and for several.
    pub fn literal(steps: Vec<Step>, count: usize, things: [&str; 2], cost: f32) -> Reading {
        Reading {
            label: format!("Just {}", things[usize::from(count != 1)]),
            steps,
            cost,
            literal: true,
            idle: true,
            result: 0,
        }
    }

    pub fn sentences(&self) -> String {
        self.steps.iter().map(|step| step.sentence().text).join(" ")
    }

    pub fn with_label(self, label: impl Into<String>) -> Reading {
        Reading {
            label: label.into(),
            ..self
        }
    }
}

pub struct Scene<'a> {
    /// As the steps so far leave them. A row's identity is its position before the edits.
    pub tables: &'a Tables,
    pub trace: &'a Trace,
    pub table: &'a Table,
    /// Whether rules are wanted, or only the literal reading.
    pub learning: bool,
}

impl Scene<'_> {
    pub fn name(&self) -> &str {
        &self.trace.name
    }

    pub fn step(&self, action: impl Into<Action>) -> Step {
        Step::new(self.name(), action)
    }

    pub fn after(&self, steps: &[Step]) -> Option<Table> {
        trial::outcome(self.tables, self.name(), steps)
    }

    /// Where the original rows that pass the test are now, each with its identity.
    pub fn positions(&self, wanted: impl Fn(u32) -> bool) -> Vec<(usize, u32)> {
        (0..self.table.height())
            .filter_map(|row| Some((row, self.table.row_id(row).filter(|id| wanted(*id))?)))
            .collect()
    }

    /// Conditions that find these rows again, one each: by content, else by position. A column that
    /// is unique here may not be so once an earlier step changes, so all count that nobody typed in.
    /// `changing` is a column that cannot serve, because the steps themselves write it.
    pub fn locate(&self, rows: &[usize], changing: Option<&str>) -> Vec<Formula> {
        let is_steady = |column: &&Column| {
            self.trace.before.position(column.name()).is_some()
                && self.trace.column(column.name()).is_none_or(|traced| {
                    traced.origin == Origin::Original && traced.typed.is_empty()
                })
        };
        let (steady, mut others): (Vec<&Column>, Vec<&Column>) =
            self.table.columns().iter().partition(is_steady);
        others.retain(|column| rows.len() == 1 || Some(column.name()) != changing);
        let content = [&steady[..], &others].concat();
        rows.iter()
            .map(|row| self.by_content(&content, steady.len(), *row))
            .collect()
    }

    fn by_content(&self, columns: &[&Column], least: usize, row: usize) -> Formula {
        let mut alike: Vec<usize> = (0..self.table.height()).collect();
        for (index, column) in columns.iter().enumerate() {
            let (keys, cell) = (column.keys(), column.keys().get(row));
            alike.retain(|other| keys.get(*other) == cell);
            if alike.len() == 1 && index + 1 >= least.min(MOST_STEADY) {
                return Formula::all(
                    columns[..=index]
                        .iter()
                        .map(|column| equals_cell(column, row)),
                );
            }
        }
        let position =
            Formula::call(Function::Row, []).then(Function::Equal, [Formula::count(row + 1)]);
        Formula::all(
            std::iter::once(position).chain(
                columns
                    .iter()
                    .take(least.min(MOST_STEADY))
                    .map(|column| equals_cell(column, row)),
            ),
        )
    }

    /// Conditions that hold on the rows `yes` and not on the rows `no`, cheapest first.
    pub fn conditions(&self, yes: &[usize], no: &[usize]) -> Vec<Term> {
        let some = |rows: &[usize]| {
            sample::spread(rows.len())
                .map(|index| rows[index])
                .collect_vec()
        };
        let (yes, no) = (some(yes), some(no));
        let rows = [&yes[..], &no].concat();
        let sources = self
            .table
            .columns()
            .iter()
            .map(|column| sample::source(column, &rows, 0.0))
            .collect_vec();
        find_conditions(
            &sources,
            &(0..yes.len()).collect_vec(),
            &(yes.len()..rows.len()).collect_vec(),
        )
    }
}

/// The rows above the last of `chosen` that the person passed over. `chosen` is sorted.
pub fn skipped_rows(chosen: &[usize]) -> Vec<usize> {
    (0..chosen.last().copied().unwrap_or(0))
        .filter(|row| chosen.binary_search(row).is_err())
        .collect()
}
