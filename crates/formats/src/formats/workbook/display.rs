//! How a sheet shows a column: its values, the format that keeps their look, and its width.

use chrono::Timelike;
use itertools::Itertools;
use reins_script::spelling::format_value;
use reins_script::units::Quantity;
use reins_script::{Type, Unit, Value};
use reins_table::{Column, Values};

use crate::render::typed_values;

/// So many cells show how a column was typed, and how wide its text is.
const SAMPLE: usize = 1_000;
const MOST_DECIMALS: usize = 6;
/// Spreadsheets round a number in the format General to so many signs.
const GENERAL_WIDTH: usize = 11;
/// The first is taken where none fits.
const DAYS: [&str; 13] = [
    "yyyy-mm-dd",
    "yyyy/mm/dd",
    "dd/mm/yyyy",
    "mm/dd/yyyy",
    "d/m/yyyy",
    "m/d/yyyy",
    "dd.mm.yyyy",
    "d.m.yyyy",
    "dd-mm-yyyy",
    "dd mmm yyyy",
    "d mmm yyyy",
    "d mmmm yyyy",
    "mmm d, yyyy",
];

pub struct Display {
    pub values: Values,
    /// The number format, unless that is General.
    pub code: Option<String>,
    /// Its values are hours, which a sheet holds as days.
    pub is_duration: bool,
    /// In characters.
    pub width: usize,
}

impl Display {
    /// `all` are the workbook's columns. A computed amount takes its look from a typed one.
    pub fn of(column: &Column, all: &[&Column]) -> Display {
        let is_word = |cell: &String| cell.to_lowercase().parse::<bool>().is_err();
        let values = match column.kind() {
            Type::Boolean if sample(column).iter().any(is_word) => column.text_values(),
            kind if kind.is_number() => column.stored_values().into_owned(),
            _ => typed_values(column),
        };
        let kind = values.kind().unwrap_or_default();
        let is_duration = kind.is_number() && column.unit().is_some_and(Unit::is_duration);
        let (code, width) = match kind {
            _ if is_duration => show_duration(&values),
            Type::Integer | Type::Decimal | Type::Float => show_number(column, &values, all),
            Type::Date | Type::Time | Type::DateTime => show_moment(column, &values),
            Type::Boolean => (None, "FALSE".len()),
            // Text stays text even when somebody edits the cell.
            Type::Text => {
                let cells = sample(column);
                let lines = cells.iter().flat_map(|cell| cell.lines());
                let width = lines.map(|line| line.chars().count()).max();
                (values.kind().map(|_| "@".to_owned()), width.unwrap_or(0))
            }
        };
        Display {
            values,
            code,
            is_duration,
            width,
        }
    }
}

fn sample_rows(column: &Column) -> impl Iterator<Item = usize> + '_ {
    let rows = (0..column.len()).step_by(column.len().div_ceil(SAMPLE).max(1));
    rows.filter(|row| !column.value(*row).is_blank())
}

fn sample(column: &Column) -> Vec<String> {
    let cell = |row| column.cell(row).trim().to_owned();
    sample_rows(column).map(cell).collect()
}

/// How many digits the largest value has before its point. A number that does not fit shows as ####.
fn count_digits(values: &Values, factor: f64) -> usize {
    let sizes = values.iter().filter_map(|value| value.as_f64());
    format!("{:.0}", sizes.map(f64::abs).fold(0.0, f64::max) * factor).len()
}

fn show_duration(values: &Values) -> (Option<String>, usize) {
    let mut hours = values.iter().filter_map(|value| value.as_f64());
    let code = match hours.any(|hours| (hours * 3600.0).round() % 60.0 != 0.0) {
        true => "[h]:mm:ss",
        false => "[h]:mm",
    };
    (Some(code.to_owned()), count_digits(values, 1.0) + 7)
}

fn show_number(column: &Column, values: &Values, all: &[&Column]) -> (Option<String>, usize) {
    let unit = column.unit();
    let quantity = unit.map(Unit::quantity);
    let (is_share, is_money) = (
        quantity == Some(Quantity::Share),
        quantity == Some(Quantity::Money),
    );
    let scale = match values.iter().find(|value| !value.is_blank()) {
        Some(Value::Integer(_)) => Some(0),
        Some(Value::Decimal(number)) => Some(number.scale() as usize),
        _ => None,
    };
    let decimals = scale
        .map(|scale| scale.saturating_sub(if is_share { 2 } else { 0 }))
        .filter(|decimals| *decimals <= MOST_DECIMALS)
        .or((is_share || is_money).then_some(2));
    let is_grouped = is_money || !is_share && column.reading().spelling.decimal_mark.is_some();
    let whole = if is_grouped { "#,##0" } else { "0" };
    let digits = match decimals {
        None => "General".to_owned(),
        Some(0) => whole.to_owned(),
        Some(decimals) => format!("{whole}.{}", "0".repeat(decimals)),
    };
    let positive = match unit {
        None => digits,
        Some(_) if is_share => format!("{digits}%"),
        Some(unit) if !is_money || !leads(unit, all) => format!("{digits} \"{unit}\""),
        Some(unit) if unit.symbol().ends_with(char::is_alphabetic) => {
            format!("\"{unit} \"{digits}")
        }
        Some(unit) => format!("\"{unit}\"{digits}"),
    };
    let code = match sample(column).iter().any(|cell| cell.ends_with(')')) {
        true => format!("{positive}_);({positive})"),
        false => positive,
    };
    let whole = count_digits(values, if is_share { 100.0 } else { 1.0 });
    let number = decimals.map_or(GENERAL_WIDTH, |decimals| whole + whole / 3 + decimals + 2);
    let sign = unit.map_or(0, |unit| unit.symbol().chars().count() + 1);
    (Some(code).filter(|code| code != "General"), number + sign)
}

/// Whether a currency stands before its digits.
fn leads(currency: Unit, all: &[&Column]) -> bool {
    let is_sign = |letter: char| !letter.is_ascii_digit() && !" +-−().,".contains(letter);
    let leads_in = |cell: String| Some(cell.find(is_sign)? < cell.find(char::is_numeric)?);
    let typed = (all.iter()).filter(|own| own.is_as_typed() && own.unit() == Some(currency));
    let mut cells = typed.flat_map(|column| sample(column));
    (cells.find_map(leads_in)).unwrap_or(currency.has_decimal_point())
}

fn show_moment(column: &Column, values: &Values) -> (Option<String>, usize) {
    let cells = sample_rows(column).map(|row| (column.cell(row), values.get(row)));
    let cells = cells.collect_vec();
    let fits = |pattern: &&str| {
        let is_typed_so =
            |cell: &str, value| cell.trim().starts_with(&format_value(value, pattern));
        (cells.iter()).all(|(cell, value)| is_typed_so(cell, value))
    };
    let day = DAYS.into_iter().find(fits).unwrap_or(DAYS[0]);
    // A bare slash would follow the reader's own settings.
    let escaped = day.replace('/', "\\/").replace('.', "\\.");
    let has_seconds = cells.iter().any(|(cell, _)| cell.matches(':').count() > 1)
        || (values.iter()).any(|value| value.as_time().is_some_and(|time| time.second() > 0));
    let clock = if has_seconds { "hh:mm:ss" } else { "hh:mm" };
    let code = match values.kind() {
        Some(Type::Date) => escaped,
        Some(Type::Time) => clock.to_owned(),
        _ => format!("{escaped} {clock}"),
    };
    let width = code.replace('\\', "").len() + if day.contains("mmmm") { 6 } else { 2 };
    (Some(code), width)
}
