//! The forgiving CSV tokenizer. Unlike a strict one, it never lets a stray quote join two rows.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};

use super::dialect::Dialect;
use super::injection;
use crate::grid::{IrregularRows, Row, Span};
use crate::limits::{MOST_CELL_BYTES, MOST_COLUMNS};

/// How long a cell with unescaped quotes in it may be: within its line, and over several.
const LOOSE_LINE: usize = 1 << 15;
const LOOSE_REACH: usize = 4096;

/// The records that start in one chunk of the text. Lines count from the chunk's start.
#[derive(Default)]
pub struct Records {
    pub chunk: IrregularRows,
    pub bytes: Range<usize>,
    pub lines: u32,
    pub last_gap: u32,
    /// Lines with a quote that was kept as text.
    pub stray_quotes: Vec<u32>,
    /// Lines where a quoted cell takes in further lines that look like whole rows.
    pub swallowed_rows: Vec<u32>,
    /// Cells that lost the marks which make a spreadsheet treat them as text.
    pub unescaped_formulas: usize,
    /// The first line that is past a limit. Reading stopped there.
    pub too_large: Option<u32>,
}

/// What to make of a quoted cell that does not close as it should.
#[derive(Clone, Copy, PartialEq)]
enum Repair {
    None,
    /// The quotes inside it are text.
    Inner,
    /// The same, and it goes on over further lines.
    InnerOverLines,
    /// Its opening quote is text.
    Opening,
}

struct Tokenizer<'a> {
    text: &'a str,
    dialect: &'a Dialect,
    /// How many cells most records have, or 0 if that is not known yet.
    width: usize,
    out: Records,
}

/// Reads whole records, from `bytes.start` until one starts at or after `bytes.end`.
pub fn tokenize(text: &str, bytes: Range<usize>, dialect: &Dialect, width: usize) -> Records {
    let mut tokenizer = Tokenizer {
        text,
        dialect,
        width,
        out: Records::default(),
    };
    let mut at = bytes.start;
    while at < bytes.end && tokenizer.out.too_large.is_none() {
        at = tokenizer.read_record(at);
        if tokenizer.out.lines == 64 {
            tokenizer.reserve(bytes.len() / (at - bytes.start));
        }
    }
    Records {
        bytes: bytes.start..at,
        ..tokenizer.out
    }
}

