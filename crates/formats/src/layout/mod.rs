//! Finds the tables in a grid of cells: their headers, their data, and what is neither.

mod block;
mod body;
mod footer;
mod header;
mod labels;
mod merged;
pub mod names;
mod report;
mod stub;
mod tables;
mod totals;

use itertools::Itertools;
use reins_script::Problem;
use reins_script::wording::{counted, listed};
use reins_table::{Column, Table};

use crate::found::{FoundTable, Notice};
use crate::grid::{Area, BLANK_ROW, Grid, column_letters};
use crate::limits;
use crate::message::bad_file;
use crate::options::ReadOptions;
use crate::request::ReadRequest;
use crate::shape::number;
use block::Block;
use header::Head;
use tables::Piece;

/// A table comes first if it has this many times the cells of the short ones above it.
const MAIN_TIMES: usize = 3;
const SUMMARY_ROWS: usize = 12;

/// The tables in a grid that has rows.
pub fn tables(grid: &Grid, request: &ReadRequest) -> Result<Vec<FoundTable>, Problem> {
    let options = request.options;
    let mut whole = Block::whole(grid);
    if let Some(range) = &options.range {
        let area = Area::parse(range)
            .ok_or_else(|| bad_file(format!("“{range}” is not a range. Write it like B9:F19.")))?;
        whole
            .rows
            .retain(|row| area.rows.contains(&grid.row(*row).number));
        whole = whole.narrowed(area.columns.start..area.columns.end.min(grid.width));
        if whole.len() == 0 {
            return Err(bad_file(format!("There is nothing in the range {range}.")));
        }
    }
    let is_one = options.one_table
        || options.keep_empty_rows
        || options.range.is_some()
        || options.header_row.is_some() && options.table.is_none();
    let pieces = if is_one {
        vec![Piece {
            block: whole,
            above: Vec::new(),
            beside: Vec::new(),
        }]
    } else {
        tables::split(&whole)
    };
    let count = pieces.len();
    limits::allow_tables(count)?;
    if let Some(table) = options
        .table
        .filter(|table| !is_one && !(1..=count).contains(table))
    {
        return Err(bad_file(format!(
            "There is no table {table}: it holds {}.",
            counted(count, "table")
        )));
    }
    let mut found = Vec::new();
    for (number, piece) in (1..)
        .zip(&pieces)
        .filter(|(number, _)| is_one || options.table.is_none_or(|table| table == *number))
    {
        let options = options.with(|options| options.table = (count > 1).then_some(number));
        let name = if count > 1 {
            format!("{}_{number}", request.name)
        } else {
            request.name.to_owned()
        };
        let mut table = Account {
            block: &piece.block,
            options: &options,
            notices: Vec::new(),
            totals: Vec::new(),
        }
        .table(piece, &name)?;
        if let Some(range) = table
            .source
            .range
            .as_ref()
            .filter(|_| count > 1 && request.options.table.is_none())
        {
            let whole = options.with(|options| (options.table, options.one_table) = (None, true));
            table.notices.insert(
                0,
                Notice::new(format!("This is table {number} of {count}, at {range}."))
                    .offering("Read them as one table", whole),
            );
        }
        found.push(table);
    }
    // A command takes the first table, which should not be the summary above a bank statement.
    let size = |found: &FoundTable| found.table.height() * found.table.width();
    if let Some(main) = found.iter().map(size).position_max()
        && size(&found[main]) >= found[..main].iter().map(size).sum::<usize>() * MAIN_TIMES
        && found[..main]
            .iter()
            .all(|found| found.table.height() <= SUMMARY_ROWS)
        && (found[main].table.height() > SUMMARY_ROWS
            || found[..main].iter().all(|found| found.table.height() == 1))
    {
        found[..=main].rotate_right(1);
    }
    Ok(found)
}

/// One table in the making, and what there is to say about it.
struct Account<'a> {
    block: &'a Block<'a>,
    options: &'a ReadOptions,
    notices: Vec<Notice>,
    /// The rows of the grid that were left out as totals.
    totals: Vec<u32>,
}

