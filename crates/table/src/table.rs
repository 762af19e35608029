//! A table: named columns of one height, and the hidden identity of each row.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use polars_core::prelude::{IdxCa, IdxSize, PlSmallStr};
use rayon::prelude::*;
use reins_script::limits::{MOST_COLUMNS, MOST_ROWS};
use reins_script::wording::counted;
use reins_script::{Code, Problem, Schema};

use crate::Column;
use crate::memory::{self, BYTES_PER_CELL, Claim};
use crate::records::Records;
use crate::selection::{self, Selection};

const MOST_CELLS: usize = 500_000_000;
/// What a step needs for each row while it works: positions, keys and the like.
const WORKING_BYTES_PER_ROW: usize = 16;

/// Columns of one height. Every operation gives a new table that shares the cells.
#[derive(Debug, Clone, Default)]
pub struct Table {
    columns: Vec<Column>,
    height: usize,
    /// Which row each one is, across versions; `None` while that is its position. A row that a
    /// step added has a null, and the copies of a multiplied row share an identity.
    row_ids: Option<Selection>,
    /// What hand edits find their rows by. Only the tables of a run have it.
    pub(crate) records: Option<Records>,
    /// The file had no header, and no step has named the columns.
    pub headerless: bool,
    /// By column, the cells of the total rows that were left out when its file was read.
    pub stated_totals: BTreeMap<String, Vec<String>>,
    /// The positions of the rows that total other rows, in order.
    pub total_rows: Arc<[u32]>,
}

impl Table {
    /// The columns must be equally long, and have different names.
    pub fn new(columns: Vec<Column>) -> Table {
        Table::with_height(columns.first().map_or(0, Column::len), columns)
    }

    /// Like `new`, and there may be no columns.
    pub fn with_height(height: usize, columns: Vec<Column>) -> Table {
        debug_assert!(columns.iter().all(|column| column.len() == height));
        Table {
            columns,
            height,
            row_ids: None,
            records: None,
            headerless: false,
            total_rows: Arc::default(),
            stated_totals: BTreeMap::new(),
        }
    }

    /// A table of cells as typed; a short row ends in blanks.
    pub fn from_rows<N: AsRef<str>, R: AsRef<[C]>, C: AsRef<str>>(
        names: &[N],
        rows: &[R],
    ) -> Table {
        let column = |(index, name): (usize, &N)| {
            Column::from_cells(
                name.as_ref(),
                rows.iter()
                    .map(|row| row.as_ref().get(index).map_or("", AsRef::as_ref)),
            )
        };
        Table::with_height(rows.len(), names.iter().enumerate().map(column).collect())
    }

    /// Every row as it is shown. For small tables.
    pub fn to_rows(&self) -> Vec<Vec<String>> {
        (0..self.height)
            .map(|row| {
                self.columns
                    .iter()
                    .map(|column| column.cell(row).into_owned())
                    .collect()
            })
            .collect()
    }

