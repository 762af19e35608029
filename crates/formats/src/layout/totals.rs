//! Finds rows of totals, which would count everything twice in a sum.

use std::ops::Range;

use itertools::Itertools;

use super::block::Block;
use crate::shape::{Shape, parse_number};

/// A label is looked for in this many columns from the left.
const LABEL_COLUMNS: usize = 3;
/// In this many last rows, it may also be the first thing further right.
pub const LAST_ROWS: usize = 5;
/// Where no word says so, a total needs this many rows, and a size that chance seldom gives.
const SUMMED_ROWS: std::ops::RangeInclusive<usize> = 4..=1000;
const LEAST_UNLABELLED: f64 = 20.0;
const LONGEST_LABEL: usize = 60;
/// Words that mean a total wherever they begin or end a label.
const CERTAIN: &[&str] = &[
    "subtotal",
    "sub-total",
    "sub total",
    "grand total",
    "insgesamt",
    "zwischensumme",
    "gesamtsumme",
    "sous-total",
];
/// Words that also begin names, such as Total Recall. With other words, the numbers must add up.
const LIKELY: &[&str] = &[
    "total",
    "totals",
    "sum",
    "summe",
    "gesamt",
    "totaal",
    "totale",
    "totalt",
    "suma",
    "razem",
    "итого",
    "Итого",
    "合計",
    "合计",
];

/// Knows the labels of totals, and how they begin and end, to rule out nearly every cell at a glance.
pub struct LabelMatcher {
    edges: [bool; 1 << 12],
    pub columns: Range<usize>,
}

impl LabelMatcher {
    pub fn new(block: &Block) -> LabelMatcher {
        let mut edges = [false; _];
        let slots = CERTAIN
            .iter()
            .chain(LIKELY)
            .flat_map(|word| hash_edges(word.as_bytes()));
        slots.flatten().for_each(|slot| edges[slot] = true);
        let reach = block.extent(block.len() / 2).start + LABEL_COLUMNS;
        let columns = block.columns.start..block.columns.end.min(reach);
        LabelMatcher { edges, columns }
    }

    /// Whether the cell surely means a total, or `None` if it does not speak of one.
    #[inline(always)]
    pub fn read(&self, cell: &str) -> Option<bool> {
        if let [b'0'..=b'9', .., b'0'..=b'9'] = cell.as_bytes() {
            return None;
        }
        let cell = cell.trim_ascii();
        let colons = cell.bytes().rev().take_while(|byte| *byte == b':').count();
        let [start, end] = hash_edges(&cell.as_bytes()[..cell.len() - colons])?;
        (self.edges[start] | self.edges[end] && cell.len() - colons <= LONGEST_LABEL)
            .then(|| is_certain(&cell[..cell.len() - colons]))?
    }
}

#[inline(always)]
fn hash_edges(text: &[u8]) -> Option<[usize; 2]> {
    let slot = |[a, b, c]: [u8; 3], side: u8| {
        let letters = u32::from_le_bytes([a, b, c, side]) | 0x20_2020;
        (letters.wrapping_mul(0x9e37_79b1) >> 20) as usize
    };
    Some([slot(*text.first_chunk()?, 0), slot(*text.last_chunk()?, 1)])
}

