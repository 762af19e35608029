//! pandas leaves the order of rows that tie in a sort to the processor. So code with such a sort
//! is followed again with the ties reversed, and refused if its tables then hold other rows.

use itertools::Itertools;

use super::frame::Frame;
use super::series::Series;
use super::{Interpreter, R, Refused};
use crate::python::{Block, Lines};

/// numpy sorts so few values by insertion, which keeps ties in order, unless they are numbers.
const MOST_INSERTED: usize = 16;

#[derive(Default)]
pub(super) struct Ties {
    /// The sorts that leave some order open.
    sorts: Vec<Lines>,
    /// The one whose ties are reversed.
    reversed: Option<Lines>,
}

impl Interpreter<'_> {
    /// Notes a sort by this key alone. It gives a further key if the ties are to be reversed.
    pub(super) fn tie_break(&mut self, frame: &Frame, key: &Series) -> R<Option<(Series, bool)>> {
        if !key.dtype().is_number() && self.flow.height(frame.node) <= MOST_INSERTED {
            return Ok(None);
        }
        let cells = self.cells(key)?;
        if cells
            .values()
            .iter()
            .filter(|it| !it.is_blank())
            .all_unique()
        {
            return Ok(None);
        }
        self.ties.sorts.push(self.flow.lines.clone());
        if self.ties.reversed.as_ref() != Some(&self.flow.lines) {
            return Ok(None);
        }
        let place = self.index_values(&self.renumbered(frame))?;
        // Missing values keep their order.
        let place = place.of_type(
            fx!("IF(a, b)", self.present(key)?, place.formula),
            place.dtype().clone(),
        );
        Ok(Some((place, true)))
    }

    /// The rows of each saved table, in an order of their own.
    fn saved_rows(&mut self) -> R<Vec<Vec<Vec<String>>>> {
        let mut all = Vec::new();
        for output in &self.outputs {
            let table = self.flow.table(output.node)?;
            let values = table.columns().iter().map(|it| it.values()).collect_vec();
            let row = |row| {
                values
                    .iter()
                    .map(|it| it.get(row).to_string())
                    .collect_vec()
            };
            all.push((0..table.height()).map(row).sorted().collect());
        }
        Ok(all)
    }

    pub(super) fn require_settled_ties(&mut self, module: &Block) -> R<()> {
        if self.ties.sorts.is_empty() {
            return Ok(());
        }
        let own = self.saved_rows()?;
        for lines in self.ties.sorts.clone().into_iter().unique() {
            let mut again = Interpreter::new(self.files);
            again.ties.reversed = Some(lines.clone());
            if again
                .follow(module)
                .and_then(|()| again.saved_rows())
                .as_ref()
                != Ok(&own)
            {
                let why = "Rows tie in this sort, and the result depends on their order, which pandas leaves open. Add kind=\"stable\", or a second column to sort by.";
                return Err(Refused {
                    why: why.to_owned(),
                    lines: Some(lines),
                });
            }
        }
        Ok(())
    }
}
