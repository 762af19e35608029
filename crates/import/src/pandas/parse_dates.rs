//! `to_datetime`. pandas takes its format from the first value, and holds every other to it.

use std::sync::LazyLock;

use chrono::{NaiveDate, NaiveDateTime};
use itertools::{Itertools, iproduct};
use regex::Regex;
use reins_script::spelling::MONTHS;
use reins_script::{Formula, Value};

use super::arguments::Args;
use super::formulas::{all_of, lit, only};
use super::kind::Dtype;
use super::series::Series;
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

/// The times that pandas can guess beside a date.
const TIMES: [&str; 5] = ["", " %H:%M", " %H:%M:%S", "T%H:%M", "T%H:%M:%S"];
const HALF_DAYS: [&str; 3] = [" %I:%M %p", " %I:%M:%S %p", " %I:%M%p"];
const NAMED: [&str; 10] = [
    "%d %B %Y",
    "%d %b %Y",
    "%d-%B-%Y",
    "%d-%b-%Y",
    "%B %d, %Y",
    "%b %d, %Y",
    "%B %d %Y",
    "%b %d %Y",
    "%d %B, %Y",
    "%d %b, %Y",
];
/// pandas reads these one by one, and guesses no format from them.
const UNGUESSED: [&str; 4] = ["%d-%b-%y", "%d %b %y", "%b %Y", "%B %Y"];

/// A format of `strptime`.
#[derive(Clone)]
struct Format {
    text: String,
    pattern: Regex,
    parts: Vec<char>,
}

impl Format {
    fn new(text: &str) -> R<Format> {
        let names = |length: usize| {
            MONTHS
                .iter()
                .map(|name| &name[..length.min(name.len())])
                .join("|")
        };
        let (mut pattern, mut parts, mut letters) = ("(?i)^".to_owned(), Vec::new(), text.chars());
        while let Some(letter) = letters.next() {
            let part = if letter == '%' { letters.next() } else { None };
            pattern += &match part {
                None if letter.is_whitespace() => r"\s+".to_owned(),
                None => regex::escape(&letter.to_string()),
                Some('Y') => "([0-9]{4})".to_owned(),
                Some('y') => "([0-9]{2})".to_owned(),
                Some('m' | 'I') => "(1[0-2]|0?[1-9])".to_owned(),
                Some('d') => "(3[01]|[12][0-9]|[0 ]?[1-9])".to_owned(),
                Some('H' | 'M' | 'S') => "([0-9]{1,2})".to_owned(),
                Some('b') => format!("({})", names(3)),
                Some('B') => format!("({})", names(9)),
                Some('p') => "(am|pm)".to_owned(),
                Some(other) => return unknown(format!("%{other} in a format for reading")),
            };
            parts.extend(part);
        }
        Ok(Format {
            text: text.to_owned(),
            pattern: super::patterns::compiled(&(pattern + "$"))?,
            parts,
        })
    }

    fn read(&self, text: &str) -> Option<NaiveDateTime> {
        let found = self.pattern.captures(text)?;
        let part = |letters: &str| {
            Some(
                found[self.parts.iter().position(|it| letters.contains(*it))? + 1]
                    .trim()
                    .to_lowercase(),
            )
        };
        let number = |letters: &str| part(letters)?.parse::<u32>().ok();
        let year =
            number("Y").or_else(|| number("y").map(|it| it + if it < 69 { 2000 } else { 1900 }));
        let named = part("bB").and_then(|name| {
            MONTHS
                .iter()
                .position(|it| it.to_lowercase().starts_with(&name))
        });
        let month = number("m").or(named.map(|at| at as u32 + 1));
        let hour = number("H").or_else(|| {
            Some(number("I")? % 12 + 12 * u32::from(part("p").is_some_and(|it| it == "pm")))
        });
        NaiveDate::from_ymd_opt(
            year.unwrap_or(1900) as i32,
            month.unwrap_or(1),
            number("d").unwrap_or(1),
        )?
        .and_hms_opt(
            hour.unwrap_or(0),
            number("M").unwrap_or(0),
            number("S").unwrap_or(0),
        )
    }
}

