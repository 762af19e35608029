//! Where a stretch of time starts, as far as its order needs: `4–6 April 2025`, `Q1 FY24` or `9-10am`.

use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};
use itertools::Itertools;

use super::names::season_start;
use super::period::{is_digits, split_words};
use super::{Spelling, read_date, read_period, read_time};

const LONGEST: usize = 70;
const UNTIL: [&str; 13] = [
    "–", "—", "-", "~", "～", " to ", " until ", " bis ", " au ", " à ", " al ", " a ", " t/m ",
];
/// What may stand before a date and leave its place alone.
const LEADS: &str = "week commencing|week beginning|week starting|week ending|week of|w/c|w/e|wc|from|due|by|\
    approx.|about|circa|ca.|c.|est.|vom|ab|du|semaine du|del|dal|van";
/// From the first to the fourth.
const ORDINALS: [&str; 4] = ["i first", "ii second", "iii third", "iv fourth"];
/// After a year, these mark an estimate, a forecast, a budget or what was.
const YEAR_MARKS: [&str; 4] = ["E", "F", "B", "A"];
/// Other numbers of two digits are likelier part of a code.
const SHORT_YEARS: std::ops::RangeInclusive<u32> = 10..=35;
/// Stands in for the year that a day lacks. It has a leap day.
const ANY_YEAR: i32 = 2000;

/// Each way to part the text into a start and an end.
fn parts(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let cuts = UNTIL.iter().flat_map(move |mark| text.match_indices(mark));
    cuts.map(move |(at, mark)| (text[..at].trim(), text[at + mark.len()..].trim()))
}

/// Without a word such as `w/c` before it, and a remark after it.
fn without_remarks(text: &str) -> &str {
    let text = text
        .split(['(', '*', '?'])
        .next()
        .unwrap_or_default()
        .trim();
    let after = |lead: &str| {
        let (own, rest) = text.split_at_checked(lead.len())?;
        (own.eq_ignore_ascii_case(lead) && rest.starts_with(' ')).then(|| rest.trim())
    };
    LEADS.split('|').find_map(after).unwrap_or(text)
}

/// The first day of a date, a period or a range of them.
pub(crate) fn read_start(text: &str, spelling: &Spelling) -> Option<NaiveDate> {
    if text.len() > LONGEST || !text.contains(|sign: char| sign.is_ascii_digit()) {
        return None;
    }
    let text = without_remarks(text);
    let single = |text: &str| {
        read_date(text, spelling)
            .or_else(|| Some(read_period(text, spelling.latest_year)?.0))
            .or_else(|| read_loose_period(text))
    };
    let range = |(first, last): (&str, &str)| {
        let day = |text: &str| {
            text.trim_end_matches(['.', 's', 't', 'n', 'd', 'r', 'h', 'e'])
                .parse()
                .ok()
        };
        if let Some(day) = day(first) {
            return read_date(last, spelling)
                .filter(|end| day < end.day())?
                .with_day(day);
        }
        // In `Nov 28-30, 2024`, the end takes its month from the start.
        let month = first.split(' ').next()?;
        let end = single(last).or_else(|| read_date(&format!("{month} {last}"), spelling))?;
        let in_year = |year: i32| single(&format!("{first} {year}"));
        let starts = [in_year(end.year()), in_year(end.year() - 1), single(first)];
        starts.into_iter().flatten().find(|start| *start <= end)
    };
    single(text).or_else(|| parts(text).find_map(range))
}

/// The month and the day at which `28-30 Jan` or `Jan-Mar` starts.
pub(crate) fn read_start_in_year(text: &str) -> Option<(u32, u32)> {
    parts(text)
        .next()
        .filter(|_| text.contains(char::is_alphabetic))?;
    let start = read_start(&format!("{text} {ANY_YEAR}"), &Spelling::default())?;
    Some((start.month(), start.day()))
}

/// Periods that are too like codes to give a column its type: `4T22`, `Q4 2022/23`, `IV/2022`, `Fall 2023`.
fn read_loose_period(text: &str) -> Option<NaiveDate> {
    let mut words = split_words(&text.replace("FY", " "))?
        .into_iter()
        .map(str::to_owned)
        .collect_vec();
    words.pop_if(|word| YEAR_MARKS.contains(&word.as_str()));
    let ordinal = |word: &str| {
        let is_it = |forms: &&str| forms.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        ORDINALS
            .iter()
            .position(is_it)
            .map(|at| (at + 1).to_string())
    };
    let is_counted = words.first().is_some_and(|word| ordinal(word).is_some());
    let words = words.into_iter().map(|word| ordinal(&word).unwrap_or(word));
    let (numbers, names): (Vec<String>, Vec<String>) = words.partition(|word| is_digits(word));
    let mut numbers: Vec<u32> = numbers
        .iter()
        .map(|it| it.parse().ok())
        .collect::<Option<_>>()?;
    // A financial year goes by the first of its two.
    if let Some(at) =
        (numbers.windows(2)).position(|two| two[0] > 1000 && (two[0] + 1) % 100 == two[1] % 100)
        && (numbers.len() > 2 || names.iter().any(|name| season_start(name).is_some()))
    {
        numbers.remove(at + 1);
    }
    let name = names.into_iter().at_most_one().ok()?;
    let (number, year) = match (name.as_deref(), numbers.as_slice()) {
        (Some(season), [year]) => return in_year(season_start(season)?, "M", *year, text),
        (_, [year, number])
            if *year > 1000
                || *year > 9
                    && *number < 10
                    && text.starts_with(|c: char| c == 'F' || c.is_ascii_digit()) =>
        {
            (*number, *year)
        }
        (_, [number, year]) => (*number, *year),
        _ => return None,
    };
    let name = match name.as_deref() {
        Some("S" | "sem") => "H",
        Some("P") => "M",
        Some(name) => name,
        None if is_counted => "M",
        None => return None,
    };
    in_year(number, name, year, text)
}

/// The start of the period of this number and name, where `text` wrote the year so.
fn in_year(number: u32, name: &str, year: u32, text: &str) -> Option<NaiveDate> {
    let is_short = SHORT_YEARS.contains(&year)
        && (text.contains("FY") || name.len() > 1 || !text.contains(['-', '.', '/']));
    let year = if is_short { 2000 + year } else { year };
    read_period(&format!("{name} {number} {year:04}"), None).map(|(first, _)| first)
}

/// A time, or the start of a slot such as `9:00-10:00` or `1-2pm`.
pub(crate) fn read_slot_start(text: &str) -> Option<NaiveTime> {
    let slot = |(first, last): (&str, &str)| {
        let end = read_time(last)?;
        let half = last.trim_start_matches(|sign: char| !sign.is_alphabetic());
        match read_time(&format!("{first}{half}")).filter(|_| !half.is_empty()) {
            Some(start) if start > end => Some(start - TimeDelta::hours(12)),
            start => start.or_else(|| read_time(first)),
        }
    };
    let named = || match text.to_lowercase().as_str() {
        "midnight" => Some(NaiveTime::MIN),
        "noon" | "midday" => NaiveTime::from_hms_opt(12, 0, 0),
        _ => None,
    };
    read_time(text)
        .or_else(named)
        .or_else(|| parts(text).find_map(slot))
}
