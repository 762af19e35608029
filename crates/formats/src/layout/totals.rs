//! Finds rows of totals, which would count everything twice in a sum.

use std::ops::Range;

use itertools::Itertools;
use reins_script::spelling::DecimalMark;

use super::block::Block;
use crate::shape::{Shape, parse_number, parse_number_with};

/// A label is looked for in this many columns from the left.
const LABEL_COLUMNS: usize = 3;
/// In this many last rows, it may also be the first thing further right.
pub const LAST_ROWS: usize = 5;
/// Where no word says so, a total needs this many rows, and a size that chance seldom gives.
const SUMMED_ROWS: std::ops::RangeInclusive<usize> = 4..=1000;
const LEAST_UNLABELLED: f64 = 20.0;
/// A supplier called Total Care Ltd may be on every tenth row of a long file. These keep the tests few.
const MOST_MISSES: usize = 100;
const MOST_SUBTOTALS: usize = 30;
const MOST_SUMMED: usize = 20_000;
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
    "endsumme",
    "gesamtergebnis",
    "sous-total",
    "total général",
    "total general",
    "total geral",
    "subtotaal",
    "eindtotaal",
    "subtotale",
    "totale complessivo",
    "delsumma",
    "ara toplam",
    "genel toplam",
    "mezisoučet",
];
/// Words that also begin names, such as Total Recall. With other words, the numbers must add up.
const LIKELY: &[&str] = &[
    "total",
    "totals",
    "totales",
    "totaux",
    "totais",
    "sum",
    "summe",
    "summa",
    "soma",
    "somme",
    "suma",
    "gesamt",
    "gesamtbetrag",
    "ergebnis",
    "totaal",
    "totale",
    "totalt",
    "totali",
    "i alt",
    "samlet",
    "yhteensä",
    "razem",
    "ogółem",
    "celkem",
    "spolu",
    "összesen",
    "ukupno",
    "toplam",
    "jumlah",
    "tổng",
    "overall",
    "ensemble",
    "итого",
    "Итого",
    "ИТОГО",
    "всего",
    "Всего",
    "ВСЕГО",
    "Разом",
    "Σύνολο",
    "合計",
    "合计",
    "小計",
    "小计",
    "総計",
    "总计",
    "總計",
    "합계",
    "소계",
    "총계",
    "المجموع",
    "รวม",
];
/// These name a row of totals only if its number is the mean of the others.
const MEANS: &[&str] = &[
    "average",
    "mean",
    "durchschnitt",
    "mittelwert",
    "moyenne",
    "promedio",
    "média",
    "gemiddelde",
];
/// How a row for the whole begins, as in `All regions`.
const WHOLE: &[&str] = &[
    "all", "alle", "tous", "toutes", "todos", "todas", "tutti", "tutte",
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
            .chain(MEANS)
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
    let mut totals: Vec<usize> = Vec::new();
    for (index, (at, is_certain)) in labelled
        .iter()
        .enumerate()
        .filter(|(_, (at, _))| has_numbers(*at))
    {
        let later = labelled[index + 1..].iter().map(|(at, _)| *at);
        let is_tested = index < MOST_MISSES + totals.len() || at + LAST_ROWS >= rows.len();
        if *is_certain
            || is_tested
                && (sums_rows_above(block, rows, *at, &totals)
                    || sums_rows_below(block, rows, *at, later))
        {
            totals.push(*at);
        }
    }
    let mut totals = totals.into_iter().map(|at| rows[at]).collect_vec();
    if totals.is_empty() {
        totals.extend(find_unlabelled(block, rows));
    }
    // A column of nothing but such words names kinds of rows.
    if totals.len() * 4 > rows.len() * 3 {
        Vec::new()
    } else {
        totals
    }
}

