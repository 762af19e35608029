//! The cells of a text file or a sheet, before anything is known about headers or tables.

use std::ops::Range;
use std::sync::Arc;

use polars::prelude::{PlSmallStr, StringChunked};
use polars_arrow::array::{Utf8ViewArray, View};
use polars_arrow::bitmap::Bitmap;
use polars_arrow::datatypes::ArrowDataType;
use polars_buffer::Buffer;
use rayon::prelude::*;

/// In a list of rows, one that is all blanks.
pub const BLANK_ROW: u32 = u32::MAX;
/// Marks a span that lies in its part's own text. The limit on bytes leaves this bit free.
const OWN: u32 = 1 << 31;
/// Rows whose text stays in the processor's cache while each of their columns is visited.
const BLOCK: usize = 1024;

/// Where a cell's text is.
#[derive(Debug, Clone, Copy, Default)]
pub struct Span {
    start: u32,
    length: u32,
}

impl Span {
    #[inline]
    pub fn of(bytes: Range<usize>) -> Span {
        Span {
            start: bytes.start as u32,
            length: (bytes.end - bytes.start) as u32,
        }
    }

    pub fn len(self) -> usize {
        self.length as usize
    }

    #[inline]
    fn bytes(self) -> Range<usize> {
        let start = (self.start & !OWN) as usize;
        start..start + self.length as usize
    }

    #[inline]
    pub fn text<'a>(self, file: &'a str, own: &'a str) -> &'a str {
        &(if self.start & OWN == 0 { file } else { own })[self.bytes()]
    }

    /// Without so many bytes at its start, and at its end.
    pub fn trimmed(self, start: u32, end: u32) -> Span {
        Span {
            start: self.start + start,
            length: self.length - start - end,
        }
    }
}

/// The cells of a stretch of rows. Stretches are read in parallel.
#[derive(Debug, Default)]
pub struct Part {
    pub spans: Vec<Span>,
    /// Cells that do not stand in the file letter for letter.
    pub own: String,
}

