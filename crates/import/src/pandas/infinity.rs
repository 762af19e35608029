//! Dividing by zero gives infinity in pandas, and a blank in Reins. Such rows are followed until
//! the code replaces or leaves them, and are refused if they come to matter.

use reins_script::{Formula, Function};

use super::formulas::{all_of, any_of, lit};
use super::frame::Frame;
use super::series::Series;
use super::{Interpreter, R, refuse};
use crate::flow::ColId;

impl Interpreter<'_> {
    /// The rows whose value comes of an infinity, if there are any.
    pub(super) fn infinite_rows(&mut self, frame: &Frame, formula: &Formula) -> R<Option<Formula>> {
        let rows = self.taint(frame, formula)?;
        Ok(self.any_row(frame, &rows)?.then_some(rows))
    }

    fn taint(&mut self, frame: &Frame, formula: &Formula) -> R<Formula> {
        let Formula::Call(function, arguments) = formula else {
            let kind = ColId::of(formula).and_then(|id| self.kinds.get(&id));
            return Ok(kind
                .and_then(|kind| kind.infinite.clone())
                .unwrap_or(lit(false)));
        };
        let mut inner = arguments
            .iter()
            .map(|it| self.taint(frame, it))
            .collect::<R<Vec<_>>>()?;
        let own = match (function, arguments.as_slice()) {
            (Function::Divide, [_, Formula::Value(by)]) if by.as_f64() != Some(0.0) => lit(false),
            (Function::Divide, [a, b]) => fx!("b = 0 and ABS(a) > 0", a, b),
            (Function::Caret, [a, b]) => fx!("a = 0 and b < 0", a, b),
            (Function::Exp, [a]) => fx!("a > 709", a),
            (Function::Ln | Function::Log10, [a]) => fx!("a = 0", a),
            _ => lit(false),
        };
        if self.any_row(frame, &own)? {
            inner.push(own);
        }
        if inner.iter().all(|it| *it == lit(false)) {
            return Ok(lit(false));
        }
        Ok(match function {
            Function::If => {
                let ((cases, _), (taints, last)) =
                    (arguments.as_chunks::<2>(), inner.as_chunks::<2>());
                let arm = |([test, _], [in_test, in_value]): (&[Formula; 2], &[Formula; 2])| {
                    [in_test.clone(), lit(true), test.clone(), in_value.clone()]
                };
                Formula::call(
                    Function::If,
                    cases
                        .iter()
                        .zip(taints)
                        .flat_map(arm)
                        .chain(last.iter().cloned()),
                )
            }
            Function::And => {
                let sure = arguments
                    .iter()
                    .zip(&inner)
                    .filter(|(_, taint)| **taint == lit(false));
                all_of(
                    sure.map(|(test, _)| test.clone())
                        .chain([any_of(inner.clone())]),
                )
            }
            _ if formula.spans_rows() => fx!("ANY(a)", any_of(inner)),
            _ => any_of(inner),
        })
    }

    pub(super) fn require_finite(&mut self, series: &Series) -> R<()> {
        let rows = self.taint(&series.frame, &series.formula)?;
        match self.first_reaching(&series.frame, &rows)? {
            Some(row) => refuse(format!(
                "Row {} is divided by zero, which gives infinity in pandas. Reins has no such value.",
                row + 1
            )),
            None => Ok(()),
        }
    }

    pub(super) fn require_finite_columns(&mut self, frame: &Frame) -> R<()> {
        for (_, id) in self.shown(frame) {
            if self
                .kinds
                .get(&id)
                .is_some_and(|kind| kind.infinite.is_some())
            {
                let checked = self
                    .series_of(frame, id)
                    .and_then(|it| self.require_finite(&it));
                checked.map_err(|refused| super::Refused {
                    lines: Some(self.flow[id].lines.clone()),
                    ..refused
                })?;
            }
        }
        Ok(())
    }
}
