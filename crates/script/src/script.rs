//! A script, and its file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Change, Check, Code, Problem, Spelling, Step, Type};

/// The version of the script file that this release writes.
const FORMAT: u32 = 1;
const MOST_BYTES: usize = 64 << 20;

/// Long lists of pairs, such as a recoding, by the name that a sentence gives them.
pub type Lists = BTreeMap<String, Vec<(String, String)>>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Script {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    #[serde(skip_serializing_if = "Lists::is_empty")]
    pub lists: Lists,
}

/// A table that the script starts from, as it was when the script was made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    pub table: String,
    /// The options that a person chose for reading the file. The engine defines them.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub reading: serde_json::Map<String, serde_json::Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<InputColumn>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InputColumn {
    pub name: String,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<Type>,
    #[serde(flatten)]
    pub spelling: Spelling,
}

impl Script {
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

    pub fn sentences(&self) -> Vec<String> {
        self.steps.iter().map(|step| step.sentence().text).collect()
    }

    /// The script with a problem's fix made at its step, counted from 1.
    pub fn changed(&self, step: usize, change: &Change) -> Script {
        let mut script = self.clone();
        let index = step.saturating_sub(1).min(script.steps.len());
        match change {
            Change::Replace(step) if index < script.steps.len() => {
                script.steps[index] = step.clone()
            }
            Change::Replace(step) | Change::InsertBefore(step) => {
                script.steps.insert(index, step.clone())
            }
        }
        script
    }

    pub fn to_toml(&self) -> Result<String, Problem> {
        let body = toml::to_string(self).map_err(|error| {
            Problem::new(
                Code::Internal,
                format!("The script could not be written: {error}."),
            )
        })?;
        Ok(format!("format = {FORMAT}\n\n{body}"))
    }

    pub fn from_toml(text: &str) -> Result<Script, Problem> {
        let bad = |why: &str| {
            Problem::new(
                Code::BadScript,
                format!(
                    "This is not a script that Reins can read: {}",
                    why.trim_end()
                ),
            )
        };
        if text.len() > MOST_BYTES {
            return Err(bad("it is larger than 64 MB."));
        }
        let mut file: toml::Table = text
            .parse()
            .map_err(|error: toml::de::Error| bad(&error.to_string()))?;
        match file.remove("format").and_then(|format| format.as_integer()) {
            Some(format) if format > FORMAT.into() => {
                let message = format!(
                    "This script has format {format}, and this Reins reads up to format {FORMAT}. Update Reins to open it."
                );
                return Err(Problem::new(Code::BadScript, message));
            }
            Some(1..) => {}
            _ => {
                return Err(bad(&format!(
                    "its first line should be `format = {FORMAT}`."
                )));
            }
        }
        // Steps are read one by one, so that a problem can name its step.
        let steps = file
            .remove("steps")
            .unwrap_or(toml::Value::Array(Vec::new()));
        let steps: Vec<serde_json::Value> = steps
            .try_into()
            .map_err(|error: toml::de::Error| bad(error.message()))?;
        let steps = steps.into_iter().enumerate().map(|(index, step)| {
            Step::from_json(step).map_err(|problem| problem.at_step(index + 1))
        });
        let steps = steps.collect::<Result<_, _>>()?;
        let script: Script = file
            .try_into()
            .map_err(|error: toml::de::Error| bad(error.message()))?;
        Ok(Script { steps, ..script })
    }
}
