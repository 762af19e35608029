//! A table at one step with its failing rows, and the story of one cell.

use reins_checks::{Stage, Trace};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::Checks;
use crate::{Error, Result};

const PAGE_ROWS: usize = 50;

/// Which table to show, after which step, and what counts as failing.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CheckedRowsQuery {
    data: Option<Uuid>,
    /// Counted from 1; 0 is the table as it was read.
    step: usize,
    table: String,
    /// Rows fail if they break a check on this column. Without it, a check on whole rows.
    column: Option<String>,
    /// Rows fail only if they break this finding's check.
    finding: Option<usize>,
    only_failing: bool,
    start: usize,
}

/// A page of a table's rows, each marked if it fails.
#[derive(Serialize, ToSchema)]
pub struct CheckedRows {
    pub(crate) columns: Vec<String>,
    /// At most 50.
    pub(crate) rows: Vec<CheckedRow>,
    pub(crate) height: usize,
    pub(crate) failing: usize,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct CheckedRow {
    pub position: usize,
    pub fails: bool,
    pub cells: Vec<String>,
}

/// A cell of a table after one step.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TraceQuery {
    data: Option<Uuid>,
    step: usize,
    table: String,
    row: usize,
    column: String,
}

impl Checks<'_> {
    /// A page of a table as it is after one step, with the rows that fail marked.
    pub fn rows(&self, query: &CheckedRowsQuery) -> Result<CheckedRows> {
        let checked = self.evaluate(query.data)?;
        let history = checked.history();
        let table = history
            .table_after(query.step, &query.table)
            .ok_or(Error::NotFound("table"))?;
        let version = history.writer(query.step, &query.table);
        let is_here = |stage: &&Stage| {
            let is_about = query.finding.is_some()
                || query
                    .column
                    .as_ref()
                    .map_or(stage.columns.is_empty(), |name| {
                        stage.columns.contains(name)
                    });
            stage.step == version && stage.table == query.table && is_about
        };
        let findings = checked
            .findings
            .iter()
            .enumerate()
            .filter(|(index, _)| query.finding.is_none_or(|wanted| wanted == *index));
        let stages = findings.flat_map(|(_, finding)| finding.stages.iter().filter(is_here));
        let mut failing: Vec<usize> = stages
            .flat_map(|stage| stage.rows.iter().map(|row| *row as usize))
            .collect();
        failing.sort();
        failing.dedup();
        let positions: Vec<usize> = match query.only_failing {
            true => failing
                .iter()
                .copied()
                .skip(query.start)
                .take(PAGE_ROWS)
                .collect(),
            false => (query.start..table.height()).take(PAGE_ROWS).collect(),
        };
        let row = |position: usize| CheckedRow {
            position,
            fails: failing.binary_search(&position).is_ok(),
            cells: table
                .columns()
                .iter()
                .map(|column| column.cell(position).into_owned())
                .collect(),
        };
        Ok(CheckedRows {
            columns: table.names().map(str::to_owned).collect(),
            rows: positions.into_iter().map(row).collect(),
            height: table.height(),
            failing: failing.len(),
        })
    }

    /// A cell's source rows, and its value after each step.
    pub fn trace_cell(&self, query: &TraceQuery) -> Result<Trace> {
        let checked = self.evaluate(query.data)?;
        Ok(checked.history().trace(
            query.step,
            &query.table,
            query.row,
            std::slice::from_ref(&query.column),
        )?)
    }
}
