//! What a step did to a table, counted so that nothing is lost without a word.

use std::iter::Sum;

use reins_matching::{DoubtfulPair, Report};
use reins_script::Problem;
use reins_script::spelling::means_missing;
use reins_script::wording::{counted, listed};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub(crate) const MOST_UNLISTED: usize = 50;

/// What one step did to one table.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Effect {
    /// The table that was written.
    pub table: String,
    pub rows_in: usize,
    pub rows_out: usize,
    pub columns_in: usize,
    pub columns_out: usize,
    /// The rows out are not rows that came in, as after a summary or a pivot.
    pub reshaped: bool,
    pub cells_changed: usize,
    /// Cells that are blank although something that they came from was not.
    pub became_missing: usize,
    /// Rows of the first table that found no match.
    pub unmatched: usize,
    /// Rows of the first table that found several.
    pub multiplied: usize,
    /// Values that a recoding does not list.
    pub unlisted: Vec<String>,
    /// Whole sentences, such as a test's conclusion.
    pub notes: Vec<String>,
    /// Fuzzy matches for a person to review, the most doubtful first.
    #[serde(skip)]
    pub doubtful: Vec<DoubtfulPair>,
    /// Rows of totals were summed with the rest. A step stops at that, and a check goes on.
    #[serde(skip)]
    pub double_count: Option<Problem>,
}

/// How many cells of a column differ from before, and how many of those have lost their value.
#[derive(Clone, Copy, Default)]
pub(crate) struct Changes {
    pub cells: usize,
    pub lost: usize,
}

impl Changes {
    #[inline]
    pub fn count(&mut self, before: &str, after: &str) {
        self.cells += usize::from(!std::ptr::eq(before, after) && before != after);
        self.lost += usize::from(after.is_empty() && !means_missing(before));
    }
}

impl Sum for Changes {
    fn sum<I: Iterator<Item = Changes>>(parts: I) -> Changes {
        parts.fold(Changes::default(), |all, part| Changes {
            cells: all.cells + part.cells,
            lost: all.lost + part.lost,
        })
    }
}

impl Effect {
    pub(crate) fn add(&mut self, changes: Changes) {
        self.cells_changed += changes.cells;
        self.became_missing += changes.lost;
    }

    /// Adds what the same primitives did to a later batch of the table. Its notes are left out.
    pub(crate) fn add_batch(&mut self, later: &Effect) {
        self.rows_in += later.rows_in;
        self.rows_out += later.rows_out;
        self.cells_changed += later.cells_changed;
        self.became_missing += later.became_missing;
        self.unmatched += later.unmatched;
        self.multiplied += later.multiplied;
        for value in &later.unlisted {
            if self.unlisted.len() < MOST_UNLISTED && !self.unlisted.contains(value) {
                self.unlisted.push(value.clone());
            }
        }
    }

    /// Takes note of what a match found, and gives its result.
    pub(crate) fn add_matching<T>(&mut self, (result, report): (T, Report)) -> T {
        self.unmatched += report.unmatched;
        self.notes.extend(report.notes);
        self.doubtful.extend(report.doubtful);
        result
    }

    /// Such as “removes 14 of 200 rows”.
    pub fn summary(&self) -> String {
        let change = |before: usize, after: usize, noun: &str| match after.cmp(&before) {
            std::cmp::Ordering::Less => Some(format!(
                "removes {} of {}",
                reins_script::wording::grouped(&(before - after).to_string()),
                counted(before, noun)
            )),
            std::cmp::Ordering::Greater => Some(format!("adds {}", counted(after - before, noun))),
            std::cmp::Ordering::Equal => None,
        };
        let some = |count: usize, verb: &str, noun: &str, rest: &str| {
            (count > 0).then(|| format!("{verb} {}{rest}", counted(count, noun)))
        };
        let shape = match self.reshaped {
            true => [
                Some(format!(
                    "makes {} and {}",
                    counted(self.rows_out, "row"),
                    counted(self.columns_out, "column")
                )),
                None,
            ],
            false => [
                change(self.rows_in, self.rows_out, "row"),
                change(self.columns_in, self.columns_out, "column"),
            ],
        };
        let cells = [
            some(self.cells_changed, "changes", "cell", ""),
            some(self.became_missing, "leaves", "cell", " blank"),
            some(self.unmatched, "finds no match for", "row", ""),
            some(self.multiplied, "repeats", "row", ""),
        ];
        let parts: Vec<String> = shape.into_iter().chain(cells).flatten().collect();
        if parts.is_empty() {
            format!("keeps all {}", counted(self.rows_out, "row"))
        } else {
            listed(parts)
        }
    }
}
