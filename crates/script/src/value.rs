//! The types of columns, and single values.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime};
use compact_str::CompactString;
use rust_decimal::Decimal;
use rust_decimal::prelude::{FromPrimitive, ToPrimitive};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::wording::{composed, without_accents};

/// What the values of a column are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Type {
    #[default]
    Text,
    Integer,
    Decimal,
    Float,
    Boolean,
    Date,
    Time,
    DateTime,
}

impl Type {
    /// Integer, decimal or float.
    pub fn is_number(self) -> bool {
        matches!(self, Type::Integer | Type::Decimal | Type::Float)
    }

    /// Whether values of this type fall on a day.
    pub fn is_day(self) -> bool {
        matches!(self, Type::Date | Type::DateTime)
    }

    /// The narrowest type that holds values of both.
    pub fn unify(self, other: Type) -> Type {
        match (self, other) {
            (a, b) if a == b => a,
            (Type::Float, n) | (n, Type::Float) if n.is_number() => Type::Float,
            (a, b) if a.is_number() && b.is_number() => Type::Decimal,
            (a, b) if a.is_day() && b.is_day() => Type::DateTime,
            _ => Type::Text,
        }
    }

    /// Completes "this column holds …".
    pub fn plural(self) -> &'static str {
        match self {
            Type::Text => "text",
            Type::Integer => "whole numbers",
            Type::Decimal | Type::Float => "numbers",
            Type::Boolean => "yes-or-no values",
            Type::Date => "dates",
            Type::Time => "times",
            Type::DateTime => "dates with times",
        }
    }
}

/// One cell's meaning. Text is never empty and a float is always finite: both are `Blank`.
#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Blank,
    Text(CompactString),
    Integer(i64),
    Decimal(Decimal),
    Float(f64),
    Boolean(bool),
    Date(NaiveDate),
    Time(NaiveTime),
    DateTime(NaiveDateTime),
    /// A date and time with an offset. Its parts are those that were written, and two of them compare
    /// and subtract as instants.
    Zoned(DateTime<FixedOffset>),
}

impl Value {
    /// An empty text gives a blank.
    #[inline]
    pub fn text(text: impl Into<CompactString>) -> Value {
        let text = text.into();
        if text.is_empty() {
            Value::Blank
        } else {
            Value::Text(text)
        }
    }

    /// A number that is not finite gives a blank.
    pub fn float(number: f64) -> Value {
        if number.is_finite() {
            Value::Float(number + 0.0)
        } else {
            Value::Blank
        }
    }

    /// An integer from a length or a position.
    pub fn count(count: usize) -> Value {
        Value::Integer(count as i64)
    }

    /// A blank has no type.
    #[inline]
    pub fn kind(&self) -> Option<Type> {
        Some(match self {
            Value::Blank => return None,
            Value::Text(_) => Type::Text,
            Value::Integer(_) => Type::Integer,
            Value::Decimal(_) => Type::Decimal,
            Value::Float(_) => Type::Float,
            Value::Boolean(_) => Type::Boolean,
            Value::Date(_) => Type::Date,
            Value::Time(_) => Type::Time,
            Value::DateTime(_) | Value::Zoned(_) => Type::DateTime,
        })
    }

    /// Whether the value is missing.
    #[inline]
    pub fn is_blank(&self) -> bool {
        matches!(self, Value::Blank)
    }

    /// A blank, which is unknown, is not true.
    #[inline]
    pub fn is_true(&self) -> bool {
        matches!(self, Value::Boolean(true))
    }

