//! Dates and times as people write them.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

use super::{DateOrder, MONTHS, Spelling, month_name, weekday_name};

const UTC: [&str; 6] = ["Z", "UTC", "GMT", "+00:00", "+0000", "+00"];

/// The position of a name, or of its first three or more letters, in `names`.
pub(super) fn find_name(word: &str, names: &[&str]) -> Option<usize> {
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

/// The parts of `2024-06-25`, whether or not there is such a day.
#[inline]
fn standard_parts(text: &str) -> Option<(i32, u32, u32)> {
    let bytes @ [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes() else {
        return None;
    };
    Some((
        digits(&bytes[..4])? as i32,
        digits(&bytes[5..7])?,
        digits(&bytes[8..])?,
    ))
}

/// Whether the text is a day in the standard spelling. Most need no look at the calendar.
#[inline]
pub fn is_standard_date(text: &str) -> bool {
    standard_parts(text).is_some_and(|(year, month, day)| {
        matches!((month, day), (1..=12, 1..=28))
            || NaiveDate::from_ymd_opt(year, month, day).is_some()
    })
}

#[inline]
fn digits(bytes: &[u8]) -> Option<u32> {
    let add = |sum: u32, byte: &u8| {
        byte.is_ascii_digit()
            .then(|| sum * 10 + u32::from(byte - b'0'))
    };
    (1..=9)
        .contains(&bytes.len())
        .then(|| bytes.iter().try_fold(0, add))
        .flatten()
}

fn day_number(word: &str) -> Option<u32> {
    let (number, ending) =
        word.split_at(word.bytes().take(2).take_while(u8::is_ascii_digit).count());
    digits(number.as_bytes()).filter(|_| {
        ["", "st", "nd", "rd", "th", "er"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(ending))
    })
}

/// `25JUN2024`, as SAS and Stata write a day.
fn read_compact_date(text: &str) -> Option<NaiveDate> {
    let bytes @ [_, _, b'A'..=b'z', _, _, _, _, _, _] = text.as_bytes() else {
        return None;
    };
    let month = find_name(text.get(2..5)?, &MONTHS)? as u32 + 1;
    NaiveDate::from_ymd_opt(digits(&bytes[5..])? as i32, month, digits(&bytes[..2])?)
}

/// A date without a time. With no order given, `03/04/2024` is not read, and `25/04/2024` is.
pub fn read_date(text: &str, spelling: &Spelling) -> Option<NaiveDate> {
    if let Some((year, month, day)) = standard_parts(text) {
        return NaiveDate::from_ymd_opt(year, month, day);
    }
    if let Some(day) = read_compact_date(text.trim()) {
        return Some(day);
    }
    let is_filler = |word: &str| {
        word.len() >= 2
            && !word.as_bytes()[0].is_ascii_digit()
            && (matches!(word, "of" | "de" | "del" | "den")
                || month_name(word).is_none() && weekday_name(word).is_some())
    };
    let mut words = text
        .split(|c: char| {
            c.is_whitespace()
                || matches!(
                    c,
                    '-' | '/' | '.' | ',' | '年' | '月' | '日' | '년' | '월' | '일'
                )
        })
        .filter(|word| !word.is_empty() && !is_filler(word));
    let (a, b, c) = (words.next()?, words.next()?, words.next()?);
    if words.next().is_some() {
        return None;
    }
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
    // With only spaces between them, `10 11 12` are three numbers.
    text.find(['-', '/', '.'])?;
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
    if let bytes @ [_, _, b':', _, _, b':', _, _] = text.as_bytes() {
        return NaiveTime::from_hms_opt(
            digits(&bytes[..2])?,
            digits(&bytes[3..5])?,
            digits(&bytes[6..])?,
        );
    }
    let clock = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let afternoon = match text[clock.len()..]
        .replace(char::is_whitespace, "")
        .to_ascii_lowercase()
        .as_str()
    {
        "" if clock.contains(':') => None,
        "am" | "a.m." => Some(0),
        "pm" | "p.m." => Some(12),
        _ => return None,
    };
    // `9.30am`
    if afternoon.is_some() && matches!(clock.as_bytes(), [_, b'.', _, _] | [_, _, b'.', _, _]) {
        return read_time(&text.replacen('.', ":", 1));
    }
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

/// A date with a time, or with none for midnight. UTC is the only time zone that loses nothing.
pub fn read_date_time(text: &str, spelling: &Spelling) -> Option<NaiveDateTime> {
    let text = text.trim();
    let Some(colon) = text.find(':') else {
        return Some(read_date(text, spelling)?.and_time(NaiveTime::MIN));
    };
    if let Some(day) = read_compact_date(&text[..colon]) {
        return Some(day.and_time(read_time(&text[colon + 1..])?));
    }
    // A web server's log has a colon after the year.
    if let [.., b'/', _, _, _, _] = &text.as_bytes()[..colon]
        && text[colon + 1..].contains(':')
        && let Some(day) = read_date(&text[..colon], spelling)
    {
        return Some(day.and_time(read_time(&text[colon + 1..])?));
    }
    let day = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let time = read_time(
        UTC.iter()
            .find_map(|zone| text[day.len()..].strip_suffix(zone))
            .unwrap_or(&text[day.len()..]),
    )?;
    Some(
        read_date(
            day.trim_end_matches(['T', ' ', ','])
                .trim_end_matches(" at"),
            spelling,
        )?
        .and_time(time),
    )
}
