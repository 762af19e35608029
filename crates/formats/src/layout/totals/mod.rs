//! Finds rows of totals, which would count everything twice in a sum.

mod labels;
mod sums;

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;
use reins_script::spelling::DecimalMark;
pub use reins_script::totals::LABEL_COLUMNS;
use reins_script::{Oddity, Type};
use reins_table::Text;

use crate::found::{FoundTable, Notice};
use crate::shape::Shape;
use labels::Label;
pub use labels::{LabelMatcher, speaks_of_total};
use sums::{Sums, read_amount};

/// In this many last rows, it may also be the first thing further right.
pub const LAST_ROWS: usize = 5;
/// Where no word says so, a total needs this many rows, and a size that chance seldom gives.
const SUMMED_ROWS: std::ops::RangeInclusive<usize> = 4..=1000;
const LEAST_UNLABELLED: f64 = 20.0;
/// A supplier called Total Care Ltd may be on every tenth row of a long file. These keep the tests few.
const MOST_MISSES: usize = 100;
const MOST_SUBTOTALS: usize = 30;
const MOST_SUMMED: usize = 20_000;

/// The cells of a table's body, by row and column from 0.
pub struct Rows<'a> {
    pub height: usize,
    pub width: usize,
    /// The first column that is usually filled.
    pub first: usize,
    pub cell: &'a dyn Fn(usize, usize) -> Cow<'a, str>,
}

pub fn is_amount(cell: &str) -> bool {
    let marks = [DecimalMark::Point, DecimalMark::Comma];
    marks.iter().any(|mark| read_amount(cell, *mark).is_some())
}

