//! Dates and times. Weeks are ISO weeks, which start on Monday.

use chrono::{Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike};

use super::{
    Body, Computed, DATE, Definition, FIRST, Fault, Function, INTEGER, at, integer_argument,
    on_text,
};
use crate::spelling::{
    DateOrder, USUAL_LATEST_YEAR, read_date_time, read_time, read_with_pattern, split_zone,
    zone_named,
};
use crate::{Code, Problem, Spelling, Type, Value};

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        function: Function::Date,
        name: "DATE",
        signature: "year:number month:number day:number",
        gives: DATE,
        about: "The date with these parts, or blank if there is none.",
        example: "DATE(2024, 2, 29)",
        body: Body::Row(|a| Ok(date(a).map(Value::Date).into())),
    },
    Definition {
        function: Function::Live,
        name: "LIVE",
        signature: "date words:text",
        gives: DATE,
        about: "A date that each run counts anew from its words. It is written as the date with the words in brackets, and TODAY() is short for it.",
        example: r#"LIVE("2024-05-01", "start of last month")"#,
        body: Body::Row(|a| Ok(at(a, 0).as_date().map(Value::Date).into())),
    },
    Definition {
        function: Function::Time,
        name: "TIME",
        signature: "hour:number minute:number second:number?",
        gives: |_| Some(Type::Time),
        about: "The time with these parts.",
        example: "TIME(9, 5)",
        body: Body::Row(|a| Ok(time(a).map(Value::Time).into())),
    },
    Definition {
        function: Function::DateTime,
        name: "DATETIME",
        signature: "date time:moment",
        gives: |_| Some(Type::DateTime),
        about: "A date and a time together.",
        example: r#"DATETIME("2024-06-25", "09:30")"#,
        body: Body::Row(|a| {
            Ok(at(a, 0)
                .as_date()
                .zip(at(a, 1).as_time())
                .map(|(day, time)| Value::DateTime(day.and_time(time)))
                .into())
        }),
    },
    Definition {
        function: Function::DateValue,
        name: "DATEVALUE",
        signature: "text pattern:text? latest_year:number?",
        gives: DATE,
        about: "Reads a date, or gives a blank. The pattern is such as DD/MM/YYYY, or DMY or MDY for any spelling in that order. Two-digit years end at 2049 unless told otherwise.",
        example: r#"DATEVALUE("03/04/2024", "DMY")"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                parse_moment(text, a)
                    .or_else(|| parse_moment(split_zone(text).0, a))
                    .map(|moment| Value::Date(moment.date()))
            })
        }),
    },
    Definition {
        function: Function::DateTimeValue,
        name: "DATETIMEVALUE",
        signature: "text pattern:text? latest_year:number?",
        gives: |_| Some(Type::DateTime),
        about: "Reads a date with its time, as DATEVALUE does.",
        example: r#"DATETIMEVALUE("25 June 2024 9:30 pm")"#,
        body: Body::Row(|a| on_text(a, |text| parse_moment(text, a).map(Value::DateTime))),
    },
    Definition {
        function: Function::TimeValue,
        name: "TIMEVALUE",
        signature: "text",
        gives: |_| Some(Type::Time),
        about: "Reads a time, or gives a blank.",
        example: r#"TIMEVALUE("9:30 pm")"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                read_time(text)
                    .or_else(|| Some(parse_moment(text, a)?.time()))
                    .map(Value::Time)
            })
        }),
    },
    Definition {
        function: Function::Year,
        name: "YEAR",
        signature: "date",
        gives: INTEGER,
        about: "The year.",
        example: r#"YEAR("2024-06-25")"#,
        body: Body::Row(|a| date_part(a, |day| day.year().into())),
    },
    Definition {
        function: Function::Quarter,
        name: "QUARTER",
        signature: "date",
        gives: INTEGER,
        about: "The quarter, from 1 to 4.",
        example: r#"QUARTER("2024-06-25")"#,
        body: Body::Row(|a| date_part(a, |day| day.quarter().into())),
    },
    Definition {
        function: Function::Month,
        name: "MONTH",
        signature: "date",
        gives: INTEGER,
        about: "The month, from 1 to 12.",
        example: r#"MONTH("2024-06-25")"#,
        body: Body::Row(|a| date_part(a, |day| day.month().into())),
    },
    Definition {
        function: Function::Day,
        name: "DAY",
        signature: "date",
        gives: INTEGER,
        about: "The day of the month.",
        example: r#"DAY("2024-06-25")"#,
        body: Body::Row(|a| date_part(a, |day| day.day().into())),
    },
    Definition {
        function: Function::Weekday,
        name: "WEEKDAY",
        signature: "date",
        gives: INTEGER,
        about: "The day of the week, from 1 for Monday to 7 for Sunday.",
        example: r#"WEEKDAY("2024-06-25")"#,
        body: Body::Row(|a| date_part(a, |day| day.weekday().number_from_monday().into())),
    },
    Definition {
        function: Function::WeekNum,
        name: "WEEKNUM",
        signature: "date",
        gives: INTEGER,
        about: "The ISO week of the year.",
        example: r#"WEEKNUM("2024-12-30")"#,
        body: Body::Row(|a| date_part(a, |day| day.iso_week().week().into())),
    },
    Definition {
        function: Function::WeekYear,
        name: "WEEKYEAR",
        signature: "date",
        gives: INTEGER,
        about: "The year that the ISO week belongs to.",
        example: r#"WEEKYEAR("2024-12-30")"#,
        body: Body::Row(|a| date_part(a, |day| day.iso_week().year().into())),
    },
    Definition {
        function: Function::DayOfYear,
        name: "DAYOFYEAR",
        signature: "date",
        gives: INTEGER,
        about: "The day of the year, from 1.",
        example: r#"DAYOFYEAR("2024-02-01")"#,
        body: Body::Row(|a| date_part(a, |day| day.ordinal().into())),
    },
    Definition {
        function: Function::Hour,
        name: "HOUR",
        signature: "time:moment",
        gives: INTEGER,
        about: "The hour, from 0 to 23.",
        example: r#"HOUR("21:30")"#,
        body: Body::Row(|a| clock_part(a, NaiveTime::hour)),
    },
    Definition {
        function: Function::Minute,
        name: "MINUTE",
        signature: "time:moment",
        gives: INTEGER,
        about: "The minute.",
        example: r#"MINUTE("21:30")"#,
        body: Body::Row(|a| clock_part(a, NaiveTime::minute)),
    },
    Definition {
        function: Function::Second,
        name: "SECOND",
        signature: "time:moment",
        gives: INTEGER,
        about: "The second.",
        example: r#"SECOND("21:30:15")"#,
        body: Body::Row(|a| clock_part(a, NaiveTime::second)),
    },
    Definition {
        function: Function::DateAdd,
        name: "DATEADD",
        signature: "date:moment amount:number unit",
        gives: FIRST,
        about: "Shifts by years, quarters, months, weeks, days, hours, minutes or seconds.",
        example: r#"DATEADD("2024-01-31", 1, "month")"#,
        body: Body::Row(|a| shift(at(a, 0), integer_argument(a, 1, 0), unit(at(a, 2)))),
    },
    Definition {
        function: Function::EDate,
        name: "EDATE",
        signature: "date months:number",
        gives: FIRST,
        about: "Shifts by months.",
        example: r#"EDATE("2024-03-31", -1)"#,
        body: Body::Row(|a| {
            shift(
                at(a, 0),
                integer_argument(a, 1, 0),
                Some(TimeUnit::Months(1)),
            )
        }),
    },
    Definition {
        function: Function::EoMonth,
        name: "EOMONTH",
        signature: "date months:number?",
        gives: DATE,
        about: "The last day of the month, some months later.",
        example: r#"EOMONTH("2024-02-10")"#,
        body: Body::Row(end_of_month),
    },
    Definition {
        function: Function::DateDif,
        name: "DATEDIF",
        signature: "start:moment end:moment unit?",
        gives: INTEGER,
        about: "The whole units from the start to the end; days unless another unit is given.",
        example: r#"DATEDIF("2000-06-26", "2024-06-25", "years")"#,
        body: Body::Row(|a| Ok(units_between(a).into())),
    },
    Definition {
        function: Function::StartOf,
        name: "STARTOF",
        signature: "date unit",
        gives: FIRST,
        about: "The start of the year, quarter, month, week, day, hour or minute.",
        example: r#"STARTOF("2024-06-25", "quarter")"#,
        body: Body::Row(|a| Ok(start_of(at(a, 0), at(a, 1)).into())),
    },
    Definition {
        function: Function::RoundTime,
        name: "ROUNDTIME",
        signature: "time:moment minutes:number direction:text?",
        gives: FIRST,
        about: "Rounds a time to so many minutes since midnight: to the nearest, or else up or down.",
        example: r#"ROUNDTIME("2024-06-25 09:44", 30, "down")"#,
        body: Body::Row(|a| Ok(round_time(a).into())),
    },
    Definition {
        function: Function::NetworkDays,
        name: "NETWORKDAYS",
        signature: "start:date end:date",
        gives: INTEGER,
        about: "The days from Monday to Friday in a range, both ends included.",
        example: r#"NETWORKDAYS("2024-06-21", "2024-06-25")"#,
        body: Body::Row(|a| {
            Ok(at(a, 0)
                .as_date()
                .zip(at(a, 1).as_date())
                .map(working_days)
                .into())
        }),
    },
    Definition {
        function: Function::InZone,
        name: "INZONE",
        signature: "time:date zone from:zone?",
        gives: |_| Some(Type::DateTime),
        about: "The same instant in another time zone. A time without an offset is taken to be in the last zone given, and is blank if there is none, or if the clocks there skipped it or showed it twice.",
        example: r#"INZONE("2024-06-25 09:30", "Tokyo", "Europe/London")"#,
        body: Body::Row(|a| Ok(in_zone(a).into())),
    },
];

