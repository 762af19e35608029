//! A number of things, or a percentage of them.

use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Code, Formula, Function, Problem, Value};

/// Written as `5` or `10%`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Amount {
    Count(usize),
    Percent(Decimal),
}

impl Amount {
    /// How many that is, out of `total`. A percentage may give a fraction.
    pub fn of(self, total: Formula) -> Formula {
        match self {
            Amount::Count(count) => Formula::count(count),
            Amount::Percent(percent) => total.then(
                Function::Multiply,
                [Formula::Value(Value::Decimal(
                    percent / Decimal::ONE_HUNDRED,
                ))],
            ),
        }
    }
}

impl Default for Amount {
    fn default() -> Amount {
        Amount::Count(0)
    }
}

impl FromStr for Amount {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Amount, Problem> {
        let amount = match text.trim().strip_suffix('%') {
            Some(digits) => digits
                .trim()
                .parse()
                .ok()
                .filter(|n| (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(n))
                .map(Amount::Percent),
            None => text
                .trim()
                .parse::<u32>()
                .ok()
                .map(|count| Amount::Count(count as usize)),
        };
        amount.ok_or_else(|| {
            Problem::new(
                Code::BadStep,
                format!("{text} should be a whole number, or a percentage from 0% to 100%."),
            )
        })
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Amount::Count(count) => write!(f, "{count}"),
            Amount::Percent(percent) => write!(f, "{percent}%"),
        }
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Amount, D::Error> {
        crate::formula::deserialize_from_text(deserializer)
    }
}
