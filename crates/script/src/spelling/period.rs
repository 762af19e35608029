//! Months, quarters, half-years and weeks, such as `Apr-2024`, `Q1 2024` and `2024-W05`.

use chrono::{Datelike, NaiveDate, Weekday};
use itertools::Itertools;

use super::date::full_year;
use super::names::{month_name, season_start};
use crate::units::Unit;

const YEARS: std::ops::RangeInclusive<i32> = 1800..=2200;
const LONGEST: usize = 40;
const FILLERS: &str = "de del of st nd rd th er e º 年 월 년 第 г";
type Period = fn() -> Unit;
const NAMES: &[(Period, &str)] = &[
    (Unit::half_year, "h hy half hj halbjahr semester semestre"),
    (
        Unit::quarter,
        "q t k qtr quarter quartal trimestre trim kwartaal kwartał kvartal kv кв 季度",
    ),
    (Unit::month, "m 月 tháng"),
    (
        Unit::week,
        "w wk week kw cw woche semaine semana settimana uge vecka",
    ),
];

/// Runs of letters and runs of digits. `None` if anything stands between them but a separator.
pub(super) fn split_words(text: &str) -> Option<Vec<&str>> {
    let is_separator = |letter: char| letter.is_whitespace() || "-–/.,'’_".contains(letter);
    let mut words = Vec::new();
    for mut piece in text.split(is_separator) {
        while let Some(first) = piece.chars().next() {
            let is_alike = |letter: char| match first.is_ascii_digit() {
                true => letter.is_ascii_digit(),
                false => letter.is_alphabetic(),
            };
            let end = piece
                .find(|letter| !is_alike(letter))
                .unwrap_or(piece.len());
            words.push(piece.get(..end).filter(|word| !word.is_empty())?);
            piece = &piece[end..];
        }
    }
    words.retain(|word| !is_among(FILLERS, word));
    Some(words)
}

fn is_among(words: &str, word: &str) -> bool {
    let word = word.to_lowercase();
    words.split(' ').any(|known| known == word)
}

pub(super) fn is_digits(word: &str) -> bool {
    word.as_bytes()[0].is_ascii_digit()
}

/// The kind of period that a word such as `Q` or `week` names.
fn period_named(word: &str) -> Option<Unit> {
    let found = NAMES.iter().find(|(_, names)| is_among(names, word));
    found.map(|(unit, _)| unit())
}

/// A period's first day and its kind. A year of two digits needs `latest_year`, and a word.
pub fn read_period(text: &str, latest_year: Option<i32>) -> Option<(NaiveDate, Unit)> {
    let text = Some(text.trim()).filter(|text| text.len() <= LONGEST)?;
    let words = split_words(text)?;
    let (numbers, names): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| is_digits(word));
    let name = names.into_iter().at_most_one().ok()?;
    let (year, unit, number) = match (name, numbers.as_slice()) {
        // `Jan 24` and `24 Jan` are as likely to be days.
        (Some(name), [year])
            if year.len() == 4 || words[0] == name && text.contains(['-', '\'', '’']) =>
        {
            (*year, Unit::month(), month_name(name)?)
        }
        (_, [year, number] | [number, year]) if year.len() == 4 && number.len() <= 2 => {
            let unit = name.map_or(
                text.contains(['-', '/', '.', '年', '년']).then(Unit::month),
                period_named,
            )?;
            (*year, unit, number.parse().ok()?)
        }
        (Some(name @ ("Q" | "H")), [number, year])
            if number.len() == 1 && (name == "Q" || !text.contains(['-', '.', '/'])) =>
        {
            (*year, period_named(name)?, number.parse().ok()?)
        }
        _ => return None,
    };
    let year = full_year(year, latest_year).filter(|year| YEARS.contains(year))?;
    let months = [
        (Unit::half_year(), 6),
        (Unit::quarter(), 3),
        (Unit::month(), 1),
    ];
    let first = match months.iter().find(|(known, _)| *known == unit) {
        Some((_, months)) => {
            NaiveDate::from_ymd_opt(year, u32::checked_sub(number, 1)? * months + 1, 1)
        }
        None => NaiveDate::from_isoywd_opt(year, number, Weekday::Mon),
    };
    Some((first?, unit))
}

/// The period that a day falls in, in the standard spelling.
pub fn write_period(day: NaiveDate, unit: Unit) -> String {
    let (year, week) = (day.year(), day.iso_week());
    match unit {
        _ if unit == Unit::half_year() => format!("{year}-H{}", day.month0() / 6 + 1),
        _ if unit == Unit::quarter() => format!("{year}-Q{}", day.quarter()),
        _ if unit == Unit::week() => format!("{}-W{:02}", week.year(), week.week()),
        _ => format!("{year}-{:02}", day.month()),
    }
}

/// The month and the day of `March`, `3月` or `5 Jan`. A whole month has the day 0.
pub fn read_time_of_year(text: &str) -> Option<(u32, u32)> {
    let words = split_words(Some(text).filter(|text| text.len() <= LONGEST)?)?;
    match words[..] {
        [name] => Some((month_name(name).or_else(|| season_start(name))?, 0)),
        [number, name] | [name, number]
            if is_digits(number) && !is_digits(name) && number.len() <= 2 =>
        {
            let number = number.parse().ok()?;
            match name {
                "月" => Some((number, 0)),
                _ => Some((month_name(name)?, number)).filter(|_| (1..=31).contains(&number)),
            }
        }
        _ => None,
    }
}
