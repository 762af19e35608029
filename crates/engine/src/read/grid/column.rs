//! A column of a grid as a column of a table. Its cells stay in the file's text.

use std::ops::Range;
use std::sync::Arc;

use polars_buffer::Buffer;

use super::{BLANK_ROW, Cells, Grid, Part};
use crate::table::{Source, Text};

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

struct File(Arc<Cells>);

impl AsRef<[u8]> for File {
    fn as_ref(&self) -> &[u8] {
        self.0.file.as_bytes()
    }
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
        let (file, column) = (self.cells.file.as_str(), self.column);
        let (mut next, end) = (all.start + rows.start, all.start + rows.end);
        while next < end {
            let (part, first) = self.cells.locate(next);
            let part = &self.cells.parts[part];
            let rows = first..part.len().min(first + end - next);
            next += rows.len();
            match part {
                Part::Even(even) if column < even.first.cells as usize => {
                    cells.extend(rows.map(|row| even.text(file, even.bytes(row, column))))
                }
                _ => cells.extend(rows.map(|row| part.cell(file, row, column))),
            }
        }
    }

    fn buffers(&self) -> Vec<Buffer<u8>> {
        vec![Buffer::from_owner(File(Arc::clone(&self.cells)))]
    }
}
