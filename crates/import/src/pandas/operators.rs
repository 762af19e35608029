//! Python's operators, on constants, series and frames.

use chrono::TimeDelta;
use reins_script::{Formula, Function};

use super::arguments::Args;
use super::comparisons::{COMPARISONS, holds};
use super::formulas::{all_of, any_of, lit, only};
use super::kind::{Dtype, Kind, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

/// The most items or characters that the code may make by repeating.
pub(super) const LONGEST: usize = 100_000;

/// The operator that a method of a series or a frame stands for.
pub(super) fn operator_of(method: &str) -> Option<&'static str> {
    const METHODS: &str = "add + sub - subtract - mul * multiply * div / divide / truediv / floordiv // mod % pow ** eq == ne != lt < le <= gt > ge >=";
    let mut words = METHODS.split(' ');
    words
        .find(|word| *word == method)
        .and(words.next())
        .filter(|_| method.starts_with(char::is_alphabetic))
}

fn on_numbers(operator: &str, left: &Val, right: &Val) -> Option<R> {
    let (a, b) = left.number().zip(right.number())?;
    if COMPARISONS.contains(&operator) {
        return Some(Ok(Val::Bool(holds(operator, a.partial_cmp(&b)))));
    }
    if b == 0.0 && ["/", "//", "%"].contains(&operator) {
        return Some(stops("it divides by zero"));
    }
    let result = match (operator, left, right) {
        ("&", Val::Bool(a), Val::Bool(b)) => return Some(Ok(Val::Bool(*a && *b))),
        ("|", Val::Bool(a), Val::Bool(b)) => return Some(Ok(Val::Bool(*a || *b))),
        ("|", Val::Int(a), Val::Int(b)) => return Some(Ok(Val::Int(a | b))),
        ("+", ..) => a + b,
        ("-", ..) => a - b,
        ("*", ..) => a * b,
        ("/", ..) => a / b,
        ("//", ..) => (a / b).floor(),
        ("%", ..) => a - b * (a / b).floor(),
        ("**", ..) => a.powf(b),
        _ => return None,
    };
    let is_whole = !matches!(left, Val::Float(_))
        && !matches!(right, Val::Float(_))
        && operator != "/"
        && result.fract() == 0.0;
    Some(match is_whole {
        true if [a, b, result].iter().any(|it| it.abs() > 9e15) => unknown("so large a number"),
        true => Ok(Val::Int(result as i64)),
        false => Ok(Val::Float(result)),
    })
}

