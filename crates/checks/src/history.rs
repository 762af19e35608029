//! Every version of every table in a run, and how each came from those before it.

use reins_execution::{Run, StepRun};
use reins_script::plan::RowOrigin;
use reins_script::steps::Action;
use reins_script::{Check, Script, Write};
use reins_table::{Table, Tables};

use super::flow::Flow;

/// A run with the flow of its columns. Checks, charts, traces and repairs all start from it.
pub struct History<'a> {
    pub(super) script: &'a Script,
    pub(super) start: &'a Tables,
    pub(super) run: &'a Run,
    /// In the order of the steps.
    pub(super) flows: Vec<Flow>,
}

/// Some columns of one version of a table.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Point {
    /// The step that wrote it, or 0 for a table as it was read.
    pub step: usize,
    pub table: String,
    pub columns: Vec<String>,
}

impl<'a> History<'a> {
    /// `run` is that of `script` on `start`.
    pub fn new(script: &'a Script, start: &'a Tables, run: &'a Run) -> History<'a> {
        let of_step = |(index, done): (usize, &'a StepRun)| {
            done.written
                .names()
                .filter_map(move |table| flow(index + 1, table, done))
        };
        History {
            script,
            start,
            run,
            flows: run.steps.iter().enumerate().flat_map(of_step).collect(),
        }
    }

    /// A table as it is after a step, counted from 1; after 0 steps it is as it was read.
    pub fn table_after(&self, step: usize, name: &str) -> Option<&'a Table> {
        match self.writer(step, name) {
            0 => self.start.get(name),
            writer => self.run.steps[writer - 1].written.get(name),
        }
    }

    /// The last step up to this one that wrote the table, or 0.
    pub fn writer(&self, step: usize, name: &str) -> usize {
        let wrote = |flow: &&Flow| flow.step <= step && flow.table == name;
        self.flows.iter().rfind(wrote).map_or(0, |flow| flow.step)
    }

    pub(super) fn flow(&self, step: usize, table: &str) -> Option<&Flow> {
        self.flows
            .iter()
            .find(|flow| flow.step == step && flow.table == table)
    }

    pub(super) fn source(&self, flow: &Flow, name: &str) -> Option<&'a Table> {
        self.run.steps[flow.step - 1].read.get(name)
    }

    /// The table that a step started from, if its rows are still in their places afterwards.
    pub(super) fn aligned_source(&self, flow: &Flow) -> Option<&'a Table> {
        let before = self.source(flow, flow.sources.first()?)?;
        let after = self.table_after(flow.step, &flow.table)?;
        (before.shares_rows_with(after) && !flow.reshaped).then_some(before)
    }

    /// The last version of the check's table that has its columns; a later step may drop them.
    pub(super) fn last_point(&self, check: &Check) -> Option<Point> {
        let columns: Vec<String> = check.columns().into_iter().map(str::to_owned).collect();
        let writers = self
            .flows
            .iter()
            .rev()
            .filter(|flow| flow.table == check.table);
        let has_columns = |step: &usize| {
            let table = self.table_after(*step, &check.table);
            table.is_some_and(|table| columns.iter().all(|name| table.position(name).is_some()))
        };
        let step = writers.map(|flow| flow.step).chain([0]).find(has_columns)?;
        Some(Point {
            step,
            table: check.table.clone(),
            columns,
        })
    }

    /// The same columns before the step that wrote them: in one table, or in several after an append.
    pub(super) fn points_before(&self, point: &Point) -> Vec<Point> {
        let Some(flow) = self.flow(point.step, &point.table) else {
            return Vec::new();
        };
        // A traced line puts the next state of a table in the place of the last.
        let step = &self.script.steps[point.step - 1];
        let earlier = self.table_after(point.step - 1, &point.table);
        if let Some(earlier) =
            earlier.filter(|_| step.origin.is_some() && matches!(step.action, Action::CopyTable(_)))
        {
            let has_columns = point
                .columns
                .iter()
                .all(|name| earlier.position(name).is_some());
            let step = self.writer(point.step - 1, &point.table);
            return has_columns
                .then(|| Point {
                    step,
                    ..point.clone()
                })
                .into_iter()
                .collect();
        }
        let in_source = |source: &String| {
            let table = self.source(flow, source)?;
            let names = point
                .columns
                .iter()
                .map(|name| flow.earlier_name(name, source, table));
            Some(Point {
                step: self.writer(point.step - 1, source),
                table: source.clone(),
                columns: names.collect::<Option<_>>()?,
            })
        };
        let is_append = flow
            .plan
            .ops
            .iter()
            .any(|op| op.access().rows == RowOrigin::Stack);
        let most = if is_append && !point.columns.is_empty() {
            usize::MAX
        } else {
            1
        };
        flow.sources
            .iter()
            .filter_map(in_source)
            .take(most)
            .collect()
    }

    /// The point's table, with the point's columns under the names that the check gives them.
    pub(super) fn table_for(&self, check: &Check, point: &Point) -> Table {
        let table = self
            .table_after(point.step, &point.table)
            .cloned()
            .unwrap_or_default();
        let named = |(then, now): (&String, &str)| Some(table.column(then).ok()?.with_name(now));
        let columns: Vec<_> = point
            .columns
            .iter()
            .zip(check.columns())
            .filter_map(named)
            .collect();
        table.with(columns)
    }
}

fn flow(step: usize, table: &str, done: &StepRun) -> Option<Flow> {
    done.lowered
        .writes
        .iter()
        .find_map(|(_, write)| match write {
            Write::Table { name, plan } if name == table => {
                Some(Flow::new(step, table, plan, done))
            }
            Write::Divide {
                family,
                plan,
                column,
            } if table.starts_with(family) => {
                let mut flow = Flow::new(step, table, plan, done);
                flow.read.push(column.clone());
                flow.divided_by = Some(column.clone());
                Some(flow)
            }
            Write::Table { .. } | Write::Divide { .. } | Write::Delete(_) => None,
        })
}
