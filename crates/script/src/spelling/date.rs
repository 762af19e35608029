//! Dates and times as people write them.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

use super::{DateOrder, Spelling};

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

/// The position of a name, or of its first three or more letters, in `names`.
pub(super) fn named(word: &str, names: &[&str]) -> Option<usize> {
    let starts = |name: &&str| {
        name.get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    names.iter().position(starts).filter(|_| word.len() >= 3)
}

pub(super) fn full_year(digits: &str, latest: Option<i32>) -> Option<i32> {
    let year: i32 = digits.parse().ok()?;
    match digits.len() {
        4 => Some(year),
        2 => latest.map(|latest| latest - (latest - year).rem_euclid(100)),
        _ => None,
    }
}

fn day_number(word: &str) -> Option<u32> {
    let digits = word.trim_end_matches(char::is_alphabetic);
    let ending = word[digits.len()..].to_ascii_lowercase();
    let fits = digits.len() <= 2 && ["", "st", "nd", "rd", "th"].contains(&ending.as_str());
    digits.parse().ok().filter(|_| fits)
}

/// A date without a time. With no order given, `03/04/2024` is not read, and `25/04/2024` is.
pub fn read_date(text: &str, spelling: &Spelling) -> Option<NaiveDate> {
    if let [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes()
        && let (Ok(year), Ok(month), Ok(day)) =
            (text[..4].parse(), text[5..7].parse(), text[8..].parse())
    {
        return NaiveDate::from_ymd_opt(year, month, day);
    }
    let mut words = text
        .split(|c: char| c.is_whitespace() || matches!(c, '-' | '/' | '.' | ','))
        .filter(|word| !word.is_empty() && *word != "of" && named(word, &WEEKDAYS).is_none());
    let (a, b, c) = (words.next()?, words.next()?, words.next()?);
    if words.next().is_some() {
        return None;
    }
    let month_name = |word: &str| named(word, &MONTHS).map(|index| index as u32 + 1);
    let build = |year: &str, month: Option<u32>, day: &str| {
        NaiveDate::from_ymd_opt(
            full_year(year, spelling.latest_year)?,
            month?,
            day_number(day)?,
        )
    };
    if a.len() == 4 && a.bytes().all(|byte| byte.is_ascii_digit()) {
        return build(a, month_name(b).or_else(|| day_number(b)), c);
    }
    if month_name(a).is_some() || month_name(b).is_some() {
        return build(c, month_name(a), b).or_else(|| build(c, month_name(b), a));
    }
    let (day_first, month_first) = (build(c, day_number(b), a), build(c, day_number(a), b));
    match spelling.date_order {
        Some(DateOrder::DayFirst) => day_first,
        Some(DateOrder::MonthFirst) => month_first,
        None if day_first == month_first => day_first,
        None => day_first.xor(month_first),
    }
}

/// `9:05`, `09:05:30.5`, `9:05 pm` or `9pm`.
pub fn read_time(text: &str) -> Option<NaiveTime> {
    let text = text.trim();
    let clock = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let afternoon = match text[clock.len()..].trim().to_ascii_lowercase().as_str() {
        "" if clock.contains(':') => None,
        "am" | "a.m." => Some(0),
        "pm" | "p.m." => Some(12),
        _ => return None,
    };
    let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
    let mut parts = clock.split(':');
    let hour: u32 = parts
        .next()
        .filter(|hour| hour.len() <= 2 && !hour.starts_with('+'))?
        .parse()
        .ok()?;
    let mut sixtieths = || {
        parts.next().map_or(Some(0), |part| {
            part.parse::<u32>().ok().filter(|_| part.len() == 2)
        })
    };
    let (minute, second) = (sixtieths()?, sixtieths()?);
    if parts.next().is_some() || !fraction.is_empty() && clock.len() < 7 {
        return None;
    }
    let hour = match afternoon {
        Some(shift) => (1..=12).contains(&hour).then_some(hour % 12 + shift)?,
        None => hour,
    };
    NaiveTime::from_hms_nano_opt(
        hour,
        minute,
        second,
        format!("{fraction:0<9}")
            .parse()
            .ok()
            .filter(|n| *n < 1_000_000_000)?,
    )
}

/// A date with a time, or with none for midnight. `Z` is the only time zone that loses nothing.
pub fn read_date_time(text: &str, spelling: &Spelling) -> Option<NaiveDateTime> {
    let text = text.trim();
    let Some(colon) = text.find(':') else {
        return Some(read_date(text, spelling)?.and_time(NaiveTime::MIN));
    };
    let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let time = read_time(text[day.len()..].trim_end_matches('Z'))?;
    Some(
        read_date(
            day.trim_end_matches(['T', ' ', ','])
                .trim_end_matches(" at"),
            spelling,
        )?
        .and_time(time),
    )
}
