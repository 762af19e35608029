//! A script: its steps and checks, and what it remembers of the tables that it was made on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::spelling::DecimalMark;
use crate::{Change, Check, Field, Layout, Output, Problem, Spelling, Step, Type};

/// Long lists of pairs, such as a recoding, by the name that a sentence gives them.
pub type Lists = BTreeMap<String, Vec<(String, String)>>;

/// Steps and checks, with what is needed to run them again on other files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
    /// Names for values that the steps hold, each with its present value.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, String>,
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<Output>,
    #[serde(skip_serializing_if = "Lists::is_empty")]
    pub lists: Lists,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seen: Vec<Seen>,
}

/// What the data decided when a step last wrote a table. A replay compares its own run with
/// this, and an export needs it to know the columns.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Seen {
    /// Counted from 1. With `op`, so that an entry is not taken for another step's.
    pub step: usize,
    pub op: String,
    pub table: String,
    pub rows: usize,
    pub unmatched: usize,
    pub became_missing: usize,
    /// Some row found several matches.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub multiplied: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unlisted: Vec<String>,
    /// Left out where the checker can tell them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Vec<InputColumn>>,
    /// Steps that do the same to these rows, for exported code, in which a row has no identity.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plain_steps: Option<Vec<Step>>,
}

/// A table that the script starts from, as it was when the script was made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    pub table: String,
    /// It takes any number of files or sheets, as a folder holds them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub several: bool,
    /// The column that names the file of each row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The options that a person chose for reading the file. The engine defines them.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub reading: serde_json::Map<String, serde_json::Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<InputColumn>,
    /// A script of format 1 has none, nor does a table that came from no file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// What a person answered when a file differed, by the topic of the question.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub answers: BTreeMap<String, String>,
}

/// A column's name, type and spelling, as a script remembers them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InputColumn {
    pub name: String,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Type>,
    #[serde(flatten)]
    pub spelling: Spelling,
}

impl InputColumn {
    /// A column of which only the name and the type are known.
    pub fn new(name: &str, kind: Option<Type>) -> InputColumn {
        InputColumn {
            name: name.to_owned(),
            kind,
            spelling: Spelling::default(),
        }
    }

    /// What a script may know of it.
    pub fn field(&self) -> Field {
        Field {
            name: self.name.clone(),
            kind: self.kind,
            unit: self.spelling.named_unit(),
            order: self.spelling.order.unwrap_or_default(),
        }
    }

    /// The mark that its cells showed. Decimals that needed no thousands marks had a point, but
    /// the values of `14%` and `27:15` have decimals that no cell had.
    pub fn decimal_mark(&self) -> Option<DecimalMark> {
        let had_decimals = match (self.kind, self.spelling.unit) {
            (Some(Type::Decimal | Type::Float), None) => true,
            (Some(Type::Decimal), Some(unit)) => !unit.is_written(),
            _ => false,
        };
        (self.spelling.decimal_mark).or(had_decimals.then_some(DecimalMark::Point))
    }
}

impl Script {
    /// A script with no checks and nothing remembered.
    pub fn new(steps: impl IntoIterator<Item = Step>) -> Script {
        Script {
            steps: steps.into_iter().collect(),
            ..Script::default()
        }
    }

    /// A script from its sentences, one on each line.
    pub fn parse(sentences: &str) -> Result<Script, Problem> {
        let lines = sentences.lines().filter(|line| !line.trim().is_empty());
        let steps = lines
            .enumerate()
            .map(|(index, line)| Step::parse(line).map_err(|problem| problem.at_step(index + 1)));
        Ok(Script::new(steps.collect::<Result<Vec<_>, _>>()?))
    }

    /// The text of each step, in order.
    pub fn sentences(&self) -> Vec<String> {
        self.steps.iter().map(|step| step.sentence().text).collect()
    }

    /// What is remembered of the step at an index from 0.
    pub fn seen_at(&self, index: usize) -> impl Iterator<Item = &Seen> {
        let op = self
            .steps
            .get(index)
            .map(|step| step.action.definition().op);
        self.seen
            .iter()
            .filter(move |seen| seen.step == index + 1 && Some(seen.op.as_str()) == op)
    }

    /// The script with a problem's fix made at its step, counted from 1.
    pub fn with_change(&self, step: usize, change: &Change) -> Script {
        let mut script = self.clone();
        let index = step.saturating_sub(1).min(script.steps.len());
        match change {
            Change::Expand(steps) => {
                let Some((last, before)) = steps.split_last() else {
                    return script;
                };
                script = script.with_change(step, &Change::Replace(last.clone()));
                for new in before.iter().rev() {
                    script = script.with_change(step, &Change::InsertBefore(new.clone()));
                }
            }
            Change::Replace(step) if index < script.steps.len() => {
                script.steps[index] = step.clone().in_place_of(&script.steps[index])
            }
            Change::Replace(step) | Change::InsertBefore(step) => {
                script.steps.insert(index, step.clone());
                script
                    .seen
                    .iter_mut()
                    .filter(|seen| seen.step > index)
                    .for_each(|seen| seen.step += 1);
            }
        }
        script
    }
}
