//! From one cell back to the rows that it came from, with its value after each step.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use itertools::Itertools;
use reins_execution::{Effect, execute};
use reins_script::plan::{Op, Plan, RowOrigin};
use reins_script::steps::Action;
use reins_script::{Code, Problem};
use reins_table::{Column, Table};
use serde::Serialize;
use utoipa::ToSchema;

use super::History;
use super::flow::Flow;

/// How many rows of one table are followed through a step.
const MOST_ROWS: usize = 20;

/// The rows that one cell came from, through every step.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Trace {
    /// The earliest first. Those of step 0 are the source rows, with all their cells.
    pub rows: Vec<TracedRow>,
    /// Source rows that are left out, as when a sum has thousands.
    pub more: usize,
}

/// One row of a table, as it is after a step.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TracedRow {
    pub step: usize,
    pub table: String,
    /// Counted from 0.
    pub row: usize,
    pub cells: Vec<TracedCell>,
}

/// One cell of a traced row, as it is shown.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct TracedCell {
    pub column: String,
    pub value: String,
    /// The cell that was asked about comes from this one.
    pub used: bool,
}

fn is_same_cell(a: &Column, row: usize, b: &Column, other: usize) -> bool {
    a.cell(row) == b.cell(other)
        || a.values().get(row).compare(&b.values().get(other)) == Some(Ordering::Equal)
}

/// The rows of `other` that agree with one row of `table` in each pair of columns.
fn agreeing_rows(
    table: &Table,
    row: usize,
    other: &Table,
    pairs: &[(String, String)],
) -> Vec<usize> {
    let columns = |(own, theirs): &(String, String)| {
        Some((table.column(own).ok()?, other.column(theirs).ok()?))
    };
    let pairs = pairs.iter().filter_map(columns).collect_vec();
    (0..other.height())
        .filter(|at| {
            pairs
                .iter()
                .all(|(own, theirs)| is_same_cell(own, row, theirs, *at))
        })
        .collect()
}

