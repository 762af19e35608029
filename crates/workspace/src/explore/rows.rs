//! The part of a table that is on screen.

use std::ops::Range;

use reins_table::diff::{Diff, DiffWindow};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::Explorer;
use crate::Result;
use crate::storage::estimate_table_bytes;

const USUAL_ROWS: usize = 200;
const MOST_ROWS: usize = 1000;

/// Which rows and columns are on screen.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RowsQuery {
    start: Option<usize>,
    /// At most 1,000 are given.
    count: Option<usize>,
    first_column: Option<usize>,
    column_count: Option<usize>,
    /// A selection of the rows, such as a facet or a sort gives.
    view: Option<Uuid>,
}

/// Which rows of a difference are on screen.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DiffQuery {
    /// The earlier version.
    against: Uuid,
    start: Option<usize>,
    count: Option<usize>,
    only_changes: Option<bool>,
    /// A selection of the later version's rows.
    view: Option<Uuid>,
}

/// A window of a table's cells, as text.
#[derive(Serialize, ToSchema)]
pub struct Rows {
    pub(crate) start: usize,
    /// The rows in the view, or else in the version.
    pub(crate) total: usize,
    /// Where each row is in the version, which is how an edit names it.
    pub(crate) positions: Vec<usize>,
    pub(crate) cells: Vec<Vec<Option<String>>>,
}

fn row_range(start: Option<usize>, count: Option<usize>) -> Range<usize> {
    let start = start.unwrap_or(0);
    start..start.saturating_add(count.unwrap_or(USUAL_ROWS).min(MOST_ROWS))
}

impl Explorer<'_> {
    /// A window of a version's rows, or of a view's.
    pub fn rows(&self, version: Uuid, query: &RowsQuery) -> Result<Rows> {
        let table = self.table(version)?;
        let view = query
            .view
            .map(|view| self.view_rows(version, view))
            .transpose()?;
        let total = view.as_ref().map_or(table.height(), |view| view.len());
        let Range { start, end } = row_range(query.start, query.count);
        let position = |row: usize| view.as_ref().map_or(row, |view| view[row] as usize);
        let positions: Vec<_> = (start..end.min(total)).map(position).collect();
        let columns = table.columns().iter().skip(query.first_column.unwrap_or(0));
        let columns = columns.take(query.column_count.unwrap_or(usize::MAX));
        let row = |row: &usize| {
            columns
                .clone()
                .map(|column| column.optional_cell(*row))
                .collect()
        };
        let cells = positions.iter().map(row).collect();
        Ok(Rows {
            start,
            total,
            positions,
            cells,
        })
    }

    /// A window of a version's rows beside those of an earlier one.
    pub fn diff(&self, version: Uuid, query: &DiffQuery) -> Result<DiffWindow> {
        let (before, after) = (self.table(query.against)?, self.table(version)?);
        let diff = self
            .cache
            .get_or_make(&format!("diff {} {version}", query.against), || {
                Ok((Diff::new(&before, &after), estimate_table_bytes(&after)))
            })?;
        let view = query
            .view
            .map(|view| self.view_rows(version, view))
            .transpose()?;
        Ok(diff.window(
            row_range(query.start, query.count),
            query.only_changes.unwrap_or(false),
            view.as_ref().map(|rows| rows.as_slice()),
        ))
    }
}
