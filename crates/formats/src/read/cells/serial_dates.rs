//! Dates that lost their format, and show as the days that a spreadsheet counts.

use std::ops::Range;

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use reins_script::Type;
use reins_table::{Column, build_text};

use super::sample::sample_cells;
use crate::found::{FoundTable, Notice};
use crate::options::ReadOptions;
use crate::shape::Shape;

/// March 1900, from when spreadsheets count rightly, to the year 9999.
const CALENDAR: Range<f64> = 61.0..2_958_466.0;
/// The years 1927 to 2064, for a column whose name or other cells speak of dates.
const LIKELY: Range<f64> = 10_000.0..60_000.0;
/// The years 2000 to 2034, for any other.
const RECENT: Range<f64> = 36_526.0..49_310.0;
const DATE_WORDS: &str = "date datum day fecha datetime timestamp dob born birthday due at";
const NUMBER_WORDS: &str = "amount balance code cost count id income km mileage miles no number pay plz \
    population postcode price revenue salary sales total value wage zip";

fn parse_days(cell: &str) -> Option<f64> {
    cell.trim().replace(',', ".").parse().ok()
}

fn to_date(cell: &str) -> Option<String> {
    let seconds = parse_days(cell).filter(|days| CALENDAR.contains(days))? * 86_400.0;
    let start = NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN);
    let moment = start + TimeDelta::seconds(seconds.round() as i64);
    Some(match moment.time() {
        NaiveTime::MIN => moment.date().to_string(),
        _ => moment.to_string(),
    })
}

pub fn convert(found: &mut FoundTable) {
    let dated = |name: &String| {
        let column = found.table.column(name).ok()?;
        let cell = |row| {
            let cell = column.cell(row);
            to_date(&cell).map_or(cell, Into::into)
        };
        Some(Column::from_text(name, build_text(column.len(), cell)))
    };
    let columns = found
        .options
        .serial_dates
        .iter()
        .filter_map(dated)
        .collect();
    found.replace_columns(columns);
}

pub fn notice(column: &Column, options: &ReadOptions) -> Option<Notice> {
    if !column.kind().is_number() && column.kind() != Type::Text || column.reading().doubt.is_some()
    {
        return None;
    }
    let name = column.name().to_lowercase();
    let speaks_of = |words: &str| {
        let mut own = name.split(|c: char| !c.is_alphabetic());
        own.any(|word| words.split(' ').any(|known| known == word))
    };
    let (dates, numbers): (Vec<_>, Vec<_>) =
        (sample_cells(column).into_iter()).partition(|cell| Shape::of(cell) == Shape::Temporal);
    let range = match !dates.is_empty() || speaks_of(DATE_WORDS) || name.ends_with("date") {
        true => LIKELY,
        false if numbers.len() > 1 && !speaks_of(NUMBER_WORDS) => RECENT,
        false => return None,
    };
    let is_day = |cell: &String| parse_days(cell).is_some_and(|days| range.contains(&days));
    let first = numbers.first().filter(|_| numbers.iter().all(is_day))?;
    let text = format!(
        "{} holds numbers such as {first}, which may be dates as a spreadsheet counts them ({}).",
        column.name(),
        to_date(first)?
    );
    let options = options.with(|options| options.serial_dates.push(column.name().to_owned()));
    Some(Notice::new(text).offering("Read them as dates", options))
}
