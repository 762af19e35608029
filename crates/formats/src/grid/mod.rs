//! The cells of a text file or a sheet, before anything is known about headers or tables.

mod area;
mod builder;
mod chunk;
mod column;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use itertools::Either;
use reins_script::wording::has_one_spelling;

use crate::formats::delimited::Dialect;
use crate::portion::Portion;
use crate::utf8::Utf8;
pub use area::{Area, column_letters};
pub use builder::GridBuilder;
pub use chunk::{Chunk, IrregularRows, RegularRows, Row, Span};

/// In a list of rows, one that is all blanks.
pub const BLANK_ROW: u32 = u32::MAX;
/// The chunk of every so many rows is noted, so that a row's chunk is found without a search.
const INDEX_STRIDE: usize = 256;

#[derive(Debug, Default)]
pub struct Grid {
    cells: Arc<Cells>,
    pub width: usize,
    /// The empty rows after the last.
    pub last_gap: u32,
    /// `None` for a sheet.
    pub delimiter: Option<String>,
    /// The file, if its lines were laid out for the eye and had to be rewritten.
    pub original_text: Option<Utf8>,
    /// If it is one batch of its file: which, its dialect, and the usual number of cells in a row.
    pub batch: Option<(Portion, Dialect, usize)>,
    pub merged: Vec<Area>,
    /// Row numbers, ascending.
    pub hidden: Vec<u32>,
    /// Each column that has numbers stored as text, after the number of the last such row.
    pub numbers_as_text: Vec<(u32, usize)>,
    /// The row number and the column of each formula that has no result.
    pub uncomputed: Vec<(u32, usize)>,
}

/// What the columns of a table go on reading from.
#[derive(Debug, Default)]
struct Cells {
    file: Utf8,
    chunks: Vec<Chunk>,
    /// The rows of each chunk.
    rows: Vec<Range<usize>>,
    chunk_index: Vec<u32>,
    is_composed: OnceLock<bool>,
}

impl Cells {
    /// One pass over all the text is quicker than one over a column's cells.
    fn is_composed(&self) -> bool {
        *self.is_composed.get_or_init(|| {
            let is_plain = |chunk: &Chunk| match chunk {
                Chunk::Irregular(irregular) => has_one_spelling(&irregular.own),
                Chunk::Regular(_) => true,
            };
            has_one_spelling(&self.file) && self.chunks.iter().all(is_plain)
        })
    }

    /// A row's chunk, and its position there.
    #[inline]
    fn locate(&self, row: usize) -> (usize, usize) {
        let mut chunk = self.chunk_index[row / INDEX_STRIDE] as usize;
        while self.rows[chunk].end <= row {
            chunk += 1;
        }
        (chunk, row - self.rows[chunk].start)
    }

    #[inline]
    fn cell(&self, row: usize, column: usize) -> &str {
        let (chunk, row) = self.locate(row);
        self.chunks[chunk].cell(&self.file, row, column)
    }
}

impl Grid {
    pub fn new(file: Utf8, chunks: Vec<Chunk>) -> Grid {
        let (mut rows, mut chunk_index, mut height) = (Vec::new(), Vec::new(), 0);
        for (index, chunk) in chunks.iter().enumerate() {
            rows.push(height..height + chunk.len());
            height += chunk.len();
            chunk_index.resize(height.div_ceil(INDEX_STRIDE), index as u32);
        }
        let mut grid = Grid {
            cells: Arc::new(Cells {
                file,
                chunks,
                rows,
                chunk_index,
                is_composed: OnceLock::new(),
            }),
            ..Grid::default()
        };
        grid.update_width();
        grid
    }

    fn update_width(&mut self) {
        let widths = self
            .irregular_rows()
            .map(|row| self.row(row).cells as usize);
        self.width = widths.max().unwrap_or(0);
    }

    pub fn portion(&self) -> Option<&Portion> {
        self.batch.as_ref().map(|(portion, ..)| portion)
    }

    pub fn is_sheet(&self) -> bool {
        self.delimiter.is_none()
    }

    /// What messages call a row.
    pub fn noun(&self) -> &'static str {
        if self.is_sheet() { "row" } else { "line" }
    }

    pub fn height(&self) -> usize {
        self.cells.rows.last().map_or(0, |rows| rows.end)
    }

    #[inline]
    pub fn row(&self, row: u32) -> Row {
        let (chunk, row) = self.cells.locate(row as usize);
        self.cells.chunks[chunk].row(row)
    }

    /// The rows that may be blank, follow a gap, or differ in length from the row above. Any other
    /// is like the last of these before it, so that a search need not look at it.
    pub fn irregular_rows(&self) -> impl Iterator<Item = u32> + Clone {
        let chunks = self.cells.chunks.iter().zip(&self.cells.rows);
        chunks.flat_map(|(chunk, rows)| {
            let count = if let Chunk::Regular(_) = chunk {
                1
            } else {
                rows.len()
            };
            rows.clone().take(count).map(|row| row as u32)
        })
    }

    /// The rows whose number of cells is a wanted one.
    pub fn rows_with(&self, is_wanted: impl Fn(usize) -> bool + Copy) -> impl Iterator<Item = u32> {
        let chunks = self.cells.chunks.iter().zip(&self.cells.rows);
        let rows = chunks.flat_map(move |(chunk, rows)| {
            let start = rows.start;
            let fits = move |row: &usize| is_wanted(chunk.row(row - start).cells as usize);
            match chunk {
                Chunk::Regular(_) if !fits(&start) => Either::Left(0..0),
                _ => Either::Right(rows.clone().filter(fits)),
            }
        });
        rows.map(|row| row as u32)
    }

    /// A cell as typed; empty beyond the row's end.
    #[inline]
    pub fn cell(&self, row: u32, column: usize) -> &str {
        self.cells.cell(row as usize, column)
    }

    /// Whether the cell stood in double quotes in the file.
    pub fn is_quoted(&self, row: u32, column: usize) -> bool {
        let (file, cell) = (&self.cells.file, self.cell(row, column));
        let start = cell.as_ptr().addr().wrapping_sub(file.as_ptr().addr());
        file.as_bytes().get(start.wrapping_sub(1)) == Some(&b'"')
    }

    /// Takes an empty cell out of each of these rows, which are too long. Those after it move left.
    pub fn remove_cells(&mut self, cells: &[(u32, usize)]) {
        let all = Arc::get_mut(&mut self.cells).expect("no column has been made yet");
        for (row, column) in cells {
            let (chunk, row) = all.locate(*row as usize);
            if let Chunk::Irregular(chunk) = &mut all.chunks[chunk] {
                let spans = &mut chunk.spans[chunk.firsts[row] as usize..];
                spans[*column..chunk.rows[row].cells as usize].rotate_left(1);
                chunk.rows[row].cells -= 1;
            }
        }
        self.update_width();
    }

    pub fn stored_cells(&self) -> usize {
        let count = |chunk: &Chunk| match chunk {
            Chunk::Regular(regular) => regular.ends.len(),
            Chunk::Irregular(irregular) => irregular.spans.len(),
        };
        self.cells.chunks.iter().map(count).sum()
    }
}