impl History<'_> {
    /// The cell is in the table as it is after the step; the row counts from 0.
    pub fn trace(
        &self,
        step: usize,
        table: &str,
        row: usize,
        columns: &[String],
    ) -> Result<Trace, Problem> {
        if self
            .table_after(step, table)
            .is_none_or(|table| row >= table.height())
        {
            return Err(Problem::new(
                Code::RowNotFound,
                format!("{table} has no such row at this step."),
            ));
        }
        let mut trace = Trace::default();
        let mut open = BTreeMap::from([(
            (self.writer(step, table), table.to_owned(), row),
            columns.to_vec(),
        )]);
        while let Some(((step, name, row), columns)) = open.pop_last() {
            let Some(table) = self.table_after(step, &name) else {
                continue;
            };
            let cell = |column: &Column| TracedCell {
                column: column.name().to_owned(),
                value: column.cell(row).into_owned(),
                used: columns.iter().any(|name| name == column.name()),
            };
            let cells = table
                .columns()
                .iter()
                .map(cell)
                .filter(|cell| cell.used || step == 0)
                .collect();
            trace.rows.push(TracedRow {
                step,
                table: name.clone(),
                row,
                cells,
            });
            let Some(flow) = self.flow(step, &name) else {
                continue;
            };
            for (source, rows) in self.rows_before(flow, table, row)? {
                let used = self.source_columns(flow, &source, &columns);
                if used.is_empty() && flow.sources.first() != Some(&source) && !columns.is_empty() {
                    continue;
                }
                let version = self.writer(step - 1, &source);
                let room = MOST_ROWS.saturating_sub(
                    open.keys()
                        .filter(|(at, name, _)| (*at, name) == (version, &source))
                        .count(),
                );
                trace.more += rows.len().saturating_sub(room);
                for row in rows.into_iter().take(room) {
                    open.entry((version, source.clone(), row))
                        .or_default()
                        .extend(used.clone());
                }
            }
        }
        trace.rows.reverse();
        Ok(trace)
    }

    fn source_columns(&self, flow: &Flow, source: &str, columns: &[String]) -> Vec<String> {
        let Some(table) = self.source(flow, source) else {
            return Vec::new();
        };
        let of = |name: &String| {
            let inputs = flow
                .made_from(name)
                .iter()
                .filter(|input| table.position(input).is_some());
            inputs
                .cloned()
                .chain(flow.earlier_name(name, source, table))
                .collect_vec()
        };
        columns.iter().flat_map(of).unique().collect()
    }

    /// The first primitives of a step again, on rows that know their positions in its first source.
    fn replay(&self, flow: &Flow, ops: usize) -> Result<Table, Problem> {
        let read = self.run.steps[flow.step - 1].read.iter();
        let tables = read
            .map(|(name, table)| (name, table.clone().with_row_ids(None)))
            .collect();
        let plan = Plan {
            from: flow.plan.from.clone(),
            ops: flow.plan.ops[..ops].to_vec(),
        };
        execute(&plan, &tables, &mut Effect::default())
    }

    /// For each source, the rows that one row of the step's result came from.
    fn rows_before(
        &self,
        flow: &Flow,
        result: &Table,
        row: usize,
    ) -> Result<Vec<(String, Vec<usize>)>, Problem> {
        let Some(first) = flow.sources.first().cloned() else {
            return Ok(Vec::new());
        };
        let positions = |table: &Table, rows: Vec<usize>| {
            rows.into_iter()
                .filter_map(|row| Some(table.row_id(row)? as usize))
                .collect_vec()
        };
        let twice = |names: &[String]| {
            names
                .iter()
                .map(|name| (name.clone(), name.clone()))
                .collect_vec()
        };
        let grouping =
            flow.plan
                .ops
                .iter()
                .enumerate()
                .find_map(|(index, op)| match op.access().rows {
                    RowOrigin::Group(keys) => Some((index, twice(keys))),
                    RowOrigin::Row | RowOrigin::Cell | RowOrigin::Stack => None,
                });
        let mut found = Vec::new();
        if let Some((index, keys)) = grouping {
            let rows = self.replay(flow, index)?;
            found.push((
                first,
                positions(&rows, agreeing_rows(result, row, &rows, &keys)),
            ));
        } else if let Some(column) = &flow.divided_by {
            let whole = self.replay(flow, flow.plan.ops.len())?;
            let part = agreeing_rows(result, row, &whole, &twice(std::slice::from_ref(column)));
            found.push((
                first,
                positions(&whole, part.into_iter().skip(row).take(1).collect()),
            ));
        } else if matches!(self.script.steps[flow.step - 1].action, Action::Append(_)) {
            found.extend(self.find_stacked_row(flow, self.row_in_stack(flow, row)?));
        } else if self.aligned_source(flow).is_some() {
            found.push((first, vec![row]));
        } else {
            found.push((
                first,
                positions(&self.replay(flow, flow.plan.ops.len())?, vec![row]),
            ));
        }
        found.extend(self.matched_rows(flow, result, row));
        Ok(found)
    }

    /// The position that a row of an append had before the step's condition left some out.
    fn row_in_stack(&self, flow: &Flow, row: usize) -> Result<usize, Problem> {
        let Some(Op::Filter { condition, .. }) = flow.plan.ops.last() else {
            return Ok(row);
        };
        let kept =
            reins_execution::rows_where(&self.replay(flow, flow.plan.ops.len() - 1)?, condition)?;
        Ok(kept.get(row).map_or(row, |row| *row as usize))
    }

    fn find_stacked_row(&self, flow: &Flow, mut row: usize) -> Option<(String, Vec<usize>)> {
        for source in &flow.sources {
            match row.checked_sub(self.source(flow, source)?.height()) {
                Some(further) => row = further,
                None => return Some((source.clone(), vec![row])),
            }
        }
        None
    }

    /// The rows of a join's second table that have the row's key, and the cells that it brought.
    fn matched_rows(
        &self,
        flow: &Flow,
        result: &Table,
        row: usize,
    ) -> Option<(String, Vec<usize>)> {
        let join = flow.plan.ops.iter().find_map(|op| {
            if let Op::Join(join) = op {
                Some(join)
            } else {
                None
            }
        })?;
        let name = join.right.from.as_ref()?;
        let (left, right) = (
            self.source(flow, flow.sources.first()?)?,
            self.source(flow, name)?,
        );
        let brought = result
            .names()
            .filter(|column| left.position(column).is_none());
        let brought = brought.filter_map(|column| {
            Some((column.to_owned(), flow.earlier_name(column, name, right)?))
        });
        let pairs = join.keys.iter().cloned().chain(brought).collect_vec();
        Some((name.clone(), agreeing_rows(result, row, right, &pairs)))
    }
}
