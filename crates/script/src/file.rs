//! The script file: versioned TOML that reads well in a diff.

use itertools::Itertools;
use toml::{Table, Value};

use crate::{Code, Problem, Script, Step};

/// The version of the script file that this release writes.
const FORMAT: u32 = 2;
const MOST_BYTES: usize = 64 << 20;
const WIDTH: usize = 100;

/// A line for each field, and for each item of a long list.
fn fields(table: &Table) -> String {
    let field = |(name, value): (&String, &Value)| {
        let is_bare = !name.is_empty()
            && name
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let name = if is_bare {
            name.clone()
        } else {
            serde_json::json!(name).to_string()
        };
        match (value, value.to_string()) {
            (Value::Array(items), line) if line.len() > WIDTH => format!(
                "{name} = [\n{}]\n",
                items.iter().map(|item| format!("    {item},\n")).join("")
            ),
            (_, line) => format!("{name} = {line}\n"),
        }
    };
    table.iter().map(field).collect()
}

impl Script {
    /// Each step follows its sentence, as a comment.
    pub fn to_toml(&self) -> Result<String, Problem> {
        let sections = Table::try_from(self).map_err(|error| {
            Problem::new(
                Code::Internal,
                format!("The script could not be written: {error}."),
            )
        })?;
        let mut text = format!("format = {FORMAT}\n");
        for (section, value) in &sections {
            text.extend(
                value
                    .as_table()
                    .map(|table| format!("\n[{section}]\n{}", fields(table))),
            );
            for (index, entry) in value
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_table)
                .enumerate()
            {
                let sentence = self
                    .steps
                    .get(index)
                    .filter(|_| section == "steps")
                    .map(|step| step.sentence().text);
                let comment = sentence
                    .map(|sentence| format!("# {}\n", sentence.replace(char::is_control, " ")));
                text += &format!(
                    "\n{}[[{section}]]\n{}",
                    comment.unwrap_or_default(),
                    fields(entry)
                );
            }
        }
        Ok(text)
    }

    /// Reads a script file. Its names are not checked until the script meets its tables.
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
        let mut file: Table = text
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
        let steps = file.remove("steps").unwrap_or(Value::Array(Vec::new()));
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