impl Tokenizer<'_> {
    /// Makes room for `times` as much as has been read.
    fn reserve(&mut self, times: usize) {
        let chunk = &mut self.out.chunk;
        chunk.spans.reserve(chunk.spans.len() * times * 9 / 8);
        chunk.rows.reserve(chunk.rows.len() * times * 9 / 8);
        chunk.firsts.reserve(chunk.firsts.len() * times * 9 / 8);
    }

    /// Reads the record at `start`, and gives the start of the next.
    fn read_record(&mut self, start: usize) -> usize {
        let bytes = self.text.as_bytes();
        let (first, line) = (self.out.chunk.spans.len(), self.out.lines + 1);
        let quote = self.dialect.quote.unwrap_or(b'\n');
        let mut end =
            memchr3(b'\n', b'\r', quote, &bytes[start..]).map_or(bytes.len(), |at| start + at);
        match self.dialect.plain_delimiter() {
            Some(delimiter) if self.ends_line(end) && end - start < MOST_COLUMNS => {
                split_line(bytes, start..end, delimiter, &mut self.out.chunk.spans)
            }
            _ => {
                end = self.read_record_with_repairs(start, line);
                let spans = &self.out.chunk.spans[first..];
                if spans.len() > MOST_COLUMNS
                    || spans.iter().any(|span| span.len() > MOST_CELL_BYTES)
                {
                    self.out.too_large = Some(line);
                }
            }
        }
        self.finish_row(
            first,
            line,
            &bytes[start..end] == b"\"\"" || self.width == 1 && end > start,
        );
        self.out.lines += 1;
        bytes.len().min(
            end + if bytes[end..].starts_with(b"\r\n") {
                2
            } else {
                1
            },
        )
    }

    fn finish_row(&mut self, first: usize, number: u32, is_blank_cell: bool) {
        let Records {
            chunk,
            last_gap,
            unescaped_formulas,
            ..
        } = &mut self.out;
        let mut is_filled = false;
        for span in &mut chunk.spans[first..] {
            let cell = span.text(self.text, &chunk.own);
            is_filled |= match cell.as_bytes().first() {
                None => false,
                Some(b'=') if is_excel_text(cell) => {
                    *span = span.trim(2, 1);
                    *unescaped_formulas += 1;
                    true
                }
                Some(b'('..=b'~') => true,
                Some(b'\'') if injection::is_escaped(cell) => {
                    *span = span.trim(1, 0);
                    *unescaped_formulas += 1;
                    true
                }
                Some(_) => !cell.trim_start().is_empty(),
            };
        }
        if !is_filled && !is_blank_cell {
            chunk.spans.truncate(first);
            *last_gap += 1;
        } else {
            let (cells, gap) = ((chunk.spans.len() - first) as u32, std::mem::take(last_gap));
            chunk.add(first, Row { cells, number, gap });
        }
    }

    /// Reads strictly if that works, else with the repair that gives the usual number of cells.
    fn read_record_with_repairs(&mut self, start: usize, line: u32) -> usize {
        let (first, own) = (self.out.chunk.spans.len(), self.out.chunk.own.len());
        let attempt = |tokenizer: &mut Self, repair: Repair| {
            tokenizer.out.chunk.spans.truncate(first);
            tokenizer.out.chunk.own.truncate(own);
            tokenizer
                .read_cells(start, repair)
                .map(|end| (end, tokenizer.out.chunk.spans.len() - first))
        };
        let strict = attempt(self, Repair::None);
        if let Some((end, cells)) = strict {
            let breaks = line_breaks(&self.text.as_bytes()[start..end]);
            if breaks == 0 || cells == self.width || self.width == 0 {
                self.count_lines(start..end, breaks, line);
                return end;
            }
        }
        let width = self.width;
        let repairs: &[Repair] = if strict.is_some() {
            &[Repair::Opening]
        } else {
            &[Repair::Inner, Repair::Opening, Repair::InnerOverLines]
        };
        let fitting = repairs
            .iter()
            .copied()
            .find(|repair| attempt(self, *repair).is_some_and(|(_, cells)| cells == width));
        let repair = fitting.unwrap_or(if strict.is_some() {
            Repair::None
        } else {
            Repair::Inner
        });
        let end = attempt(self, repair).map_or(self.text.len(), |(end, _)| end);
        if repair != Repair::None {
            self.out.stray_quotes.push(line);
        }
        self.count_lines(
            start..end,
            line_breaks(&self.text.as_bytes()[start..end]),
            line,
        );
        end
    }

    fn count_lines(&mut self, record: Range<usize>, breaks: u32, line: u32) {
        self.out.lines += breaks;
        let is_whole_row =
            |line: &str| line.matches(&self.dialect.delimiter).count() + 1 == self.width;
        if breaks > 0 && self.width > 1 && self.text[record].lines().all(is_whole_row) {
            self.out.swallowed_rows.push(line);
        }
    }

    /// Adds the cells of one record, and gives its end. Only `Repair::None` can fail.
    fn read_cells(&mut self, mut at: usize, repair: Repair) -> Option<usize> {
        let first = self.out.chunk.spans.len();
        if self.dialect.is_aligned() {
            at = self.after_spaces(at);
        }
        loop {
            let is_quoted = self.dialect.quote.is_some()
                && self.text.as_bytes().get(at).copied() == self.dialect.quote;
            let (span, end) = match is_quoted.then(|| self.read_quoted(at, repair)).flatten() {
                Some(cell) => cell,
                None if is_quoted && repair == Repair::None => return None,
                None => self.read_unquoted(at),
            };
            self.out.chunk.spans.push(span);
            if self.ends_line(end) || self.out.chunk.spans.len() - first > MOST_COLUMNS {
                return Some(end);
            }
            at = end + self.dialect.delimiter.len();
            if self.dialect.is_padded {
                at = self.after_spaces(at);
                if self.dialect.is_aligned() && self.ends_line(at) {
                    return Some(at);
                }
            }
        }
    }

    fn read_unquoted(&self, start: usize) -> (Span, usize) {
        let bytes = self.text.as_bytes();
        let delimiter = self.dialect.delimiter.bytes().next().unwrap_or(b'\n');
        let mut stops =
            memchr::memchr3_iter(delimiter, b'\n', b'\r', &bytes[start..]).map(|at| start + at);
        let end = stops.find(|at| self.ends_cell(*at)).unwrap_or(bytes.len());
        (Span::of(start..end), end)
    }

    /// The cell that opens with the quote at `open`, and where it ends.
    fn read_quoted(&mut self, open: usize, repair: Repair) -> Option<(Span, usize)> {
        let bytes = self.text.as_bytes();
        let reach = |length: usize| bytes.len().min(open + length);
        let line_end = || {
            memchr2(b'\n', b'\r', &bytes[open..reach(LOOSE_LINE)])
                .map_or(reach(LOOSE_LINE), |at| open + at)
        };
        let strict = self.find_closing_quote(open, bytes.len(), false);
        let (close, is_escaped) = match repair {
            Repair::None => strict,
            Repair::Opening => strict.filter(|(close, _)| line_breaks(&bytes[open..*close]) == 0),
            Repair::Inner => strict.or_else(|| self.find_closing_quote(open, line_end(), true)),
            Repair::InnerOverLines => {
                strict.or_else(|| self.find_closing_quote(open, reach(LOOSE_REACH), true))
            }
        }?;
        let span = match is_escaped {
            true => self
                .out
                .chunk
                .store(&self.dialect.unescape(&self.text[open + 1..close])),
            false => Span::of(open + 1..close),
        };
        Some((span, self.cell_end(close + 1)?))
    }

    /// The quote that closes a cell, and whether the cell holds escapes.
    fn find_closing_quote(
        &self,
        open: usize,
        limit: usize,
        is_loose: bool,
    ) -> Option<(usize, bool)> {
        let bytes = self.text.as_bytes();
        let quote = bytes[open];
        let (mut at, mut is_escaped) = (open + 1, false);
        loop {
            let rest = bytes.get(at..limit)?;
            at += if self.dialect.has_backslashes {
                memchr2(quote, b'\\', rest)
            } else {
                memchr(quote, rest)
            }?;
            // In `"5 ft 3""`, a loose reading takes the second of the pair as the end.
            let is_pair =
                bytes.get(at + 1) == Some(&quote) && !(is_loose && self.cell_end(at + 2).is_some());
            if bytes[at] != quote || is_pair {
                (at, is_escaped) = (at + 2, true);
            } else if self.cell_end(at + 1).is_some() {
                return Some((at, is_escaped));
            } else if is_loose {
                at += 1;
            } else {
                return None;
            }
        }
    }

    /// Where the cell ends, if nothing but spaces comes before that.
    fn cell_end(&self, at: usize) -> Option<usize> {
        if self.ends_cell(at) {
            Some(at)
        } else {
            Some(self.after_spaces(at)).filter(|at| self.ends_cell(*at))
        }
    }

    fn ends_line(&self, at: usize) -> bool {
        matches!(self.text.as_bytes().get(at), None | Some(b'\n' | b'\r'))
    }

    fn ends_cell(&self, at: usize) -> bool {
        self.ends_line(at)
            || match self.dialect.delimiter.as_bytes() {
                [] => false,
                [byte] => self.text.as_bytes()[at] == *byte,
                delimiter => self.text.as_bytes()[at..].starts_with(delimiter),
            }
    }

    fn after_spaces(&self, at: usize) -> usize {
        at + self.text.as_bytes()[at..]
            .iter()
            .take_while(|byte| **byte == b' ')
            .count()
    }
}

