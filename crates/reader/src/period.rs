//! Reads the stretch of time that words name, such as "March 2024", "Q3" or "the past 30 days".

use chrono::{Datelike, Months, NaiveDate, TimeDelta};
use itertools::Itertools;
use reins_intent::names::is_slip;
pub(crate) use reins_script::live::today;
use reins_script::live::{Edge, LiveDay};
use reins_script::spelling::{DateOrder, MONTHS, Spelling, USUAL_LATEST_YEAR, WEEKDAYS, read_date};
use reins_script::{Formula, Function, Value};
use rust_decimal::prelude::ToPrimitive;

use crate::literal::{Quantity, count, ordinal, words_of};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Period {
    /// The first day and the last.
    Days(NaiveDate, NaiveDate),
    /// The same, counted from the day of each run. An end may be open.
    Live(Option<LiveDay>, Option<LiveDay>),
    /// Months, from 1, of a year that was not said, and perhaps one day of the first.
    Months(u32, u32, Option<u32>),
    /// From 1 for Monday.
    Weekdays(Vec<u32>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TimeUnit {
    Year,
    Quarter,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
}

const UNITS: [(TimeUnit, &[&str]); 8] = [
    (
        TimeUnit::Year,
        &["year", "yr", "y", "yearly", "annual", "annually"],
    ),
    (TimeUnit::Quarter, &["quarter", "qtr", "quarterly"]),
    (TimeUnit::Month, &["month", "mo", "mth", "monthly"]),
    (TimeUnit::Week, &["week", "wk", "w", "weekly"]),
    (TimeUnit::Day, &["day", "d", "night", "daily"]),
    (TimeUnit::Hour, &["hour", "hr", "h", "hourly"]),
    (TimeUnit::Minute, &["minute", "min"]),
    (TimeUnit::Second, &["second", "sec"]),
];

impl TimeUnit {
    /// The unit that a word in the singular names.
    pub fn named(word: &str) -> Option<TimeUnit> {
        let fits =
            |(_, words): &&(TimeUnit, &[&str])| words.contains(&word) || is_slip(word, words[0], 5);
        UNITS.iter().find(fits).map(|(unit, _)| *unit)
    }

    /// As formulas spell it.
    pub fn name(self) -> &'static str {
        UNITS[self as usize].1[0]
    }

    pub fn shift(self, day: NaiveDate, by: i64) -> Option<NaiveDate> {
        let months = match self {
            TimeUnit::Year => by.checked_mul(12)?,
            TimeUnit::Quarter => by.checked_mul(3)?,
            TimeUnit::Month => by,
            TimeUnit::Week => return day.checked_add_signed(TimeDelta::try_weeks(by)?),
            TimeUnit::Day => return day.checked_add_signed(TimeDelta::try_days(by)?),
            TimeUnit::Hour | TimeUnit::Minute | TimeUnit::Second => return None,
        };
        let size = Months::new(months.unsigned_abs().try_into().ok()?);
        if months < 0 {
            day.checked_sub_months(size)
        } else {
            day.checked_add_months(size)
        }
    }

    /// The day so many of these from today.
    pub fn away(self, by: i64) -> Option<LiveDay> {
        LiveDay::away(by, self.name())
    }

    /// The last, this or the next whole calendar unit. Weeks start on Monday.
    fn whole(self, by: i64) -> Option<Period> {
        let edge = |edge| LiveDay::edge_of(edge, by, self.name());
        Some(Period::Live(
            Some(edge(Edge::Start)?),
            Some(edge(Edge::End)?),
        ))
    }
}

/// A length of time, such as "14 days" or "a fortnight".
pub(crate) fn duration(said: &str) -> Option<(i64, TimeUnit)> {
    let said = said.to_lowercase().replace("quarter", "qtr");
    let quantity = Quantity::read(&said).or_else(|| Quantity::read(&format!("1 {said}")))?;
    let length = quantity
        .number
        .to_i64()
        .filter(|_| quantity.number.is_integer())?;
    match quantity.unit()? {
        "fortnight" => Some((length.checked_mul(2)?, TimeUnit::Week)),
        "decade" => Some((length.checked_mul(10)?, TimeUnit::Year)),
        unit => Some((length, TimeUnit::named(unit)?)),
    }
}

/// The month, from 1, that a word names.
pub(crate) fn month(word: &str) -> Option<u32> {
    place_among(&MONTHS, word)
}

/// The day of the week, from 1 for Monday, that a word names.
pub(crate) fn weekday(word: &str) -> Option<u32> {
    place_among(&WEEKDAYS, word)
}

fn place_among(names: &[&str], word: &str) -> Option<u32> {
    let word = word.to_lowercase();
    let fits = |name: &&str| {
        word.len() >= 3 && name.to_lowercase().starts_with(&word)
            || is_slip(&word, &name.to_lowercase(), 5)
    };
    names.iter().position(fits).map(|at| at as u32 + 1)
}

/// One end of a period.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Day {
    pub date: NaiveDate,
    live: Option<LiveDay>,
}

