//! One formula language for filters, computed columns, conditions, checks and learned programs.

mod evaluate;
mod functions;
mod negation;
mod ordering;
mod parse;
mod print;
mod resolve;
mod units;

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use evaluate::{Bound, Rewrites};
pub use functions::{
    Body, Computed, Fault, Function, Lazy, TimeUnit, Window, mean_of, pattern, replacement,
    unit_named,
};
pub use negation::{negate, opposite};
pub use ordering::undecided;
pub use parse::is_word_letter;
pub(crate) use parse::{Cursor, formula_at};
pub(crate) use print::bracket_name;
pub use print::{quoted, written_name};
pub use resolve::Context;
pub use units::Measured;

use crate::{Problem, Value};

/// Operators are calls too, named by their symbol.
#[derive(Debug, Clone, PartialEq)]
pub enum Formula {
    Value(Value),
    Column(String),
    Call(Function, Vec<Formula>),
}

impl Formula {
    /// A missing value, written `""`.
    pub const BLANK: Formula = Formula::Value(Value::Blank);

    /// A row's cell in the column of this name.
    pub fn column(name: impl Into<String>) -> Formula {
        Formula::Column(name.into())
    }

    /// A constant.
    pub fn value(value: impl Into<Value>) -> Formula {
        Formula::Value(value.into())
    }

    /// A constant whole number.
    pub fn count(count: usize) -> Formula {
        Formula::Value(Value::count(count))
    }

    /// `function(arguments…)`.
    pub fn call(function: Function, arguments: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::Call(function, arguments.into_iter().collect())
    }

    /// `function(self, rest…)`.
    pub fn then(self, function: Function, rest: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::call(function, std::iter::once(self).chain(rest))
    }

    /// All of the conditions; true if there are none.
    pub fn all(conditions: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::connect(Function::And, conditions, true)
    }

    /// Any of the conditions; false if there are none.
    pub fn any(conditions: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::connect(Function::Or, conditions, false)
    }

    fn connect(
        function: Function,
        conditions: impl IntoIterator<Item = Formula>,
        empty: bool,
    ) -> Formula {
        match conditions.into_iter().at_most_one() {
            Ok(only) => only.unwrap_or(Formula::value(empty)),
            Err(several) => Formula::call(function, several),
        }
    }

    /// True where this condition is false or unknown.
    pub fn fails(self) -> Formula {
        self.then(Function::Coalesce, [Formula::value(false)])
            .then(Function::Not, [])
    }

    /// The columns that it reads, each once.
    pub fn columns(&self) -> Vec<&str> {
        match self {
            Formula::Value(_) => Vec::new(),
            Formula::Column(name) => vec![name],
            Formula::Call(_, arguments) => arguments
                .iter()
                .flat_map(Formula::columns)
                .unique()
                .collect(),
        }
    }

    /// The formula with each column replaced by what `replace` gives for it.
    pub fn map_columns(&self, replace: &dyn Fn(&str) -> Formula) -> Formula {
        match self {
            Formula::Value(_) => self.clone(),
            Formula::Column(name) => replace(name),
            Formula::Call(function, arguments) => Formula::Call(
                *function,
                arguments.iter().map(|a| a.map_columns(replace)).collect(),
            ),
        }
    }

    pub(crate) fn mentions_blank(&self) -> bool {
        match self {
            Formula::Value(value) => value.is_blank() || value.as_text().is_empty(),
            Formula::Column(_) => false,
            Formula::Call(_, arguments) => arguments.iter().any(Formula::mentions_blank),
        }
    }

    /// Whether this call itself looks at other rows, as `SUM(x)` and `PREVIOUS(x)` do.
    pub fn spans_rows(&self) -> bool {
        match self {
            Formula::Call(function, arguments) => match function.body() {
                Body::Fold(_) => arguments.len() == 1,
                Body::Summary(_) | Body::Window(_) => true,
                Body::Row(_) | Body::Text(_) | Body::Lazy(_) => false,
            },
            _ => false,
        }
    }

    /// Whether any part of it looks at other rows.
    pub fn uses_other_rows(&self) -> bool {
        self.spans_rows()
            || matches!(self, Formula::Call(_, arguments) if arguments.iter().any(Formula::uses_other_rows))
    }

    /// Whether it gives one value for a whole group of rows, given the columns that they share.
    pub fn is_summary(&self, shared: &[String]) -> bool {
        match self {
            Formula::Value(_) => true,
            Formula::Column(name) => shared.contains(name),
            Formula::Call(function, _) if matches!(function.body(), Body::Window(_)) => false,
            Formula::Call(_, arguments) => {
                self.spans_rows() || arguments.iter().all(|a| a.is_summary(shared))
            }
        }
    }

    /// The function and the column, if this is `FIRST`, `LAST` or `ONLY` of one column.
    pub fn picks_cell(&self) -> Option<(Function, &str)> {
        match self {
            Formula::Call(
                function @ (Function::First | Function::Last | Function::Only),
                arguments,
            ) => match arguments.as_slice() {
                [Formula::Column(name)] => Some((*function, name)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The column whose cells this reads as they were typed, if it is `TEXT(column)`.
    pub fn typed_text(&self) -> Option<&str> {
        match self {
            Formula::Call(Function::Text, arguments) => match arguments.as_slice() {
                [Formula::Column(name)] => Some(name),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Default for Formula {
    fn default() -> Formula {
        Formula::BLANK
    }
}

impl FromStr for Formula {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Formula, Problem> {
        parse::parse_formula(text)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&print::print_formula(self))
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Formula, D::Error> {
        deserialize_from_text(deserializer)
    }
}

/// Reads a field from its text, which may be a bare number in a file written by hand.
pub(crate) fn deserialize_from_text<'de, D: Deserializer<'de>, T: FromStr<Err = Problem>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let written = serde_json::Value::deserialize(deserializer)?;
    written
        .as_str()
        .map_or_else(|| written.to_string().parse(), str::parse)
        .map_err(serde::de::Error::custom)
}