/// The formats that are tried for a value, in pandas' order.
fn formats(day_first: bool) -> Vec<Format> {
    let orders = if day_first {
        ["Ydm", "Ymd", "dmY", "mdY", "dmy", "mdy"]
    } else {
        ["Ymd", "", "mdY", "dmY", "mdy", "dmy"]
    };
    let numbered = iproduct!(orders.iter().filter(|it| !it.is_empty()), ["-", "/", "."]);
    let numbered =
        numbered.map(|(order, mark)| order.chars().map(|part| format!("%{part}")).join(mark));
    let dates = numbered.chain(NAMED.iter().chain(&UNGUESSED).map(|it| (*it).to_owned()));
    let all = iproduct!(dates.collect_vec(), TIMES.iter().chain(&HALF_DAYS))
        .map(|(date, time)| date + time);
    let compact = ["%Y%m%d", "%Y-%m"]
        .into_iter()
        .filter(|_| !day_first)
        .map(str::to_owned);
    all.chain(compact)
        .filter_map(|text| Format::new(&text).ok())
        .collect()
}

static MONTH_FIRST: LazyLock<Vec<Format>> = LazyLock::new(|| formats(false));
static DAY_FIRST: LazyLock<Vec<Format>> = LazyLock::new(|| formats(true));

fn guess(text: &str, day_first: bool) -> Option<(&'static Format, NaiveDateTime)> {
    let all: &[Format] = if day_first { &DAY_FIRST } else { &MONTH_FIRST };
    all.iter()
        .find_map(|format| Some((format, format.read(text)?)))
}

/// A value by itself. `None` if it is surely no date.
fn read_alone(text: &str, day_first: bool) -> R<Option<NaiveDateTime>> {
    static IMPOSSIBLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{2}/[0-9]{2}/[0-9]{4})$")
            .expect("it is a pattern")
    });
    let text = text.trim();
    match guess(text, day_first) {
        // Where two-digit years turn depends on the year in which the code runs.
        Some((format, moment))
            if format.parts.contains(&'y')
                && (1969..1990).contains(&chrono::Datelike::year(&moment)) =>
        {
            unknown(format!("the year in “{text}”"))
        }
        Some((_, moment)) => Ok(Some(moment)),
        None if IMPOSSIBLE.is_match(text) && guess(text, true).is_none() => Ok(None),
        None if !text.contains(|c: char| c.is_ascii_digit())
            && !["now", "today"].contains(&text) =>
        {
            Ok(None)
        }
        None => unknown(format!("reading “{text}” as a date")),
    }
}

/// A constant, as `pd.Timestamp` reads it.
pub(super) fn moment(text: &str) -> R {
    read_alone(text, false)?.map_or_else(
        || stops(format!("“{text}” is no date")),
        |it| Ok(Val::Moment(it)),
    )
}

/// The one format for a column, unless pandas reads each value by itself.
fn column_format(first: &str, given: &Val, day_first: bool) -> R<Option<Format>> {
    match given {
        Val::Str(text) if text == "mixed" || text == "ISO8601" => Ok(None),
        Val::Absent | Val::None => match guess(first, day_first) {
            Some((format, _))
                if format.parts.contains(&'y')
                    || !format.parts.contains(&'d') && !format.parts.contains(&'m') =>
            {
                Ok(None)
            }
            Some((format, moment)) if format.parts.contains(&'p') => {
                let hour = chrono::Timelike::hour(&moment);
                Ok((1..=12).contains(&hour).then(|| format.clone()))
            }
            Some((format, _)) => Ok(Some(format.clone())),
            None if first.trim() == first => Ok(None),
            None => unknown(format!("the format of “{first}”")),
        },
        other => Format::new(other.text()?).map(Some),
    }
}

