//! Writes CSV and TSV. Cells are written as they were typed.

use std::io;
use std::ops::Range;

use rayon::prelude::*;
use reins_table::{Column, Lookup, Table, Text, batches, pack_bytes, prefetch};
use wide::u8x16;

use super::injection;
use crate::format::{Sink, WriteOptions};
use crate::render::{Lines, write_in_storage_order};

struct Style {
    byte_order_mark: &'static [u8],
    delimiter: u8,
    line_end: &'static [u8],
    is_exact: bool,
    is_one_column: bool,
}

pub fn csv(out: Sink, table: &Table, options: &WriteOptions) -> io::Result<()> {
    write(out, table, options, Style::csv(table, options))
}

/// With the byte-order mark and the line ends that Excel expects.
pub fn excel_csv(out: Sink, table: &Table, options: &WriteOptions) -> io::Result<()> {
    let style = Style {
        byte_order_mark: "\u{feff}".as_bytes(),
        line_end: b"\r\n",
        ..Style::csv(table, options)
    };
    write(out, table, options, style)
}

pub fn tsv(out: Sink, table: &Table, options: &WriteOptions) -> io::Result<()> {
    let style = Style {
        delimiter: b'\t',
        ..Style::csv(table, options)
    };
    write(out, table, options, style)
}

fn write(out: Sink, table: &Table, options: &WriteOptions, style: Style) -> io::Result<()> {
    if table.width() == 0 {
        return Ok(());
    }
    let mut top = Lines::default();
    top.bytes.extend(style.byte_order_mark);
    if !table.headerless {
        match &options.header {
            Some(header) => style.write_row(header.iter().map(String::as_str), &mut top),
            None => style.write_row(table.names(), &mut top),
        }
    }
    if !options.continues {
        out.write_all(&top.bytes)?;
    }
    let plain = table.with_columns(
        table
            .columns()
            .par_iter()
            .map(Column::standardise_numbers)
            .collect(),
    );
    let style = &style;
    write_in_storage_order(out, &plain, |table| {
        let columns: Vec<Cells> = table.columns().par_iter().map(Cells::of).collect();
        move |rows, lines: &mut Lines| style.write_rows(&columns, rows, lines)
    })
}

enum Cells {
    Typed(Text),
    Computed(Lookup),
}

impl Cells {
    fn of(column: &Column) -> Cells {
        match column.is_as_typed() {
            true => Cells::Typed(column.text().clone()),
            false => Cells::Computed(column.lookup()),
        }
    }

    /// Text that covers these rows, and the row that it starts at.
    fn text_for(&self, rows: &Range<usize>) -> (Text, usize) {
        match self {
            Cells::Typed(text) => (text.clone(), 0),
            Cells::Computed(values) => (
                Text::from_values(rows.len(), |row| values.get(rows.start + row)),
                rows.start,
            ),
        }
    }
}

impl Style {
    fn csv(table: &Table, options: &WriteOptions) -> Style {
        Style {
            byte_order_mark: b"",
            delimiter: b',',
            line_end: b"\n",
            is_exact: options.exact,
            is_one_column: table.width() == 1,
        }
    }

    fn write_rows(&self, columns: &[Cells], rows: Range<usize>, lines: &mut Lines) {
        let texts: Vec<(Text, usize)> = columns.iter().map(|cells| cells.text_for(&rows)).collect();
        let (mut batch, mut is_plain) = (vec![Vec::new(); texts.len()], !self.is_one_column);
        for rows in batches(rows) {
            for ((text, start), cells) in texts.iter().zip(&mut batch) {
                text.fetch(rows.start - start..rows.end - start, cells);
            }
            prefetch(batch.iter().flatten().map(|cell| cell.as_bytes()));
            is_plain = is_plain && self.write_plain_rows(&batch, lines);
            for row in (0..rows.len()).filter(|_| !is_plain) {
                self.write_row(batch.iter().map(|cells| cells[row]), lines);
            }
        }
    }

    /// Writes the rows of these columns as they are, unless a cell needs quotes or an escape. Counting
    /// the special bytes afterwards is much quicker than looking for them in each cell.
    fn write_plain_rows(&self, columns: &[Vec<&str>], Lines { bytes, ends }: &mut Lines) -> bool {
        let is_escaped = |cells: &Vec<&str>| cells.iter().any(|cell| injection::needs_escape(cell));
        if !self.is_exact && columns.iter().any(is_escaped) {
            return false;
        }
        let (start, rows) = (bytes.len(), columns[0].len());
        for row in 0..rows {
            for cells in columns {
                bytes.extend_from_slice(cells[row].as_bytes());
                bytes.push(self.delimiter);
            }
            bytes.pop();
            self.line_end.iter().for_each(|byte| bytes.push(*byte));
            ends.push(bytes.len());
        }
        let count = |byte: u8| memchr::memchr_iter(byte, &bytes[start..]).count();
        let special: usize = [self.delimiter, b'"', b'\n', b'\r'].map(count).iter().sum();
        let is_plain = special == rows * (columns.len() - 1 + self.line_end.len());
        if !is_plain {
            bytes.truncate(start);
            ends.truncate(ends.len() - rows);
        }
        is_plain
    }

    #[inline(always)]
    fn needs_quotes(&self, cell: &str) -> bool {
        let (whole, rest) = cell.as_bytes().as_chunks();
        let holds = |bytes: [u8; 16]| {
            let [a, b, c, d] = [self.delimiter, b'"', b'\n', b'\r'];
            let is = |byte: u8| u8x16::new(bytes).simd_eq(u8x16::splat(byte));
            (is(a) | is(b) | is(c) | is(d)).to_bitmask() != 0
        };
        whole.iter().any(|bytes| holds(*bytes)) || holds(pack_bytes(rest).to_le_bytes())
            // With no separator on its lines, a file of one column could be read as having another.
            || self.is_one_column && cell.contains([',', ';', '\t', '|'])
    }

    #[inline]
    fn write_row<'a>(
        &self,
        cells: impl Iterator<Item = &'a str>,
        Lines { bytes, ends }: &mut Lines,
    ) {
        for cell in cells {
            let is_escaped = !self.is_exact && injection::needs_escape(cell);
            if self.needs_quotes(cell) || self.is_one_column && cell.is_empty() {
                bytes.extend_from_slice(if is_escaped { b"\"'" } else { b"\"" });
                let mut start = 0;
                for quote in memchr::memchr_iter(b'"', cell.as_bytes()) {
                    bytes.extend_from_slice(&cell.as_bytes()[start..=quote]);
                    start = quote;
                }
                bytes.extend_from_slice(&cell.as_bytes()[start..]);
                bytes.push(b'"');
            } else {
                bytes.extend(is_escaped.then_some(b'\''));
                bytes.extend_from_slice(cell.as_bytes());
            }
            bytes.push(self.delimiter);
        }
        bytes.pop();
        bytes.extend_from_slice(self.line_end);
        ends.push(bytes.len());
    }
}