impl Account<'_> {
    fn table(mut self, piece: &Piece, name: &str) -> Result<FoundTable, Problem> {
        let (block, grid) = (self.block, self.block.grid);
        let head = self.head()?;
        self.report_surroundings(piece, &head);
        let mut typed = names::typed(block, head.names.clone(), self.options.all_text);
        for (column, name) in head.stub_row().into_iter().flat_map(|row| block.cells(row)) {
            typed[column - block.columns.start] = name.to_owned();
        }
        let is_one_column = (head.names.start..block.len()).all(|row| block.row(row).cells == 1)
            || block.columns.len() == 1;
        let rows = self.body(&head, is_one_column);
        let mut width = head
            .names
            .clone()
            .last()
            .or((head.body < block.len()).then_some(head.body))
            .map_or(0, |row| block.row(row).cells as usize);
        if self.has_row_names(&head, &rows, width) {
            typed.rotate_right(1);
            width += 1;
        }
        if !grid.is_sheet() && block.columns == (0..grid.width) {
            self.ragged(&rows, width);
        }
        let columns = self.used_columns(&typed, &rows, width);
        limits::allow_shape(rows.len(), columns.len(), grid.stored_cells())?;
        let header = columns
            .iter()
            .map(|column| typed[column - block.columns.start].clone())
            .collect_vec();
        let (names, renamed) = names::distinct(&header);
        self.notices
            .extend(renamed.filter(|_| !head.names.is_empty()));
        let range = self
            .area(&head, &rows, &columns)
            .map(|area| area.to_string());

        let mut cells = grid.columns(&rows, &columns);
        self.merged(&rows, &columns, &mut cells);
        let mut table = Table::with_height(
            rows.len(),
            names
                .iter()
                .zip(cells)
                .map(|(name, cells)| Column::from_text(name, cells))
                .collect(),
        );
        table.headerless = head.names.is_empty();
        let named = || names.iter().cloned().zip(columns.iter().copied());
        table.stated_totals = named()
            .filter_map(|(name, column)| Some((name, self.stated_totals(column)?)))
            .collect();

        let mut found = FoundTable::new(name, table, self.options);
        let label = |column| labels::label(block, head.labels(), column);
        found.labels = named()
            .filter_map(|(name, column)| Some((name, label(column)?)))
            .collect();
        found.source.lines = self.raw_lines(piece, &head, &rows);
        (found.source.range, found.source.delimiter) = (range, grid.delimiter.clone());
        (found.header, found.notices) = (header, self.notices);
        Ok(found)
    }

    fn stated_totals(&self, column: usize) -> Option<Vec<String>> {
        let cells = (self.totals.iter()).map(|row| self.block.grid.cell(*row, column));
        let numbers = cells.filter(|cell| number(cell).is_some());
        Some(numbers.map(str::to_owned).collect_vec()).filter(|cells| !cells.is_empty())
    }

    fn head(&self) -> Result<Head, Problem> {
        let (block, options) = (self.block, self.options);
        let start = match options.header_row {
            Some(0) => return Ok(Head::on(0..0)),
            Some(number) => (0..block.len())
                .find(|row| block.number(*row) as usize >= number)
                .ok_or_else(|| {
                    bad_file(format!(
                        "The header cannot be on {0} {number}: the last {0} is {1}.",
                        block.grid.noun(),
                        block.number(block.len() - 1)
                    ))
                })?,
            None if options.header_rows.is_none() => return Ok(header::find(block)),
            None => header::find(block).names.start,
        };
        Ok(Head::on(
            start
                ..block
                    .len()
                    .min(start.saturating_add(options.header_rows.unwrap_or(1).min(100))),
        ))
    }

    /// R writes a name before each row, and none for that column in the header.
    fn has_row_names(&self, head: &Head, rows: &[u32], width: usize) -> bool {
        let grid = self.block.grid;
        let is_named = |row: &u32| {
            *row != BLANK_ROW
                && grid.row(*row).cells as usize == width + 1
                && grid.is_quoted(*row, 0)
                && !grid.cell(*row, width).is_empty()
        };
        head.names.len() == 1
            && self.block.columns == (0..width + 1)
            && !rows.is_empty()
            && grid.is_quoted(self.block.rows[head.names.start], 0)
            && rows.iter().all(is_named)
    }

    /// The columns that have a name or a value.
    fn used_columns(&mut self, typed: &[String], rows: &[u32], width: usize) -> Vec<usize> {
        let block = self.block;
        let is_kept = |column: usize| {
            self.options.keep_empty_columns && (column < width || block.grid.is_sheet())
        };
        let unnamed = block
            .columns
            .clone()
            .zip(typed)
            .filter(|(column, name)| name.trim().is_empty() && !is_kept(*column));
        let empty = block.empty_columns(
            unnamed.map(|(column, _)| column).collect(),
            rows.iter().copied().filter(|row| *row != BLANK_ROW),
        );
        let used = block
            .columns
            .clone()
            .filter(|column| empty.binary_search(column).is_err())
            .collect_vec();
        let inside = empty
            .into_iter()
            .filter(|column| {
                used.first() < Some(column) && Some(column) < used.last()
                    || !block.grid.is_sheet() && *column < width
            })
            .collect_vec();
        if !inside.is_empty() && !rows.is_empty() {
            let text = format!(
                "Left out {} with no name and no values ({}).",
                counted(inside.len(), "column"),
                listed(inside.into_iter().map(column_letters))
            );
            self.notices.push(
                Notice::new(text).offering(
                    "Keep empty columns",
                    self.options
                        .with(|options| options.keep_empty_columns = true),
                ),
            );
        }
        used
    }

    fn area(&self, head: &Head, rows: &[u32], columns: &[usize]) -> Option<Area> {
        let number = |row: &u32| self.block.grid.row(*row).number;
        let top = number(self.block.rows.get(head.names.start)?);
        let bottom = rows
            .iter()
            .rfind(|row| **row != BLANK_ROW)
            .map_or(top, number);
        Some(Area {
            rows: top..bottom + 1,
            columns: *columns.first()?..columns.last()? + 1,
        })
    }
}
