//! A series is a formula on the rows of a frame, with what pandas knows about its values.

use reins_script::{Formula, Type};

use super::formulas::{lit, size};
use super::frame::Frame;
use super::kind::{Dtype, Kind, Missing, Null};
use super::{Interpreter, R, unknown};
use crate::flow::{ColId, Def};

/// A formula with more parts than this is computed in stages.
const LONGEST: usize = 120;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Shape {
    /// It lines up by its index.
    Labelled,
    /// An array, which lines up by position.
    Positional,
    /// One value for the table, or for each group.
    Scalar,
    /// The value of one row, in code that runs for each.
    Cell,
}

#[derive(Clone)]
pub(super) struct Series {
    pub frame: Frame,
    pub name: Option<String>,
    pub formula: Formula,
    pub kind: Kind,
    pub shape: Shape,
    /// It ends in a conversion that raises an error where it fails.
    pub is_strict: bool,
    /// Python's `bool` of it, where its values alone do not tell.
    pub truth: Option<Formula>,
}

impl Series {
    /// With no values yet.
    pub fn on(frame: &Frame, shape: Shape) -> Series {
        let (name, formula, kind) = Default::default();
        Series {
            frame: frame.clone(),
            name,
            formula,
            kind,
            shape,
            is_strict: false,
            truth: None,
        }
    }

    pub fn dtype(&self) -> &Dtype {
        &self.kind.dtype
    }

    pub fn hint(&self) -> &str {
        self.name.as_deref().unwrap_or("value")
    }

    /// Whether its values, or where they are missing, depend on other rows.
    pub fn spans_rows(&self) -> bool {
        self.formula.uses_other_rows()
            || matches!(&self.kind.missing, Missing::When(it) if it.uses_other_rows())
    }

    pub fn is_bool(&self) -> bool {
        self.kind.dtype == Dtype::Bool
    }

    pub fn is_single(&self) -> bool {
        matches!(self.shape, Shape::Scalar | Shape::Cell)
    }

    /// Other values in the same rows, of which the blank ones are missing.
    pub fn of_type(&self, formula: Formula, dtype: Dtype) -> Series {
        let null = if self.kind.null == Null::Na {
            Null::Na
        } else {
            Null::Nan
        };
        let kind = Kind {
            null,
            ..Kind::of(dtype)
        };
        Series {
            formula,
            kind,
            is_strict: false,
            truth: None,
            ..self.clone()
        }
    }

    /// A test that is never missing.
    pub fn condition(&self, formula: Formula) -> Series {
        Series {
            kind: Kind::of(Dtype::Bool),
            ..self.of_type(formula, Dtype::Bool)
        }
    }

    /// The condition under which pandas has a missing value.
    pub fn missing(&self) -> R<Formula> {
        match (&self.kind.missing, self.dtype()) {
            (_, Dtype::Unknown(refused)) => Err(refused.clone()),
            (_, Dtype::Bool) if self.kind.null != Null::Na => Ok(Formula::value(false)),
            (Missing::Blank, _) if matches!(self.formula, Formula::Value(_)) => {
                Ok(lit(self.formula == Formula::BLANK))
            }
            (Missing::Blank, _) => Ok(fx!("ISBLANK(a)", self.formula)),
            (Missing::When(condition), _) => Ok(condition.clone()),
            (Missing::Unknown, _) => unknown(
                "a column in which empty texts and missing values were mixed up by a join or a reshape",
            ),
        }
    }

    pub fn unfit<T>(&self, what: &str) -> R<T> {
        match self.dtype() {
            Dtype::Unknown(refused) => Err(refused.clone()),
            dtype => unknown(format!("{what} on {}", dtype.words())),
        }
    }
}