impl Interpreter<'_> {
    pub(super) fn binary(&mut self, operator: &str, left: &Val, right: &Val) -> R {
        match (operator, left, right) {
            (_, Val::Unknown(refused), _) | (_, _, Val::Unknown(refused)) => Err(refused.clone()),
            ("in", ..) => self.contains(left, right),
            ("is", ..) => self.is(left, right),
            ("not in" | "is not", ..) => {
                let plain =
                    self.binary(if operator == "is not" { "is" } else { "in" }, left, right)?;
                self.unary("not", &plain)
            }
            ("==" | "!=", Val::Member(column, name), _) if name == "dtype" => Ok(Val::Bool(
                self.is_dtype(&column.series()?, right)? == (operator == "=="),
            )),
            ("%", Val::Str(template), _) => self.percent_format(template, right),
            (_, Val::Index(frame), _) => self
                .index_values(frame)
                .and_then(|it| self.binary(operator, &it.into(), right)),
            (_, _, Val::Index(frame)) => self
                .index_values(frame)
                .and_then(|it| self.binary(operator, left, &it.into())),
            (_, Val::Frame(_), _) | (_, _, Val::Frame(_)) => {
                self.on_frames(operator, left, right, false)
            }
            (_, Val::Record(fields), other) if !matches!(other, Val::Record(_)) => {
                let each = |(label, value): &(String, Val)| {
                    Ok((label.clone(), self.binary(operator, value, other)?))
                };
                fields.iter().map(each).collect::<R<_>>().map(Val::Record)
            }
            (_, Val::Series(_), _) | (_, _, Val::Series(_)) => {
                self.on_series(operator, left, right).map(Val::from)
            }
            _ => self.on_constants(operator, left, right),
        }
    }

    /// With `is_down`, a series goes with each column, and not each of its values with one.
    pub(super) fn on_frames(
        &mut self,
        operator: &str,
        left: &Val,
        right: &Val,
        is_down: bool,
    ) -> R {
        let frame = left.frame().or_else(|_| right.frame())?;
        if right
            .frame()
            .is_ok_and(|other| self.labels(&other) != self.labels(&frame))
        {
            return unknown("an operation on tables with different columns");
        }
        let result = self.each_column(&frame, |it, column| {
            let [a, b] = [left, right].map(|side| match side {
                Val::Frame(_) | Val::Record(_) => it.item(side, &Val::of_label(column.hint())),
                Val::Series(series) if !series.is_single() && !is_down => {
                    unknown("an operation on a table and a series")
                }
                other => Ok(other.clone()),
            });
            it.on_series(operator, &a?, &b?)
        });
        result.map(Val::from)
    }

    fn on_constants(&mut self, operator: &str, left: &Val, right: &Val) -> R {
        if let Some(result) = on_numbers(operator, left, right) {
            return result;
        }
        let shifted = |moment: &chrono::NaiveDateTime, seconds: i64| {
            let later =
                TimeDelta::try_seconds(seconds).and_then(|it| moment.checked_add_signed(it));
            later.map_or_else(
                || stops("the date is out of range"),
                |it| Ok(Val::Moment(it)),
            )
        };
        Ok(match (operator, left, right) {
            ("==" | "!=", ..) => Val::Bool(left.equals(right)? == (operator == "==")),
            (_, Val::Str(a), Val::Str(b)) if COMPARISONS.contains(&operator) => {
                Val::Bool(holds(operator, Some(a.cmp(b))))
            }
            (_, Val::Moment(a), Val::Moment(b)) if COMPARISONS.contains(&operator) => {
                Val::Bool(holds(operator, Some(a.cmp(b))))
            }
            ("+", Val::Str(a), Val::Str(b)) if a.len() + b.len() <= LONGEST => {
                Val::Str(format!("{a}{b}"))
            }
            ("+", Val::List(a), Val::List(b)) if a.borrow().len() + b.borrow().len() <= LONGEST => {
                Val::list([a.borrow().clone(), b.borrow().clone()].concat())
            }
            ("+", Val::Tuple(a), Val::Tuple(b)) if a.len() + b.len() <= LONGEST => {
                Val::Tuple([a.clone(), b.clone()].concat())
            }
            ("*", Val::Str(text), Val::Int(times @ 0..))
                if text.len().saturating_mul(*times as usize) <= LONGEST =>
            {
                Val::Str(text.repeat(*times as usize))
            }
            ("*", Val::List(items), Val::Int(times @ 0..))
                if items.borrow().len().max(1).saturating_mul(*times as usize) <= LONGEST =>
            {
                Val::list(vec![left.items()?; *times as usize].concat())
            }
            ("/", Val::Path(a), Val::Str(b) | Val::Path(b)) => Val::Path(format!("{a}/{b}")),
            ("+", Val::Moment(moment), Val::Span(seconds)) => shifted(moment, *seconds)?,
            ("-", Val::Moment(moment), Val::Span(seconds)) => {
                shifted(moment, seconds.saturating_neg())?
            }
            ("-", Val::Moment(a), Val::Moment(b)) => Val::Span((*a - *b).num_seconds()),
            ("+" | "-", Val::Moment(_), Val::Months(_)) => self.on_unit(left, |it, cell| {
                it.binary(operator, &cell.clone().into(), right)
            })?,
            ("-" | "&", Val::Set(items), Val::Set(others)) => {
                let is_kept = |item: &Val| {
                    item.position_in(others)
                        .is_ok_and(|at| at.is_some() == (operator == "&"))
                };
                Val::Set(items.iter().filter(|item| is_kept(item)).cloned().collect())
            }
            ("|", Val::Set(a), Val::Set(b)) => self.builtin(
                "set",
                Args::of([Val::Tuple([a.clone(), b.clone()].concat())]),
            )?,
            _ => {
                return unknown(format!(
                    "{} {operator} {}",
                    left.describe(),
                    right.describe()
                ));
            }
        })
    }

    fn on_series(&mut self, operator: &str, left: &Val, right: &Val) -> R<Series> {
        if COMPARISONS.contains(&operator) {
            return self.compare(operator, left, right);
        }
        let like = self.leader(&[left, right])?;
        if let (Val::Months(months), "+" | "-", true) = (right, operator, like.dtype().is_date()) {
            let months = if operator == "+" {
                *months
            } else {
                months.saturating_neg()
            };
            return self.typed(
                &like,
                fx!(r#"DATEADD(a, b, "months")"#, like.formula, lit(months)),
                Dtype::Moment,
            );
        }
        let (a, b) = (self.operand(left, &like)?, self.operand(right, &like)?);
        let is_na = a.kind.null == Null::Na || b.kind.null == Null::Na;
        let like = Series {
            kind: Kind {
                null: if is_na { Null::Na } else { Null::Nan },
                ..Kind::default()
            },
            ..like
        };
        let is_time = |it: &Series| it.dtype().is_date() || *it.dtype() == Dtype::Span;
        match operator {
            "&" | "|" | "^" => self.logic(operator, &like, &a, &b),
            "+" if a.dtype().is_text() || b.dtype().is_text() => self.joined(&like, &a, &b),
            "*" if *a.dtype() == Dtype::Text && *b.dtype() == Dtype::Int => {
                self.text_from(&a, fx!("REPT(a, b)", a.formula, b.formula))
            }
            _ if is_time(&a) || is_time(&b) => self.time_arithmetic(operator, &like, &a, &b),
            _ => self.arithmetic(operator, &like, &a, &b),
        }
    }

    fn logic(&mut self, operator: &str, like: &Series, a: &Series, b: &Series) -> R<Series> {
        if let Some(other) = [a, b]
            .into_iter()
            .find(|it| !matches!(it.dtype(), Dtype::Bool | Dtype::Flag))
        {
            return other.unfit(operator);
        }
        if operator == "|" && *a.dtype() == Dtype::Flag && self.has_missing(a)? {
            return unknown("| after a test that has missing values");
        }
        let is_na = like.kind.null == Null::Na;
        let [a, b] = [a, b].map(|it| {
            if is_na || operator == "^" {
                self.strict(it).map(|it| it.formula)
            } else {
                Ok(it.formula.clone())
            }
        });
        let formula = match operator {
            "&" => all_of([a?, b?]),
            "|" => any_of([a?, b?]),
            _ => fx!("NOT(a = b)", a?, b?),
        };
        Ok(if is_na {
            like.of_type(formula, Dtype::Bool)
        } else {
            like.condition(formula)
        })
    }

    /// Two texts as one, which is missing if either is.
    fn joined(&mut self, like: &Series, a: &Series, b: &Series) -> R<Series> {
        let (mut guards, mut parts) = (Vec::new(), Vec::new());
        for side in [a, b] {
            let is_text = matches!(side.dtype(), Dtype::Text | Dtype::Null)
                || side.is_single() && matches!(side.dtype(), Dtype::Category(_));
            if !is_text {
                return stops(format!("it adds text and {}", side.dtype().words()));
            }
            self.reject_missing(side, "TypeError")?;
            match &side.formula {
                Formula::Call(Function::If, inner)
                    if matches!(inner[..], [_, Formula::Call(Function::Ampersand, _)])
                        && side.kind.missing == Default::default() =>
                {
                    guards.push(inner[0].clone());
                    parts.push(inner[1].clone());
                }
                whole => {
                    guards.push(if side.shape == Shape::Cell {
                        lit(true)
                    } else {
                        self.present(side)?
                    });
                    parts.extend(Some(whole.clone()).filter(|it| *it != Formula::BLANK));
                }
            }
        }
        let (guard, whole) = (
            all_of(guards),
            parts
                .into_iter()
                .reduce(|a, b| fx!("a & b", a, b))
                .unwrap_or_default(),
        );
        let formula = self.shorter(&like.frame, whole.clone(), only(guard.clone(), whole))?;
        self.text_missing(like, formula, self.negation(&guard))
    }

    /// A series as numbers, which true and false are too.
    pub(super) fn numeric(&mut self, series: &Series, what: &str) -> R<Series> {
        match series.dtype() {
            Dtype::Int | Dtype::Float | Dtype::Number => Ok(series.clone()),
            Dtype::Null => Ok(series.of_type(series.formula.clone(), Dtype::Float)),
            Dtype::Bool | Dtype::Flag => {
                let strict = self.strict(series)?;
                self.typed(series, fx!("N(a)", strict.formula), Dtype::Int)
            }
            _ => series.unfit(what),
        }
    }

    fn arithmetic(&mut self, operator: &str, like: &Series, a: &Series, b: &Series) -> R<Series> {
        if a.is_bool() && b.is_bool() && !like.is_single() {
            return match operator {
                "+" => self.logic("|", like, a, b),
                "*" => self.logic("&", like, a, b),
                _ => a.unfit(operator),
            };
        }
        let (a, b) = (self.numeric(a, operator)?, self.numeric(b, operator)?);
        for side in [&a, &b].into_iter().filter(|it| it.kind.null == Null::None) {
            self.reject_missing(side, "TypeError")?;
        }
        let is_division = ["/", "//", "%"].contains(&operator);
        if is_division && like.shape == Shape::Cell && !self.is_numpy() {
            self.raises(&fx!("a = 0", b.formula), "ZeroDivisionError")?;
        }
        let dtype = match (a.dtype(), b.dtype()) {
            (Dtype::Float, _) | (_, Dtype::Float) => Dtype::Float,
            (Dtype::Int, Dtype::Int) => Dtype::Int,
            _ => Dtype::Number,
        };
        let (x, y) = (&a.formula, &b.formula);
        match operator {
            "+" | "-" | "*" => self.typed(like, fx!(&format!("a {operator} b"), x, y), dtype),
            "/" => self.typed(like, fx!("a / b", x, y), Dtype::Float),
            "**" if self.any_row(
                &like.frame,
                &fx!("ISBLANK(a) and b = 0 or a = 1 and ISBLANK(b)", x, y),
            )? =>
            {
                unknown("a power that is 1 though a value is missing")
            }
            "**" => self.typed(like, fx!("a ^ b", x, y), dtype),
            // With a fraction as divisor, the result hangs on its binary value.
            "//" | "%"
                if self
                    .floats(&b)?
                    .iter()
                    .flatten()
                    .any(|it| (it * 1024.0).fract() != 0.0) =>
            {
                unknown(format!("{operator} by such a fraction"))
            }
            "//" => {
                let floor = self.floor(&like.of_type(fx!("a / b", x, y), Dtype::Float))?;
                self.typed(like, floor, dtype)
            }
            "%" => self.typed(like, fx!("MOD(a, b)", x, y), dtype),
            _ => unknown(format!("the operator {operator}")),
        }
    }

    pub(super) fn unary(&mut self, operator: &str, value: &Val) -> R {
        Ok(match (operator, value) {
            ("not", _) => match self.truth(value)? {
                Val::Series(test) => test.condition(self.negation(&test.formula)).into(),
                known => Val::Bool(!known.flag(false)?),
            },
            ("-", Val::Int(number)) => Val::Int(number.saturating_neg()),
            ("-", Val::Float(number)) => Val::Float(-number),
            ("+", Val::Int(_) | Val::Float(_)) => value.clone(),
            ("~", Val::Labels(flags)) => Val::Labels(
                flags
                    .iter()
                    .map(|it| it.flag(false).map(|it| Val::Bool(!it)))
                    .collect::<R<_>>()?,
            ),
            ("~", Val::Record(fields)) => Val::Record(
                fields
                    .iter()
                    .map(|(label, it)| Ok((label.clone(), self.unary("not", it)?)))
                    .collect::<R<_>>()?,
            ),
            (_, Val::Frame(_)) => self
                .each_column(&value.frame()?, |it, column| {
                    it.unary(operator, &column.clone().into())?.series()
                })?
                .into(),
            ("~", Val::Series(it)) if it.is_bool() && it.kind.null == Null::Na => {
                it.of_type(fx!("NOT(a)", it.formula), Dtype::Bool).into()
            }
            ("~", Val::Series(it)) if it.is_bool() && !it.is_single() => {
                it.condition(self.negation(&it.formula)).into()
            }
            ("-", Val::Series(it)) if it.dtype().is_number() || *it.dtype() == Dtype::Span => it
                .of_type(fx!("NEGATE(a)", it.formula), it.dtype().clone())
                .into(),
            (_, Val::Series(it)) => return it.unfit(operator),
            _ => return value.unexpected(),
        })
    }
}