impl Part {
    pub fn store(&mut self, text: &str) -> Span {
        let start = self.own.len() as u32 | OWN;
        self.own.push_str(text);
        Span {
            start,
            length: text.len() as u32,
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Row {
    pub part: u32,
    /// Its first span in that part.
    pub first: u32,
    pub cells: u32,
    /// The cells that hold more than spaces.
    pub filled: u32,
    /// Its line in the file or row on the sheet, counted from 1.
    pub number: u32,
    /// The empty rows right above it. They are not stored.
    pub gap: u32,
}

/// A rectangle on a sheet: row numbers from 1, and column positions from 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Area {
    pub rows: Range<u32>,
    pub columns: Range<usize>,
}

#[derive(Debug, Default)]
pub struct Grid {
    pub file: Arc<String>,
    pub parts: Vec<Part>,
    pub rows: Vec<Row>,
    pub width: usize,
    /// The empty rows after the last.
    pub last_gap: u32,
    /// `None` for a sheet.
    pub delimiter: Option<String>,
    pub merged: Vec<Area>,
    /// Row numbers, ascending.
    pub hidden: Vec<u32>,
}

struct SharedText(Arc<String>);

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

impl Grid {
    pub fn is_sheet(&self) -> bool {
        self.delimiter.is_none()
    }

    /// What messages call a row.
    pub fn noun(&self) -> &'static str {
        if self.is_sheet() { "row" } else { "line" }
    }

    /// A cell as typed; empty beyond the row's end.
    #[inline]
    pub fn cell(&self, row: u32, column: usize) -> &str {
        let row = &self.rows[row as usize];
        let part = &self.parts[row.part as usize];
        if column < row.cells as usize {
            part.spans[row.first as usize + column].text(&self.file, &part.own)
        } else {
            ""
        }
    }

    /// Whether the cell stood in double quotes in the file.
    pub fn is_quoted(&self, row: u32, column: usize) -> bool {
        let row = &self.rows[row as usize];
        let span = self.parts[row.part as usize]
            .spans
            .get(row.first as usize + column);
        span.is_some_and(|span| {
            self.file
                .as_bytes()
                .get((span.start as usize).wrapping_sub(1))
                == Some(&b'"')
        })
    }

    /// Takes an empty cell out of a row. Those after it move left.
    pub fn remove_cell(&mut self, row: u32, column: usize) {
        let row = &mut self.rows[row as usize];
        self.parts[row.part as usize].spans[row.first as usize..][column..row.cells as usize]
            .rotate_left(1);
        row.cells -= 1;
    }

    pub fn stored_cells(&self) -> usize {
        self.parts.iter().map(|part| part.spans.len()).sum()
    }

    /// These columns of these rows. Their cells point into the file's text, which is not copied.
    pub fn columns(&self, rows: &[u32], columns: &[usize]) -> Vec<StringChunked> {
        let mut views: Vec<Vec<View>> = columns
            .par_iter()
            .map(|_| vec![View::default(); rows.len()])
            .collect();
        let mut blocks: Vec<Vec<&mut [View]>> = rows
            .chunks(BLOCK)
            .map(|_| Vec::with_capacity(columns.len()))
            .collect();
        for column in &mut views {
            column
                .chunks_mut(BLOCK)
                .zip(&mut blocks)
                .for_each(|(views, block)| block.push(views));
        }
        blocks
            .into_par_iter()
            .zip(rows.par_chunks(BLOCK))
            .for_each(|(mut block, rows)| {
                for (index, row) in rows
                    .iter()
                    .enumerate()
                    .filter(|(_, row)| **row != BLANK_ROW)
                {
                    let row = &self.rows[*row as usize];
                    let part = &self.parts[row.part as usize];
                    let spans = &part.spans[row.first as usize..][..row.cells as usize];
                    for (views, span) in block
                        .iter_mut()
                        .zip(columns.iter().map_while(|column| spans.get(*column)))
                    {
                        let (text, buffer) = if span.start & OWN == 0 {
                            (&*self.file, 0)
                        } else {
                            (&part.own, row.part + 1)
                        };
                        views[index] = view(text, span.bytes(), buffer);
                    }
                }
            });
        let own = self
            .parts
            .iter()
            .map(|part| Buffer::from(part.own.as_bytes().to_vec()));
        let buffers: Buffer<Buffer<u8>> = [Buffer::from_owner(SharedText(Arc::clone(&self.file)))]
            .into_iter()
            .chain(own)
            .collect();
        views
            .into_par_iter()
            .map(|views| array(views, &buffers))
            .collect()
    }
}

/// The view of a cell in `text`. A short cell is held in the view itself, and masking a load of
/// fixed size puts it there faster than a copy would.
#[inline]
fn view(text: &str, cell: Range<usize>, buffer: u32) -> View {
    let (start, cell) = (cell.start, &text[cell]);
    match text.as_bytes()[start..].first_chunk() {
        Some(bytes) if cell.len() <= View::MAX_INLINE_SIZE as usize => {
            let bytes = (u128::from_le_bytes(*bytes) & ((1 << (8 * cell.len())) - 1)).to_le_bytes();
            let word = |at: usize| {
                u32::from_ne_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
            };
            View {
                length: cell.len() as u32,
                prefix: word(0),
                buffer_idx: word(4),
                offset: word(8),
            }
        }
        _ => View::new_from_bytes(cell.as_bytes(), buffer, start as u32),
    }
}

#[allow(unsafe_code)]
fn array(views: Vec<View>, buffers: &Buffer<Buffer<u8>>) -> StringChunked {
    let (shortest, longest) = views.iter().fold((u32::MAX, 0), |(least, most), view| {
        (view.length.min(least), view.length.max(most))
    });
    let validity = (shortest == 0)
        .then(|| Bitmap::from_trusted_len_iter(views.iter().map(|view| view.length > 0)));
    let buffers = if longest > View::MAX_INLINE_SIZE {
        buffers.clone()
    } else {
        Buffer::default()
    };
    // SAFETY: `Grid::columns` makes each view from a `&str` that it sliced, with checks, out of the
    // buffer and at the offset that the view names. Validating them again would slow reading by half.
    let array = unsafe {
        Utf8ViewArray::new_unchecked_unknown_md(
            ArrowDataType::Utf8View,
            views.into(),
            buffers,
            validity,
            None,
        )
    };
    StringChunked::with_chunk(PlSmallStr::EMPTY, array)
}

/// `A`, `B`, … `AA`.
pub fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 {
        last.into()
    } else {
        format!("{}{last}", column_letters(column / 26 - 1))
    }
}

impl Area {
    /// `B9:F19`, or with ends left open: `B9:F`, `B:F`, `9:19`, `B9`.
    pub fn parse(text: &str) -> Option<Area> {
        let corner = |text: &str| {
            let text = text.trim().replace('$', "").to_ascii_uppercase();
            let (letters, digits) = text.split_at(
                text.find(|c: char| !c.is_ascii_uppercase())
                    .unwrap_or(text.len()),
            );
            let row = if digits.is_empty() {
                None
            } else {
                Some(digits.parse::<u32>().ok()?)
            };
            let column = letters
                .bytes()
                .take(5)
                .fold(0, |sum, letter| sum * 26 + usize::from(letter - b'A') + 1);
            (letters.len() <= 4).then_some((row, Some(column).filter(|column| *column > 0)))
        };
        let (from, to) = text.split_once(':').unwrap_or((text, ""));
        let ((top, left), (bottom, right)) = (corner(from)?, corner(to)?);
        let rows = top.unwrap_or(1)..bottom.unwrap_or(u32::MAX).saturating_add(1);
        let columns = left.unwrap_or(1) - 1..right.unwrap_or(usize::MAX);
        (!rows.is_empty() && !columns.is_empty()).then_some(Area { rows, columns })
    }
}

impl std::fmt::Display for Area {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (left, right) = (
            column_letters(self.columns.start),
            column_letters(self.columns.end.saturating_sub(1)),
        );
        write!(
            f,
            "{left}{}:{right}{}",
            self.rows.start,
            self.rows.end.saturating_sub(1)
        )
    }
}