/// A length of time. Months vary, so they are not counted in seconds.
#[derive(Clone, Copy, PartialEq)]
pub enum TimeUnit {
    Months(i64),
    Seconds(i64),
}

const DAY: i64 = 86_400;
const UNITS: &[(&[&str], TimeUnit)] = &[
    (&["year", "years", "y"], TimeUnit::Months(12)),
    (&["quarter", "quarters"], TimeUnit::Months(3)),
    (&["month", "months", "m"], TimeUnit::Months(1)),
    (&["week", "weeks"], TimeUnit::Seconds(7 * DAY)),
    (&["day", "days", "d"], TimeUnit::Seconds(DAY)),
    (&["hour", "hours"], TimeUnit::Seconds(3600)),
    (&["minute", "minutes"], TimeUnit::Seconds(60)),
    (&["second", "seconds"], TimeUnit::Seconds(1)),
];

impl TimeUnit {
    /// A name that `unit_named` reads back.
    pub fn name(self) -> &'static str {
        UNITS
            .iter()
            .find(|(_, unit)| *unit == self)
            .map_or("", |(names, _)| names[0])
    }
}

/// The unit that a formula names, or a problem that lists the known ones.
pub fn unit_named(name: &str) -> Result<TimeUnit, Problem> {
    let found = UNITS
        .iter()
        .find(|(names, _)| names.iter().any(|known| known.eq_ignore_ascii_case(name)));
    found.map(|(_, unit)| *unit).ok_or_else(|| {
        let known = crate::wording::listed(UNITS.iter().map(|(names, _)| names[1]));
        Problem::new(
            Code::BadFormula,
            format!("“{name}” is not a unit of time. The units are {known}."),
        )
    })
}

