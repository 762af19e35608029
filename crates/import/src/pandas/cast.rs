//! Conversions between dtypes.

use std::rc::Rc;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;
use reins_script::{Formula, Value};

use super::formulas::{all_of, any_of, lit, only};
use super::kind::{Dtype, Kind, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

const NUMBER: &str = r"^\s*[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*$";
const WHOLE: &str = r"^\s*[-+]?[0-9]+\s*$";
static PATTERNS: LazyLock<[Regex; 2]> =
    LazyLock::new(|| [NUMBER, WHOLE].map(|it| Regex::new(it).expect("it is a pattern")));

/// A text as Python reads it.
pub(super) fn read_float(text: &str) -> Option<f64> {
    PATTERNS[0]
        .is_match(text)
        .then(|| text.trim().parse().ok())?
}

pub(super) fn is_whole(text: &str) -> bool {
    PATTERNS[1].is_match(text)
}

pub(super) fn is_infinity(text: &str) -> bool {
    ["inf", "infinity"].contains(
        &text
            .trim()
            .trim_start_matches(['-', '+'])
            .to_lowercase()
            .as_str(),
    )
}

/// Python's `repr`.
pub(super) fn float_text(number: f64) -> String {
    match number {
        _ if number.is_nan() => "nan".to_owned(),
        _ => match format!("{number:?}").split_once('e') {
            Some((digits, power)) => {
                format!("{digits}e{:+03}", power.parse::<i32>().unwrap_or_default())
            }
            None => format!("{number:?}"),
        },
    }
}

/// The name of a dtype, however the code gives it.
pub(super) fn dtype_name(dtype: &Val) -> R<&str> {
    match dtype {
        Val::Named(path) => Ok(path.rsplit('.').next().unwrap_or_default()),
        other => other.text(),
    }
}

impl Interpreter<'_> {
    /// Texts as numbers, with blanks for those that are none. It also gives the rows that were lost.
    pub(super) fn read_numbers(
        &mut self,
        series: &Series,
        only_whole: bool,
    ) -> R<(Series, Formula)> {
        let cells = self.cells(series)?;
        let texts = (0..cells.len()).map(|row| cells.cell(row)).collect_vec();
        if texts.iter().any(|text| is_infinity(text)) {
            return unknown("infinity");
        }
        let number = |text: &str| read_float(text).filter(|_| !only_whole || is_whole(text));
        let wanted = texts
            .iter()
            .map(|text| number(text).map(Value::float).into())
            .collect_vec();
        let (plain, pattern) = (
            fx!("VALUE(a)", series.formula),
            lit(if only_whole { WHOLE } else { NUMBER }),
        );
        let strict = only(
            fx!("REGEXMATCH(a, b)", series.formula, pattern),
            plain.clone(),
        );
        let formula = self.fitting(&series.frame, &wanted, [plain, strict], "reading numbers")?;
        let lost = all_of([
            fx!("ISBLANK(a)", formula),
            fx!("NOTBLANK(a)", series.formula),
        ]);
        let dtype = if only_whole || texts.iter().all(|text| is_whole(text)) {
            Dtype::Int
        } else {
            Dtype::Float
        };
        Ok((self.typed(series, formula, dtype)?, lost))
    }

    pub(super) fn parse_numbers(&mut self, series: &Series, coerce: bool) -> R<Series> {
        match series.dtype() {
            Dtype::Text | Dtype::Mixed(_) | Dtype::Category(_) => {}
            Dtype::Bool => return Ok(series.clone()),
            _ => return self.numeric(series, "to_numeric"),
        }
        let (numbers, lost) = self.read_numbers(series, false)?;
        match coerce {
            true => self.warn_of_blanks(series, &lost, "not a number to pandas")?,
            false => self.rejects(series, &lost, "ValueError")?,
        }
        Ok(Series {
            is_strict: !coerce && !series.is_single(),
            ..numbers
        })
    }

    pub(super) fn cast_float(&mut self, series: &Series) -> R<Series> {
        if series.kind.null == Null::None {
            self.reject_missing(series, "TypeError")?;
        }
        let numbers = match series.dtype() {
            Dtype::Text | Dtype::Mixed(_) | Dtype::Category(_) => {
                let (numbers, lost) = self.read_numbers(series, false)?;
                let is_nan = fx!(r#"LOWER(STRIP(a)) = "nan""#, series.formula);
                let has_nan = self.any_row(&series.frame, &is_nan)?;
                let lost = if has_nan {
                    all_of([lost, self.negation(&is_nan)])
                } else {
                    lost
                };
                self.rejects(
                    series,
                    &any_of([lost, self.empty_rows(series)?]),
                    "ValueError",
                )?;
                Series {
                    is_strict: !series.is_single() && !has_nan,
                    ..numbers
                }
            }
            _ => self.numeric(series, "float")?,
        };
        Ok(Series {
            kind: Kind {
                dtype: Dtype::Float,
                null: Null::Nan,
                ..numbers.kind.clone()
            },
            ..numbers
        })
    }

    pub(super) fn cast_int(&mut self, series: &Series, may_miss: bool) -> R<Series> {
        if !may_miss {
            self.rejects(
                series,
                &series.missing()?,
                if series.kind.null == Null::None {
                    "TypeError"
                } else {
                    "ValueError"
                },
            )?;
        }
        let formula = match series.dtype() {
            Dtype::Text | Dtype::Category(_) | Dtype::Mixed(_) => {
                let (numbers, lost) = self.read_numbers(series, true)?;
                self.rejects(
                    series,
                    &any_of([lost, self.empty_rows(series)?]),
                    "ValueError",
                )?;
                numbers.formula
            }
            _ => {
                let numbers = self.numeric(series, "int")?;
                self.require_finite(&numbers)?;
                if may_miss && self.has_fractions(&numbers)? {
                    return stops("Int64 cannot hold fractions");
                }
                self.warn_of_cutting(&numbers)?;
                let is_whole = matches!(&numbers.formula, Formula::Call(reins_script::Function::RoundEven, parts) if parts.len() == 1);
                if is_whole {
                    numbers.formula
                } else {
                    self.truncate(&numbers)?
                }
            }
        };
        let kind = Kind {
            null: if may_miss { Null::Na } else { Null::Nan },
            ..Kind::of(Dtype::Int)
        };
        Ok(Series {
            kind,
            ..series.of_type(formula, Dtype::Int)
        })
    }

    /// Each value as Python writes it. What is missing stays so.
    pub(super) fn text_of(&mut self, series: &Series) -> R<Series> {
        let own = &series.formula;
        let formula = match series.dtype() {
            Dtype::Text | Dtype::Category(_) | Dtype::Mixed(true) | Dtype::Null => {
                return Ok(Series {
                    kind: Kind {
                        dtype: Dtype::Text,
                        ..series.kind.clone()
                    },
                    ..series.clone()
                });
            }
            Dtype::Int => match own {
                Formula::Value(value) => lit(&*value.as_text()),
                _ => self.shorter(
                    &series.frame,
                    fx!("TEXT(a)", own),
                    fx!(r#"TEXT(a, "0")"#, own),
                )?,
            },
            Dtype::Float => {
                self.require_finite(series)?;
                self.fit_floats(series, &[r#"TEXT(a, "0.0##############")"#], |it| {
                    Value::text(float_text(it))
                })?
            }
            Dtype::Bool | Dtype::Flag => {
                only(self.present(series)?, fx!(r#"IF(a, "True", "False")"#, own))
            }
            Dtype::Moment | Dtype::Day | Dtype::Time | Dtype::Span | Dtype::Period(_) => {
                self.time_text(series)?
            }
            _ => return series.unfit("str"),
        };
        Ok(series.of_type(formula, Dtype::Text))
    }

    /// Python's `str`, which has a word for what is missing.
    pub(super) fn str_of(&mut self, value: &Val) -> R {
        let cell = match value {
            Val::Str(text) | Val::Path(text) => return Ok(Val::Str(text.clone())),
            Val::Int(number) => return Ok(Val::Str(number.to_string())),
            Val::Float(number) => return Ok(Val::Str(float_text(*number))),
            Val::Bool(flag) => return Ok(if *flag { "True" } else { "False" }.into()),
            Val::None => return Ok("None".into()),
            Val::Series(cell) if cell.is_single() => cell,
            other => return other.unexpected(),
        };
        let text = self.text_of(cell)?;
        if self
            .first_reaching(&cell.frame, &cell.missing()?)?
            .is_none()
        {
            return Ok(text.into());
        }
        let word = match (cell.kind.null, cell.dtype()) {
            (Null::None, _) => "None",
            (Null::Na, _) => "<NA>",
            (Null::Either, _) => return unknown("str where some values are None and some NaN"),
            (_, Dtype::Moment | Dtype::Day | Dtype::Span | Dtype::Period(_)) => "NaT",
            _ => "nan",
        };
        self.fill(&text, &word.into()).map(Val::from)
    }

    pub(super) fn categorical(&mut self, series: &Series, categories: &Val) -> R<Series> {
        if !matches!(series.dtype(), Dtype::Text | Dtype::Category(_)) {
            return series.unfit("categories");
        }
        let (names, formula) = match categories.is_given() {
            true => {
                let listed = self.is_in(series, categories)?.formula;
                let lost = all_of([self.negation(&listed), self.present(series)?]);
                self.warn_of_blanks(series, &lost, "not among the categories")?;
                let names = categories
                    .items()?
                    .iter()
                    .map(|it| it.text().map(str::to_owned))
                    .collect::<R<_>>()?;
                (names, only(listed, series.formula.clone()))
            }
            false if matches!(series.dtype(), Dtype::Category(_)) => return Ok(series.clone()),
            false => (
                self.distinct_values(series)?
                    .iter()
                    .map(|it| it.text().map(str::to_owned))
                    .collect::<R<_>>()?,
                series.formula.clone(),
            ),
        };
        let kind = Kind {
            dtype: Dtype::Category(Rc::new(names)),
            ..series.kind.clone()
        };
        Ok(Series {
            formula,
            kind,
            ..series.clone()
        })
    }

    pub(super) fn codes(&mut self, series: &Series) -> R<Series> {
        let place = self.category_place(series)?;
        Ok(series.of_type(fx!("COALESCE(a, -1)", place.formula), Dtype::Int))
    }

    pub(super) fn cast(&mut self, series: &Series, dtype: &Val) -> R<Series> {
        if let Val::Member(categories, _) = dtype {
            return self.categorical(series, categories);
        }
        let with_null = |it: Series, null| Series {
            kind: Kind {
                null,
                ..it.kind.clone()
            },
            ..it
        };
        match dtype_name(dtype)? {
            "str" => self.text_of(series).map(|it| with_null(it, Null::Nan)),
            "string" => self.text_of(series).map(|it| with_null(it, Null::Na)),
            "object" | "O" if series.dtype().is_text() => {
                self.text_of(series).map(|it| with_null(it, Null::Object))
            }
            "int" | "int64" | "int32" => self.cast_int(series, false),
            "Int64" | "Int32" => self.cast_int(series, true),
            "float" | "float64" => self.cast_float(series),
            "Float64" => self.cast_float(series).map(|it| with_null(it, Null::Na)),
            "category" => self.categorical(series, &Val::Absent),
            "datetime64[ns]" if series.dtype().is_date() => {
                Ok(series.of_type(series.formula.clone(), Dtype::Moment))
            }
            "boolean" if matches!(series.dtype(), Dtype::Bool | Dtype::Flag) => {
                let strict = self.strict(series)?;
                Ok(with_null(
                    series.of_type(strict.formula, Dtype::Bool),
                    Null::Na,
                ))
            }
            "bool" => match self.truth(
                &Series {
                    shape: Shape::Cell,
                    ..series.clone()
                }
                .into(),
            )? {
                Val::Series(test) => Ok(series.condition(test.formula.clone())),
                known => self.constant(&known, series),
            },
            other => unknown(format!("the dtype {other} here")),
        }
    }
}
