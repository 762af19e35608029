//! Lengths of time in several parts, such as `27:15`, `1h 30m` and `2 days 03:00:00`.

use rust_decimal::Decimal;

use super::figure::{Figure, MINUS_SIGNS, split_digits};
use super::{DecimalMark, read_number};
use crate::units::{Quantity, Unit};

const SIXTY: Decimal = Decimal::from_parts(60, 0, 0, false, 0);

/// In seconds. A single part, such as `90 min`, is a figure like any other.
pub(super) fn read_duration(text: &str, mark: DecimalMark) -> Option<Figure> {
    let unsigned = text.strip_prefix(MINUS_SIGNS);
    let iso =
        text.strip_prefix('P')
            .and_then(|rest| match rest.split_once('T').unwrap_or((rest, "")) {
                ("", time) => Some(time.to_lowercase()),
                // `P1D` alone is likelier a code, and before the T an M is a month.
                (days, time) => Some(format!(
                    "{} days {}",
                    days.strip_suffix('D').filter(|_| !time.is_empty())?,
                    time.to_lowercase()
                )),
            });
    let mut rest = iso.as_deref().or(unsigned).unwrap_or(text);
    let (mut seconds, mut parts, mut larger) = (Decimal::ZERO, 0, None::<Unit>);
    while !rest.is_empty() {
        let (_, digits, after) = split_digits(rest).filter(|(before, ..)| before.is_empty())?;
        if after.starts_with(':') {
            (seconds, parts) = (seconds.checked_add(read_clock(rest)?)?, 2);
            break;
        }
        let word;
        (word, rest) = after.split_at(
            after
                .find(|c: char| c.is_ascii_digit())
                .unwrap_or(after.len()),
        );
        let unit = match word
            .trim_end()
            .trim_end_matches(" and")
            .trim_matches([' ', ','])
        {
            // `1h30`
            "" if larger?.size() == Unit::duration().size() && digits.len() == 2 => Unit::minute(),
            "m" | "M" | "mn" => Unit::minute(),
            word => Unit::spelt(word).filter(|unit| unit.quantity() == Quantity::Time)?,
        };
        // Months and years have no fixed length.
        let limit = larger.map_or(Decimal::from(604_801), |larger| {
            larger.size().unwrap_or_default()
        });
        let number = read_number(digits, Some(mark))?.as_decimal()?;
        seconds =
            seconds.checked_add(number.checked_mul(unit.size().filter(|size| *size < limit)?)?)?;
        (parts, larger) = (parts + 1, Some(unit));
    }
    (parts > 1 || iso.is_some() && parts > 0).then(|| Figure {
        number: if unsigned.is_some() {
            -seconds
        } else {
            seconds
        },
        unit: Some(Unit::second()),
        is_marked: true,
        colons: Some(text.matches(':').count()),
        ..Figure::default()
    })
}

/// `27:15` or `27:15:30.5`, perhaps with the word for hours after it.
fn read_clock(text: &str) -> Option<Decimal> {
    let clock = text.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let is_hours =
        |word: &str| Unit::spelt(word).is_some_and(|unit| unit.size() == Unit::duration().size());
    if clock.len() < text.len() && !is_hours(&text[clock.len()..]) {
        return None;
    }
    let mut parts = clock.split(':');
    let hours: u32 = parts
        .next()
        .filter(|hours| hours.len() <= 6)?
        .parse()
        .ok()?;
    let sixtieths = |part: &str| {
        let is_two_digits = matches!(
            part.as_bytes(),
            [b'0'..=b'5', b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9', b'.', ..]
        );
        part.parse::<Decimal>().ok().filter(|_| is_two_digits)
    };
    let minutes = sixtieths(parts.next()?)?;
    let seconds = match parts.next() {
        Some(seconds) => sixtieths(seconds)?,
        // Only seconds have decimals, so `1:02.5` is a minute and a little.
        None if minutes.scale() > 0 => return Some(Decimal::from(hours) * SIXTY + minutes),
        None => Decimal::ZERO,
    };
    (parts.next().is_none()).then(|| (Decimal::from(hours) * SIXTY + minutes) * SIXTY + seconds)
}

/// So many hours as `27:15` or `27:15:30`.
pub fn write_duration(hours: f64, with_seconds: bool) -> String {
    let milliseconds = (hours.abs() * 3_600_000.0).round() as u64;
    let sign = if hours < 0.0 && milliseconds > 0 {
        "-"
    } else {
        ""
    };
    let seconds = milliseconds / 1000;
    let clock = format!("{sign}{}:{:02}", seconds / 3600, seconds / 60 % 60);
    match milliseconds % 60_000 {
        0 if !with_seconds => clock,
        rest if rest % 1000 == 0 => format!("{clock}:{:02}", rest / 1000),
        rest => format!("{clock}:{:02}.{:03}", rest / 1000, rest % 1000),
    }
}
