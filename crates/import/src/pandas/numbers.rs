//! Rounding, limits and the functions of `math` and numpy.

use reins_script::{Formula, Value};

use super::formulas::lit;
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, unknown};

/// Reins takes 28.999999999999996 for 29, but not its difference from 29 for zero.
const FLOORS: [&str; 2] = ["INT(a)", "INT(a) - N(a - INT(a) < 0)"];
const CEILINGS: [&str; 2] = ["CEILING(a)", "CEILING(a) + N(a - CEILING(a) > 0)"];
const CUTS: [&str; 2] = [
    "ROUNDDOWN(a)",
    "SIGN(a) * (INT(ABS(a)) - N(ABS(a) - INT(ABS(a)) < 0))",
];

const FUNCTIONS: [(&str, &str); 12] = [
    ("sqrt", "SQRT(a)"),
    ("exp", "EXP(a)"),
    ("log", "LN(a)"),
    ("log10", "LOG10(a)"),
    ("log1p", "LN(a + 1)"),
    ("log2", "LN(a) / LN(2)"),
    ("sin", "SIN(a)"),
    ("cos", "COS(a)"),
    ("arcsin", "ASIN(a)"),
    ("asin", "ASIN(a)"),
    ("radians", "RADIANS(a)"),
    ("sign", "SIGN(a)"),
];

pub(super) fn round_exactly(number: f64, places: usize) -> f64 {
    format!("{number:.places$}").parse().unwrap_or(number)
}

impl Interpreter<'_> {
    fn whole(&mut self, series: &Series, templates: &[&str], cut: fn(f64) -> f64) -> R<Formula> {
        match series.dtype() {
            Dtype::Int => Ok(series.formula.clone()),
            _ => self.fit_floats(series, templates, |number| Value::float(cut(number))),
        }
    }

    pub(super) fn floor(&mut self, series: &Series) -> R<Formula> {
        self.whole(series, &FLOORS, f64::floor)
    }

    pub(super) fn truncate(&mut self, series: &Series) -> R<Formula> {
        self.whole(series, &CUTS, f64::trunc)
    }

    /// Rounds as numpy does, which scales first, or as Python does.
    pub(super) fn round(&mut self, series: &Series, places: i64, is_numpy: bool) -> R<Series> {
        let series = &self.numeric(series, "rounding")?;
        if *series.dtype() == Dtype::Int && places >= 0 {
            return Ok(series.clone());
        }
        if places.abs() > 15 {
            return unknown("rounding to so many places");
        }
        let scale = 10f64.powi(places.abs() as i32);
        let even = if places == 0 {
            "ROUNDEVEN(a)".to_owned()
        } else {
            format!("ROUNDEVEN(a, {places})")
        };
        let formula = match places {
            1.. if !is_numpy => {
                let templates = [even, format!("ROUNDFLOAT(a, {places})")];
                self.fit_floats(series, &[&templates[0], &templates[1]], |it| {
                    Value::float(round_exactly(it, places as usize))
                })?
            }
            0.. => self.fit_floats(series, &[&even], |it| {
                Value::float((it * scale).round_ties_even() / scale)
            })?,
            _ => self.fit_floats(series, &[&even], |it| {
                Value::float((it / scale).round_ties_even() * scale)
            })?,
        };
        self.warn_of_rounding(series, &formula, places)?;
        Ok(series.of_type(formula, series.dtype().clone()))
    }

    pub(super) fn clip(&mut self, series: &Series, lower: &Val, upper: &Val) -> R<Series> {
        self.require_finite(series)?;
        let (own, mut arms) = (Val::from(series.clone()), Vec::new());
        for (operator, limit) in [("<", lower), (">", upper)]
            .into_iter()
            .filter(|(_, limit)| limit.is_given())
        {
            let (limit, at) = (self.suited(limit, series)?, self.warnings.len());
            arms.push((self.compare(operator, &own, &limit)?.formula, limit));
            self.warnings.truncate(at);
        }
        self.cases(series, arms, &own)
    }

    /// `None` if it is no function on one number. Those of `math` give ints where they can.
    pub(super) fn number_function(
        &mut self,
        name: &str,
        value: &Val,
        is_numpy: bool,
    ) -> R<Option<Val>> {
        let template = FUNCTIONS
            .iter()
            .find(|(known, _)| *known == name)
            .map(|(_, template)| *template);
        if template.is_none()
            && !["abs", "absolute", "fabs", "floor", "ceil", "trunc", "rint"].contains(&name)
        {
            return Ok(None);
        }
        let result = self.on_values(value, &mut |it, series| {
            if *series.dtype() == Dtype::Span && name == "abs" {
                return Ok(series.of_type(fx!("ABS(a)", series.formula), Dtype::Span));
            }
            let series = &it.numeric(series, name)?;
            let formula = match (name, template) {
                ("sign", _) => {
                    return Ok(
                        series.of_type(fx!("SIGN(a)", series.formula), series.dtype().clone())
                    );
                }
                (_, Some(template)) => {
                    return it.typed(series, fx!(template, series.formula), Dtype::Float);
                }
                ("floor", _) => it.floor(series)?,
                ("ceil", _) => it.whole(series, &CEILINGS, f64::ceil)?,
                ("trunc", _) => it.truncate(series)?,
                ("rint", _) => return it.round(series, 0, true),
                _ => {
                    return Ok(
                        series.of_type(fx!("ABS(a)", series.formula), series.dtype().clone())
                    );
                }
            };
            if !is_numpy {
                it.reject_missing(series, "ValueError")?;
            }
            Ok(series.of_type(
                formula,
                if is_numpy {
                    series.dtype().clone()
                } else {
                    Dtype::Int
                },
            ))
        });
        result.map(Some)
    }

    /// Does the same to a constant, a series, or each column of a frame.
    pub(super) fn on_values(
        &mut self,
        value: &Val,
        work: &mut dyn FnMut(&mut Self, &Series) -> R<Series>,
    ) -> R {
        match value {
            Val::Series(series) => work(self, series).map(Val::from),
            Val::Index(frame) => self
                .index_values(frame)
                .and_then(|it| work(self, &it))
                .map(Val::from),
            Val::Frame(_) => self.each_column(&value.frame()?, work).map(Val::from),
            _ => self.on_unit(value, |it, cell| work(it, cell).map(Val::from)),
        }
    }

    /// numpy's `minimum` or `maximum`, where a missing value wins, or Python's, where the first does.
    pub(super) fn extreme(&mut self, a: &Val, b: &Val, is_largest: bool, is_numpy: bool) -> R {
        let at = self.warnings.len();
        let beats = self.binary(if is_largest { ">" } else { "<" }, b, a)?;
        self.warnings.truncate(at);
        let Val::Series(beats) = beats else {
            return Ok(if beats.flag(false)? { b } else { a }.clone());
        };
        if !is_numpy && !beats.is_single() {
            return unknown("min or max of whole columns");
        }
        let missing = if is_numpy {
            self.operand(b, &beats)?.missing()?
        } else {
            lit(false)
        };
        let like = Series {
            shape: if beats.is_single() {
                beats.shape
            } else {
                Shape::Labelled
            },
            ..(*beats).clone()
        };
        self.cases(
            &like,
            vec![(
                super::formulas::any_of([beats.formula.clone(), missing]),
                b.clone(),
            )],
            a,
        )
        .map(Val::from)
    }
}
