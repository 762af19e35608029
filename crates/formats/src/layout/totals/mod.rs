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
use crate::portion::Portion;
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

    fn has_numbers(&self, row: usize) -> bool {
        self.cells(row).any(|cell| is_amount(&cell))
    }

    /// Those of the candidates that have a label and a number.
    fn read_labels(&self, candidates: &[usize]) -> Vec<(usize, Label)> {
        let matcher = LabelMatcher::shared();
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
        let labelled = candidates.iter().filter_map(label);
        labelled.filter(|(row, _)| self.has_numbers(*row)).collect()
    }

    /// Like `find_totals`, in one batch of a file. The error is a row that only sums over other
    /// batches could decide.
    pub fn find_totals_in(
        &self,
        portion: &Portion,
        candidates: &[usize],
    ) -> Result<Vec<usize>, usize> {
        let labelled = self.read_labels(candidates);
        let confirmed = self.confirm(&labelled);
        let name = |row: usize| {
            self.cells(row)
                .filter(|cell| !is_amount(cell))
                .collect_vec()
        };
        let is_at_edge = |row: usize| {
            row == 0 && portion.head.is_none() || row + LAST_ROWS >= self.height && portion.is_last
        };
        let is_undecided = |row: usize| {
            let neighbour = row.checked_sub(1).unwrap_or(self.height - 1);
            let words = name(row).iter().filter(|cell| !cell.is_empty()).count();
            let is_unique =
                || (labelled.iter()).all(|(own, _)| *own == row || name(*own) != name(row));
            confirmed.binary_search(&row).is_ok()
                || words == 1 && self.count_filled(row) < self.count_filled(neighbour)
                || is_at_edge(row) && is_unique()
        };
        let (certain, others): (Vec<_>, Vec<_>) =
            (labelled.iter()).partition(|(_, label)| *label == Label::Certain);
        let bare = (self.height.checked_sub(1)).filter(|last| {
            portion.is_last
                && self.is_unlabelled(*last)
                && !self.is_unlabelled(0)
                && self.may_be_sum(*last)
        });
        let rows = |all: Vec<&(usize, Label)>| all.iter().map(|(row, _)| *row).collect_vec();
        match rows(others)
            .into_iter()
            .find(|row| is_undecided(*row))
            .or(bare)
        {
            Some(row) => Err(row),
            None => Ok(self.unless_most(rows(certain))),
        }
    }

    /// Whether some number in the row could be the sum of these and any number of earlier rows.
    fn may_be_sum(&self, row: usize) -> bool {
        let marks = [DecimalMark::Point, DecimalMark::Comma];
        (0..self.width)
            .cartesian_product(marks)
            .any(|(column, mark)| {
                let amount = |row: usize| Some(read_amount(&(self.cell)(row, column), mark)?.0);
                let above = || (row.saturating_sub(*SUMMED_ROWS.end())..row).filter_map(amount);
                amount(row).is_some_and(|own| {
                    above().any(|part| part < 0.0) || own >= above().sum::<f64>() * 0.99
                })
            })
    }

    /// A column of nothing but such words names kinds of rows.
    fn unless_most(&self, totals: Vec<usize>) -> Vec<usize> {
        match totals.len() * 4 > self.height * 3 {
            true => Vec::new(),
            false => totals,
        }
    }

    /// The rows that hold totals. Any with a label is among `candidates`, which ascend.
    pub fn find_totals(&self, candidates: &[usize]) -> Vec<usize> {
        let labelled = self.read_labels(candidates);
        let from = if self.height > MOST_SUMMED {
            self.height - 1
        } else {
            1
        };
        let bare =
            (from..self.height).filter(|row| self.is_unlabelled(*row) && !self.is_unlabelled(0));
        let bare = bare
            .filter(|row| self.has_numbers(*row))
            .map(|row| (row, Label::None))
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
        self.unless_most(totals)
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
    let matcher = LabelMatcher::shared();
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
