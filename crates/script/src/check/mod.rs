//! Checks: what a table must be like once the script has run. They are independent of the steps,
//! so a wrong script can fail them.

mod format;
mod lower;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use format::Format;
pub use lower::at_start;

use crate::steps::Target;
use crate::{Code, Formula, Function, Problem, Sentence, SortKey, sentence};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub table: String,
    #[serde(flatten)]
    pub rule: Rule,
    /// The check sees only the rows that meet this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<Formula>,
    /// Rows that break it give a warning, not a failure.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub warn: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub off: bool,
    /// The words of a request that it came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked: Option<String>,
}

/// A blank cell breaks only `Present`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Rule {
    Type {
        column: String,
        is: Target,
    },
    Format {
        column: String,
        format: Format,
    },
    Range {
        column: String,
        limits: Vec<Limit>,
    },
    Order {
        by: Vec<SortKey>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        per: Vec<String>,
    },
    Present {
        column: String,
    },
    Unique {
        columns: Vec<String>,
    },
    /// No two whole rows are the same.
    Distinct,
    Forbidden {
        column: String,
        values: Vec<String>,
        /// The values may not even be a part of a cell.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        within: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        any_case: bool,
    },
    Allowed {
        column: String,
        values: Vec<String>,
    },
    Relation {
        condition: Formula,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        per: Vec<String>,
    },
    Rows {
        limits: Vec<Limit>,
    },
    /// As many rows as a table had before the first step.
    SameRows {
        other: String,
    },
    /// The same sum as a column had before the first step.
    SameTotal {
        column: String,
        other: String,
        other_column: String,
    },
    /// As they were read, the rows add up to the row of totals that was left out of their file.
    StatedTotal {
        column: String,
    },
    Found {
        column: String,
        other: String,
        other_column: String,
    },
    /// A statement in free words, which a model judges.
    Judged {
        columns: Vec<String>,
        statement: String,
    },
    /// No step turns a value into a blank, or makes a blank from values.
    Kept {
        column: String,
    },
    /// No join gives a row several matches.
    Unrepeated,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    AtLeast(Formula),
    Above(Formula),
    Below(Formula),
    AtMost(Formula),
    Exactly(Formula),
}

/// Each kind with its sentence, in the notation of `sentence/template.rs`.
pub(crate) const SENTENCES: &[(&str, &str)] = &[
    (
        "type",
        "{column:column} $must hold <is|number=numbers|whole_number=whole numbers|text=text|date=dates|date_time=dates with times|time=times|yes_no=yes-or-no values>",
    ),
    ("format", format::SENTENCE),
    ("range", "{column:column} $must be $limits"),
    (
        "order",
        "the rows $must be in order of (by|, then |$key)$per",
    ),
    ("present", "{column:column} $must never be blank"),
    ("unique", "(columns| and |{:column}) $must be unique"),
    ("distinct", "the rows $must all differ"),
    (
        "forbidden",
        "{column:column} $must never <within|false=be|true=contain> (values| or |{:text})<any_case|false=|true=, in any letter case>",
    ),
    (
        "allowed",
        "{column:column} $must be one of (values|, |{:text})",
    ),
    (
        "relation",
        "it $must always hold that {condition:condition}$per",
    ),
    ("rows", "the number of rows $must be $limits"),
    (
        "same_rows",
        "there $must be as many rows as {other:table} had at the start",
    ),
    (
        "same_total",
        "the total of {column:column} $must be that of {other_column:column} in {other:table} at the start",
    ),
    (
        "stated_total",
        "{column:column} $must add up to the total in its file",
    ),
    (
        "found",
        "every {column:column} $must be found in {other_column:column} of {other:table}",
    ),
    (
        "judged",
        "(columns| and |{:column}) $must fit the words {statement:text}",
    ),
    ("kept", "{column:column} $must lose no value"),
    ("unrepeated", "a join $must repeat no row"),
];

impl Limit {
    /// The condition that a value within this limit meets.
    pub fn on(&self, value: Formula) -> Formula {
        let (test, limit) = self.parts();
        value.then(test, [limit.clone()])
    }

    /// The comparison, and what the value is compared with.
    pub fn parts(&self) -> (Function, &Formula) {
        match self {
            Limit::AtLeast(limit) => (Function::GreaterOrEqual, limit),
            Limit::Above(limit) => (Function::Greater, limit),
            Limit::Below(limit) => (Function::Less, limit),
            Limit::AtMost(limit) => (Function::LessOrEqual, limit),
            Limit::Exactly(limit) => (Function::Equal, limit),
        }
    }
}

impl Rule {
    /// The columns of its own table that it is about; none if it is about whole rows.
    pub fn columns(&self) -> Vec<&str> {
        let names: Vec<&str> = match self {
            Rule::Type { column, .. }
            | Rule::Format { column, .. }
            | Rule::Present { column }
            | Rule::Forbidden { column, .. }
            | Rule::Allowed { column, .. }
            | Rule::SameTotal { column, .. }
            | Rule::StatedTotal { column }
            | Rule::Found { column, .. }
            | Rule::Kept { column } => vec![column],
            Rule::Range { column, limits } => std::iter::once(column.as_str())
                .chain(limits.iter().flat_map(|limit| limit.parts().1.columns()))
                .collect(),
            Rule::Order { by, per } => (by.iter().map(|key| &key.column).chain(per))
                .map(String::as_str)
                .collect(),
            Rule::Unique { columns } | Rule::Judged { columns, .. } => {
                columns.iter().map(String::as_str).collect()
            }
            Rule::Relation { condition, per } => (condition.columns().into_iter())
                .chain(per.iter().map(String::as_str))
                .collect(),
            Rule::Distinct | Rule::Rows { .. } | Rule::SameRows { .. } | Rule::Unrepeated => {
                Vec::new()
            }
        };
        names.into_iter().unique().collect()
    }

    /// Whether it is about one figure for the table, so that no single row is at fault.
    pub fn is_summary(&self) -> bool {
        matches!(
            self,
            Rule::Rows { .. }
                | Rule::SameRows { .. }
                | Rule::SameTotal { .. }
                | Rule::StatedTotal { .. }
        )
    }
}

impl Check {
    pub fn new(table: &str, rule: Rule) -> Check {
        Check {
            table: table.to_owned(),
            rule,
            only: None,
            warn: false,
            off: false,
            asked: None,
        }
    }

    pub fn sentence(&self) -> Sentence {
        sentence::of_check(self)
    }

    pub fn parse(text: &str) -> Result<Check, Problem> {
        sentence::parse_check(text)
    }

    /// Every column that it needs, its rule's first.
    pub fn columns(&self) -> Vec<&str> {
        let in_condition = self.only.iter().flat_map(Formula::columns);
        self.rule
            .columns()
            .into_iter()
            .chain(in_condition)
            .unique()
            .collect()
    }

    /// Whether both test the same thing, whatever they do about it.
    pub fn is_like(&self, other: &Check) -> bool {
        (&self.table, &self.rule, &self.only) == (&other.table, &other.rule, &other.only)
    }

    pub(crate) fn from_json(json: Json) -> Result<Check, Problem> {
        serde_json::from_value(json).map_err(|error| {
            let why = error.to_string();
            let message = format!("The check cannot be read: {}.", why.trim_end_matches('.'));
            Problem::new(Code::BadSentence, message)
        })
    }
}
