//! The rows of a table on which a learned formula means nothing.

use std::rc::Rc;

use itertools::Itertools;
use reins_execution::rows_where;
use reins_script::{Formula, Function};
use reins_table::Table;

/// Rival formulas are made of the same pieces, so each piece goes over the table only once.
pub struct Misfits<'a> {
    table: &'a Table,
    known: Vec<(Formula, Rc<[u32]>)>,
}

impl Misfits<'_> {
    pub fn of(table: &Table) -> Misfits<'_> {
        Misfits {
            table,
            known: Vec::new(),
        }
    }

    fn failing_rows(&mut self, need: &Formula) -> Rc<[u32]> {
        if let Some((_, rows)) = self.known.iter().find(|(known, _)| known == need) {
            return Rc::clone(rows);
        }
        let rows: Rc<[u32]> = rows_where(self.table, &need.clone().fails())
            .unwrap_or_default()
            .into();
        self.known.push((need.clone(), Rc::clone(&rows)));
        rows
    }

    /// The fewest and simplest conditions that rule out the same rows as all the needs.
    pub fn guard(&mut self, needs: &[Formula]) -> Option<Formula> {
        let mut ruled_out = vec![false; self.table.height()];
        let mut kept = Vec::new();
        let failures = needs.iter().map(|need| (self.failing_rows(need), need));
        for (rows, need) in failures.sorted_by_key(|(rows, _)| std::cmp::Reverse(rows.len())) {
            if rows.iter().any(|row| !ruled_out[*row as usize]) {
                let mut filled = need
                    .columns()
                    .into_iter()
                    .map(|name| Formula::column(name).then(Function::NotBlank, []));
                kept.push(
                    filled
                        .find(|simpler| self.failing_rows(simpler) == rows)
                        .unwrap_or_else(|| need.clone()),
                );
                rows.iter().for_each(|row| ruled_out[*row as usize] = true);
            }
        }
        (!kept.is_empty()).then(|| Formula::all(kept))
    }
}
