//! Spreadsheet format patterns, such as `DD/MM/YYYY` and `#,##0.00`, for writing and for reading.

use std::fmt::Write;

use chrono::{Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};
use rust_decimal::{Decimal, RoundingStrategy};

use super::date::{find_name, full_year};
use super::{MONTHS, USUAL_LATEST_YEAR, WEEKDAYS};
use crate::Value;
use crate::wording::grouped;

/// A part of a date pattern; the number is how often its letter is repeated.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DatePart {
    Year(usize),
    Month(usize),
    Day(usize),
    Hour(usize),
    Minute(usize),
    Second(usize),
    Meridiem,
    Literal(char),
}

/// Takes a pattern such as `DD/MM/YYYY` apart.
pub fn date_parts(pattern: &str) -> Vec<DatePart> {
    let mut parts = Vec::new();
    let mut rest = pattern;
    while let Some(letter) = rest.chars().next() {
        let run = rest
            .chars()
            .take_while(|c| c.eq_ignore_ascii_case(&letter))
            .count();
        if let Some((quoted, after)) = rest
            .strip_prefix('"')
            .and_then(|inside| inside.split_once('"'))
        {
            parts.extend(quoted.chars().map(DatePart::Literal));
            rest = after;
            continue;
        }
        let after_hour = matches!(
            parts
                .iter()
                .rfind(|part| !matches!(part, DatePart::Literal(_))),
            Some(DatePart::Hour(_))
        );
        let (part, length) = match letter.to_ascii_lowercase() {
            'a' if rest
                .get(..5)
                .is_some_and(|word| word.eq_ignore_ascii_case("am/pm")) =>
            {
                (DatePart::Meridiem, 5)
            }
            'y' => (DatePart::Year(run), run),
            // As in spreadsheets, `mm` means minutes beside hours or seconds.
            'm' if run <= 2 && (after_hour || rest[run..].starts_with(":s")) => {
                (DatePart::Minute(run), run)
            }
            'm' => (DatePart::Month(run), run),
            'd' => (DatePart::Day(run), run),
            'h' => (DatePart::Hour(run), run),
            's' => (DatePart::Second(run), run),
            _ => (DatePart::Literal(letter), letter.len_utf8()),
        };
        parts.push(part);
        rest = &rest[length..];
    }
    parts
}

/// A number, date or time as the pattern says; any other value as it is.
pub fn format_value(value: &Value, pattern: &str) -> String {
    match (value.as_decimal(), value.as_time()) {
        (Some(number), _) => NumberPattern::parse(pattern)
            .map_or_else(|| number.to_string(), |pattern| pattern.write(number)),
        (_, Some(time)) => {
            format_moment(value.as_date().unwrap_or_default().and_time(time), pattern)
        }
        _ => value.to_string(),
    }
}

fn format_moment(moment: NaiveDateTime, pattern: &str) -> String {
    let parts = date_parts(pattern);
    let hour = if parts.contains(&DatePart::Meridiem) {
        moment.hour12().1
    } else {
        moment.hour()
    };
    let name = |name: &'static str, run: usize| if run == 3 { &name[..3] } else { name };
    let mut text = String::new();
    for part in parts {
        let _ = match part {
            DatePart::Year(..=2) => write!(text, "{:02}", moment.year().rem_euclid(100)),
            DatePart::Year(_) => write!(text, "{:04}", moment.year()),
            DatePart::Month(run @ 3..) => {
                text.write_str(name(MONTHS[moment.month0() as usize], run))
            }
            DatePart::Month(run) => write!(text, "{:0run$}", moment.month()),
            DatePart::Day(run @ 3..) => {
                text.write_str(name(WEEKDAYS[moment.weekday() as usize], run))
            }
            DatePart::Day(run) => write!(text, "{:0run$}", moment.day()),
            DatePart::Hour(run) => write!(text, "{hour:00$}", run.min(2)),
            DatePart::Minute(run) => write!(text, "{:0run$}", moment.minute()),
            DatePart::Second(run) => write!(text, "{:01$}", moment.second(), run.min(2)),
            DatePart::Meridiem => text.write_str(if moment.hour12().0 { "PM" } else { "AM" }),
            DatePart::Literal(letter) => text.write_char(letter),
        };
    }
    text
}

