//! A column of a grid as a column of a table. Its cells stay in the file's text.

use std::ops::Range;
use std::sync::Arc;

use polars_buffer::Buffer;
use reins_table::{BATCH, Source, Text};

use super::{BLANK_ROW, Cells, Grid, Part};

#[derive(Debug, Clone)]
enum Rows {
    Stretch(Range<usize>),
    Listed(Arc<[u32]>),
}

#[derive(Debug)]
struct Column {
    cells: Arc<Cells>,
    rows: Rows,
    column: usize,
}

impl Grid {
    /// These columns of these rows, which ascend apart from blank ones.
    pub fn columns(&self, rows: &[u32], columns: &[usize]) -> Vec<Text> {
        let rows = match rows {
            [first, .., last]
                if !rows.contains(&BLANK_ROW) && (last - first) as usize + 1 == rows.len() =>
            {
                Rows::Stretch(*first as usize..*last as usize + 1)
            }
            _ => Rows::Listed(rows.into()),
        };
        let column = |column: &usize| {
            Text::new(Column {
                cells: Arc::clone(&self.cells),
                rows: rows.clone(),
                column: *column,
            })
        };
        columns.iter().map(column).collect()
    }
}

impl Source for Column {
    fn height(&self) -> usize {
        match &self.rows {
            Rows::Stretch(rows) => rows.len(),
            Rows::Listed(rows) => rows.len(),
        }
    }

    #[inline]
    fn cell(&self, row: usize) -> &str {
        match &self.rows {
            Rows::Stretch(rows) => self.cells.cell(rows.start + row, self.column),
            Rows::Listed(rows) if rows[row] == BLANK_ROW => "",
            Rows::Listed(rows) => self.cells.cell(rows[row] as usize, self.column),
        }
    }

    fn stretch<'a>(&'a self, rows: Range<usize>, cells: &mut Vec<&'a str>) {
        let Rows::Stretch(all) = &self.rows else {
            return cells.extend(rows.map(|row| self.cell(row)));
        };
        let (file, column) = (&*self.cells.file, self.column);
        let (mut next, end) = (all.start + rows.start, all.start + rows.end);
        while next < end {
            let (part, first) = self.cells.locate(next);
            let part = &self.cells.parts[part];
            let rows = first..part.len().min(first + end - next);
            next += rows.len();
            match part {
                Part::Even(even) if column < even.first.cells as usize => {
                    even.column(file, rows, column, cells)
                }
                _ => cells.extend(rows.map(|row| part.cell(file, row, column))),
            }
        }
    }

    /// In stages, each of which has many loads from memory under way at once.
    fn scattered<'a>(&'a self, rows: &[u32], cells: &mut Vec<&'a str>) {
        let (Rows::Stretch(all), file) = (&self.rows, &*self.cells.file) else {
            return cells.extend(rows.iter().map(|row| self.cell(*row as usize)));
        };
        for rows in rows.chunks(BATCH) {
            let mut places = [(None, 0); BATCH];
            for (place, row) in places.iter_mut().zip(rows) {
                let (part, row) = self.cells.locate(all.start + *row as usize);
                if let Part::Even(even) = &self.cells.parts[part]
                    && self.column < even.first.cells as usize
                {
                    *place = (Some(even), row);
                }
            }
            let mut bytes = [const { 0..0 }; BATCH];
            for (bytes, (even, row)) in bytes.iter_mut().zip(&places[..rows.len()]) {
                *bytes = even.map_or(0..0, |even| even.bytes(*row, self.column));
            }
            let last = |bytes: &Range<usize>| file.as_bytes().get(bytes.end).copied().unwrap_or(0);
            std::hint::black_box(
                bytes[..rows.len()]
                    .iter()
                    .fold(0, |all, bytes| all | last(bytes)),
            );
            let found = rows.iter().zip(places.iter().zip(&bytes));
            cells.extend(found.map(|(row, ((even, _), bytes))| match even {
                Some(even) => even.text(file, bytes.clone()),
                None => self.cell(*row as usize),
            }));
        }
    }

    fn buffers(&self) -> Vec<Buffer<u8>> {
        vec![self.cells.file.bytes()]
    }
}
