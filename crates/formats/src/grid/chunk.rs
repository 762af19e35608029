//! Where the cells of a chunk of rows are. Chunks are read in parallel.

use std::ops::Range;

/// Marks a span that lies in its chunk's own text. The limit on bytes leaves this bit free.
const OWN: u32 = 1 << 31;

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
    pub fn text<'a>(self, file: &'a str, own: &'a str) -> &'a str {
        let start = (self.start & !OWN) as usize;
        &(if self.start & OWN == 0 { file } else { own })[start..start + self.len()]
    }

    /// Without so many bytes at its start, and at its end.
    pub fn trim(self, start: u32, end: u32) -> Span {
        Span {
            start: self.start + start,
            length: self.length - start - end,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Row {
    pub cells: u32,
    /// Its line in the file or row on the sheet, counted from 1.
    pub number: u32,
    /// The empty rows right above it. They are not stored.
    pub gap: u32,
}

#[derive(Debug)]
pub enum Chunk {
    Regular(RegularRows),
    Irregular(IrregularRows),
}

/// Rows of any kind.
#[derive(Debug, Default)]
pub struct IrregularRows {
    pub rows: Vec<Row>,
    /// Each row's first span.
    pub firsts: Vec<u32>,
    pub spans: Vec<Span>,
    /// Cells that do not stand in the file letter for letter.
    pub own: String,
}

/// Lines that follow one another, have the same number of cells, and are not empty. Most of a large
/// file is like this, and takes two bytes for a cell.
#[derive(Debug)]
pub struct RegularRows {
    pub first: Row,
    /// Where each row starts in the file.
    pub starts: Vec<u32>,
    /// The low bits of where each cell ends. A row is short enough for those to tell.
    pub ends: Vec<u16>,
    /// A cell that starts with this ends with it.
    pub quote: Option<u8>,
    /// The text of the cells that hold quotes too, each after where it starts, ascending.
    pub escaped: Vec<(usize, Box<str>)>,
}

impl IrregularRows {
    pub fn store(&mut self, text: &str) -> Span {
        let start = self.own.len() as u32 | OWN;
        self.own.push_str(text);
        Span {
            start,
            length: text.len() as u32,
        }
    }

    /// Its cells are the spans from `first` on.
    pub fn add(&mut self, first: usize, row: Row) {
        self.firsts.push(first as u32);
        self.rows.push(row);
    }

    #[inline]
    pub fn spans(&self, row: usize) -> &[Span] {
        &self.spans[self.firsts[row] as usize..][..self.rows[row].cells as usize]
    }
}

#[inline(always)]
fn cell_bytes(start: u32, ends: &[u16], column: usize) -> Range<usize> {
    let end = |column: usize| start as usize + usize::from(ends[column].wrapping_sub(start as u16));
    match column {
        0 => start as usize..end(0),
        _ => end(column - 1) + 1..end(column),
    }
}

impl RegularRows {
    /// Where a cell is, with its quotes.
    #[inline]
    pub fn bytes(&self, row: usize, column: usize) -> Range<usize> {
        let ends = &self.ends[row * self.first.cells as usize..];
        cell_bytes(self.starts[row], ends, column)
    }

    /// Adds the cells of one column.
    pub fn column<'a>(
        &'a self,
        file: &'a str,
        rows: Range<usize>,
        column: usize,
        cells: &mut Vec<&'a str>,
    ) {
        let width = self.first.cells as usize;
        let ends = self.ends[rows.start * width..rows.end * width].chunks_exact(width);
        let bytes = self.starts[rows]
            .iter()
            .zip(ends)
            .map(|(start, ends)| cell_bytes(*start, ends, column));
        match self.quote {
            None => cells.extend(bytes.map(|bytes| &file[bytes])),
            Some(_) => cells.extend(bytes.map(|bytes| self.text(file, bytes))),
        }
    }

    #[inline(always)]
    pub fn text<'a>(&'a self, file: &'a str, bytes: Range<usize>) -> &'a str {
        let (start, cell) = (bytes.start, &file[bytes]);
        match self.quote {
            Some(quote) if cell.as_bytes().first() == Some(&quote) => self.unquote(cell, start),
            _ => cell,
        }
    }

    fn unquote<'a>(&'a self, cell: &'a str, start: usize) -> &'a str {
        let escaped = self
            .escaped
            .binary_search_by_key(&start, |(start, _)| *start);
        escaped.map_or(&cell[1..cell.len() - 1], |at| &self.escaped[at].1)
    }
}

impl Chunk {
    pub fn len(&self) -> usize {
        match self {
            Chunk::Regular(regular) => regular.starts.len(),
            Chunk::Irregular(irregular) => irregular.rows.len(),
        }
    }

    #[inline]
    pub fn row(&self, row: usize) -> Row {
        match self {
            Chunk::Regular(regular) if row == 0 => regular.first,
            Chunk::Regular(regular) => Row {
                number: regular.first.number + row as u32,
                gap: 0,
                ..regular.first
            },
            Chunk::Irregular(irregular) => irregular.rows[row],
        }
    }

    /// A cell as typed; empty beyond the row's end.
    #[inline]
    pub fn cell<'a>(&'a self, file: &'a str, row: usize, column: usize) -> &'a str {
        match self {
            Chunk::Regular(regular) if column >= regular.first.cells as usize => "",
            Chunk::Regular(regular) => regular.text(file, regular.bytes(row, column)),
            Chunk::Irregular(irregular) => {
                let span = irregular.spans(row).get(column);
                span.map_or("", |span| span.text(file, &irregular.own))
            }
        }
    }

    /// Counts its lines from after so many, the last `gap` of which are empty.
    pub fn offset_lines(&mut self, lines: u32, gap: u32) {
        let rows = match self {
            Chunk::Regular(regular) => std::slice::from_mut(&mut regular.first),
            Chunk::Irregular(irregular) => &mut irregular.rows,
        };
        rows.iter_mut().for_each(|row| row.number += lines);
        rows.iter_mut().take(1).for_each(|row| row.gap += gap);
    }
}
