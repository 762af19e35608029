//! The time zone or offset at the end of a time.

use chrono::{DateTime, FixedOffset};
use chrono_tz::{TZ_VARIANTS, Tz};

use super::{Spelling, read_date_time, read_time};

/// Minutes ahead of UTC. `IST` and the like have several meanings, and are left out.
const ABBREVIATIONS: &[(i32, &str)] = &[
    (-600, "HST"),
    (-540, "AKST"),
    (-480, "PST AKDT"),
    (-420, "PDT MST"),
    (-360, "MDT CST"),
    (-300, "CDT EST"),
    (-240, "EDT"),
    (-180, "BRT"),
    (0, "Z UT UTC GMT WET"),
    (60, "BST WEST CET MEZ WAT"),
    (120, "CEST MESZ EET SAST"),
    (180, "EEST MSK EAT"),
    (480, "HKT SGT AWST"),
    (540, "JST KST"),
    (570, "ACST"),
    (600, "AEST"),
    (630, "ACDT"),
    (660, "AEDT"),
    (720, "NZST"),
    (780, "NZDT"),
];

/// A date and time as written, and the offset that follows it, if any.
pub fn split_zone(text: &str) -> (&str, Option<FixedOffset>) {
    let split = || {
        let colon = text.find(':')?;
        // A name may follow the offset, as in `+02:00[Europe/Berlin]` and `GMT+0200 (CEST)`.
        let zoned = text[colon..].split(['[', '(']).next()?.trim_end();
        let (clock, minutes) = match zoned.find(['+', '-', '−']) {
            Some(sign) => {
                let clock = zoned[..sign].trim_end();
                let bare = ["GMT", "UTC"]
                    .iter()
                    .find_map(|name| clock.strip_suffix(name));
                (bare.unwrap_or(clock), read_offset(&zoned[sign..])?)
            }
            None => {
                let clock = zoned.trim_end_matches(|letter: char| letter.is_ascii_uppercase());
                (clock, abbreviation(&zoned[clock.len()..])?)
            }
        };
        Some((
            text[..colon + clock.len()].trim_end(),
            FixedOffset::east_opt(minutes * 60),
        ))
    };
    // `2024-01-02 10:00 Asia/Tokyo`. An hour that the clocks repeat has no one offset.
    let by_place = || {
        let (local, name) = text
            .rsplit_once(' ')
            .filter(|(_, name)| name.contains('/'))?;
        let zone: Tz = name.parse().ok()?;
        let moment = read_date_time(local, &Spelling::default())?
            .and_local_timezone(zone)
            .single()?;
        Some((local, Some(*moment.fixed_offset().offset())))
    };
    by_place()
        .or_else(split)
        .filter(|(_, offset)| offset.is_some())
        .unwrap_or((text, None))
}

/// Whether what looks like an offset may be the end of a slot, as in `2024-07-01 09:00-10:00`.
pub fn may_be_slot(text: &str) -> bool {
    let times = text
        .trim()
        .rsplit_once(' ')
        .and_then(|(_, times)| times.split_once('-'));
    let is_clock = |time: &str| time.matches(':').count() == 1;
    times.is_some_and(|(start, end)| {
        is_clock(start)
            && is_clock(end)
            && read_time(start)
                .zip(read_time(end))
                .is_some_and(|(start, end)| start < end)
    })
}

fn abbreviation(name: &str) -> Option<i32> {
    let names_it = |names: &str| names.split(' ').any(|known| known == name);
    let found = ABBREVIATIONS.iter().find(|(_, names)| names_it(names));
    found.map(|(minutes, _)| *minutes)
}

/// `+02:00`, `-0500` or `+2`, in minutes.
fn read_offset(text: &str) -> Option<i32> {
    let digits = text.trim_start_matches(['+', '-', '−']);
    let digits =
        digits.trim_end_matches(|letter: char| letter == ' ' || letter.is_ascii_uppercase());
    let (hours, minutes) = match digits.split_once(':') {
        Some(parts) => parts,
        None if digits.len() == 4 => digits.split_at_checked(2)?,
        None => (digits, "0"),
    };
    let (hours, minutes): (u8, u8) = (hours.parse().ok()?, minutes.parse().ok()?);
    let sign = if text.starts_with('+') { 1 } else { -1 };
    (hours <= 14 && minutes % 15 == 0 && minutes < 60)
        .then(|| sign * (i32::from(hours) * 60 + i32::from(minutes)))
}

/// A time with its offset. One that has none is in UTC.
pub fn read_instant(text: &str, spelling: &Spelling) -> Option<DateTime<FixedOffset>> {
    let (local, offset) = split_zone(text.trim());
    let offset = offset.or(FixedOffset::east_opt(0))?;
    read_date_time(local, spelling)?
        .and_local_timezone(offset)
        .single()
}

/// A zone by its name, such as `Europe/Berlin`, or by its city alone.
pub fn zone_named(name: &str) -> Option<Tz> {
    let name = name.trim();
    name.parse().ok().or_else(|| {
        let name = name.replace(' ', "_");
        let is_named = |zone: &&Tz| {
            let city = zone.name().rsplit('/').next().unwrap_or_default();
            city.eq_ignore_ascii_case(&name) || zone.name().eq_ignore_ascii_case(&name)
        };
        TZ_VARIANTS.iter().find(is_named).copied()
    })
}
