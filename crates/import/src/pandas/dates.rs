//! The parts of dates, arithmetic on them, and their spellings.

use std::fmt::Write;

use chrono::{NaiveDateTime, NaiveTime};
use itertools::Itertools;
use reins_script::{Formula, Function, Value};

use super::arguments::Args;
use super::formulas::{lit, only};
use super::kind::{Dtype, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

const DAY: i64 = 86_400;
const NUMBERS: [(&str, &str); 14] = [
    ("year", "YEAR(a)"),
    ("quarter", "QUARTER(a)"),
    ("month", "MONTH(a)"),
    ("day", "DAY(a)"),
    ("hour", "HOUR(a)"),
    ("minute", "MINUTE(a)"),
    ("second", "SECOND(a)"),
    ("dayofweek", "WEEKDAY(a) - 1"),
    ("day_of_week", "WEEKDAY(a) - 1"),
    ("weekday", "WEEKDAY(a) - 1"),
    ("dayofyear", "DAYOFYEAR(a)"),
    ("day_of_year", "DAYOFYEAR(a)"),
    ("days_in_month", "DAY(EOMONTH(a))"),
    ("week", "WEEKNUM(a)"),
];
const DIRECTIVES: [(&str, &str); 15] = [
    ("Y", "YYYY"),
    ("y", "YY"),
    ("m", "MM"),
    ("-m", "M"),
    ("d", "DD"),
    ("-d", "D"),
    ("b", "MMM"),
    ("B", "MMMM"),
    ("a", "DDD"),
    ("A", "DDDD"),
    ("H", "hh"),
    ("I", "hh"),
    ("M", "mm"),
    ("S", "ss"),
    ("p", "AM/PM"),
];
const UNITS: [(&[&str], i64); 5] = [
    (&["days", "day", "D", "d"], DAY),
    (&["weeks", "W"], 7 * DAY),
    (&["hours", "hour", "h"], 3_600),
    (&["minutes", "minute", "min", "m"], 60),
    (&["seconds", "second", "s"], 1),
];

pub(super) fn moment_literal(moment: NaiveDateTime) -> Formula {
    lit(if moment.time() == NaiveTime::MIN {
        Value::Date(moment.date())
    } else {
        Value::DateTime(moment)
    })
}

/// A format of `strftime` as a spreadsheet writes it.
pub(super) fn sheet_pattern(format: &str) -> Option<String> {
    let quoted = |text: &str| {
        if text.contains(char::is_alphabetic) {
            format!("\"{text}\"")
        } else {
            text.to_owned()
        }
    };
    let mut pieces = format.split('%');
    let mut pattern = quoted(pieces.next()?);
    for piece in pieces {
        let (directive, ours) = DIRECTIVES
            .iter()
            .find(|(directive, _)| piece.starts_with(directive))?;
        pattern = pattern + ours + &quoted(&piece[directive.len()..]);
    }
    Some(pattern)
}

pub(super) fn seconds_in(unit: &str) -> R<i64> {
    let found = UNITS.iter().find(|(names, _)| names.contains(&unit));
    found.map_or_else(
        || unknown(format!("the unit {unit}")),
        |(_, seconds)| Ok(*seconds),
    )
}

/// The letter of a frequency such as `MS` or `YE`.
pub(super) fn period_unit(frequency: &Val) -> R<char> {
    Ok(frequency
        .choice(&["D", "W", "M", "MS", "ME", "Q", "QS", "QE", "Y", "YS", "YE"])?
        .as_bytes()[0]
        .into())
}

pub(super) fn unit_name(unit: char) -> &'static str {
    match unit {
        'W' => "week",
        'M' => "month",
        'Q' => "quarter",
        'Y' => "year",
        _ => "day",
    }
}