impl Interpreter<'_> {
    /// Texts as dates, with the rows that were lost.
    fn read_dates(&mut self, text: &Series, given: &Val, day_first: bool) -> R<(Series, Formula)> {
        let cells = self.cells(text)?;
        let texts = (0..cells.len()).map(|row| cells.cell(row)).collect_vec();
        let first = texts
            .iter()
            .find(|it| !["", "nan", "NaN", "NaT"].contains(&&***it))
            .map_or("", |it| it);
        let format = if text.is_single() && !given.is_given() {
            None
        } else {
            column_format(first, given, day_first)?
        };
        let read = |cell: &str| match &format {
            Some(format) => Ok(format.read(cell)),
            None if given.is_text("ISO8601")
                && !cell.trim().get(..4).is_some_and(super::cast::is_whole) =>
            {
                Ok(None)
            }
            None => read_alone(cell, day_first),
        };
        let mut known = std::collections::HashMap::new();
        for cell in texts.iter().unique() {
            known.insert(cell, read(cell)?);
        }
        let has_times = known
            .values()
            .flatten()
            .any(|it| it.time() != chrono::NaiveTime::MIN);
        let value = |it: NaiveDateTime| {
            if has_times {
                Value::DateTime(it)
            } else {
                Value::Date(it.date())
            }
        };
        let wanted = texts
            .iter()
            .map(|cell| known[cell].map(value).into())
            .collect_vec();
        let function = if has_times {
            "DATETIMEVALUE"
        } else {
            "DATEVALUE"
        };
        let [usual, other] = if day_first {
            ["DMY", "MDY"]
        } else {
            ["MDY", "DMY"]
        };
        let spelt = format
            .as_ref()
            .and_then(|it| super::dates::sheet_pattern(&it.text));
        let mut readings = vec![fx!(&format!("{function}(a)"), text.formula)];
        for pattern in [usual, other].into_iter().chain(spelt.as_deref()) {
            readings.push(fx!(
                &format!("{function}(a, b)"),
                text.formula,
                lit(pattern)
            ));
            readings.push(fx!(
                &format!("{function}(a, b, 2068)"),
                text.formula,
                lit(pattern)
            ));
        }
        readings.push(fx!("COALESCE(a, b)", readings[2], readings[4]));
        if let Some(format) = &format {
            let fits = fx!(
                "REGEXMATCH(a, b)",
                text.formula,
                lit(format.pattern.as_str())
            );
            readings.extend(
                readings
                    .clone()
                    .into_iter()
                    .map(|it| only(fits.clone(), it)),
            );
        }
        let formula = self.fitting(&text.frame, &wanted, readings, "reading dates")?;
        let lost = all_of([fx!("ISBLANK(a)", formula), fx!("NOTBLANK(a)", text.formula)]);
        if format.is_some_and(|it| it.text.starts_with("%Y-%d")) {
            self.warn("With dayfirst, pandas reads 2024-01-02 as the first of February.");
        }
        Ok((text.of_type(formula, Dtype::Moment), lost))
    }

    /// As in reading a file: the text stays if one value is no date.
    pub(super) fn dates_if_all(
        &mut self,
        series: &Series,
        format: &Val,
        day_first: bool,
    ) -> R<Series> {
        let text = self.text_of(series)?;
        let (dates, lost) = self.read_dates(&text, format, day_first)?;
        let lost = self.rows_where(&text.frame, &lost)?;
        if lost.is_empty() {
            return Ok(dates);
        }
        let examples = self.examples(&text, &lost)?;
        self.warn(format!(
            "{} stays text, because pandas cannot read {examples} as it reads the first date.",
            text.hint()
        ));
        Ok(text)
    }

    pub(super) fn parse_dates(&mut self, args: Args) -> R {
        let [value, errors, day_first, format] =
            args.bind(["arg", "errors", "dayfirst", "*format"])?;
        let (coerce, day_first) = (
            errors.choice(&["raise", "coerce"])? == "coerce",
            day_first.flag(false)?,
        );
        if let Val::Frame(_) = value {
            let parts = self.columns(
                &value.frame()?,
                &["year", "month", "day"].map(str::to_owned),
            )?;
            let date = fx!(
                "DATE(a, b, c)",
                parts[0].formula,
                parts[1].formula,
                parts[2].formula
            );
            return Ok(Series {
                name: None,
                ..parts[0].of_type(date, Dtype::Moment)
            }
            .into());
        }
        if value.is_text("today") || value.is_text("now") {
            return self.now();
        }
        self.on_values(&value, &mut |it, series| {
            let text = match series.dtype() {
                Dtype::Moment | Dtype::Day | Dtype::Null => {
                    return Ok(series.of_type(series.formula.clone(), Dtype::Moment));
                }
                Dtype::Text | Dtype::Category(_) => series.clone(),
                Dtype::Int if format.is_given() => it.text_of(series)?,
                _ => return series.unfit("to_datetime"),
            };
            let (dates, lost) = it.read_dates(&text, &format, day_first)?;
            match coerce {
                true => it.warn_of_blanks(
                    &text,
                    &lost,
                    "not a date in the format that pandas uses here",
                )?,
                false => it.rejects(&text, &lost, "ValueError")?,
            }
            Ok(Series {
                is_strict: !coerce && !series.is_single(),
                ..dates
            })
        })
    }
}
