//! A column's different cells, and how often each occurs. The workbench works on these, not on rows.

use std::sync::{Arc, OnceLock};

use reins_execution::rows_where;
use reins_script::{Formula, Problem, Type, Value};
use reins_table::{Column, Groups, Table, Values};

use super::pattern::Patterns;

/// Gives a column's census, from a cache if the caller keeps one.
pub type Censuses<'a> = &'a (dyn Fn(&Column) -> Arc<Census> + Sync);

/// Cells are numbered as they first appear, and told apart as they were typed.
pub struct Census {
    pub(super) of_row: Vec<u32>,
    pub(super) counts: Vec<u32>,
    /// Each different cell once.
    pub(super) cells: Column,
    text: Values,
    ordered: OnceLock<Vec<(f64, u32)>>,
    patterns: OnceLock<Patterns>,
}

impl Census {
    /// Reads the whole column once.
    pub fn of(column: &Column) -> Census {
        let typed = if column.is_as_typed() {
            column.text_values()
        } else {
            column.values().clone()
        };
        let groups = Groups::of_values(&typed);
        let mut counts = vec![0; groups.len()];
        groups
            .of_row()
            .iter()
            .for_each(|cell| counts[*cell as usize] += 1);
        let cells = Table::new(vec![column.clone()])
            .take(groups.firsts().to_vec())
            .columns()[0]
            .materialise();
        // Parsed now, so that nothing waits for the thread pool inside the locks below.
        cells.values();
        Census {
            of_row: groups.into_of_row(),
            counts,
            text: cells.text_values(),
            cells,
            ordered: OnceLock::new(),
            patterns: OnceLock::new(),
        }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.of_row.len() * 4 + self.counts.len() * 56
    }

    pub(super) fn kind(&self) -> Type {
        self.cells.kind()
    }

    pub(super) fn text(&self, cell: usize) -> &str {
        self.text.str(cell).unwrap_or_default()
    }

    /// The cells that hold a value.
    pub(super) fn present_cells(&self) -> impl Iterator<Item = usize> + Clone {
        let values = self.cells.values();
        (0..self.counts.len()).filter(|cell| !values.is_blank(*cell))
    }

    /// How many rows hold one of the cells.
    pub(super) fn count_rows(&self, cells: impl IntoIterator<Item = usize>) -> usize {
        cells
            .into_iter()
            .map(|cell| self.counts[cell] as usize)
            .sum()
    }

    /// The counts among some rows.
    pub(super) fn counts_in(&self, rows: &[bool]) -> Vec<u32> {
        let mut counts = vec![0; self.counts.len()];
        for (cell, shown) in self.of_row.iter().zip(rows) {
            counts[*cell as usize] += u32::from(*shown);
        }
        counts
    }

    /// The cells of a column of numbers or dates in rising order, each after its place on an axis.
    pub(super) fn sorted_cells(&self) -> &[(f64, u32)] {
        self.ordered.get_or_init(|| {
            if self.kind() == Type::Text {
                return Vec::new();
            }
            let placed = |(value, cell): (Value, u32)| Some((axis_position(&value)?, cell));
            let mut ordered: Vec<_> = self
                .cells
                .values()
                .iter()
                .zip(0..)
                .filter_map(placed)
                .collect();
            ordered.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
            ordered
        })
    }

    pub(super) fn patterns(&self) -> &Patterns {
        self.patterns
            .get_or_init(|| Patterns::of((0..self.counts.len()).map(|cell| self.text(cell))))
    }

    /// The different cells as a table, for steps and formulas to run on.
    pub(super) fn table(&self, name: &str) -> Table {
        Table::new(vec![self.cells.with_name(name)])
    }

    /// For each row, whether it meets a condition on this column alone.
    pub(super) fn rows_meeting(
        &self,
        name: &str,
        condition: &Formula,
    ) -> Result<Vec<bool>, Problem> {
        let mut meets = vec![false; self.counts.len()];
        for cell in rows_where(&self.table(name), condition)? {
            meets[cell as usize] = true;
        }
        Ok(self
            .of_row
            .iter()
            .map(|cell| meets[*cell as usize])
            .collect())
    }
}

/// A number itself, or a date's milliseconds since 1970.
pub(super) fn axis_position(value: &Value) -> Option<f64> {
    match value.kind()? {
        kind if kind.is_number() => value.as_f64().filter(|number| number.is_finite()),
        kind if kind.is_day() => Some(value.as_date_time()?.and_utc().timestamp_millis() as f64),
        _ => None,
    }
}

/// The entry at a share of the way through the rows, given each cell's count.
pub(super) fn quantile(ordered: &[(f64, u32)], counts: &[u32], share: f64) -> Option<(f64, u32)> {
    let count = |(_, cell): &(f64, u32)| u64::from(counts[*cell as usize]);
    let total: u64 = ordered.iter().map(count).sum();
    let (wanted, mut passed) = (
        ((total as f64 * share) as u64).min(total.checked_sub(1)?),
        0,
    );
    ordered.iter().copied().find(|entry| {
        passed += count(entry);
        passed > wanted
    })
}
