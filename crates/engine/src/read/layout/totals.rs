//! Finds rows of totals, which would count everything twice in a sum.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use reins_script::wording::listed;

use super::block::Block;

use crate::read::grid::column_letters;
use crate::read::shape::{Shape, number};

/// A label is looked for in this many columns from the left.
const LABEL_COLUMNS: usize = 3;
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
pub struct Labels {
    edges: [bool; 1 << 12],
    pub columns: Range<usize>,
}

impl Labels {
    pub fn new(block: &Block) -> Labels {
        let mut edges = [false; _];
        let slots = CERTAIN
            .iter()
            .chain(LIKELY)
            .flat_map(|word| slots(word.as_bytes()));
        slots.flatten().for_each(|slot| edges[slot] = true);
        let reach = block.extent(block.len() / 2).start + LABEL_COLUMNS;
        let columns = block.columns.start..block.columns.end.min(reach);
        Labels { edges, columns }
    }

    /// Whether the cell surely means a total, or `None` if it does not speak of one.
    #[inline(always)]
    pub fn read(&self, cell: &str) -> Option<bool> {
        if let [b'0'..=b'9', .., b'0'..=b'9'] = cell.as_bytes() {
            return None;
        }
        let cell = cell.trim_ascii();
        let colons = cell.bytes().rev().take_while(|byte| *byte == b':').count();
        let [start, end] = slots(&cell.as_bytes()[..cell.len() - colons])?;
        (self.edges[start] | self.edges[end] && cell.len() - colons <= LONGEST_LABEL)
            .then(|| is_certain(&cell[..cell.len() - colons]))?
    }
}

#[inline(always)]
fn slots(text: &[u8]) -> Option<[usize; 2]> {
    let slot = |[a, b, c]: [u8; 3], side: u8| {
        let letters = u32::from_le_bytes([a, b, c, side]) | 0x20_2020;
        (letters.wrapping_mul(0x9e37_79b1) >> 20) as usize
    };
    Some([slot(*text.first_chunk()?, 0), slot(*text.last_chunk()?, 1)])
}

/// Those of `rows` that hold totals. Any with a label is among `suspects`.
pub fn find(block: &Block, rows: &[u32], suspects: &[u32]) -> Vec<u32> {
    let labels = Labels::new(block);
    let label = |row: &u32| {
        let mut cells = labels
            .columns
            .clone()
            .map(|column| block.grid.cell(*row, column));
        Some((
            rows.binary_search(row).ok()?,
            cells.find_map(|cell| labels.read(cell))?,
        ))
    };
    let labelled = suspects.iter().filter_map(label).collect_vec();
    let has_numbers = |at: usize| {
        block
            .columns
            .clone()
            .any(|column| number(block.grid.cell(rows[at], column)).is_some())
    };
    let starts = [0].into_iter().chain(labelled.iter().map(|(at, _)| at + 1));
    let totals = labelled
        .iter()
        .zip(starts)
        .filter(|((at, is_certain), start)| {
            has_numbers(*at) && (*is_certain || adds_up(block, &rows[*start..=*at]))
        });
    let mut totals = totals.map(|((at, _), _)| rows[*at]).collect_vec();
    // A last row of nothing but numbers, under rows that have names, needs no label.
    if let [first, _, .., last] = rows
        && totals.is_empty()
    {
        let holds_words = |row: u32| {
            block
                .columns
                .clone()
                .any(|column| Shape::of(block.grid.cell(row, column)) == Shape::Word)
        };
        let is_unnamed = !holds_words(*last)
            && holds_words(*first)
            && block
                .grid
                .cell(*last, block.extent(block.len() / 2).start)
                .trim()
                .is_empty();
        totals.extend((is_unnamed && adds_up(block, rows)).then_some(*last));
    }
    if totals.len() * 2 > rows.len() {
        Vec::new()
    } else {
        totals
    }
}

/// What the last total says about the other rows: whether they add up to it, column by column.
pub fn checked(block: &Block, rows: &[u32], totals: &[u32]) -> Option<String> {
    let (total, earlier) = totals.split_last()?;
    let above = rows
        .iter()
        .filter(|row| *row < total && earlier.binary_search(row).is_err())
        .collect_vec();
    let section = &above[above.partition_point(|row| Some(*row) < earlier.last())..];
    let is_wrong = |column: usize| {
        let value = |row: &u32| number(block.grid.cell(*row, column));
        let stated = value(total)?;
        let is_off = |rows: &[&u32]| {
            (rows.iter().copied().filter_map(value).sum::<f64>() - stated).abs()
                > stated.abs() * 1e-9
        };
        Some((column, is_off(&above) && is_off(section)))
    };
    let compared: Vec<(usize, bool)> = block
        .columns
        .clone()
        .into_par_iter()
        .filter_map(is_wrong)
        .collect();
    let wrong = compared
        .iter()
        .filter(|(_, is_wrong)| *is_wrong)
        .map(|(column, _)| column_letters(*column))
        .collect_vec();
    let place = format!(
        "the total on {} {}",
        block.grid.noun(),
        block.grid.row(*total).number
    );
    Some(match wrong.as_slice() {
        [] => format!("The other rows add up to {place}."),
        [only] => format!("The other rows do not add up to {place} in column {only}."),
        _ => format!(
            "The other rows do not add up to {place} in columns {}.",
            listed(wrong)
        ),
    })
}

/// Whether the label surely means a total, or `None` if it does not speak of one.
fn is_certain(label: &str) -> Option<bool> {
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
    let Some((last, others @ [_, ..])) = rows.split_last() else {
        return false;
    };
    block.columns.clone().any(|column| {
        let value = |row: &u32| number(block.grid.cell(*row, column));
        value(last).is_some_and(|total| {
            // Most labels that get here are names, and their number is soon passed.
            let sum = others.iter().filter_map(value).try_fold(0.0, |sum, value| {
                Some(sum + value).filter(|sum| sum.abs() <= total.abs() * 100.0)
            });
            total != 0.0 && sum.is_some_and(|sum| (sum - total).abs() <= total.abs() * 1e-3)
        })
    })
}