/// Splits a line without quotes. Cells are short, so eight bytes at a time beats a search for each.
#[inline]
fn split_line(bytes: &[u8], line: Range<usize>, delimiter: u8, spans: &mut Vec<Span>) {
    const LOW: u64 = u64::from_ne_bytes([0x7f; 8]);
    let (words, rest) = bytes[line.clone()].as_chunks::<8>();
    let mut start = line.start;
    let mut cut = |at: usize| {
        spans.push(Span::of(start..at));
        start = at + 1;
    };
    for (index, word) in words.iter().enumerate() {
        let others = u64::from_le_bytes(*word) ^ u64::from_ne_bytes([delimiter; 8]);
        let mut found = !(((others & LOW) + LOW) | others | LOW);
        while found != 0 {
            cut(line.start + index * 8 + found.trailing_zeros() as usize / 8);
            found &= found - 1;
        }
    }
    (line.end - rest.len()..line.end)
        .filter(|at| bytes[*at] == delimiter)
        .for_each(&mut cut);
    cut(line.end);
}

/// `="007"` is how exports keep Excel from dropping zeros.
fn is_excel_text(cell: &str) -> bool {
    let text = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    text.is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains('"'))
}

fn line_breaks(bytes: &[u8]) -> u32 {
    memchr::memchr2_iter(b'\n', b'\r', bytes)
        .filter(|at| !bytes[*at..].starts_with(b"\r\n"))
        .count() as u32
}
