//! Dates that no format pattern reads: by week or day of the year, or with their numbers astray.

use std::sync::LazyLock;

use regex::RegexSet;
use reins_script::Function;
use reins_script::formula::Bound;
use reins_script::spelling::WEEKDAYS;

use super::term::{Template, X, call, int, text};

const DAY_OF_YEAR: &str = r"^\d{4}[ ./-](?:\d{3}|1[3-9]|[2-9]\d)$";
const WEEK: &str = r"\d{4}-?W\d\d?";
/// A spreadsheet has taken the zero from `03252024`.
const SEVEN_DIGITS: &str = r"^\d{7}$";
const THREE_NUMBERS: &str = r"^\D*\d{1,4}\D+\d{1,2}\D+\d{1,4}\D*$";

pub fn parsers(cell: &str) -> Vec<Template> {
    static KINDS: LazyLock<RegexSet> = LazyLock::new(|| {
        RegexSet::new([DAY_OF_YEAR, WEEK, SEVEN_DIGITS, THREE_NUMBERS]).unwrap_or_default()
    });
    let read = |digits: Bound, order: &str, cost: f32| {
        Template::new(call(Function::DateValue, [digits, text(order)]), cost)
    };
    let found = KINDS.matches(cell).into_iter().flat_map(|kind| match kind {
        0 => vec![Template::new(day_of_year(), 3.0)],
        1 => vec![Template::new(week_date(cell), 3.0)],
        2 => {
            let padded = || call(Function::PadLeft, [extract(SEVEN_DIGITS), int(8)]);
            vec![
                read(padded(), "MMDDYYYY", 3.0),
                read(padded(), "DDMMYYYY", 3.2),
            ]
        }
        _ => {
            let joined = || call(Function::RegexExtractAll, [X, text(r"\d+"), text("/")]);
            vec![read(joined(), "MDY", 4.0), read(joined(), "DMY", 4.2)]
        }
    });
    found.collect()
}

fn extract(pattern: &str) -> Bound {
    call(Function::RegexExtract, [X, text(pattern)])
}

fn number(pattern: &str) -> Bound {
    call(Function::Value, [extract(pattern)])
}

fn day_of_year() -> Bound {
    let start = call(
        Function::Date,
        [number(r"^(\d{4})[ ./-]\d{1,3}$"), int(1), int(1)],
    );
    let days = call(Function::Subtract, [number(r"\d+$"), int(1)]);
    call(Function::Add, [start, days])
}

/// As ISO 8601 counts: the first week holds 4 January, and starts on a Monday.
fn week_date(cell: &str) -> Bound {
    let fourth = call(Function::Date, [number(r"(\d{4})-?W"), int(1), int(4)]);
    let first_monday = call(Function::StartOf, [fourth, text("week")]);
    let weeks = call(Function::Subtract, [number(r"\d-?W(\d\d?)"), int(1)]);
    let monday = call(
        Function::Add,
        [first_monday, call(Function::Multiply, [weeks, int(7)])],
    );
    let days = if WEEKDAYS.iter().any(|name| cell.contains(&name[..3])) {
        let cases = WEEKDAYS
            .iter()
            .zip(0..)
            .flat_map(|(name, days)| [text(&name[..3]), int(days)]);
        call(
            Function::Switch,
            std::iter::once(extract("[A-Z][a-z]{2}")).chain(cases),
        )
    } else {
        let day = call(Function::Coalesce, [number(r"W\d\d-?(\d)"), int(1)]);
        call(Function::Subtract, [day, int(1)])
    };
    call(Function::Add, [monday, days])
}
