//! Cells that are merged over several rows of data.

use std::collections::HashMap;

use itertools::Itertools;
use reins_table::{Text, build_text};

use reins_script::Oddity;
use reins_script::wording::listed;

use super::TableBuilder;
use crate::found::Notice;
use crate::grid::BLANK_ROW;
use crate::layout::totals::is_amount;

impl TableBuilder<'_> {
    /// Repeats each merged label in the rows that it covers. An amount would then count several
    /// times in a sum, so for those it only offers to.
    pub(super) fn handle_merged_cells(
        &mut self,
        rows: &[u32],
        columns: &[usize],
        cells: &mut [Text],
    ) {
        let grid = self.block.grid;
        if grid.merged.is_empty() {
            return;
        }
        let numbers = rows
            .iter()
            .enumerate()
            .filter(|(_, row)| **row != BLANK_ROW)
            .map(|(at, row)| (grid.row(*row).number, at))
            .collect_vec();
        let mut sources: HashMap<usize, HashMap<usize, usize>> = HashMap::new();
        let (mut repeated, mut areas) = (Vec::new(), Vec::new());
        for area in &grid.merged {
            let bound = |number: u32| numbers.partition_point(|(other, _)| *other < number);
            let covered = numbers
                .get(bound(area.rows.start)..bound(area.rows.end))
                .unwrap_or_default();
            if let (Ok(column), [(_, top), below @ ..]) =
                (columns.binary_search(&area.columns.start), covered)
                && !below.is_empty()
                && cells[column].get(*top).is_some()
            {
                let is_label = column == 0 || !cells[column].get(*top).is_some_and(is_amount);
                match self.options.fill_merged || is_label && !self.options.keep_merged {
                    true => {
                        let rows = below.iter().map(|(_, at)| (*at, *top));
                        sources.entry(column).or_default().extend(rows);
                        repeated.push(area);
                    }
                    false => areas.push(area),
                }
            }
        }
        for (column, sources) in sources {
            let typed = &cells[column];
            cells[column] = build_text(rows.len(), |row| {
                typed
                    .get(*sources.get(&row).unwrap_or(&row))
                    .unwrap_or_default()
                    .into()
            });
        }
        if !repeated.is_empty() && !self.options.fill_merged {
            let text = format!(
                "Cells are merged over several rows at {}, and each of those rows has the label.",
                listed(repeated)
            );
            self.notices.push(Notice::new(text).offering(
                "Keep it in the first row alone",
                self.options.with(|options| options.keep_merged = true),
            ));
        }
        if !areas.is_empty() {
            let text = format!(
                "Cells are merged over several rows at {}, and only the first row of each has the value.",
                listed(areas)
            );
            self.notices
                .push(Notice::new(text).about(Oddity::MergedCells, 1).offering(
                    "Repeat the value in the merged rows",
                    self.options.with(|options| options.fill_merged = true),
                ));
        }
    }
}