/// A problem, unless the name is that of a time zone.
pub fn require_zone(name: &str) -> Result<(), Problem> {
    let unknown =
        || format!("“{name}” is not a time zone. Name one as Europe/Berlin, New York or UTC.");
    zone_named(name)
        .map(drop)
        .ok_or_else(|| Problem::new(Code::BadFormula, unknown()))
}

fn in_zone(arguments: &[Value]) -> Option<Value> {
    let zone = |index: usize| zone_named(&at(arguments, index).as_text());
    let instant = match at(arguments, 0) {
        Value::Zoned(instant) => *instant,
        local => local
            .as_date_time()?
            .and_local_timezone(zone(2)?)
            .single()?
            .fixed_offset(),
    };
    Some(Value::Zoned(
        instant.with_timezone(&zone(1)?).fixed_offset(),
    ))
}

/// The moment with the offset of `model`, if that has one.
pub(super) fn with_offset_of(model: &Value, moment: NaiveDateTime) -> Value {
    match model {
        Value::Zoned(instant) => moment
            .and_local_timezone(*instant.offset())
            .single()
            .map(Value::Zoned)
            .into(),
        _ => Value::DateTime(moment),
    }
}

fn unit(name: &Value) -> Option<TimeUnit> {
    unit_named(&name.as_text()).ok()
}