impl<'a> Rows<'a> {
    fn cells(&self, row: usize) -> impl Iterator<Item = Cow<'a, str>> {
        (0..self.width).map(move |column| (self.cell)(row, column))
    }

    fn count_filled(&self, row: usize) -> usize {
        self.cells(row)
            .filter(|cell| !cell.trim().is_empty())
            .count()
    }

    fn is_unlabelled(&self, row: usize) -> bool {
        (self.cell)(row, self.first).trim().is_empty()
            && self
                .cells(row)
                .all(|cell| Shape::of(&cell) != Shape::Word || is_amount(&cell))
    }

    /// The rows that hold totals. Any with a label is among `candidates`, which ascend.
    pub fn find_totals(&self, candidates: &[usize]) -> Vec<usize> {
        let matcher = LabelMatcher::new();
        let label = |row: &usize| {
            let near = self.cells(*row).take(self.first + LABEL_COLUMNS);
            // An invoice has its label right beside the amount.
            let first = self.cells(*row).find(|cell| !cell.trim().is_empty());
            Some((
                *row,
                near.chain(first)
                    .filter_map(|cell| matcher.read(&cell))
                    .max()?,
            ))
        };
        let has_numbers = |(row, _): &(usize, Label)| self.cells(*row).any(|cell| is_amount(&cell));
        let labelled = candidates
            .iter()
            .filter_map(label)
            .filter(has_numbers)
            .collect_vec();
        let from = if self.height > MOST_SUMMED {
            self.height - 1
        } else {
            1
        };
        let bare =
            (from..self.height).filter(|row| self.is_unlabelled(*row) && !self.is_unlabelled(0));
        let bare = bare
            .map(|row| (row, Label::None))
            .filter(has_numbers)
            .collect_vec();
        let all = labelled.iter().merge(&bare).copied().collect_vec();
        let mut totals = self.confirm(&all);
        // Among rows that merely lack a name, some are a sum by chance.
        let confirmed = bare
            .iter()
            .filter(|(row, _)| totals.binary_search(row).is_ok());
        if confirmed.count() * 5 < bare.len() * 4 {
            let last = bare.last().filter(|(row, _)| row + 1 == self.height);
            totals = self.confirm(&labelled.iter().chain(last).copied().collect_vec());
        }
        if totals.is_empty() {
            totals.extend(self.find_whole());
        }
        // A column of nothing but such words names kinds of rows.
        if totals.len() * 4 > self.height * 3 {
            totals.clear();
        }
        totals
    }

    /// Those that say so for certain, or that sum the rows above or below them. Totals may nest.
    fn confirm(&self, candidates: &[(usize, Label)]) -> Vec<usize> {
        let rows = candidates.iter().map(|(row, _)| *row).collect_vec();
        let sums = Sums::new(self, rows.iter().copied());
        let mut totals: Vec<usize> = Vec::new();
        for (index, (row, label)) in candidates.iter().copied().enumerate() {
            let is_last = row + LAST_ROWS >= self.height;
            let sums_up = |range: Range<usize>, except: &[usize]| {
                let count = range.len() - except.len();
                // One row may equal the next in its year or quantity.
                let is_telling = count > 1
                    || count == 1
                        && (!totals.is_empty() || self.is_like_total_of(row, range.start));
                let parts = if label == Label::Mean { count } else { 1 };
                is_telling && sums.matching(row, range, except, parts).next().is_some()
            };
            let above = || {
                let earlier = (0..=totals.len()).rev().take(MOST_SUBTOTALS).chain([0]);
                earlier.dedup().any(|kept| {
                    let start = kept.checked_sub(1).map_or(0, |last| totals[last] + 1);
                    (row - start <= MOST_SUMMED || is_last) && sums_up(start..row, &totals[kept..])
                })
            };
            let later = &rows[index + 1..];
            let end = later.first().copied().unwrap_or(self.height);
            let below = || {
                end - row <= MOST_SUMMED && sums_up(row + 1..end, &[])
                    || row == 0 && sums_up(1..self.height, later)
            };
            let is_tested = index < MOST_MISSES + totals.len() || is_last;
            if label == Label::Certain || is_tested && (above() || below()) {
                totals.push(row);
            }
        }
        totals
    }

    /// Whether a row has less in it than the one that it would sum, or repeats that one's name.
    fn is_like_total_of(&self, row: usize, other: usize) -> bool {
        let name = (self.cell)(other, self.first);
        self.count_filled(row) < self.count_filled(other)
            || !name.is_empty() && (self.cell)(row, self.first).contains(name.trim())
    }

    /// A first or last row, such as `England`, that is the sum of the others in two columns.
    fn find_whole(&self) -> Option<usize> {
        let last = Some(self.height).filter(|height| SUMMED_ROWS.contains(height))? - 1;
        let sums = Sums::new(self, [0, last].into_iter());
        let is_whole = |(row, others): &(usize, Range<usize>)| {
            let mut large = (sums.matching(*row, others.clone(), &[], 1))
                .filter(|sum| sum.abs() >= LEAST_UNLABELLED);
            Shape::of(&(self.cell)(*row, self.first)) == Shape::Word && large.nth(1).is_some()
        };
        let ends = [(last, 0..last), (0, 1..self.height)];
        ends.into_iter().find(is_whole).map(|(row, _)| row)
    }
}

/// Marks the totals of a table that came as records, with no layout to find.
pub fn mark_totals(found: &mut FoundTable) {
    let table = &found.table;
    let near = table.columns().iter().take(LABEL_COLUMNS);
    let texts = near.filter(|column| column.kind() == Type::Text);
    let matcher = LabelMatcher::new();
    let candidates = Text::rows_with(
        &texts.map(|column| column.text().clone()).collect_vec(),
        |cell| matcher.read(cell).is_some(),
    );
    if candidates.is_empty() {
        return;
    }
    let rows = Rows {
        height: table.height(),
        width: table.width(),
        first: 0,
        cell: &|row, column| table.columns()[column].cell(row),
    };
    let totals = rows.find_totals(&candidates);
    let Some(first) = totals.first() else {
        return;
    };
    let (count, first) = (totals.len(), first + 1);
    found.table.total_rows = totals.into_iter().map(|row| row as u32).collect();
    let notice = if found.options.drop_totals {
        found.table = found.table.without_totals();
        Notice::new(format!(
            "The totals are left out, first that in row {first}."
        ))
        .about(Oddity::RowsLeftOut, count)
    } else {
        let text =
            format!("Row {first} looks like a total, so a sum would count the other rows twice.");
        let options = found.options.with(|options| options.drop_totals = true);
        Notice::new(text)
            .about(Oddity::Totals, count)
            .offering("Leave out the totals", options)
    };
    found.notices.insert(0, notice);
}