/// A pattern such as `$#,##0.0#`, taken apart.
pub struct NumberPattern<'a> {
    pub before: &'a str,
    pub after: &'a str,
    pub is_percent: bool,
    pub is_grouped: bool,
    pub least_digits: usize,
    pub least_places: usize,
    pub most_places: usize,
}

impl NumberPattern<'_> {
    /// `None` if it is not a number's pattern.
    pub fn parse(pattern: &str) -> Option<NumberPattern<'_>> {
        let (start, end) = (pattern.find(['0', '#'])?, pattern.rfind(['0', '#'])?);
        let digits = &pattern[start..=end];
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        Some(NumberPattern {
            before: &pattern[..start],
            after: &pattern[end + 1..],
            is_percent: pattern.contains('%'),
            is_grouped: whole.contains(','),
            least_digits: whole.matches('0').count(),
            least_places: fraction.matches('0').count(),
            most_places: fraction.len().min(28),
        })
    }

    fn write(&self, number: Decimal) -> String {
        let scaled = if self.is_percent {
            number.saturating_mul(Decimal::ONE_HUNDRED)
        } else {
            number
        };
        let rounded = scaled
            .round_dp_with_strategy(
                self.most_places as u32,
                RoundingStrategy::MidpointAwayFromZero,
            )
            .normalize();
        let plain = rounded.abs().to_string();
        let (units, decimals) = plain.split_once('.').unwrap_or((&plain, ""));
        let zeros = |have: &str, least: usize| "0".repeat(least.saturating_sub(have.len()));
        let (units, decimals) = (
            zeros(units, self.least_digits) + units,
            decimals.to_owned() + &zeros(decimals, self.least_places),
        );
        let units = if self.is_grouped {
            grouped(&units)
        } else {
            units
        };
        let sign = if rounded < Decimal::ZERO { "-" } else { "" };
        let point = if decimals.is_empty() { "" } else { "." };
        format!(
            "{sign}{}{units}{point}{decimals}{}",
            self.before, self.after
        )
    }
}

/// Reads a date or time that follows the pattern. Parts that it leaves out are at their start.
pub fn read_with_pattern(text: &str, pattern: &str) -> Option<NaiveDateTime> {
    fn take<'a>(rest: &mut &'a str, most: usize, fits: fn(&u8) -> bool) -> &'a str {
        let (taken, after) = rest.split_at(rest.bytes().take(most).take_while(fits).count());
        *rest = after;
        taken
    }
    let number = |rest: &mut &str| take(rest, 2, u8::is_ascii_digit).parse::<u32>().ok();
    let word =
        |rest: &mut &str, names: &[&str]| find_name(take(rest, 9, u8::is_ascii_alphabetic), names);
    let mut rest = text.trim();
    let (mut year, mut month, mut day, mut hour, mut minute, mut second) = (1970, 1, 1, 0, 0, 0);
    for part in date_parts(pattern) {
        match part {
            DatePart::Year(run) => {
                year = full_year(
                    take(&mut rest, run.max(2), u8::is_ascii_digit),
                    Some(USUAL_LATEST_YEAR),
                )?
            }
            DatePart::Month(3..) => month = word(&mut rest, &MONTHS)? as u32 + 1,
            DatePart::Month(_) => month = number(&mut rest)?,
            DatePart::Day(3..) => _ = word(&mut rest, &WEEKDAYS)?,
            DatePart::Day(_) => day = number(&mut rest)?,
            DatePart::Hour(_) => hour = number(&mut rest)?,
            DatePart::Minute(_) => minute = number(&mut rest)?,
            DatePart::Second(_) => second = number(&mut rest)?,
            DatePart::Meridiem => {
                let half = take(&mut rest, 2, u8::is_ascii_alphabetic);
                hour = hour % 12
                    + 12 * ["am", "pm"]
                        .iter()
                        .position(|name| name.eq_ignore_ascii_case(half))?
                        as u32;
            }
            DatePart::Literal(letter) => rest = rest.strip_prefix(letter)?,
        }
    }
    let time = NaiveTime::from_hms_opt(hour, minute, second)?;
    Some(NaiveDate::from_ymd_opt(year, month, day)?.and_time(time)).filter(|_| rest.is_empty())
}
