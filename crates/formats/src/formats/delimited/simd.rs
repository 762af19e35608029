//! The fast path for CSV: a SIMD tokenizer that finds delimiters, quotes and line ends as bit masks,
//! 64 bytes at a time. It takes only a chunk whose every line is a record of the usual width, and
//! leaves any other to `tokenizer`.

use std::ops::Range;

use wide::u8x16;

use super::dialect::Dialect;
use crate::grid::{RegularRows, Row};
use crate::limits::MOST_COLUMNS;

/// 64 bytes of text. In the masks that it gives, bit `n` stands for byte `n`.
struct Window([u8x16; 4]);

impl Window {
    /// It is padded with a letter that means nothing.
    #[inline(always)]
    fn new(bytes: &[u8]) -> Window {
        let whole = bytes.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0xff; 64];
            padded[..bytes.len()].copy_from_slice(bytes);
            padded
        });
        let (lanes, _) = whole.as_chunks();
        let lane = |index: usize| u8x16::new(lanes[index]);
        Window([lane(0), lane(1), lane(2), lane(3)])
    }

    #[inline(always)]
    fn any_of<const N: usize>(&self, bytes: [u8; N]) -> u64 {
        let mut bits = 0;
        for (index, lane) in self.0.iter().enumerate() {
            let mut found = u8x16::splat(0);
            for byte in bytes {
                found |= lane.simd_eq(u8x16::splat(byte));
            }
            bits |= u64::from(found.to_bitmask()) << (16 * index);
        }
        bits
    }
}

/// Each bit becomes the parity of those up to it, so that quotes turn into what they enclose.
fn prefix_xor(quotes: u64) -> u64 {
    [1, 2, 4, 8, 16, 32]
        .iter()
        .fold(quotes, |bits, shift| bits ^ bits << shift)
}

/// What the byte before a window was, each as its lowest bit.
#[derive(Default)]
struct Carry {
    separator: u64,
    opening: u64,
    closing: u64,
    inside: u64,
    carriage_return: u64,
}

impl Carry {
    /// Where cells end and where quotes are doubled, in a window with quotes, returns or the marks
    /// that escape a formula.
    fn find_quoted_ends(
        &mut self,
        window: &Window,
        quote: u8,
        commas: u64,
        breaks: u64,
    ) -> Option<(u64, u64)> {
        let (quotes, returns) = (window.any_of([quote]), window.any_of([b'\r']));
        let inside = prefix_xor(quotes) ^ self.inside.wrapping_neg();
        let (opening, closing) = (quotes & inside, quotes & !inside);
        let separators = (commas & !inside) | breaks;
        let starts = separators << 1 | self.separator;
        let after_return = returns << 1 | self.carriage_return;
        let ends = (separators | returns) & !after_return;
        let after_closing = closing << 1 | self.closing;
        let trouble = (breaks | returns) & inside
            | after_return & !breaks
            | opening & !(starts | after_closing)
            | after_closing & !(ends | opening)
            | window.any_of([b'=', b'\'']) & (starts | opening << 1 | self.opening);
        *self = Carry {
            separator: separators >> 63,
            opening: opening >> 63,
            closing: closing >> 63,
            inside: inside >> 63,
            carriage_return: returns >> 63,
        };
        (trouble == 0).then_some((ends, opening & after_closing))
    }
}

/// The lines in `bytes`, if each is a plain record of `width` cells.
pub fn tokenize(
    text: &str,
    bytes: Range<usize>,
    dialect: &Dialect,
    width: usize,
) -> Option<RegularRows> {
    let delimiter = dialect
        .plain_delimiter()
        .filter(|_| !dialect.has_backslashes)?;
    let all = &text.as_bytes()[bytes.clone()];
    if !(2..=MOST_COLUMNS).contains(&width) || !all.ends_with(b"\n") {
        return None;
    }
    let lines = memchr::memchr_iter(b'\n', all).count();
    if lines * width > all.len() {
        return None;
    }
    // There is room for one more window, since ends are written before they are counted.
    let (mut starts, mut ends) = (Vec::with_capacity(lines), vec![0; lines * width + 64]);
    let (quote, mut has_quotes) = (dialect.quote.unwrap_or(0xfe), false);
    let (mut count, mut start, mut doubled) = (0, bytes.start, Vec::new());
    let mut carry = Carry {
        separator: 1,
        ..Carry::default()
    };
    for at in (0..all.len()).step_by(64) {
        let (window, at) = (Window::new(&all[at..]), bytes.start + at);
        let (commas, mut breaks) = (window.any_of([delimiter]), window.any_of([b'\n']));
        let is_plain = window.any_of([quote, b'\r', b'=', b'\'']) == 0
            && carry.closing | carry.inside | carry.carriage_return == 0;
        let found = if is_plain {
            carry.separator = (commas | breaks) >> 63;
            commas | breaks
        } else {
            has_quotes |= window.any_of([quote]) != 0;
            let (found, mut pairs) = carry.find_quoted_ends(&window, quote, commas, breaks)?;
            while pairs != 0 {
                doubled.push(at + pairs.trailing_zeros() as usize);
                pairs &= pairs - 1;
            }
            found
        };
        while breaks != 0 {
            let end = at + breaks.trailing_zeros() as usize;
            let cells = count + (found & (breaks ^ (breaks - 1))).count_ones() as usize;
            starts.push(start as u32);
            if cells != starts.len() * width || end - start > usize::from(u16::MAX) {
                return None;
            }
            (start, breaks) = (end + 1, breaks & (breaks - 1));
        }
        count += write_positions(found, at as u16, ends.get_mut(count..)?.first_chunk_mut()?);
    }
    ends.truncate(count);
    let regular = RegularRows {
        escaped: Vec::new(),
        first: Row {
            cells: width as u32,
            number: 1,
            gap: 0,
        },
        starts,
        ends,
        quote: dialect.quote.filter(|_| has_quotes),
    };
    finish_rows(regular, text, dialect, &doubled)
}

