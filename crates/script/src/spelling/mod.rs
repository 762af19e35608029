//! How people spell numbers, dates and yes-or-no values, and what those spellings mean.

mod band;
mod date;
mod duration;
mod figure;
mod names;
mod number;
mod pattern;
mod period;
mod span;
mod zone;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use band::{read_band, split_leading_number};
pub use date::{is_standard_date, read_date, read_date_time, read_time};
pub use duration::write_duration;
pub use figure::{
    Figure, MINUS_SIGNS, MONEY_SCALES, SCALES, SIDES, Side, TRIANGLES, is_figure, read_figure,
    read_figure_among_others,
};
pub use names::{MONTHS, WEEKDAYS, month_name, weekday_name};
pub use number::{in_plain_signs, plain_number, read_number, read_number_within};
pub use pattern::{DatePart, NumberPattern, date_parts, format_value, read_with_pattern};
pub use period::{read_period, read_time_of_year, write_period};
pub(crate) use span::{read_slot_start, read_start, read_start_in_year};
pub use zone::{may_be_slot, read_instant, split_zone, zone_named};

use crate::{Order, Type, Unit, Value};

/// The conventions of one column. Where one is `None`, only cells that do not need it are read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Spelling {
    /// `None` reads plain numbers alone: a point, and no thousands marks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decimal_mark: Option<DecimalMark>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
    /// A year of two digits is the last such year up to this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latest_year: Option<i32>,
    /// What the values are in. Where it is set, cells may have signs, scales and units around them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub unit: Option<Unit>,
    /// Credits stand against amounts with no mark, as on a card's statement. Otherwise debits are negative.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub negative_credits: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zones: Option<Zones>,
    /// Of text. Only a script remembers it: a column works it out from its cells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
}

/// What a column's times say of their zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Zones {
    Utc,
    Offsets,
}

/// The sign before the decimals. The other one may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// Which comes first in a date such as `03/04/2024`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// The rule for two-digit years where nothing states another.
pub const USUAL_LATEST_YEAR: i32 = 2049;

const MISSING: &[&str] = &[
    "n/a", "na", "#n/a", "n.a.", "null", "nan", "none", "nil", "-", "--", "–", "—", ".", "\\n",
];
/// The pairs of words that make a column one of yes-or-no values.
pub const YES_AND_NO: &[[&str; 2]] = &[
    ["true", "false"],
    ["yes", "no"],
    ["y", "n"],
    ["wahr", "falsch"],
    ["vrai", "faux"],
    ["verdadero", "falso"],
];
/// Pairs that mean yes and no only in a column that is said to hold such values.
const ALSO_YES_AND_NO: &[[&str; 2]] = &[["t", "f"], ["1", "0"], ["ja", "nein"], ["oui", "non"]];

fn is_among(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Whether the cell stands for a missing value in a column of numbers or dates.
pub fn means_missing(text: &str) -> bool {
    let text = text.trim();
    text.is_empty() || is_among(text, MISSING)
}

/// Reads yes, no, true, false and their short forms.
pub fn read_boolean(text: &str) -> Option<bool> {
    let text = text.trim();
    let pair = YES_AND_NO
        .iter()
        .chain(ALSO_YES_AND_NO)
        .find(|pair| is_among(text, *pair))?;
    Some(pair[0].eq_ignore_ascii_case(text))
}

impl Spelling {
    /// The unit that the values are in. Signs and scales alone make none.
    pub fn named_unit(&self) -> Option<Unit> {
        (self.unit).filter(|unit| ![Unit::number(), Unit::anything()].contains(unit))
    }

    /// What a cell of a column of this type means, or `None` if it is not of the type.
    pub fn read(&self, text: &str, kind: Type) -> Option<Value> {
        let value = match kind {
            Type::Text if text.trim().is_empty() => Some(Value::Blank),
            Type::Text => return Some(Value::text(text)),
            Type::Integer => self.read_number(text).and_then(|number| {
                let whole = Value::Integer(number.as_i64()?);
                (whole == number).then_some(whole)
            }),
            Type::Decimal => (self.read_number(text))
                .and_then(|n| n.as_decimal())
                .map(Value::Decimal),
            Type::Float => (self.read_number(text))
                .and_then(|n| n.as_f64())
                .map(Value::float),
            Type::Boolean => read_boolean(text).map(Value::Boolean),
            Type::Date if self.unit.is_some() => read_period(text, self.latest_year)
                .filter(|(_, unit)| self.unit == Some(*unit))
                .map(|(first, _)| Value::Date(first)),
            Type::Date => read_date(text, self).map(Value::Date),
            Type::DateTime if self.zones.is_some() => read_instant(text, self).map(Value::Zoned),
            Type::Time => read_time(text).map(Value::Time),
            Type::DateTime => read_date_time(text, self).map(Value::DateTime),
        };
        value.or_else(|| means_missing(text).then_some(Value::Blank))
    }

    fn read_number(&self, text: &str) -> Option<Value> {
        let Some(unit) = self.unit else {
            return read_number(text, self.decimal_mark);
        };
        let figure =
            read_figure_among_others(text, self.decimal_mark.unwrap_or(DecimalMark::Point))?;
        let negative = if self.negative_credits {
            Side::Credit
        } else {
            Side::Debit
        };
        let number = figure.in_unit(unit)?;
        Some(Value::Decimal(if figure.side == Some(negative) {
            -number
        } else {
            number
        }))
    }
}
