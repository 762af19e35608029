//! CSV and TSV. Cells are written as they were typed.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{Format, WriteOptions, guard, in_order};
use crate::{Column, Table, Values};

struct Style {
    delimiter: u8,
    line_end: &'static [u8],
    is_exact: bool,
    /// The bytes that put a cell in quotes.
    special: [bool; 256],
    is_one_column: bool,
}

pub fn write(
    out: &mut (impl Write + Send),
    table: &Table,
    options: &WriteOptions,
) -> io::Result<()> {
    if table.width() == 0 {
        return Ok(());
    }
    let style = Style::new(table, options);
    let mut top = Vec::from(if options.format == Format::ExcelCsv {
        "\u{feff}"
    } else {
        ""
    });
    if !table.headerless {
        match &options.header {
            Some(header) => style.row(header.iter().map(String::as_str), &mut top),
            None => style.row(table.names(), &mut top),
        }
    }
    out.write_all(&top)?;
    let plain = table.with_columns(table.columns().par_iter().map(Column::plain).collect());
    // Text that is made on demand is made once here, not by every block that asks first.
    for column in plain.columns().iter().filter(|column| column.is_as_typed()) {
        column
            .selection()
            .map_or(column, |(source, _)| source)
            .text();
    }
    in_order(out, table, |rows, bytes| {
        // Gathering a block at a time keeps a sorted table from being copied whole.
        let block = plain.take(rows.map(|row| row as u32).collect());
        let columns: Vec<Values> = block.columns().iter().map(Column::text_values).collect();
        for row in 0..block.height() {
            style.row(
                columns
                    .iter()
                    .map(|column| column.str(row).unwrap_or_default()),
                bytes,
            );
        }
    })
}

impl Style {
    fn new(table: &Table, options: &WriteOptions) -> Style {
        let delimiter = if options.format == Format::Tsv {
            b'\t'
        } else {
            b','
        };
        let is_one_column = table.width() == 1;
        let mut special = [false; 256];
        // With no separator on its lines, a file of one column could be read as having another.
        let others: &[u8] = if is_one_column { b",;\t|" } else { b"" };
        [delimiter, b'"', b'\n', b'\r']
            .iter()
            .chain(others)
            .for_each(|byte| special[usize::from(*byte)] = true);
        let line_end: &[u8] = if options.format == Format::ExcelCsv {
            b"\r\n"
        } else {
            b"\n"
        };
        Style {
            delimiter,
            line_end,
            is_exact: options.exact,
            special,
            is_one_column,
        }
    }

    #[inline]
    fn row<'a>(&self, cells: impl Iterator<Item = &'a str>, bytes: &mut Vec<u8>) {
        for cell in cells {
            let is_guarded = !self.is_exact && guard::needs_guard(cell);
            let is_special = cell
                .bytes()
                .fold(false, |found, byte| found | self.special[usize::from(byte)]);
            if is_special || self.is_one_column && cell.is_empty() {
                bytes.extend_from_slice(if is_guarded { b"\"'" } else { b"\"" });
                for piece in cell.split_inclusive('"') {
                    bytes.extend_from_slice(piece.as_bytes());
                    bytes.extend(piece.ends_with('"').then_some(b'"'));
                }
                bytes.push(b'"');
            } else {
                bytes.extend(is_guarded.then_some(b'\''));
                bytes.extend_from_slice(cell.as_bytes());
            }
            bytes.push(self.delimiter);
        }
        bytes.pop();
        bytes.extend_from_slice(self.line_end);
    }
}
