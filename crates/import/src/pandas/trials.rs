//! Tries formulas on the tables at hand.

use reins_script::{Formula, Type, Value};
use reins_table::Column;

use super::frame::Frame;
use super::series::Series;
use super::{Interpreter, R, unknown};

impl Interpreter<'_> {
    pub(super) fn evaluate(&mut self, frame: &Frame, formula: &Formula) -> R<Column> {
        self.spend()?;
        Ok(self.flow.evaluate(frame.node, formula, &frame.per)?)
    }

    pub(super) fn cells(&mut self, series: &Series) -> R<Column> {
        self.evaluate(&series.frame, &series.formula)
    }

    pub(super) fn rows_where(&mut self, frame: &Frame, condition: &Formula) -> R<Vec<usize>> {
        if *condition == Formula::value(false) {
            return Ok(Vec::new());
        }
        let cells = self.evaluate(frame, condition)?;
        Ok(
            itertools::Itertools::positions(cells.values().iter(), |value| value.is_true())
                .collect(),
        )
    }

    pub(super) fn any_row(&mut self, frame: &Frame, condition: &Formula) -> R<bool> {
        Ok(!self.rows_where(frame, condition)?.is_empty())
    }

    pub(super) fn has_missing(&mut self, series: &Series) -> R<bool> {
        self.any_row(&series.frame, &series.missing()?)
    }

    pub(super) fn has_fractions(&mut self, series: &Series) -> R<bool> {
        let cells = self.cells(series)?;
        Ok(cells
            .values()
            .iter()
            .any(|value| value.as_f64().is_some_and(|it| it.fract() != 0.0)))
    }

    /// The short formula if it gives the same cells here as the exact one.
    pub(super) fn shorter(&mut self, frame: &Frame, short: Formula, exact: Formula) -> R<Formula> {
        if short == exact {
            return Ok(short);
        }
        let (Ok(a), b) = (self.evaluate(frame, &short), self.evaluate(frame, &exact)?) else {
            return Ok(exact);
        };
        let is_same = match b.kind() {
            Type::Text => (0..a.len()).all(|row| a.cell(row) == b.cell(row)),
            _ => a.values().iter().eq(b.values().iter()),
        };
        Ok(if is_same { short } else { exact })
    }

    /// Like `shorter`, where a blank is as good as false.
    pub(super) fn shorter_test(
        &mut self,
        frame: &Frame,
        short: Formula,
        exact: Formula,
    ) -> R<Formula> {
        let is_same =
            short == exact || self.rows_where(frame, &short)? == self.rows_where(frame, &exact)?;
        Ok(if is_same { short } else { exact })
    }

    /// The first formula that gives the wanted value in every row.
    pub(super) fn fitting(
        &mut self,
        frame: &Frame,
        wanted: &[Value],
        formulas: impl IntoIterator<Item = Formula>,
        what: &str,
    ) -> R<Formula> {
        for formula in formulas {
            let cells = self.evaluate(frame, &formula);
            if cells.is_ok_and(|it| {
                it.values()
                    .iter()
                    .zip(wanted)
                    .all(|(got, wanted)| got == *wanted)
            }) {
                return Ok(formula);
            }
        }
        unknown(format!(
            "{what} with these values, because its result would differ"
        ))
    }

    /// The first few different cells in these rows, for a warning.
    pub(super) fn examples(&mut self, series: &Series, rows: &[usize]) -> R<String> {
        let cells = self.cells(series)?;
        let quoted = rows
            .iter()
            .map(|row| format!("“{}”", cells.evidence(*row).cell));
        Ok(reins_script::wording::listed(
            itertools::Itertools::unique(quoted).take(3),
        ))
    }
}