    /// From left to right.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The columns' names, from left to right.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(Column::name)
    }

    /// How many rows there are.
    pub fn height(&self) -> usize {
        self.height
    }

    /// How many columns there are.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// Where the column of exactly this name is.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names().position(|known| known == name)
    }

    /// The column, or a problem that offers the nearest name.
    pub fn column(&self, name: &str) -> Result<&Column, Problem> {
        match self.position(name) {
            Some(index) => Ok(&self.columns[index]),
            None => Err(Schema::new(self.names().map(|name| (name, None)))
                .unknown_column("The table", name)),
        }
    }

    /// The names and types. Types that are not yet known are inferred, in parallel.
    pub fn schema(&self) -> Schema {
        Column::infer_standard_types(&self.columns);
        let fields: Vec<_> = self.columns.par_iter().map(Column::field).collect();
        fields.into_iter().collect()
    }

    /// The same rows with other columns.
    pub fn with_columns(&self, columns: Vec<Column>) -> Table {
        debug_assert!(columns.iter().all(|column| column.len() == self.height));
        Table {
            columns,
            height: self.height,
            row_ids: self.row_ids.clone(),
            records: self.records.clone(),
            headerless: self.headerless,
            stated_totals: self.stated_totals.clone(),
            total_rows: self.total_rows.clone(),
        }
    }

    /// Each column replaces its namesake, or else goes at the end.
    pub fn with(mut self, columns: impl IntoIterator<Item = Column>) -> Table {
        for column in columns {
            match self.position(column.name()) {
                Some(index) => self.columns[index] = column,
                None => self.columns.push(column),
            }
        }
        self
    }

    /// Only these columns, in this order.
    pub fn select<N: AsRef<str>>(&self, names: &[N]) -> Result<Table, Problem> {
        Ok(self.with_columns(
            names
                .iter()
                .map(|name| self.column(name.as_ref()).cloned())
                .collect::<Result<_, _>>()?,
        ))
    }

    /// All columns but these. A name that it lacks is ignored.
    pub fn without<N: AsRef<str>>(&self, names: &[N]) -> Table {
        let stays = |column: &&Column| !names.iter().any(|name| name.as_ref() == column.name());
        self.with_columns(self.columns.iter().filter(stays).cloned().collect())
    }

    /// The rows at these positions, which must exist.
    pub fn take(&self, rows: Vec<u32>) -> Table {
        if rows.len() == self.height
            && rows
                .iter()
                .enumerate()
                .all(|(index, row)| index == *row as usize)
        {
            return self.clone();
        }
        self.select_rows(Arc::new(IdxCa::from_vec(PlSmallStr::EMPTY, rows)))
    }

    /// Like `take`; `None` gives a row of blanks.
    pub fn take_or_blank(&self, rows: impl IntoIterator<Item = Option<u32>>) -> Table {
        self.select_rows(Arc::new(rows.into_iter().collect()))
    }

    /// At most so many rows, from the top.
    pub fn head(&self, rows: usize) -> Table {
        self.take((0..rows.min(self.height) as u32).collect())
    }

    /// Like `take_or_blank`, for a selection that has been made already.
    pub fn select_rows(&self, rows: Selection) -> Table {
        // Columns that were selected together share one list of rows, and go on sharing one.
        let mut composed: HashMap<*const IdxCa, Selection> = HashMap::new();
        let mut compose = |earlier: Option<&Selection>| match earlier {
            Some(earlier) => Arc::clone(
                composed
                    .entry(Arc::as_ptr(earlier))
                    .or_insert_with(|| selection::compose(earlier, &rows)),
            ),
            None => Arc::clone(&rows),
        };
        let columns = self
            .columns
            .iter()
            .map(|column| column.select_rows(&mut compose))
            .collect();
        let is_total = |row: Option<u32>| row.is_some_and(|row| self.is_total(row as usize));
        let total_rows = match self.total_rows.is_empty() {
            true => Arc::default(),
            false => (0..)
                .zip(rows.iter())
                .filter(|(_, row)| is_total(*row))
                .map(|(at, _)| at)
                .collect(),
        };
        Table {
            columns,
            total_rows,
            height: rows.len(),
            row_ids: Some(compose(self.row_ids.as_ref())),
            records: self
                .records
                .as_ref()
                .map(|records| records.select(&mut compose)),
            headerless: self.headerless,
            stated_totals: BTreeMap::new(),
        }
    }

    /// Whether the row totals other rows.
    pub fn is_total(&self, row: usize) -> bool {
        self.total_rows.binary_search(&(row as u32)).is_ok()
    }

    /// The rows that are data.
    pub fn without_totals(&self) -> Table {
        if self.total_rows.is_empty() {
            return self.clone();
        }
        self.take(
            (0..self.height as u32)
                .filter(|row| !self.is_total(*row as usize))
                .collect(),
        )
    }

    /// The rows of totals that tables have once they stand under one another.
    pub fn stack_total_rows<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Arc<[u32]> {
        let (mut rows, mut above) = (Vec::new(), 0);
        for table in tables {
            rows.extend(table.total_rows.iter().map(|row| above + row));
            above += table.height as u32;
        }
        rows.into()
    }

    /// A row's identity across versions; `None` if a step added the row.
    pub fn row_id(&self, row: usize) -> Option<u32> {
        self.row_ids
            .as_ref()
            .map_or(Some(row as IdxSize), |ids| ids.get(row))
    }

    /// Every row's identity, unless that is still its position.
    pub fn row_ids(&self) -> Option<&Arc<IdxCa>> {
        self.row_ids.as_ref()
    }

    /// Whether it is known, without looking at them, that both have the same rows in the same places.
    pub fn shares_rows_with(&self, other: &Table) -> bool {
        let ids = |table: &Table| table.row_ids().map(Arc::as_ptr);
        self.height == other.height && ids(self) == ids(other)
    }

    /// The same cells with other identities. `None` makes each row its position.
    pub fn with_row_ids(self, row_ids: Option<Arc<IdxCa>>) -> Table {
        Table { row_ids, ..self }
    }

    /// Refuses to make this table into one that would outgrow memory.
    pub fn claim_memory(&self, rows: usize, columns: usize) -> Result<Claim, Problem> {
        Table::check_size(rows, columns)?;
        let new_cells = (rows * columns).saturating_sub(self.height * self.width());
        memory::claim(
            new_cells * BYTES_PER_CELL + rows * WORKING_BYTES_PER_ROW,
            || {
                let (rows, columns) = (counted(rows, "row"), counted(columns, "column"));
                format!("The result, of {rows} and {columns},")
            },
        )
    }

    /// A computed column needs room even if it replaces one, since that is kept too.
    pub fn claim_column_memory(&self) -> Result<Claim, Problem> {
        let subject = || format!("A column of {}", counted(self.height, "row"));
        memory::claim(self.height * BYTES_PER_CELL, subject)
    }

    /// Refuses a size that no table may have, however much memory there is.
    pub fn check_size(rows: usize, columns: usize) -> Result<(), Problem> {
        if rows <= MOST_ROWS
            && columns <= MOST_COLUMNS
            && rows.saturating_mul(columns) <= MOST_CELLS
        {
            return Ok(());
        }
        let size = [
            (rows, "row"),
            (columns, "column"),
            (MOST_ROWS, "row"),
            (MOST_COLUMNS, "column"),
            (MOST_CELLS, "cell"),
        ];
        let [rows, columns, most_rows, most_columns, most_cells] =
            size.map(|(count, noun)| counted(count, noun));
        let message = format!(
            "The result would have {rows} and {columns}. A table can have {most_rows}, {most_columns} and {most_cells}. Filter or summarise first."
        );
        Err(Problem::new(Code::TooLarge, message))
    }
}