    /// The value in its standard spelling; a blank is empty.
    #[inline]
    pub fn as_text(&self) -> Cow<'_, str> {
        match self {
            Value::Blank => Cow::Borrowed(""),
            Value::Text(text) => Cow::Borrowed(text),
            other => Cow::Owned(other.to_string()),
        }
    }

    /// Any number, perhaps rounded.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Value::Integer(n) => Some(*n as f64),
            Value::Decimal(n) => Some(n.mantissa() as f64 / 10f64.powi(n.scale() as i32)),
            Value::Float(n) => Some(*n),
            _ => None,
        }
    }

    /// A float gives its 15 significant digits, so that 2.675 rounds as it reads.
    pub fn as_decimal(&self) -> Option<Decimal> {
        match self {
            Value::Integer(n) => Some(Decimal::from(*n)),
            Value::Decimal(n) => Some(*n),
            Value::Float(n) => Decimal::from_f64(significant(*n)),
            _ => None,
        }
    }

    /// The whole part of a number.
    #[inline]
    pub fn as_i64(&self) -> Option<i64> {
        match self {
            Value::Integer(n) => Some(*n),
            other => other.as_decimal()?.trunc().to_i64(),
        }
    }

    /// A date is taken at midnight.
    pub fn as_date_time(&self) -> Option<NaiveDateTime> {
        match self {
            Value::Date(day) => Some(day.and_time(NaiveTime::MIN)),
            Value::DateTime(moment) => Some(*moment),
            Value::Zoned(instant) => Some(instant.naive_local()),
            _ => None,
        }
    }

    /// Two moments on one clock, so that the time between them is their difference.
    pub fn on_one_clock(&self, other: &Value) -> Option<(NaiveDateTime, NaiveDateTime)> {
        match (self, other) {
            (Value::Zoned(a), Value::Zoned(b)) => {
                Some((a.naive_local(), b.with_timezone(a.offset()).naive_local()))
            }
            _ => self.as_date_time().zip(other.as_date_time()),
        }
    }

    /// The day of a date or a date with a time.
    pub fn as_date(&self) -> Option<NaiveDate> {
        self.as_date_time().map(|moment| moment.date())
    }

    /// The time of day, of a value that has one.
    pub fn as_time(&self) -> Option<NaiveTime> {
        match self {
            Value::Time(time) => Some(*time),
            other => other.as_date_time().map(|moment| moment.time()),
        }
    }

    /// The order of two values, or `None` if one is blank or they are of unlike types.
    pub fn compare(&self, other: &Value) -> Option<Ordering> {
        match (self, other) {
            (Value::Integer(a), Value::Integer(b)) => Some(a.cmp(b)),
            (Value::Text(a), Value::Text(b)) => {
                Some(alphabetical(a, b).then_with(|| composed(a).cmp(&composed(b))))
            }
            (Value::Boolean(a), Value::Boolean(b)) => Some(a.cmp(b)),
            (Value::Time(a), Value::Time(b)) => Some(a.cmp(b)),
            (Value::Float(_), _) | (_, Value::Float(_)) => {
                compare_floats(self.as_f64()?, other.as_f64()?)
            }
            (Value::Date(_) | Value::DateTime(_) | Value::Zoned(_), _) => {
                self.on_one_clock(other).map(|(a, b)| a.cmp(&b))
            }
            _ => Some(self.as_decimal()?.cmp(&other.as_decimal()?)),
        }
    }

    /// The order for sorting: blanks come last.
    pub fn order(&self, other: &Value) -> Ordering {
        let rank = |value: &Value| value.kind().map_or(u8::MAX, |kind| kind as u8);
        self.compare(other)
            .unwrap_or_else(|| rank(self).cmp(&rank(other)))
    }

    /// What text sorts by: its letters without case or accents.
    pub fn sort_key(text: &str) -> Cow<'_, str> {
        if text
            .bytes()
            .all(|b| b.is_ascii() && !b.is_ascii_uppercase())
        {
            return Cow::Borrowed(text);
        }
        Cow::Owned(without_accents(&composed(text)).to_lowercase())
    }
}

fn alphabetical(a: &str, b: &str) -> Ordering {
    if a.is_ascii() && b.is_ascii() {
        let lower = |byte: u8| byte.to_ascii_lowercase();
        return a.bytes().map(lower).cmp(b.bytes().map(lower));
    }
    Value::sort_key(a).cmp(&Value::sort_key(b))
}

/// Floats that are shown alike are equal, so that 0.1 * 3 / 3 is 0.1.
fn compare_floats(a: f64, b: f64) -> Option<Ordering> {
    if a != b && (a - b).abs() <= a.abs() * 1e-14 {
        return significant(a).partial_cmp(&significant(b));
    }
    a.partial_cmp(&b)
}

fn significant(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Blank, Value::Blank) => true,
            (Value::Text(a), Value::Text(b)) => {
                a == b || !b.is_ascii() && !a.is_ascii() && composed(a) == composed(b)
            }
            _ => self.compare(other) == Some(Ordering::Equal),
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Value::Blank => {}
            Value::Text(text) => composed(text).hash(state),
            Value::Zoned(instant) => instant.naive_utc().hash(state),
            Value::Boolean(flag) => flag.hash(state),
            Value::Time(time) => time.hash(state),
            Value::Date(_) | Value::DateTime(_) => self.as_date_time().hash(state),
            number => number.as_decimal().hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Blank => Ok(()),
            Value::Text(text) => f.write_str(text),
            Value::Integer(n) => n.fmt(f),
            Value::Decimal(n) if n.is_zero() => n.abs().fmt(f),
            Value::Decimal(n) => n.fmt(f),
            Value::Float(n) if *n != 0.0 && !(1e-9..1e21).contains(&n.abs()) => {
                write!(f, "{:e}", significant(*n))
            }
            Value::Float(n) => significant(*n).fmt(f),
            Value::Boolean(flag) => flag.fmt(f),
            Value::Date(day) => day.fmt(f),
            Value::Time(time) => time.fmt(f),
            Value::DateTime(moment) => moment.fmt(f),
            Value::Zoned(instant) if instant.offset().local_minus_utc() == 0 => {
                instant.naive_local().fmt(f)
            }
            Value::Zoned(instant) => write!(f, "{}{}", instant.naive_local(), instant.offset()),
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Value {
        Value::Boolean(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Value {
        Value::Integer(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::text(text)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Blank, Into::into)
    }
}