fn u32_argument(arguments: &[Value], index: usize) -> Option<u32> {
    integer_argument(arguments, index, 0)?.try_into().ok()
}

fn date(arguments: &[Value]) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(
        u32_argument(arguments, 0)?.try_into().ok()?,
        u32_argument(arguments, 1)?,
        u32_argument(arguments, 2)?,
    )
}

fn time(arguments: &[Value]) -> Option<NaiveTime> {
    NaiveTime::from_hms_opt(
        u32_argument(arguments, 0)?,
        u32_argument(arguments, 1)?,
        u32_argument(arguments, 2)?,
    )
}

fn parse_moment(text: &str, arguments: &[Value]) -> Option<NaiveDateTime> {
    let date_order = match at(arguments, 1).as_text().as_ref() {
        "" => None,
        "DMY" => Some(DateOrder::DayFirst),
        "MDY" => Some(DateOrder::MonthFirst),
        pattern => return read_with_pattern(text, pattern),
    };
    let latest_year = integer_argument(arguments, 2, USUAL_LATEST_YEAR.into())
        .map(|year| year.clamp(0, 9999) as i32);
    read_date_time(
        text,
        &Spelling {
            date_order,
            latest_year,
            ..Spelling::default()
        },
    )
}

fn date_part(arguments: &[Value], part: fn(NaiveDate) -> i64) -> Computed {
    Ok(at(arguments, 0).as_date().map(part).into())
}

fn clock_part(arguments: &[Value], part: fn(&NaiveTime) -> u32) -> Computed {
    Ok(at(arguments, 0)
        .as_time()
        .map(|time| i64::from(part(&time)))
        .into())
}

/// A bare time is taken on an arbitrary day.
fn moment(value: &Value) -> Option<NaiveDateTime> {
    Some(
        value
            .as_date()
            .unwrap_or_default()
            .and_time(value.as_time()?),
    )
}

/// The moment as a value of the same type as `model`, where that loses nothing.
fn with_type_of(model: &Value, moment: NaiveDateTime) -> Value {
    match model {
        Value::Time(_) => Value::Time(moment.time()),
        Value::Date(_) if moment.time() == NaiveTime::MIN => Value::Date(moment.date()),
        _ => Value::DateTime(moment),
    }
}