/// With the cells unescaped that hold the `doubled` quotes, unless some row is blank.
fn finish_rows(
    mut regular: RegularRows,
    text: &str,
    dialect: &Dialect,
    doubled: &[usize],
) -> Option<RegularRows> {
    let (width, mut cell, mut row, mut column) = (regular.first.cells as usize, 0..0, 0, 0);
    for at in doubled {
        if *at >= cell.end {
            let rows = regular.starts[row + 1..].partition_point(|start| *start as usize <= *at);
            (row, column) = if rows > 0 {
                (row + rows, 0)
            } else {
                (row, column)
            };
            column = (column..width).find(|column| regular.bytes(row, *column).end > *at)?;
            cell = regular.bytes(row, column);
            let unescaped = dialect.unescape(&text[cell.start + 1..cell.end - 1]);
            regular.escaped.push((cell.start, unescaped.into()));
        }
    }
    let is_filled = |row: usize| {
        let first = text.as_bytes()[regular.starts[row] as usize];
        first.is_ascii_alphanumeric() && Some(first) != dialect.plain_delimiter()
            || (0..width).any(|column| {
                !regular
                    .text(text, regular.bytes(row, column))
                    .trim()
                    .is_empty()
            })
    };
    (0..regular.starts.len()).all(is_filled).then_some(regular)
}

/// Writes eight at a time, needed or not: a loop that stops at the last is mispredicted every time.
#[inline(always)]
fn write_positions(mut bits: u64, at: u16, positions: &mut [u16; 64]) -> usize {
    let count = bits.count_ones() as usize;
    for eight in positions.as_chunks_mut::<8>().0 {
        for position in eight {
            *position = at.wrapping_add(bits.trailing_zeros() as u16);
            bits &= bits.wrapping_sub(1);
        }
        if bits == 0 {
            break;
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::tokenizer;
    use super::*;
    use crate::grid::Chunk;

    fn rows(chunk: &Chunk, text: &str) -> Vec<(Row, Vec<String>)> {
        let cells = |row| {
            (0..4)
                .map(|column| chunk.cell(text, row, column).to_owned())
                .collect()
        };
        (0..chunk.len())
            .map(|row| (chunk.row(row), cells(row)))
            .collect()
    }

    #[test]
    fn quotes_and_both_line_ends_are_regular() {
        let text = "a,\"b,\"\"c\"\"\",é\r\n\"\",x=1,it's\n";
        let regular = tokenize(text, 0..text.len(), &Dialect::separated_by(","), 3).unwrap();
        let rows = rows(&Chunk::Regular(regular), text);
        assert_eq!(rows[0].1, ["a", "b,\"c\"", "é", ""]);
        assert_eq!(rows[1].1, ["", "x=1", "it's", ""]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn it_agrees_with_the_scalar_tokenizer(
            lines in prop::collection::vec(
                (prop::array::uniform3(prop_oneof![
                    20 => "[a-z0-9é ]{0,30}",
                    8 => "\"([a-z,é ]|\"\"){0,30}\"",
                    1 => "[a\",\r\n='+ ]{0,5}",
                ]), "\r?\n"),
                1..7,
            )
        ) {
            let text: String = lines.iter().map(|(cells, end)| cells.join(",") + end).collect();
            let dialect = Dialect::separated_by(",");
            if let Some(regular) = tokenize(&text, 0..text.len(), &dialect, 3) {
                let scalar = tokenizer::tokenize(&text, 0..text.len(), &dialect, 3);
                prop_assert!(scalar.stray_quotes.is_empty() && scalar.unescaped_formulas == 0 && scalar.last_gap == 0);
                prop_assert_eq!(rows(&Chunk::Regular(regular), &text), rows(&Chunk::Irregular(scalar.chunk), &text));
            }
        }
    }
}
