//! The cells of a text file or a sheet, before anything is known about headers or tables.

mod area;
mod builder;
mod column;
mod part;

use std::ops::Range;
use std::sync::Arc;

use itertools::Either;

use crate::utf8::Utf8;
pub use area::{Area, column_letters};
pub use builder::Sheet;
pub use part::{Even, Listed, Part, Row, Span};

/// In a list of rows, one that is all blanks.
pub const BLANK_ROW: u32 = u32::MAX;
/// The part of every so many rows is noted, so that a row's part is found without a search.
const SIGNPOST: usize = 256;

#[derive(Debug, Default)]
pub struct Grid {
    cells: Arc<Cells>,
    pub width: usize,
    /// The empty rows after the last.
    pub last_gap: u32,
    /// `None` for a sheet.
    pub delimiter: Option<String>,
    /// The file, if its lines were laid out for the eye and had to be rewritten.
    pub laid_out: Option<Utf8>,
    pub merged: Vec<Area>,
    /// Row numbers, ascending.
    pub hidden: Vec<u32>,
}

/// What the columns of a table go on reading from.
#[derive(Debug, Default)]
struct Cells {
    file: Utf8,
    parts: Vec<Part>,
    /// The rows of each part.
    rows: Vec<Range<usize>>,
    signposts: Vec<u32>,
}

impl Cells {
    /// A row's part, and its position there.
    #[inline]
    fn locate(&self, row: usize) -> (usize, usize) {
        let mut part = self.signposts[row / SIGNPOST] as usize;
        while self.rows[part].end <= row {
            part += 1;
        }
        (part, row - self.rows[part].start)
    }

    #[inline]
    fn cell(&self, row: usize, column: usize) -> &str {
        let (part, row) = self.locate(row);
        self.parts[part].cell(&self.file, row, column)
    }
}

impl Grid {
    pub fn new(file: Utf8, parts: Vec<Part>) -> Grid {
        let (mut rows, mut signposts, mut height) = (Vec::new(), Vec::new(), 0);
        for (index, part) in parts.iter().enumerate() {
            rows.push(height..height + part.len());
            height += part.len();
            signposts.resize(height.div_ceil(SIGNPOST), index as u32);
        }
        let mut grid = Grid {
            cells: Arc::new(Cells {
                file,
                parts,
                rows,
                signposts,
            }),
            ..Grid::default()
        };
        grid.measure();
        grid
    }

    fn measure(&mut self) {
        let widths = self.odd_rows().map(|row| self.row(row).cells as usize);
        self.width = widths.max().unwrap_or(0);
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
        let (part, row) = self.cells.locate(row as usize);
        self.cells.parts[part].row(row)
    }

    /// The rows that may be blank, follow a gap, or differ in length from the row above. Any other
    /// is like the last of these before it, so that a search need not look at it.
    pub fn odd_rows(&self) -> impl Iterator<Item = u32> + Clone {
        let parts = self.cells.parts.iter().zip(&self.cells.rows);
        parts.flat_map(|(part, rows)| {
            let count = if let Part::Even(_) = part {
                1
            } else {
                rows.len()
            };
            rows.clone().take(count).map(|row| row as u32)
        })
    }

    /// The rows whose number of cells is a wanted one.
    pub fn rows_with(&self, is_wanted: impl Fn(usize) -> bool + Copy) -> impl Iterator<Item = u32> {
        let parts = self.cells.parts.iter().zip(&self.cells.rows);
        let rows = parts.flat_map(move |(part, rows)| {
            let start = rows.start;
            let fits = move |row: &usize| is_wanted(part.row(row - start).cells as usize);
            match part {
                Part::Even(_) if !fits(&start) => Either::Left(0..0),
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
            let (part, row) = all.locate(*row as usize);
            if let Part::Listed(part) = &mut all.parts[part] {
                let spans = &mut part.spans[part.firsts[row] as usize..];
                spans[*column..part.rows[row].cells as usize].rotate_left(1);
                part.rows[row].cells -= 1;
            }
        }
        self.measure();
    }

    pub fn stored_cells(&self) -> usize {
        let count = |part: &Part| match part {
            Part::Even(even) => even.ends.len(),
            Part::Listed(listed) => listed.spans.len(),
        };
        self.cells.parts.iter().map(count).sum()
    }
}