impl Day {
    /// `None` if it lies outside the calendar.
    pub fn live(day: LiveDay) -> Option<Day> {
        Some(Day {
            date: day.on(today())?,
            live: Some(day),
        })
    }

    pub fn is_fixed(self) -> bool {
        self.live.is_none()
    }

    pub fn formula(self) -> Formula {
        let live = self.live.and_then(|day| day.formula(today()));
        live.unwrap_or(Formula::Value(Value::Date(self.date)))
    }

    /// Its year, which moves with it.
    pub fn year(self) -> Formula {
        match self.live {
            Some(_) => self.formula().then(Function::Year, []),
            None => Formula::value(i64::from(self.date.year())),
        }
    }
}

/// Today, as each run counts it.
pub(crate) fn live_today() -> Day {
    Day {
        date: today(),
        live: Some(LiveDay::TODAY),
    }
}

impl Period {
    /// Its first day and its last, if it has a year.
    pub fn ends(&self) -> Option<(Day, Day)> {
        let fixed = |date: NaiveDate| Day { date, live: None };
        let end = |day: Option<LiveDay>, open| day.map_or(Some(fixed(open)), Day::live);
        match *self {
            Period::Days(first, last) => Some((fixed(first), fixed(last))),
            Period::Live(first, last) => end(first, NaiveDate::MIN).zip(end(last, NaiveDate::MAX)),
            _ => None,
        }
    }

    /// `order` settles a date in digits such as 03/04/2024.
    pub fn read(said: &str, order: DateOrder) -> Option<Period> {
        let spelt = |order: DateOrder| {
            read_date(
                said,
                &Spelling {
                    date_order: Some(order),
                    latest_year: Some(USUAL_LATEST_YEAR),
                    ..Spelling::default()
                },
            )
        };
        let mut words = words_of(said);
        words.retain(|word| {
            word.contains(char::is_alphanumeric)
                && !["of", "in", "on", "s"].contains(&word.as_str())
        });
        let has_day = words.len() > 2;
        let in_digits = [order, DateOrder::DayFirst, DateOrder::MonthFirst]
            .into_iter()
            .find_map(spelt);
        match in_digits.filter(|_| has_day) {
            Some(day) => Some(Period::Days(day, day)),
            None => Period::from_today(&words).or_else(|| Period::in_calendar(&words)),
        }
    }

