//! Python's constants as series, and back.

use reins_script::{Formula, Value};
use reins_table::Column;

use super::formulas::number_literal;
use super::kind::{Dtype, Kind, Missing, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, unknown};

impl Interpreter<'_> {
    /// A Python constant in every row.
    pub(super) fn constant(&self, value: &Val, like: &Series) -> R<Series> {
        let (formula, dtype) = match value {
            missing if missing.is_missing() => (Formula::BLANK, Dtype::Null),
            Val::Bool(flag) => (Formula::value(*flag), Dtype::Bool),
            Val::Int(number) => (Formula::value(*number), Dtype::Int),
            Val::Float(number) => (number_literal(*number)?, Dtype::Float),
            Val::Str(text) | Val::Path(text) => (Formula::value(text.as_str()), Dtype::Text),
            Val::Span(seconds) => (Formula::value(*seconds), Dtype::Span),
            Val::Moment(moment) => (super::dates::moment_literal(*moment), Dtype::Moment),
            other => return other.unexpected(),
        };
        let is_empty = dtype == Dtype::Text && formula == Formula::BLANK;
        let missing = if is_empty {
            Missing::When(Formula::value(false))
        } else {
            Missing::Blank
        };
        let null = if matches!(value, Val::None) {
            Null::None
        } else {
            Null::Nan
        };
        Ok(Series {
            kind: Kind {
                dtype: dtype.clone(),
                null,
                missing,
                infinite: None,
            },
            ..like.of_type(formula, dtype)
        })
    }

    /// The value of a scalar on the tables at hand.
    pub(super) fn scalar_value(&mut self, series: &Series) -> R<Value> {
        if self.flow.height(series.frame.node) == 0 {
            return unknown("a decision about a table that has no rows");
        }
        Ok(self.cells(series)?.value(0))
    }

    /// A row's value as Python has it.
    pub(super) fn python_value(dtype: &Dtype, cells: &Column, row: usize) -> R {
        Ok(match (dtype, cells.value(row)) {
            (Dtype::Text | Dtype::Category(_), _) => Val::Str(cells.cell(row).into_owned()),
            (Dtype::Bool, value) => Val::Bool(value.is_true()),
            (_, Value::Blank) => Val::NAN,
            (Dtype::Flag, value) => Val::Bool(value.is_true()),
            (Dtype::Int, value) => value.as_i64().map_or(Val::NAN, Val::Int),
            (Dtype::Float, value) => value.as_f64().map_or(Val::NAN, Val::Float),
            (Dtype::Moment | Dtype::Day, value) => {
                value.as_date_time().map_or(Val::NAN, Val::Moment)
            }
            (other, _) => return unknown(format!("{} here", other.words())),
        })
    }

    /// Does to a constant what `work` does to a cell, so that each method is written once.
    pub(super) fn on_unit(&mut self, value: &Val, work: impl FnOnce(&mut Self, &Series) -> R) -> R {
        let like = Series::on(&self.unit()?, Shape::Cell);
        let cell = self.constant(value, &like)?;
        let outer = self.rowwise.take();
        let result = work(self, &cell).and_then(|it| self.folded(it));
        self.rowwise = outer;
        result
    }

    pub(super) fn folded(&mut self, value: Val) -> R {
        match value {
            Val::Series(it) if Some(it.frame.node) == self.unit => match it.dtype() {
                Dtype::Pieces(_) => {
                    let pieces = self.pieces(&it)?.into_iter();
                    pieces
                        .map(|(_, piece)| self.folded(piece.into()))
                        .collect::<R<Vec<_>>>()
                        .map(Val::list)
                }
                _ if self.has_missing(&it)? => Ok(if it.kind.null == Null::None {
                    Val::None
                } else {
                    Val::NAN
                }),
                dtype => Self::python_value(dtype, &self.cells(&it)?, 0),
            },
            Val::Tuple(items) => items
                .into_iter()
                .map(|item| self.folded(item))
                .collect::<R<_>>()
                .map(Val::Tuple),
            other => Ok(other),
        }
    }
}