fn shift_moment(from: NaiveDateTime, amount: i64, unit: TimeUnit) -> Option<NaiveDateTime> {
    match unit {
        TimeUnit::Seconds(size) => {
            from.checked_add_signed(TimeDelta::try_seconds(amount.checked_mul(size)?)?)
        }
        TimeUnit::Months(size) => {
            let months = Months::new(amount.checked_mul(size)?.unsigned_abs().try_into().ok()?);
            if amount < 0 {
                from.checked_sub_months(months)
            } else {
                from.checked_add_months(months)
            }
        }
    }
}

fn shift(value: &Value, amount: Option<i64>, unit: Option<TimeUnit>) -> Computed {
    let (Some(from), Some(amount), Some(unit)) = (moment(value), amount, unit) else {
        return Ok(Value::Blank);
    };
    shift_moment(from, amount, unit)
        .map(|moment| match value {
            Value::Zoned(_) => with_offset_of(value, moment),
            _ => with_type_of(value, moment),
        })
        .ok_or(Fault::Overflow)
}

fn end_of_month(arguments: &[Value]) -> Computed {
    let day = shift(
        at(arguments, 0),
        integer_argument(arguments, 1, 0),
        Some(TimeUnit::Months(1)),
    )?
    .as_date();
    Ok(day
        .and_then(|day| day.with_day(day.num_days_in_month().into()))
        .map(Value::Date)
        .into())
}

fn units_between(arguments: &[Value]) -> Option<i64> {
    let (start, end) = (at(arguments, 0), at(arguments, 1));
    let (start, end) = start
        .on_one_clock(end)
        .or_else(|| moment(start).zip(moment(end)))?;
    match arguments
        .get(2)
        .map_or(Some(TimeUnit::Seconds(DAY)), unit)?
    {
        TimeUnit::Seconds(size) => Some((end - start).num_seconds() / size),
        TimeUnit::Months(size) => {
            let (early, late) = (start.min(end), start.max(end));
            let months = i64::from(late.year() - early.year()) * 12 + i64::from(late.month())
                - i64::from(early.month());
            let months =
                months - i64::from((late.day(), late.time()) < (early.day(), early.time()));
            Some(if start <= end {
                months / size
            } else {
                -(months / size)
            })
        }
    }
}

fn start_of(value: &Value, name: &Value) -> Option<Value> {
    let from = value.as_date_time()?;
    let start = match unit(name)? {
        TimeUnit::Months(size) => {
            NaiveDate::from_ymd_opt(from.year(), from.month() - from.month0() % size as u32, 1)?
                .into()
        }
        TimeUnit::Seconds(size) => {
            // The first of January of the year 1 was a Monday.
            let origin: NaiveDateTime = NaiveDate::from_ymd_opt(1, 1, 1)?.into();
            shift_moment(
                origin,
                (from - origin).num_seconds().div_euclid(size),
                TimeUnit::Seconds(size),
            )?
        }
    };
    Some(with_type_of(value, start))
}

fn round_time(arguments: &[Value]) -> Option<Value> {
    let from = moment(at(arguments, 0))?;
    let size =
        integer_argument(arguments, 1, 0).filter(|minutes| (1..=DAY / 60).contains(minutes))? * 60;
    let lead = match at(arguments, 2).as_text().to_lowercase().as_str() {
        "" | "nearest" => size / 2,
        "down" => 0,
        "up" => size - 1,
        _ => return None,
    };
    let steps = (i64::from(from.num_seconds_from_midnight()) + lead) / size;
    shift_moment(from.date().into(), steps, TimeUnit::Seconds(size))
        .map(|rounded| with_type_of(at(arguments, 0), rounded))
}

fn working_days((start, end): (NaiveDate, NaiveDate)) -> i64 {
    let before = |days: i32| i64::from(days.div_euclid(7) * 5 + days.rem_euclid(7).min(5));
    let count =
        before(start.max(end).num_days_from_ce()) - before(start.min(end).num_days_from_ce() - 1);
    if start <= end { count } else { -count }
}