    fn from_today(words: &[String]) -> Option<Period> {
        let words = words.iter().map(String::as_str).collect_vec();
        let bare = words.strip_prefix(&["the"]).unwrap_or(&words);
        let today = Some(LiveDay::TODAY);
        let away = |length: &[&str], sign: i64| {
            let (by, unit) = duration(&length.join(" "))?;
            unit.away(by.checked_mul(sign)?)
        };
        let single = |day: LiveDay| Period::Live(Some(day), Some(day));
        match bare {
            ["today" | "now"] => TimeUnit::Day.whole(0),
            ["yesterday"] => TimeUnit::Day.whole(-1),
            ["tomorrow"] => TimeUnit::Day.whole(1),
            ["past"] => Some(Period::Live(None, TimeUnit::Day.away(-1))),
            ["future"] => Some(Period::Live(TimeUnit::Day.away(1), None)),
            ["ytd"] | ["year", "to", "date"] => Some(Period::Live(
                LiveDay::edge_of(Edge::Start, 0, "year"),
                today,
            )),
            ["thi" | "this" | "current", unit] => TimeUnit::named(unit)?.whole(0),
            // "Last month" is the calendar's, and "the last month" ends today.
            [side @ ("last" | "previou" | "previous" | "next"), unit]
                if bare.len() == words.len() && TimeUnit::named(unit).is_some() =>
            {
                TimeUnit::named(unit)?.whole(if *side == "next" { 1 } else { -1 })
            }
            ["last" | "past" | "previou" | "previous", length @ ..] => {
                Some(Period::Live(Some(away(length, -1)?), today))
            }
            ["next" | "coming", length @ ..] => Some(Period::Live(today, Some(away(length, 1)?))),
            [length @ .., "ago" | "back"] => away(length, -1).map(single),
            [length @ .., "from", "now" | "today"] => away(length, 1).map(single),
            _ => None,
        }
    }

    fn in_calendar(words: &[String]) -> Option<Period> {
        let mut words = words
            .iter()
            .map(String::as_str)
            .filter(|word| !["the", "year", "month"].contains(word))
            .collect_vec();
        let as_year = |word: &str| {
            word.parse::<i32>()
                .ok()
                .filter(|year| (1000..3000).contains(year))
        };
        let mut year = words
            .iter()
            .position(|word| as_year(word).is_some())
            .and_then(|at| as_year(words.remove(at)));
        if let Some(at) = words.iter().position(|word| ["thi", "this"].contains(word)) {
            words.remove(at);
            year = Some(today().year());
        }
        let share = |place: &str, parts: u32| {
            let place = if place == "last" {
                parts
            } else {
                ordinal(place)?.try_into().ok()?
            };
            (1..=parts)
                .contains(&place)
                .then(|| Period::Months((place - 1) * 12 / parts + 1, place * 12 / parts, None))
        };
        let dated = |name: &str, day: &[&str]| {
            let day = ordinal(&day.join(" ")).filter(|day| (1..=31).contains(day))?;
            Some(Period::Months(month(name)?, month(name)?, Some(day as u32)))
        };
        let period = match words[..] {
            [] => Period::Months(1, 12, None),
            ["weekend"] => return Some(Period::Weekdays(vec![6, 7])),
            ["weekday" | "workday"] => return Some(Period::Weekdays((1..=5).collect())),
            [name] if weekday(name).is_some() => {
                return Some(Period::Weekdays(vec![weekday(name)?]));
            }
            [name] if month(name).is_some() => Period::Months(month(name)?, month(name)?, None),
            [code] if code.starts_with('q') => share(&code[1..], 4)?,
            [code] if code.starts_with('h') => share(&code[1..], 2)?,
            [number] if year.is_some() => share(number, 12)?,
            [place, "quarter"] | ["quarter", place] => share(place, 4)?,
            [place, "half"] => share(place, 2)?,
            ["start" | "beginning", name] => dated(name, &["1"])?,
            [name, ref day @ ..] | [ref day @ .., name] if month(name).is_some() => {
                dated(name, day)?
            }
            _ => {
                let spoken = count(&words.join(" ")).and_then(|year| as_year(&year.to_string()));
                return Period::Months(1, 12, None).in_year(spoken?);
            }
        };
        match year {
            Some(year) => period.in_year(year),
            None => Some(period).filter(|_| !words.is_empty()),
        }
    }

    /// Gives a year to a period that has none.
    pub fn in_year(&self, year: i32) -> Option<Period> {
        let Period::Months(first, last, day) = *self else {
            return Some(self.clone());
        };
        let start = NaiveDate::from_ymd_opt(year, first, day.unwrap_or(1))?;
        let end = TimeUnit::Month
            .shift(start, (last + 1 - first).into())?
            .pred_opt()?;
        Some(Period::Days(start, if day.is_some() { start } else { end }))
    }
}
