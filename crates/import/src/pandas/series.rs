//! A series is a formula on the rows of a frame, with what pandas knows about its values.

use std::rc::Rc;

use reins_script::{Formula, Function, Type, Value};
use reins_table::Column;

use super::frame::Frame;
use super::pieces::Split;
use super::value::Val;
use super::{Interpreter, R, Refused, unknown};
use crate::flow::{ColId, Def};

/// A formula with more parts than this is computed in stages.
const LONGEST: usize = 120;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Dtype {
    /// Nothing but missing values.
    #[default]
    Null,
    Int,
    Float,
    /// Ints in some rows and floats in others.
    Number,
    /// In a formula, a blank stands for false.
    Bool,
    /// True, false or missing.
    Flag,
    Text,
    /// Texts beside other values, all held as text. The flag says that it is Python's text.
    Mixed(bool),
    Category(Rc<Vec<String>>),
    /// A list of pieces. The formula gives the text before it was split.
    Pieces(Split),
    Moment,
    Day,
    Time,
    /// Held as seconds.
    Span,
    /// Held as its first day.
    Period(char),
    /// The result of a line that was refused.
    Unknown(Refused),
}

/// What a missing value is in Python.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Null {
    #[default]
    Nan,
    /// NaN in a column of objects, where a test on text gives NaN too.
    Object,
    /// `pd.NA`, which makes every comparison missing.
    Na,
    None,
    /// None in some rows, and NaN in others.
    Either,
}

/// An empty text is a blank to Reins, but not missing to pandas.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Missing {
    #[default]
    Blank,
    When(Formula),
    /// A reshape has lost the difference.
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Kind {
    pub dtype: Dtype,
    pub null: Null,
    pub missing: Missing,
    /// For a stored column: the rows in which pandas has infinity, and Reins a blank.
    pub infinite: Option<Formula>,
}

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

pub(super) fn size(formula: &Formula) -> usize {
    match formula {
        Formula::Call(_, arguments) => 1 + arguments.iter().map(size).sum::<usize>(),
        Formula::Column(_) => 1,
        Formula::Value(_) => 0,
    }
}

impl Dtype {
    pub fn is_number(&self) -> bool {
        matches!(self, Dtype::Int | Dtype::Float | Dtype::Number)
    }

    pub fn is_text(&self) -> bool {
        matches!(
            self,
            Dtype::Text | Dtype::Mixed(_) | Dtype::Category(_) | Dtype::Pieces(_)
        )
    }

    pub fn is_date(&self) -> bool {
        matches!(self, Dtype::Moment | Dtype::Day)
    }

    pub fn words(&self) -> &'static str {
        match self {
            Dtype::Null => "missing values",
            Dtype::Int | Dtype::Float | Dtype::Number => "numbers",
            Dtype::Bool | Dtype::Flag => "true-or-false values",
            Dtype::Text => "text",
            Dtype::Mixed(_) | Dtype::Unknown(_) => "mixed values",
            Dtype::Category(_) => "categories",
            Dtype::Pieces(_) => "lists",
            Dtype::Moment | Dtype::Day => "dates",
            Dtype::Time => "times",
            Dtype::Span => "lengths of time",
            Dtype::Period(_) => "periods",
        }
    }
}

impl Kind {
    pub fn of(dtype: Dtype) -> Kind {
        Kind {
            dtype,
            ..Kind::default()
        }
    }

    /// What is known of a column once a reshape has moved it, and perhaps added blanks.
    pub fn carried(&self, adds_blanks: bool) -> Kind {
        let stays = self.missing == Missing::Blank
            || !adds_blanks && self.missing == Missing::When(lit(false));
        Kind {
            missing: if stays {
                self.missing.clone()
            } else {
                Missing::Unknown
            },
            ..self.clone()
        }
    }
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

pub(super) fn number_literal(number: f64) -> R<Formula> {
    match reins_script::spelling::read_number(&number.to_string(), None) {
        Some(value) if number.is_finite() => Ok(Formula::Value(value)),
        _ => unknown(format!("the number {number} here")),
    }
}

pub(super) fn lit(value: impl Into<Value>) -> Formula {
    Formula::value(value)
}

fn connect(function: Function, idle: bool, parts: impl IntoIterator<Item = Formula>) -> Formula {
    let inner = |part: Formula| match part {
        Formula::Call(own, parts) if own == function => parts,
        other => vec![other],
    };
    let mut kept: Vec<Formula> = Vec::new();
    for part in parts.into_iter().flat_map(inner) {
        if part == lit(!idle) {
            return part;
        }
        if part != lit(idle) && !kept.contains(&part) {
            kept.push(part);
        }
    }
    if idle {
        Formula::all(kept)
    } else {
        Formula::any(kept)
    }
}

pub(super) fn all_of(parts: impl IntoIterator<Item = Formula>) -> Formula {
    connect(Function::And, true, parts)
}

pub(super) fn any_of(parts: impl IntoIterator<Item = Formula>) -> Formula {
    connect(Function::Or, false, parts)
}

/// The value where the condition holds, and a blank elsewhere.
pub(super) fn only(condition: Formula, value: Formula) -> Formula {
    if condition == lit(true) {
        value
    } else {
        fx!("IF(a, b)", condition, value)
    }
}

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

    /// The condition under which pandas has a value.
    pub(super) fn present(&self, series: &Series) -> R<Formula> {
        Ok(self.negation(&series.missing()?))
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

    /// True where the condition is false or blank.
    pub(super) fn negation(&self, condition: &Formula) -> Formula {
        let Formula::Call(function, arguments) = condition else {
            return match condition {
                Formula::Value(value) => Formula::value(!value.is_true()),
                column => column.clone().fails(),
            };
        };
        let is_constant =
            |part: &Formula| matches!(part, Formula::Value(value) if !value.is_blank());
        let opposite = match (function, arguments.as_slice()) {
            (Function::IsBlank, _) => Function::NotBlank,
            (Function::NotBlank, _) => Function::IsBlank,
            (Function::Coalesce, [inner, Formula::Value(Value::Boolean(false))]) => {
                return self.negation(inner);
            }
            (Function::In, _) => Function::NotIn,
            (Function::NotIn, _) => Function::In,
            (Function::Equal, [_, other]) if is_constant(other) => Function::NotEqual,
            (Function::NotEqual, [_, other]) if is_constant(other) => Function::Equal,
            (Function::Not, [Formula::Call(Function::Coalesce, inner)])
                if inner[1..] == [Formula::value(false)] =>
            {
                return inner[0].clone();
            }
            _ => return condition.clone().fails(),
        };
        Formula::Call(opposite, arguments.clone())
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