/// Whether the row sums the rows since an earlier total or the top, so that totals may nest.
fn sums_rows_above(block: &Block, rows: &[u32], at: usize, totals: &[usize]) -> bool {
    let starts = totals
        .iter()
        .rev()
        .take(MOST_SUBTOTALS)
        .map(|total| total + 1)
        .chain([0]);
    starts
        .filter(|start| at - start <= MOST_SUMMED || at + LAST_ROWS >= rows.len())
        .any(|start| {
            let data = (start..at).filter(|row| totals.binary_search(row).is_err());
            is_total_of(block, rows[at], &data.map(|row| rows[row]).collect_vec())
        })
}

/// Whether the row heads the rows that it sums, up to the next label or the end.
fn sums_rows_below(
    block: &Block,
    rows: &[u32],
    at: usize,
    later: impl Iterator<Item = usize> + Clone,
) -> bool {
    let end = later.clone().next().unwrap_or(rows.len());
    let all = || {
        let labelled = later.clone().collect_vec();
        (1..rows.len())
            .filter(|row| labelled.binary_search(row).is_err())
            .map(|row| rows[row])
            .collect_vec()
    };
    end - at <= MOST_SUMMED && is_total_of(block, rows[at], &rows[at + 1..end])
        || at == 0 && is_total_of(block, rows[at], &all())
}

fn is_total_of(block: &Block, row: u32, others: &[u32]) -> bool {
    let mut cells = block.columns.clone().map(|column| {
        block
            .grid
            .cell(row, column)
            .trim()
            .trim_end_matches(':')
            .to_lowercase()
    });
    let parts = if cells.any(|cell| MEANS.contains(&cell.as_str())) {
        others.len()
    } else {
        1
    };
    matching_sums(block, row, others, parts).next().is_some()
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
        return is_total_of(block, *last, &rows[..rows.len() - 1]).then_some(*last);
    }
    let is_whole = |(row, others): &(&u32, &[u32])| {
        let first_word = name(**row)
            .split(' ')
            .next()
            .unwrap_or_default()
            .to_lowercase();
        let is_named = WHOLE.contains(&first_word.as_str());
        let needed = if is_named { 1 } else { 2 };
        let sums = matching_sums(block, **row, others, 1)
            .filter(|sum| is_named || sum.abs() >= LEAST_UNLABELLED);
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
            bytes.get(at).is_none_or(|byte| {
                matches!(byte, b' ' | b':' | b',' | b'(' | b'-')
                    || !word.is_ascii() && !byte.is_ascii()
            })
        };
        is_break(word.len()) && bytes[..word.len()].eq_ignore_ascii_case(word.as_bytes())
            || is_break(rest.wrapping_sub(1)) && bytes[rest..].eq_ignore_ascii_case(word.as_bytes())
    };
    if CERTAIN.iter().any(is_edge) {
        Some(true)
    } else {
        let is_alone = LIKELY
            .iter()
            .copied()
            .filter(is_edge)
            .map(|word| word.len() == label.len())
            .max();
        is_alone.or_else(|| {
            MEANS
                .iter()
                .any(|word| word.eq_ignore_ascii_case(label))
                .then_some(false)
        })
    }
}

/// The numbers in `row` that are the sum of the others in their column, divided into so many parts.
fn matching_sums(
    block: &Block,
    row: u32,
    others: &[u32],
    parts: usize,
) -> impl Iterator<Item = f64> {
    let with = move |column: usize, mark: DecimalMark| {
        let value = |row: &u32| parse_number_with(block.grid.cell(*row, column), mark);
        let total = value(&row).filter(|total| *total != 0.0)?;
        let goal = total * parts as f64;
        // Most rows that get here are data, and their number is soon passed.
        let sum = (others.iter().filter_map(value)).try_fold(0.0, |sum, value| {
            Some(sum + value).filter(|sum| sum.abs() <= goal.abs() * 100.0)
        })?;
        ((sum - goal).abs() <= goal.abs() * 1e-3).then_some(total)
    };
    let in_either =
        move |column| with(column, DecimalMark::Point).or_else(|| with(column, DecimalMark::Comma));
    block.columns.clone().filter_map(in_either)
}