impl Interpreter<'_> {
    /// At noon, so that like the real moment it lies between two midnights.
    pub(super) fn now(&mut self) -> R {
        self.notice("The present moment is taken as noon on the day of each run.");
        let noon = fx!("DATETIME(TODAY(), TIME(12, 0, 0))");
        Ok(Series::on(&self.unit()?, Shape::Scalar)
            .of_type(noon, Dtype::Moment)
            .into())
    }

    pub(super) fn today(&mut self) -> R {
        Ok(Series::on(&self.unit()?, Shape::Scalar)
            .of_type(fx!("TODAY()"), Dtype::Day)
            .into())
    }

    /// A `date`, which pandas never takes for equal to a moment.
    pub(super) fn day(&mut self, moment: &Val) -> R {
        let like = Series::on(&self.unit()?, Shape::Scalar);
        let own = self.operand(moment, &like)?;
        Ok(own.of_type(own.formula.clone(), Dtype::Day).into())
    }

    fn has_times(&mut self, series: &Series) -> R<bool> {
        Ok(self.cells(series)?.values().iter().any(|it| {
            it.as_date_time()
                .is_some_and(|it| it.time() != NaiveTime::MIN)
        }))
    }

    pub(super) fn date_part(&mut self, series: &Series, name: &str) -> R<Option<Series>> {
        let own = &series.formula;
        let (formula, dtype) = match (series.dtype(), name) {
            (Dtype::Span, "days") => {
                let exact = fx!("INT(a / b)", own, lit(DAY));
                let short = match own {
                    Formula::Call(Function::DateDif, parts) => {
                        fx!("DATEDIF(a, b)", parts[0], parts[1])
                    }
                    _ => exact.clone(),
                };
                (self.shorter(&series.frame, short, exact)?, Dtype::Int)
            }
            (Dtype::Span, "seconds") => (fx!("MOD(a, b)", own, lit(DAY)), Dtype::Int),
            (Dtype::Span, _) => return Ok(None),
            (Dtype::Period(_), "start_time") => (own.clone(), Dtype::Moment),
            (Dtype::Moment, "date") if !series.is_single() => {
                (self.period(series, 'D')?.formula, Dtype::Day)
            }
            (Dtype::Moment, "time") if !series.is_single() => {
                (fx!("TIME(HOUR(a), MINUTE(a), SECOND(a))", own), Dtype::Time)
            }
            (Dtype::Moment, "is_month_start") => (fx!("DAY(a) = 1", own), Dtype::Bool),
            (Dtype::Moment, "is_month_end") => (fx!("DAY(a) = DAY(EOMONTH(a))", own), Dtype::Bool),
            (_, "weekday") if series.is_single() => return Ok(None),
            (Dtype::Moment | Dtype::Day | Dtype::Period(_), _) => {
                match NUMBERS.iter().find(|(known, _)| *known == name) {
                    Some(_)
                        if matches!(series.dtype(), Dtype::Period(_))
                            && !["year", "quarter"].contains(&name)
                            && *series.dtype() != Dtype::Period('M') =>
                    {
                        return Ok(None);
                    }
                    Some(("hour" | "minute" | "second", _)) if !self.has_times(series)? => {
                        (only(fx!("NOTBLANK(a)", own), lit(0)), Dtype::Int)
                    }
                    Some((_, template)) => (fx!(template, own), Dtype::Int),
                    None => return Ok(None),
                }
            }
            (other, _) => {
                return stops(format!(
                    ".dt is for dates, and this holds {}",
                    other.words()
                ));
            }
        };
        self.typed(series, formula, dtype).map(Some)
    }

    pub(super) fn period(&mut self, series: &Series, unit: char) -> R<Series> {
        let start = fx!("STARTOF(a, b)", series.formula, lit(unit_name(unit)));
        let formula = match self.cells(series)?.kind() {
            reins_script::Type::Date if unit == 'D' => series.formula.clone(),
            _ => start,
        };
        Ok(series.of_type(formula, Dtype::Period(unit)))
    }

    pub(super) fn date_method(&mut self, series: &Series, name: &str, args: Args) -> R {
        let as_type = |it: Series, dtype| it.of_type(it.formula.clone(), dtype);
        let result = match (series.dtype(), name) {
            (Dtype::Span, "total_seconds") => as_type(series.clone(), Dtype::Float),
            (Dtype::Period(_), "to_timestamp") => args
                .none()
                .map(|()| as_type(series.clone(), Dtype::Moment))?,
            (Dtype::Period('M'), "strftime") => {
                self.strftime(series, args.one("date_format")?.text()?)?
            }
            (dtype, _) if !dtype.is_date() => return series.unfit(name),
            (_, "strftime") => {
                self.reject_missing(series, "ValueError")?;
                self.strftime(series, args.one("date_format")?.text()?)?
            }
            (_, "isoformat") if *series.dtype() == Dtype::Day => {
                self.strftime(series, "%Y-%m-%d")?
            }
            (_, "day_name") => args.none().and_then(|()| self.strftime(series, "%A"))?,
            (_, "month_name") => args.none().and_then(|()| self.strftime(series, "%B"))?,
            (_, "to_period") => self.period(series, period_unit(&args.one("freq")?)?)?,
            (_, "normalize") => as_type(self.period(series, 'D')?, Dtype::Moment),
            (_, "date") => as_type(self.period(series, 'D')?, Dtype::Day),
            (_, "weekday") => {
                self.typed(series, fx!("WEEKDAY(a) - 1", series.formula), Dtype::Int)?
            }
            (_, "floor") => match args.one("freq")?.choice(&["D", "h", "min"])? {
                "D" => as_type(self.period(series, 'D')?, Dtype::Moment),
                unit => series.of_type(
                    fx!(
                        "STARTOF(a, b)",
                        series.formula,
                        lit(if unit == "h" { "hour" } else { "minute" })
                    ),
                    Dtype::Moment,
                ),
            },
            (_, "isocalendar") => {
                let parts = [
                    ("year", "WEEKYEAR(a)"),
                    ("week", "WEEKNUM(a)"),
                    ("day", "WEEKDAY(a)"),
                ];
                let parts = parts.map(|(name, template)| {
                    let mut part = series.of_type(fx!(template, series.formula), Dtype::Int);
                    if !series.is_single() {
                        part.kind.null = Null::Na;
                    }
                    (name.to_owned(), part.into())
                });
                return if series.is_single() {
                    Ok(Val::Record(parts.into()))
                } else {
                    self.frame_of(parts.into()).map(Val::from)
                };
            }
            _ => return unknown(format!("{name} of a date")),
        };
        Ok(result.into())
    }

    pub(super) fn strftime(&mut self, series: &Series, format: &str) -> R<Series> {
        let written = |value: Value| {
            let mut text = String::new();
            write!(text, "{}", value.as_date_time()?.format(format))
                .ok()
                .map(|()| Value::text(text))
        };
        let wanted = self
            .cells(series)?
            .values()
            .iter()
            .map(|value| written(value).into())
            .collect_vec();
        let formula = sheet_pattern(format)
            .map(|pattern| fx!("TEXT(a, b)", series.formula, lit(pattern.as_str())));
        let formula = self.fitting(
            &series.frame,
            &wanted,
            formula,
            &format!("the format {format}"),
        )?;
        Ok(series.of_type(formula, Dtype::Text))
    }

    /// As `str` writes it.
    pub(super) fn time_text(&mut self, series: &Series) -> R<Formula> {
        let template = match series.dtype() {
            Dtype::Moment if series.is_single() || self.has_times(series)? => {
                r#"TEXT(a, "YYYY-MM-DD hh:mm:ss")"#
            }
            Dtype::Moment | Dtype::Day | Dtype::Period('D') => r#"TEXT(a, "YYYY-MM-DD")"#,
            Dtype::Time => r#"TEXT(a, "hh:mm:ss")"#,
            Dtype::Period('M') => r#"TEXT(a, "YYYY-MM")"#,
            Dtype::Period('Y') => r#"TEXT(a, "YYYY")"#,
            Dtype::Period('Q') => r#"IF(NOTBLANK(a), YEAR(a) & "Q" & QUARTER(a))"#,
            Dtype::Period(_) => {
                r#"IF(NOTBLANK(a), TEXT(a, "YYYY-MM-DD") & "/" & TEXT(a + 6, "YYYY-MM-DD"))"#
            }
            _ if !series.is_single()
                && !self.any_row(
                    &series.frame,
                    &fx!("MOD(a, b) > 0", series.formula, lit(DAY)),
                )? =>
            {
                r#"IF(NOTBLANK(a), INT(a / 86400) & " days")"#
            }
            _ => {
                r#"IF(NOTBLANK(a), INT(a / 86400) & IF(a < 0, " days +", " days ") & TEXT(TIME(INT(MOD(a, 86400) / 3600), INT(MOD(a, 3600) / 60), MOD(a, 60)), "hh:mm:ss"))"#
            }
        };
        Ok(fx!(template, series.formula))
    }

    pub(super) fn time_arithmetic(
        &mut self,
        operator: &str,
        like: &Series,
        a: &Series,
        b: &Series,
    ) -> R<Series> {
        let (x, y) = (&a.formula, &b.formula);
        let (formula, dtype) = match (a.dtype(), operator, b.dtype()) {
            (Dtype::Moment, "-", Dtype::Moment) | (Dtype::Day, "-", Dtype::Day) => {
                (fx!(r#"DATEDIF(b, a, "seconds")"#, x, y), Dtype::Span)
            }
            (Dtype::Span, "+", Dtype::Moment) => return self.time_arithmetic(operator, like, b, a),
            (Dtype::Moment | Dtype::Day, "+" | "-", Dtype::Span) => {
                let has_hours = self.any_row(&b.frame, &fx!("MOD(a, b) > 0", y, lit(DAY)))?;
                let amount = match y {
                    _ if has_hours && *a.dtype() == Dtype::Day => return a.unfit("adding hours"),
                    _ if has_hours => y.clone(),
                    Formula::Value(seconds) => lit(seconds.as_i64().unwrap_or(0) / DAY),
                    Formula::Call(Function::Multiply, parts) if parts[1] == lit(DAY) => {
                        parts[0].clone()
                    }
                    _ => fx!("INT(a / b)", y, lit(DAY)),
                };
                let amount = if operator == "-" {
                    fx!("0 - a", amount)
                } else {
                    amount
                };
                (
                    fx!(
                        "DATEADD(a, b, c)",
                        x,
                        amount,
                        lit(if has_hours { "seconds" } else { "days" })
                    ),
                    a.dtype().clone(),
                )
            }
            (Dtype::Span, "+" | "-", Dtype::Span)
            | (Dtype::Span, "*", Dtype::Int)
            | (Dtype::Int, "*", Dtype::Span) => {
                (fx!(&format!("a {operator} b"), x, y), Dtype::Span)
            }
            (Dtype::Span, "/", Dtype::Span) => (fx!("a / b", x, y), Dtype::Float),
            (Dtype::Span, "//", Dtype::Span) => (fx!("INT(a / b)", x, y), Dtype::Int),
            (own, _, other) => {
                return unknown(format!("{} {operator} {}", own.words(), other.words()));
            }
        };
        self.typed(like, formula, dtype)
    }

    /// `timedelta`, `Timedelta` and `to_timedelta`.
    pub(super) fn span(&mut self, mut args: Args) -> R {
        if !args.positional.is_empty() {
            let (amount, unit) = (args.shift("value"), args.shift("unit"));
            args.named.push(match &amount {
                Val::Str(text) => {
                    let (count, unit) =
                        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
                    (
                        unit.trim().to_owned(),
                        count.parse().map_or(Val::Absent, Val::Int),
                    )
                }
                _ if args.callee.ends_with("datetime.timedelta") => ("days".to_owned(), amount),
                _ => (unit.text()?.to_owned(), amount),
            });
        }
        let mut seconds = None;
        for (unit, amount) in args.named {
            let part = self.binary("*", &amount, &Val::Int(seconds_in(&unit)?))?;
            seconds = Some(seconds.map_or(Ok(part.clone()), |sum| self.binary("+", &sum, &part))?);
        }
        match seconds.unwrap_or(Val::Int(0)) {
            Val::Series(it) if !self.has_fractions(&it)? => {
                Ok(it.of_type(it.formula.clone(), Dtype::Span).into())
            }
            Val::Float(whole) if whole.fract() == 0.0 => Ok(Val::Span(whole as i64)),
            other => other.int().map(Val::Span),
        }
    }
}