/// Those of `rows` that hold totals. Any with a label is among `candidates`.
pub fn find(block: &Block, rows: &[u32], candidates: &[u32]) -> Vec<u32> {
    let labels = LabelMatcher::new(block);
    let label = |row: &u32| {
        let mut cells = labels
            .columns
            .clone()
            .map(|column| block.grid.cell(*row, column));
        // An invoice has its label right beside the amount.
        let mut all = block
            .columns
            .clone()
            .map(|column| block.grid.cell(*row, column));
        let first = || labels.read(all.find(|cell| !cell.trim().is_empty())?);
        Some((
            rows.binary_search(row).ok()?,
            cells.find_map(|cell| labels.read(cell)).or_else(first)?,
        ))
    };
    let labelled = candidates.iter().filter_map(label).collect_vec();
    let has_numbers = |at: usize| {
        block
            .columns
            .clone()
            .any(|column| parse_number(block.grid.cell(rows[at], column)).is_some())
    };
    let starts = [0].into_iter().chain(labelled.iter().map(|(at, _)| at + 1));
    let totals = labelled
        .iter()
        .zip(starts)
        .filter(|((at, is_certain), start)| {
            has_numbers(*at) && (*is_certain || adds_up(block, &rows[*start..=*at]))
        });
    let mut totals = totals.map(|((at, _), _)| rows[*at]).collect_vec();
    if totals.is_empty() {
        totals.extend(find_unlabelled(block, rows));
    }
    if totals.len() * 2 > rows.len() {
        Vec::new()
    } else {
        totals
    }
}

/// A last row with no name, or a first or last one such as `All regions`, that sums up the others.
fn find_unlabelled(block: &Block, rows: &[u32]) -> Option<u32> {
    let [first, _, .., last] = rows else {
        return None;
    };
    let name = |row: u32| (block.grid.cell(row, block.extent(block.len() / 2).start)).trim();
    let holds_words = |row: u32| {
        (block.columns.clone()).any(|column| Shape::of(block.grid.cell(row, column)) == Shape::Word)
    };
    if name(*last).is_empty() && !name(*first).is_empty() && !holds_words(*last) {
        return adds_up(block, rows).then_some(*last);
    }
    let is_whole = |(row, others): &(&u32, &[u32])| {
        let needed = if name(**row).starts_with("All ") {
            1
        } else {
            2
        };
        let sums = matching_sums(block, **row, others).filter(|sum| sum.abs() >= LEAST_UNLABELLED);
        Shape::of(name(**row)) == Shape::Word && sums.take(needed).count() == needed
    };
    let ends = [rows.split_last(), rows.split_first()]
        .into_iter()
        .flatten();
    (ends
        .filter(|_| SUMMED_ROWS.contains(&rows.len()))
        .find(is_whole))
    .map(|(row, _)| *row)
}

/// Whether the label surely means a total, or `None` if it does not speak of one.
pub fn is_certain(label: &str) -> Option<bool> {
    let bytes = label.as_bytes();
    let is_edge = |word: &&str| {
        let Some(rest) = bytes.len().checked_sub(word.len()) else {
            return false;
        };
        let is_break = |at: usize| {
            bytes
                .get(at)
                .is_none_or(|byte| matches!(byte, b' ' | b':' | b','))
        };
        is_break(word.len()) && bytes[..word.len()].eq_ignore_ascii_case(word.as_bytes())
            || is_break(rest.wrapping_sub(1)) && bytes[rest..].eq_ignore_ascii_case(word.as_bytes())
    };
    if CERTAIN.iter().any(is_edge) {
        Some(true)
    } else {
        LIKELY
            .iter()
            .copied()
            .find(is_edge)
            .map(|word| word.len() == label.len())
    }
}

/// Whether the last row holds the sum of the others in some column.
fn adds_up(block: &Block, rows: &[u32]) -> bool {
    matches!(rows, [others @ .., last] if matching_sums(block, *last, others).next().is_some())
}

/// The numbers in `row` that are the sum of the others in their column.
fn matching_sums(block: &Block, row: u32, others: &[u32]) -> impl Iterator<Item = f64> {
    block.columns.clone().filter_map(move |column| {
        let value = |row: &u32| parse_number(block.grid.cell(*row, column));
        let total = value(&row).filter(|total| *total != 0.0)?;
        // Most rows that get here are data, and their number is soon passed.
        let sum = others
            .iter()
            .filter_map(value)
            .try_fold(0.0, |sum, value| {
                Some(sum + value).filter(|sum| sum.abs() <= total.abs() * 100.0)
            })?;
        ((sum - total).abs() <= total.abs() * 1e-3).then_some(total)
    })
}
