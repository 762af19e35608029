//! The few cells that keep a column of numbers from being one.

use itertools::Itertools;
use reins_script::spelling::{is_figure, means_missing};

use crate::{Column, Groups, Reading};

/// More different cells than this are not listed in a step.
const MOST: usize = 20;

impl Column {
    /// The first row of each different cell that is no amount, if the rest make a column of numbers.
    pub fn odd_cells(&self) -> Option<Vec<usize>> {
        let fits = |row: &usize| means_missing(&self.cell(*row)) || is_figure(&self.cell(*row));
        let groups = Groups::of_values(&self.text_values());
        let firsts = groups.firsts().iter().map(|row| *row as usize);
        let (figures, odd): (Vec<usize>, Vec<usize>) = firsts.partition(fits);
        let figures = figures.iter().map(|row| self.cell(*row)).collect_vec();
        let kind = Reading::infer(&figures.iter().map(Some).collect()).kind?;
        // Digits that are no number, such as `02210`, make the column one of codes.
        let is_code = |row: &usize| {
            self.cell(*row)
                .trim()
                .bytes()
                .all(|byte| byte.is_ascii_digit())
        };
        (kind.is_number() && !odd.iter().any(is_code) && (1..=MOST).contains(&odd.len()))
            .then_some(odd)
    }
}
