//! Makes a table of one region of a grid, with notices for what it leaves out.

mod body;
mod merged;
mod notices;

use std::ops::Range;

use itertools::Itertools;
use reins_script::Problem;
use reins_script::wording::{counted, listed};
use reins_table::{Column, Table};

use super::block::Block;
use super::header::{self, Header};
use super::regions::Region;
use super::{labels, names};
use crate::found::{FoundTable, Notice};
use crate::grid::{Area, BLANK_ROW, column_letters};
use crate::limits;
use crate::message::bad_file;
use crate::options::ReadOptions;
use crate::portion::Head;

pub fn build_table(
    region: &Region,
    name: &str,
    options: &ReadOptions,
) -> Result<FoundTable, Problem> {
    let builder = TableBuilder {
        block: &region.block,
        options,
        notices: Vec::new(),
        totals: Vec::new(),
        kept_totals: Vec::new(),
    };
    builder.build(region, name)
}

/// One table in the making, and what there is to say about it.
struct TableBuilder<'a> {
    block: &'a Block<'a>,
    options: &'a ReadOptions,
    notices: Vec<Notice>,
    /// The rows of the grid that were left out as totals.
    totals: Vec<u32>,
    /// Those that hold totals, and stay in the table.
    kept_totals: Vec<u32>,
}

impl TableBuilder<'_> {
    fn build(mut self, region: &Region, name: &str) -> Result<FoundTable, Problem> {
        let (block, grid) = (self.block, self.block.grid);
        let head = self.find_header()?;
        self.report_surroundings(region, &head);
        let mut typed = names::join_header_rows(block, head.names.clone(), self.options.all_text);
        for (column, name) in head.stub_row().into_iter().flat_map(|row| block.cells(row)) {
            typed[column - block.columns.start] = name.to_owned();
        }
        let is_one_column = (head.names.start..block.len()).all(|row| block.row(row).cells == 1)
            || block.columns.len() == 1;
        let rows = self.select_rows(&head, is_one_column)?;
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
            self.report_ragged_rows(&rows, width);
        }
        let columns = self.used_columns(&typed, &rows, width);
        limits::check_dimensions(rows.len(), columns.len(), grid.stored_cells())?;
        let header = columns
            .iter()
            .map(|column| typed[column - block.columns.start].clone())
            .collect_vec();
        let (names, renamed) = names::make_unique(&header);
        self.notices
            .extend(renamed.filter(|_| !head.names.is_empty()));
        let range = self
            .area(&head, &rows, &columns)
            .map(|area| area.to_string());

        let mut cells = grid.columns(&rows, &columns);
        self.handle_merged_cells(&rows, &columns, &mut cells);
        let mut table = Table::with_height(
            rows.len(),
            names
                .iter()
                .zip(cells)
                .map(|(name, cells)| Column::from_text(name, cells))
                .collect(),
        );
        table.headerless = head.names.is_empty();
        if !self.kept_totals.is_empty() {
            let is_total = |row: &u32| self.kept_totals.binary_search(row).is_ok();
            table.total_rows = rows
                .iter()
                .positions(is_total)
                .map(|at| at as u32)
                .collect();
        }
        let named = || names.iter().cloned().zip(columns.iter().copied());
        table.stated_totals = named()
            .filter_map(|(name, column)| Some((name, self.stated_totals(column)?)))
            .collect();

        let mut found = FoundTable::new(name, table, self.options);
        let label = |column| labels::label(block, head.labels(), column);
        found.labels = named()
            .filter_map(|(name, column)| Some((name, label(column)?)))
            .collect();
        let data = self.area(&Header::on(head.body..head.body), &rows, &columns);
        let holding = |cells: &[(u32, usize)], rows: Range<u32>| {
            let holds = |column: &usize| {
                cells
                    .iter()
                    .any(|(row, at)| at == column && rows.contains(row))
            };
            named()
                .filter(|(_, column)| holds(column))
                .map(|(name, _)| name)
                .collect()
        };
        if let Some(data) = data {
            // A stray text among numbers is a number too, unless that would change it.
            let counts = grid.numbers_as_text.iter().counts_by(|(_, column)| *column);
            let is_padded = |cell: &str| cell.contains('.') && cell.ends_with('0');
            let telling = (columns.iter().zip(found.table.columns()))
                .filter(|(at, own)| {
                    counts.get(at).is_some_and(|count| {
                        count * 2 >= rows.len() || own.text().position(is_padded).is_some()
                    })
                })
                .map(|(at, _)| *at)
                .collect_vec();
            let cells = grid.numbers_as_text.iter().copied();
            let cells = cells.filter(|(_, column)| telling.contains(column));
            found.stored_as_text = holding(&cells.collect_vec(), data.rows.start..u32::MAX);
            found.uncomputed = holding(&grid.uncomputed, data.rows);
        }
        found.is_laid_out = true;
        found.source.head = self.plain_head(&head);
        found.source.lines = self.raw_lines(region, &head, &rows);
        (found.source.range, found.source.delimiter) = (range, grid.delimiter.clone());
        (found.header, found.notices) = (header, self.notices);
        Ok(found)
    }

    /// Of a first batch whose data start right under the names, and have several columns.
    fn plain_head(&self, head: &Header) -> Option<Head> {
        let block = self.block;
        let (_, dialect, width) = block.grid.batch.clone()?;
        let is_plain = head.body == head.names.end && head.body < block.len() && width > 1;
        let end = || match head.names.is_empty() {
            true => block.number(head.body),
            false => block.number(head.body) - block.gap(head.body) as u32,
        };
        is_plain.then(|| Head {
            dialect,
            width,
            lines: block.number(head.names.start)..end(),
            rows: head.names.len(),
        })
    }

    /// A batch has too few rows to compare with a total.
    fn stated_totals(&self, column: usize) -> Option<Vec<String>> {
        self.block.grid.portion().is_none().then_some(())?;
        let cells = (self.totals.iter()).map(|row| self.block.grid.cell(*row, column));
        let numbers = cells.filter(|cell| super::totals::is_amount(cell));
        Some(numbers.map(str::to_owned).collect_vec()).filter(|cells| !cells.is_empty())
    }

    fn find_header(&self) -> Result<Header, Problem> {
        let (block, options) = (self.block, self.options);
        if let Some(head) = block.grid.portion().and_then(|own| own.head.as_ref()) {
            return Ok(Header::on(0..head.rows.min(block.len())));
        }
        let start = match options.header_row {
            Some(0) => return Ok(Header::on(0..0)),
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
        Ok(Header::on(
            start
                ..block
                    .len()
                    .min(start.saturating_add(options.header_rows.unwrap_or(1).min(100))),
        ))
    }

    /// R writes a name before each row, and none for that column in the header.
    fn has_row_names(&self, head: &Header, rows: &[u32], width: usize) -> bool {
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

    fn area(&self, head: &Header, rows: &[u32], columns: &[usize]) -> Option<Area> {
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
