//! Comparisons, membership and truth, where a side depends on the data.

use itertools::Itertools;
use reins_script::{Formula, Function, Value};

use super::formulas::{all_of, any_of, lit, only};
use super::kind::{Dtype, Kind, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

pub(super) const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];

pub(super) fn holds(operator: &str, order: Option<std::cmp::Ordering>) -> bool {
    order.map_or(operator == "!=", |order| match operator {
        "==" => order.is_eq(),
        "!=" => order.is_ne(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        _ => order.is_ge(),
    })
}

fn comparison(operator: &str, a: &Formula, b: &Formula) -> Formula {
    fx!(&format!("a {} b", operator.replace("==", "=")), a, b)
}

impl Interpreter<'_> {
    pub(super) fn compare(&mut self, operator: &str, left: &Val, right: &Val) -> R<Series> {
        let like = self.leader(&[left, right])?;
        if let Some(endless) = right.number().filter(|it| it.is_infinite()) {
            let present = self.present(&like)?;
            return Ok(like.condition(all_of([
                present,
                lit(holds(operator, 0f64.partial_cmp(&endless))),
            ])));
        }
        let [a, b] = [left, right].map(|side| match (like.dtype(), side) {
            (Dtype::Moment | Dtype::Period(_), Val::Str(text)) => {
                let moment = self.operand(&super::parse_dates::moment(text)?, &like)?;
                if let Dtype::Period(unit) = like.dtype() {
                    self.period(&moment, *unit)
                } else {
                    Ok(moment)
                }
            }
            _ => self.operand(side, &like),
        });
        let (a, b) = (a?, b?);
        let test = match operator {
            "==" => self.equality(&a, &b)?,
            "!=" => self.equality(&a, &b).map(|it| self.negation(&it))?,
            _ => self.ordering(operator, &a, &b)?,
        };
        self.warn_of_limit(operator, &a, &b, right)?;
        match [&a, &b].iter().any(|it| it.kind.null == Null::Na) {
            true => self.unknown_where(&like, test, any_of([a.missing()?, b.missing()?])),
            false => Ok(like.condition(test)),
        }
    }

    /// A test that is `pd.NA` in these rows.
    pub(super) fn unknown_where(
        &mut self,
        like: &Series,
        test: Formula,
        missing: Formula,
    ) -> R<Series> {
        let exact = only(self.negation(&missing), fx!("COALESCE(a, false)", test));
        let formula = self.shorter(&like.frame, test, exact)?;
        Ok(Series {
            kind: Kind {
                null: Null::Na,
                ..Kind::of(Dtype::Bool)
            },
            ..like.condition(formula)
        })
    }

    pub(super) fn equality(&mut self, a: &Series, b: &Series) -> R<Formula> {
        let is_plain = |it: &Series| matches!(it.dtype(), Dtype::Text | Dtype::Category(_));
        let is_flag = |it: &Series| matches!(it.dtype(), Dtype::Bool | Dtype::Flag);
        match (a.dtype(), b.dtype()) {
            (Dtype::Null, _) | (_, Dtype::Null)
                if a.kind.null == Null::None && b.kind.null == Null::None =>
            {
                unknown("== None")
            }
            (Dtype::Null, _) | (_, Dtype::Null) => Ok(lit(false)),
            (Dtype::Mixed(_), Dtype::Text) if matches!(&b.formula, Formula::Value(it) if !it.as_text().contains(|c: char| c.is_ascii_digit())) => {
                self.same_text(a, b)
            }
            _ if is_plain(a) && is_plain(b) => self.same_text(a, b),
            (Dtype::Bool | Dtype::Flag, Dtype::Bool) if b.formula == lit(true) => {
                Ok(a.formula.clone())
            }
            _ if (is_flag(a) || a.dtype().is_number()) && (is_flag(b) || b.dtype().is_number()) => {
                self.ordering("==", a, b)
            }
            (x, y) if x == y && !x.is_text() => self.ordering("==", a, b),
            (x, y)
                if is_plain(a) && (y.is_number() || is_flag(b))
                    || is_plain(b) && (x.is_number() || is_flag(a)) =>
            {
                if a.shape != Shape::Cell {
                    self.warn(format!(
                        "This compares {} with {}, which are never equal.",
                        x.words(),
                        y.words()
                    ));
                }
                Ok(lit(false))
            }
            (x, y) => unknown(format!("comparing {} with {}", x.words(), y.words())),
        }
    }

    fn same_text(&mut self, a: &Series, b: &Series) -> R<Formula> {
        if !matches!(&b.formula, Formula::Value(text) if text.as_text().is_ascii()) {
            self.require_one_spelling(&[a, b])?;
        }
        let plain = fx!("a = b", a.formula, b.formula);
        match &b.formula {
            Formula::Value(Value::Blank) => match self.empty_rows(a)? {
                never if never == lit(false) => Ok(never),
                empty => self.shorter_test(&a.frame, fx!("ISBLANK(a)", a.formula), empty),
            },
            Formula::Value(_) => Ok(plain),
            _ => Ok(any_of([
                plain,
                all_of([self.empty_rows(a)?, self.empty_rows(b)?]),
            ])),
        }
    }

    fn ordering(&mut self, operator: &str, a: &Series, b: &Series) -> R<Formula> {
        let short = comparison(operator, &a.formula, &b.formula);
        match (a.dtype(), b.dtype()) {
            (Dtype::Null, _) | (_, Dtype::Null) => Ok(lit(false)),
            (Dtype::Category(_), Dtype::Text | Dtype::Category(_)) => {
                let b = Series {
                    kind: a.kind.clone(),
                    ..b.clone()
                };
                Ok(comparison(operator, &self.ordinal(a)?, &self.ordinal(&b)?))
            }
            (Dtype::Text, Dtype::Text) => {
                self.reject_missing(a, "TypeError")?;
                let key = |it: &Series| fx!(r#""0" & ORDERKEY(a, "unicode")"#, it.formula);
                let exact = all_of([
                    self.present(a)?,
                    self.present(b)?,
                    comparison(operator, &key(a), &key(b)),
                ]);
                self.shorter_test(&a.frame, short, exact.clone())
                    .or(Ok(exact))
            }
            // To Reins, a day takes in all its times.
            (Dtype::Moment, Dtype::Moment) => {
                let exact = comparison(
                    operator,
                    &fx!(r#"DATEDIF(b, a, "seconds")"#, a.formula, b.formula),
                    &lit(0),
                );
                self.shorter_test(&a.frame, short, exact)
            }
            (x, y)
                if x == y
                    && !x.is_text()
                    && !x.is_number()
                    && !matches!(x, Dtype::Bool | Dtype::Flag) =>
            {
                Ok(short)
            }
            _ => {
                let (a, b) = (
                    self.numeric(a, "a comparison with numbers")?,
                    self.numeric(b, "a comparison with numbers")?,
                );
                self.compare_numbers(operator, &a, &b)
            }
        }
    }

    fn compare_numbers(&mut self, operator: &str, a: &Series, b: &Series) -> R<Formula> {
        let short = comparison(operator, &a.formula, &b.formula);
        if *a.dtype() == Dtype::Int && *b.dtype() == Dtype::Int {
            return Ok(short);
        }
        let pairs = self.floats(a)?.into_iter().zip(self.floats(b)?);
        let wanted = pairs
            .map(|(a, b)| {
                a.zip(b)
                    .map(|(a, b)| holds(operator, a.partial_cmp(&b)))
                    .into()
            })
            .collect_vec();
        let [a_float, b_float] = [a, b].map(|it| {
            self.float_forms(it)
                .map(|mut forms| forms.pop().unwrap_or_default())
        });
        // Reins takes floats for equal that agree to 15 digits, but not their difference for zero.
        let exact = comparison(operator, &fx!("a / 1 - b", a_float?, b_float?), &lit(0));
        self.fitting(&a.frame, &wanted, [short, exact], "a comparison of floats")
    }

    /// In code that runs for each row, a missing value raises this error here.
    pub(super) fn reject_missing(&mut self, series: &Series, error: &'static str) -> R<()> {
        match series.shape {
            Shape::Cell => self.raises(&series.missing()?, error),
            _ => Ok(()),
        }
    }

    /// Whether each value is one of these. A missing one can be.
    pub(super) fn is_in(&mut self, series: &Series, choices: &Val) -> R<Series> {
        let choices = match choices {
            Val::Series(it) | Val::Listed(it) | Val::Distinct(it) if !it.is_single() => {
                return self.is_among(series, it);
            }
            Val::Sorted(inner) => return self.is_in(series, inner),
            Val::Index(frame) => {
                return self
                    .index_values(frame)
                    .and_then(|it| self.is_among(series, &it));
            }
            Val::Mapping(it) => return self.is_in(series, &Val::Index(it.frame.clone())),
            Val::Str(_) => return stops("it needs a list, and has a text"),
            other => other.members()?,
        };
        let (mut listed, mut tests) = (Vec::new(), Vec::new());
        for choice in choices {
            if choice.is_missing() {
                let is_none = matches!(choice, Val::None);
                let is_same = match series.shape {
                    Shape::Cell => is_none == (series.kind.null == Null::None),
                    _ => !(is_none && series.dtype().is_number()),
                };
                if series.shape == Shape::Cell && !is_none && self.has_missing(series)? {
                    return unknown("looking for NaN in a list");
                }
                tests.extend(is_same.then(|| series.missing()).transpose()?);
                continue;
            }
            if series.dtype().is_date() && matches!(choice, Val::Str(_)) {
                return unknown("looking for dates among texts");
            }
            let choice = self
                .suited(&choice, series)
                .and_then(|it| self.operand(&it, series))?;
            let is_same_kind = super::cases::common(series.dtype(), choice.dtype(), true).is_some();
            match &choice.formula {
                Formula::Value(value) if is_same_kind && !value.is_blank() && !series.is_bool() => {
                    if !value.as_text().is_ascii() {
                        self.require_one_spelling(&[series, &choice])?;
                    }
                    listed.push(choice.formula)
                }
                Formula::Value(_)
                    if series.dtype().is_text() != choice.dtype().is_text()
                        && !matches!(series.dtype(), Dtype::Mixed(_)) => {}
                _ => tests.push(self.equality(series, &choice)?),
            }
        }
        let among = (!listed.is_empty()).then(|| series.formula.clone().then(Function::In, listed));
        Ok(series.condition(any_of(among.into_iter().chain(tests))))
    }

    /// Python's `item in whole`.
    pub(super) fn contains(&mut self, item: &Val, whole: &Val) -> R {
        match (item, whole) {
            (Val::Str(part), Val::Str(text)) => Ok(Val::Bool(text.contains(part))),
            (_, Val::Series(cell))
                if cell.is_single() && matches!(cell.dtype(), Dtype::Pieces(_)) =>
            {
                let mut tests = Vec::new();
                for (when, piece) in self.pieces(cell)? {
                    tests.push(all_of([
                        when,
                        self.compare("==", &piece.into(), item)?.formula,
                    ]));
                }
                Ok(cell.condition(any_of(tests)).into())
            }
            (_, Val::Series(cell)) if cell.is_single() && cell.dtype().is_text() => {
                self.reject_missing(cell, "TypeError")?;
                self.holds_part(cell, item)
                    .map(|test| cell.condition(test).into())
            }
            (Val::Series(part), Val::Str(_)) if part.is_single() => {
                self.reject_missing(part, "TypeError")?;
                let text = self.constant(whole, part)?;
                self.holds_part(&text, item)
                    .map(|test| part.condition(test).into())
            }
            (_, Val::Series(it)) if it.shape == Shape::Labelled => {
                self.contains(item, &Val::Index(it.frame.clone()))
            }
            (Val::Series(cell), _) if cell.is_single() => self.is_in(cell, whole).map(Val::from),
            (_, Val::Series(it) | Val::Listed(it) | Val::Distinct(it)) => {
                let test = self.compare("==", &Val::Series(it.clone()), item)?;
                self.aggregate(&test, "any", Default::default())
                    .map(Val::from)
            }
            (_, Val::Frame(_)) => Ok(Val::Bool(
                self.find(&whole.frame()?, &item.label()?).is_some(),
            )),
            (_, Val::Record(fields)) => item
                .label()
                .map(|label| Val::Bool(fields.iter().any(|(known, _)| *known == label))),
            _ => Ok(Val::Bool(item.position_in(&whole.members()?)?.is_some())),
        }
    }

    /// Python's `is`, with None or a truth value.
    pub(super) fn is(&mut self, left: &Val, right: &Val) -> R {
        match (left, right) {
            (Val::Series(cell), Val::None) if cell.is_single() => match cell.kind.null {
                Null::None => Ok(cell.condition(cell.missing()?).into()),
                Null::Either if self.has_missing(cell)? => {
                    unknown("is None where some values are None and some NaN")
                }
                _ => Ok(Val::Bool(false)),
            },
            (Val::Match(..), Val::None) => self.unary("not", left),
            (Val::Series(cell), Val::Bool(_))
                if cell.shape == Shape::Cell
                    && matches!(cell.dtype(), Dtype::Bool | Dtype::Flag)
                    && !self.is_numpy() =>
            {
                self.compare("==", left, right).map(Val::from)
            }
            (Val::Unknown(refused), _) => Err(refused.clone()),
            (_, Val::None) => Ok(Val::Bool(matches!(left, Val::None))),
            (Val::Bool(a), Val::Bool(b)) => Ok(Val::Bool(a == b)),
            _ => unknown("is with anything but None"),
        }
    }

    pub(super) fn is_numpy(&self) -> bool {
        self.rowwise.as_ref().is_none_or(|it| it.is_numpy)
    }

    /// Python's `bool`: a constant, or a test on the data.
    pub(super) fn truth(&mut self, value: &Val) -> R {
        Ok(Val::Bool(match value {
            Val::Series(cell) if cell.is_single() => {
                return self.cell_truth(cell).map(|it| match it {
                    Formula::Value(known) => Val::Bool(known.is_true()),
                    test => cell.condition(test).into(),
                });
            }
            Val::Match(text, pattern) => {
                return self
                    .matches(text, pattern)
                    .map(|it| text.condition(it).into());
            }
            Val::List(items)
                if items
                    .borrow()
                    .iter()
                    .all(|it| matches!(it, Val::Sometimes(..)))
                    && !items.borrow().is_empty() =>
            {
                let whens = items
                    .borrow()
                    .iter()
                    .filter_map(|it| it.clone().split_sometimes().0)
                    .collect_vec();
                return self.row_test(any_of(whens)).map(Val::from);
            }
            Val::Series(_) | Val::Frame(_) => {
                return stops("it asks whether a whole column is true");
            }
            Val::None => false,
            Val::Str(text) => !text.is_empty(),
            Val::List(items) => !items.borrow().is_empty(),
            Val::Tuple(items) | Val::Set(items) => !items.is_empty(),
            Val::Dict(pairs) => !pairs.borrow().is_empty(),
            Val::Path(_) | Val::Moment(_) | Val::Function(..) => true,
            other => other
                .number()
                .map_or_else(|| other.unexpected(), |it| Ok(it != 0.0))?,
        }))
    }

    fn cell_truth(&mut self, cell: &Series) -> R<Formula> {
        if let Some(known) = &cell.truth {
            return Ok(known.clone());
        }
        let own = match cell.dtype() {
            Dtype::Bool | Dtype::Flag => cell.formula.clone(),
            Dtype::Null => lit(false),
            Dtype::Int | Dtype::Float | Dtype::Number => fx!("ABS(a) > 0", cell.formula),
            Dtype::Text | Dtype::Category(_) | Dtype::Moment | Dtype::Day => {
                fx!("NOTBLANK(a)", cell.formula)
            }
            Dtype::Pieces(_) => fx!("a > 0", self.piece_count(cell)?.formula),
            _ => return cell.unfit("a test"),
        };
        // NaN is true, and None is false.
        match cell.kind.null {
            Null::Nan | Null::Object => {
                self.shorter_test(&cell.frame, own.clone(), any_of([own, cell.missing()?]))
            }
            Null::None => Ok(own),
            Null::Na | Null::Either => self.raises(&cell.missing()?, "TypeError").map(|()| own),
        }
    }
}
