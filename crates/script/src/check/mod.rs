//! Checks: what a table must be like once the script has run. They are independent of the steps,
//! so a wrong script can fail them.

mod format;
pub mod kinds;
mod lower;
mod plain;
mod repair;
mod restate;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

pub use format::Format;
pub use kinds::{Evaluation, OtherTable, Rule, Shortcut};
pub use lower::at_start;
pub use repair::{Addition, Amendment};

use crate::{Code, Formula, Function, Problem, Sentence, sentence};

/// A rule on one table, and what happens when it is broken.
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
    /// It and its step come from one reading of the same words, so that it holds says nothing of
    /// whether they were read correctly. It guards later steps and later runs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub restates: bool,
}

/// One end of a range.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    AtLeast(Formula),
    Above(Formula),
    Below(Formula),
    AtMost(Formula),
    Exactly(Formula),
}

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

impl Check {
    /// A check on every row, which fails when it is broken.
    pub fn new(table: &str, rule: impl Into<Rule>) -> Check {
        Check {
            table: table.to_owned(),
            rule: rule.into(),
            only: None,
            warn: false,
            off: false,
            asked: None,
            restates: false,
        }
    }

    /// How it reads to a person. `parse` gives the check back.
    pub fn sentence(&self) -> Sentence {
        sentence::write_check(self)
    }

    /// Reads a sentence such as “In orders, id must be unique.”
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

    /// Its own table, and any that it compares that with.
    pub fn tables_read(&self) -> Vec<String> {
        let parts = self.sentence().parts.into_iter();
        let tables = parts.filter(|part| part.kind == sentence::PartKind::Table);
        tables.map(|part| part.value).unique().collect()
    }

    /// Whether the person stated it as a rule for the table, which no later request overrules.
    pub fn is_typed(&self) -> bool {
        let is_about_run = self.rule.definition().why.is_some()
            || matches!(self.rule, Rule::StatedTotal(_) | Rule::Unread(_));
        self.asked.is_none() && !self.off && !is_about_run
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
