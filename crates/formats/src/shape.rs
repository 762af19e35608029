//! What a cell looks like. Headers, notes and separators are told apart by this; types are not.

use reins_script::spelling::{
    DateOrder, DecimalMark, USUAL_LATEST_YEAR, means_missing, read_figure, read_instant,
    read_number, read_time,
};
use reins_script::units::Quantity;
use reins_script::{Spelling, Unit, Value};

/// Words that stand in for a value, and so do not make a row a header.
const STAND_INS: &[&str] = &[
    "unknown", "missing", "tbd", "tba", "pending", "absent", "?", "..", "...", "…", "*", "**",
    "inf", "infinity",
];
const AROUND_NUMBERS: &[char] = &[
    '$', '€', '£', '¥', '₹', '%', '<', '>', '~', '*', ' ', '\u{a0}',
];
const LONGEST_VALUE: usize = 48;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Blank,
    Missing,
    Word,
    /// A number that could also name a column.
    Year,
    Number,
    Temporal,
    Boolean,
    Address,
}

impl Shape {
    pub fn of(cell: &str) -> Shape {
        let cell = cell.trim();
        let is = |word: &&str| word.eq_ignore_ascii_case(cell);
        let is_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
        let is_mail = || {
            cell.split_once('@')
                .is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
        };
        match cell {
            "" => Shape::Blank,
            _ if means_missing(cell) || STAND_INS.iter().any(is) || is_error => Shape::Missing,
            _ if ["true", "false"].iter().any(is) => Shape::Boolean,
            _ if !cell.contains(' ') && (cell.contains("://") || is_mail()) => Shape::Address,
            _ if cell.len() > LONGEST_VALUE || !cell.bytes().any(|byte| byte.is_ascii_digit()) => {
                Shape::Word
            }
            _ if cell.len() == 4 && matches!(cell.parse(), Ok(1800..=2100)) => Shape::Year,
            _ if parse_number(cell).is_some() => Shape::Number,
            _ if is_temporal(cell) => Shape::Temporal,
            _ => Shape::Word,
        }
    }

    /// The kind of value, if the cell is one.
    pub fn value_class(self) -> Option<Shape> {
        match self {
            Shape::Blank | Shape::Missing | Shape::Word => None,
            Shape::Year => Some(Shape::Number),
            value => Some(value),
        }
    }
}

/// The cell as a number in either convention, whatever signs, scale or currency surround it.
pub fn parse_number(cell: &str) -> Option<f64> {
    [DecimalMark::Point, DecimalMark::Comma]
        .into_iter()
        .find_map(|mark| parse_number_with(cell, mark))
}

/// A measure such as `5 kg` or `30 days` is left out, since it often names a column.
fn parse_number_with(cell: &str, mark: DecimalMark) -> Option<f64> {
    let cell = cell.trim_matches(AROUND_NUMBERS);
    let figure = || {
        let figure = read_figure(cell, mark)?;
        let is_amount = |unit: Unit| matches!(unit.quantity(), Quantity::Money | Quantity::Share);
        figure
            .unit
            .map_or(figure.scale == 0, is_amount)
            .then_some(Value::Decimal(figure.number))
    };
    read_number(cell, Some(mark)).or_else(figure)?.as_f64()
}

fn is_temporal(cell: &str) -> bool {
    let spelling = |order| Spelling {
        date_order: Some(order),
        latest_year: Some(USUAL_LATEST_YEAR),
        ..Spelling::default()
    };
    read_time(cell).is_some()
        || [DateOrder::DayFirst, DateOrder::MonthFirst]
            .into_iter()
            .any(|order| read_instant(cell, &spelling(order)).is_some())
}

pub fn count_words(cell: &str) -> usize {
    cell.split_whitespace().take(100).count()
}