impl Interpreter<'_> {
    /// The condition under which pandas has a value.
    pub(super) fn present(&self, series: &Series) -> R<Formula> {
        Ok(self.negation(&series.missing()?))
    }

    pub(super) fn series_of(&mut self, frame: &Frame, id: ColId) -> R<Series> {
        let kind = self.kinds.get(&id).cloned().unwrap_or_default();
        if let Dtype::Unknown(refused) = kind.dtype {
            return Err(refused);
        }
        let mut formula = id.formula();
        if kind.dtype.is_text() {
            // Reins may read such cells as numbers or dates, and takes spaces for a blank.
            let cells = self.flow.cells(id, frame.node)?;
            let is_spaces = |cell: &str| !cell.is_empty() && cell.trim().is_empty();
            if cells.kind() != Type::Text || cells.text().position(is_spaces).is_some() {
                formula = fx!("TEXT(a)", formula);
            }
        }
        Ok(Series {
            formula,
            kind,
            ..Series::on(frame, Shape::Labelled)
        })
    }

    /// With false for the blanks of a test, so that it can be a column or a number.
    pub(super) fn strict(&mut self, series: &Series) -> R<Series> {
        let is_loose = series.is_bool() && series.kind.null != Null::Na;
        if !is_loose || !self.any_row(&series.frame, &fx!("ISBLANK(a)", series.formula))? {
            return Ok(series.clone());
        }
        Ok(Series {
            formula: fx!("COALESCE(a, false)", series.formula),
            ..series.clone()
        })
    }

    /// A new column of the flow with the series' values.
    pub(super) fn define(&mut self, series: &Series, hint: &str) -> R<ColId> {
        let (series, frame) = (self.strict(series)?, &series.frame);
        let mut kind = series.kind.clone();
        kind.infinite = self.infinite_rows(frame, &series.formula)?;
        for condition in kind.infinite.iter_mut().chain(match &mut kind.missing {
            Missing::When(condition) => Some(condition),
            _ => None,
        }) {
            if condition.uses_other_rows() {
                *condition = self
                    .flow
                    .compute(frame.node, condition.clone(), &frame.per, "missing")
                    .formula();
            }
        }
        let id = self
            .flow
            .compute(frame.node, series.formula.clone(), &frame.per, hint);
        if let Def::Computed(computed) = &mut self.flow.col_mut(id).def {
            computed.is_strict = series.is_strict;
        }
        self.flow.cells(id, frame.node)?;
        self.kinds.insert(id, kind);
        Ok(id)
    }

    /// The column that holds the series' values, which is a new one unless it is one already.
    pub(super) fn store(&mut self, series: &Series) -> R<ColId> {
        match ColId::of(&series.formula).filter(|id| self.kinds.get(id) == Some(&series.kind)) {
            Some(id) => Ok(id),
            None => self.define(series, series.hint()),
        }
    }

    pub(super) fn stored(&mut self, series: &Series, hint: &str) -> R<Series> {
        if matches!(series.dtype(), Dtype::Unknown(_)) {
            return Ok(series.clone());
        }
        let id = self.define(series, hint)?;
        let Series { formula, kind, .. } = self.series_of(&series.frame, id)?;
        Ok(Series {
            formula,
            kind,
            is_strict: false,
            ..series.clone()
        })
    }

    /// With the dtype that pandas gives it, and with no more said about missing values than needed.
    pub(super) fn settled(&mut self, mut series: Series) -> R<Series> {
        if let Missing::When(missing) = series.kind.missing.clone() {
            let blank = fx!("ISBLANK(a)", series.formula);
            let rows = self.rows_where(&series.frame, &missing)?;
            series.kind.missing = match rows == self.rows_where(&series.frame, &blank)? {
                true => Missing::Blank,
                false if rows.is_empty() => Missing::When(Formula::value(false)),
                false => Missing::When(missing),
            };
        }
        let can_widen = series.shape != Shape::Cell && series.kind.null != Null::Na;
        if series.kind.dtype == Dtype::Int && can_widen && self.has_missing(&series)? {
            series.kind.dtype = Dtype::Float;
        }
        match size(&series.formula) > LONGEST && series.shape != Shape::Scalar {
            true => self.stored(&series, "part"),
            false => Ok(series),
        }
    }

    pub(super) fn typed(&mut self, like: &Series, formula: Formula, dtype: Dtype) -> R<Series> {
        self.settled(like.of_type(formula, dtype))
    }

    /// A text that is missing in these rows, and empty in any other where it is blank.
    pub(super) fn text_missing(
        &mut self,
        like: &Series,
        formula: Formula,
        missing: Formula,
    ) -> R<Series> {
        let kind = Kind {
            dtype: Dtype::Text,
            missing: Missing::When(missing),
            infinite: None,
            ..like.kind
        };
        self.settled(Series {
            kind,
            ..like.of_type(formula, Dtype::Text)
        })
    }

    /// A text that is missing where the series is.
    pub(super) fn text_from(&mut self, series: &Series, formula: Formula) -> R<Series> {
        match series.kind.missing {
            Missing::Unknown => Ok(Series {
                formula,
                ..series.clone()
            }),
            _ => self.text_missing(series, formula, series.missing()?),
        }
    }

    /// The same values from other rows, as after a shift. `pick` makes that formula from one.
    pub(super) fn picked(
        &mut self,
        series: &Series,
        pick: impl Fn(&Formula) -> Formula,
    ) -> R<Series> {
        let series = self.strict(series)?;
        let mut kind = Kind {
            infinite: None,
            ..series.kind.clone()
        };
        if let Missing::When(missing) = &kind.missing {
            kind.missing = Missing::When(fx!(
                "ISBLANK(a)",
                pick(&fx!("IF(a, 1)", self.negation(missing)))
            ));
        }
        let formula = pick(&series.formula);
        if series.is_bool()
            && kind.null != Null::Na
            && self.any_row(&series.frame, &fx!("ISBLANK(a)", formula))?
        {
            kind.dtype = Dtype::Flag;
        }
        self.settled(Series {
            formula,
            kind,
            is_strict: false,
            truth: None,
            ..series
        })
    }
}
