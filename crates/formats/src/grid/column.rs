//! A column of a grid as a column of a table. Its cells stay in the file's text.

use std::ops::Range;
use std::sync::Arc;

use polars_buffer::Buffer;
use reins_table::{BATCH, Text, TextSource};

use super::{BLANK_ROW, Cells, Chunk, Grid};

#[derive(Debug, Clone)]
enum Rows {
    Range(Range<usize>),
    List(Arc<[u32]>),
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
                Rows::Range(*first as usize..*last as usize + 1)
            }
            _ => Rows::List(rows.into()),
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

impl TextSource for Column {
    fn height(&self) -> usize {
        match &self.rows {
            Rows::Range(rows) => rows.len(),
            Rows::List(rows) => rows.len(),
        }
    }

    #[inline]
    fn cell(&self, row: usize) -> &str {
        match &self.rows {
            Rows::Range(rows) => self.cells.cell(rows.start + row, self.column),
            Rows::List(rows) if rows[row] == BLANK_ROW => "",
            Rows::List(rows) => self.cells.cell(rows[row] as usize, self.column),
        }
    }

    fn fetch_range<'a>(&'a self, rows: Range<usize>, cells: &mut Vec<&'a str>) {
        let Rows::Range(all) = &self.rows else {
            return cells.extend(rows.map(|row| self.cell(row)));
        };
        let (file, column) = (&*self.cells.file, self.column);
        let (mut next, end) = (all.start + rows.start, all.start + rows.end);
        while next < end {
            let (chunk, first) = self.cells.locate(next);
            let chunk = &self.cells.chunks[chunk];
            let rows = first..chunk.len().min(first + end - next);
            next += rows.len();
            match chunk {
                Chunk::Regular(regular) if column < regular.first.cells as usize => {
                    regular.column(file, rows, column, cells)
                }
                _ => cells.extend(rows.map(|row| chunk.cell(file, row, column))),
            }
        }
    }

    /// In stages, each of which has many loads from memory under way at once.
    fn fetch_rows<'a>(&'a self, rows: &[u32], cells: &mut Vec<&'a str>) {
        let (Rows::Range(all), file) = (&self.rows, &*self.cells.file) else {
            return cells.extend(rows.iter().map(|row| self.cell(*row as usize)));
        };
        for rows in rows.chunks(BATCH) {
            let mut places = [(None, 0); BATCH];
            for (place, row) in places.iter_mut().zip(rows) {
                let (chunk, row) = self.cells.locate(all.start + *row as usize);
                if let Chunk::Regular(regular) = &self.cells.chunks[chunk]
                    && self.column < regular.first.cells as usize
                {
                    *place = (Some(regular), row);
                }
            }
            let mut bytes = [const { 0..0 }; BATCH];
            for (bytes, (regular, row)) in bytes.iter_mut().zip(&places[..rows.len()]) {
                *bytes = regular.map_or(0..0, |regular| regular.bytes(*row, self.column));
            }
            let last = |bytes: &Range<usize>| file.as_bytes().get(bytes.end).copied().unwrap_or(0);
            std::hint::black_box(
                bytes[..rows.len()]
                    .iter()
                    .fold(0, |all, bytes| all | last(bytes)),
            );
            let found = rows.iter().zip(places.iter().zip(&bytes));
            cells.extend(found.map(|(row, ((regular, _), bytes))| match regular {
                Some(regular) => regular.text(file, bytes.clone()),
                None => self.cell(*row as usize),
            }));
        }
    }

    fn is_composed(&self) -> bool {
        self.cells.is_composed()
    }

    fn buffers(&self) -> Vec<Buffer<u8>> {
        vec![self.cells.file.bytes()]
    }
}
