//! Splits a stretch of a file that is regular, 64 bytes at a time. It gives up on anything that
//! needs thought, and `records` then reads the stretch.

use std::ops::Range;

use wide::u8x16;

use super::dialect::Dialect;
use crate::grid::{Even, Row};
use crate::limits::MOST_COLUMNS;

/// Bytes as sets: bit `n` stands for byte `n`.
struct Chunk([u8x16; 4]);

impl Chunk {
    /// It is padded with a letter that means nothing.
    #[inline(always)]
    fn new(bytes: &[u8]) -> Chunk {
        let whole = bytes.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0xff; 64];
            padded[..bytes.len()].copy_from_slice(bytes);
            padded
        });
        let (lanes, _) = whole.as_chunks();
        let lane = |index: usize| u8x16::new(lanes[index]);
        Chunk([lane(0), lane(1), lane(2), lane(3)])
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
fn enclosed(quotes: u64) -> u64 {
    [1, 2, 4, 8, 16, 32]
        .iter()
        .fold(quotes, |bits, shift| bits ^ bits << shift)
}

/// What the byte before a chunk was, each as its lowest bit.
#[derive(Default)]
struct Before {
    separator: u64,
    opening: u64,
    closing: u64,
    inside: u64,
    carriage_return: u64,
}

impl Before {
    /// Where cells end and where quotes are doubled, in a chunk with quotes, returns or the marks
    /// that guard a cell.
    fn careful_ends(
        &mut self,
        chunk: &Chunk,
        quote: u8,
        commas: u64,
        breaks: u64,
    ) -> Option<(u64, u64)> {
        let (quotes, returns) = (chunk.any_of([quote]), chunk.any_of([b'\r']));
        let inside = enclosed(quotes) ^ self.inside.wrapping_neg();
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
            | chunk.any_of([b'=', b'\'']) & (starts | opening << 1 | self.opening);
        *self = Before {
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
pub fn scan(text: &str, bytes: Range<usize>, dialect: &Dialect, width: usize) -> Option<Even> {
    let delimiter = dialect
        .plain_delimiter()
        .filter(|_| !dialect.has_backslashes)?;
    let all = &text.as_bytes()[bytes.clone()];
    ((2..=MOST_COLUMNS).contains(&width) && all.ends_with(b"\n")).then_some(())?;
    let lines = memchr::memchr_iter(b'\n', all).count();
    (lines * width <= all.len()).then_some(())?;
    // There is room for one more chunk, since ends are written before they are counted.
    let (mut starts, mut ends) = (Vec::with_capacity(lines), vec![0; lines * width + 64]);
    let (quote, mut has_quotes) = (dialect.quote.unwrap_or(0xfe), false);
    let (mut count, mut start, mut doubled) = (0, bytes.start, Vec::new());
    let mut before = Before {
        separator: 1,
        ..Before::default()
    };
    for at in (0..all.len()).step_by(64) {
        let (chunk, at) = (Chunk::new(&all[at..]), bytes.start + at);
        let (commas, mut breaks) = (chunk.any_of([delimiter]), chunk.any_of([b'\n']));
        let is_plain = chunk.any_of([quote, b'\r', b'=', b'\'']) == 0
            && before.closing | before.inside | before.carriage_return == 0;
        let found = if is_plain {
            before.separator = (commas | breaks) >> 63;
            commas | breaks
        } else {
            has_quotes |= chunk.any_of([quote]) != 0;
            let (found, mut pairs) = before.careful_ends(&chunk, quote, commas, breaks)?;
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
            (cells == starts.len() * width && end - start <= usize::from(u16::MAX)).then_some(())?;
            (start, breaks) = (end + 1, breaks & (breaks - 1));
        }
        count += write_positions(found, at as u16, ends.get_mut(count..)?.first_chunk_mut()?);
    }
    ends.truncate(count);
    let even = Even {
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
    finished(even, text, dialect, &doubled)
}

/// With the cells unescaped that hold the `doubled` quotes, unless some row is blank.
fn finished(mut even: Even, text: &str, dialect: &Dialect, doubled: &[usize]) -> Option<Even> {
    let (width, mut cell, mut row, mut column) = (even.first.cells as usize, 0..0, 0, 0);
    for at in doubled {
        if *at >= cell.end {
            let rows = even.starts[row + 1..].partition_point(|start| *start as usize <= *at);
            (row, column) = if rows > 0 {
                (row + rows, 0)
            } else {
                (row, column)
            };
            column = (column..width).find(|column| even.bytes(row, *column).end > *at)?;
            cell = even.bytes(row, column);
            let unescaped = dialect.unescaped(&text[cell.start + 1..cell.end - 1]);
            even.escaped.push((cell.start, unescaped.into()));
        }
    }
    let is_filled = |row: usize| {
        let first = text.as_bytes()[even.starts[row] as usize];
        first.is_ascii_alphanumeric() && Some(first) != dialect.plain_delimiter()
            || (0..width).any(|column| !even.text(text, even.bytes(row, column)).trim().is_empty())
    };
    (0..even.starts.len()).all(is_filled).then_some(even)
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

    use super::super::records;
    use super::*;
    use crate::grid::Part;

    fn rows(part: &Part, text: &str) -> Vec<(Row, Vec<String>)> {
        let cells = |row| {
            (0..4)
                .map(|column| part.cell(text, row, column).to_owned())
                .collect()
        };
        (0..part.len())
            .map(|row| (part.row(row), cells(row)))
            .collect()
    }

    #[test]
    fn quotes_and_both_line_ends_are_regular() {
        let text = "a,\"b,\"\"c\"\"\",é\r\n\"\",x=1,it's\n";
        let even = scan(text, 0..text.len(), &Dialect::separated_by(","), 3).unwrap();
        let rows = rows(&Part::Even(even), text);
        assert_eq!(rows[0].1, ["a", "b,\"c\"", "é", ""]);
        assert_eq!(rows[1].1, ["", "x=1", "it's", ""]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn it_reads_what_the_careful_reader_does(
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
            if let Some(even) = scan(&text, 0..text.len(), &dialect, 3) {
                let careful = records::scan(&text, 0..text.len(), &dialect, 3);
                prop_assert!(careful.stray_quotes.is_empty() && careful.unguarded == 0 && careful.last_gap == 0);
                prop_assert_eq!(rows(&Part::Even(even), &text), rows(&Part::Listed(careful.part), &text));
            }
        }
    }
}
