//! A step: an action, with the tables and conditions that any action can have.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value as Json};

use crate::sentence::{self, PartKind};
use crate::steps::{Action, Reads};
use crate::{Code, Formula, Origin, Problem, Sentence};

/// One line of a script.
#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    pub action: Action,
    /// Tables, or families of tables.
    pub tables: Vec<String>,
    /// The step sees only the rows that meet this.
    pub only: Option<Formula>,
    /// Where the result goes. Without it, the result is the next version of the table.
    pub into: Option<String>,
    /// The step happens only if this holds for `when_table`, or else for its own table.
    pub when: Option<Formula>,
    pub when_table: Option<String>,
    /// Kept in the script, and not run.
    pub off: bool,
    /// The imported code that it came from.
    pub origin: Option<Box<Origin>>,
}

/// A lossy option of a step, as a ready-made question.
#[derive(Debug, Clone, PartialEq)]
pub struct Hazard {
    pub field: &'static str,
    pub question: &'static str,
    /// Each answer with the step that it gives; the step's present choice comes first.
    pub options: Vec<(String, Step)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Envelope {
    op: String,
    tables: Vec<String>,
    #[serde(flatten)]
    action: Map<String, Json>,
    only: Option<Formula>,
    into: Option<String>,
    when: Option<Formula>,
    when_table: Option<String>,
    off: bool,
    origin: Option<Box<Origin>>,
}

impl Step {
    /// A step on one table. One that makes a new table, such as a summary, gets a name for it.
    pub fn new(table: &str, action: impl Into<Action>) -> Step {
        let action = action.into();
        let definition = action.definition();
        let (tables, into) = match definition.reads {
            Reads::Nothing => (Vec::new(), Some(table.to_owned())),
            _ => (
                vec![table.to_owned()],
                definition.makes.map(|suffix| format!("{table}_{suffix}")),
            ),
        };
        Step {
            action,
            tables,
            only: None,
            into,
            when: None,
            when_table: None,
            off: false,
            origin: None,
        }
    }

    /// Limits the step to the rows that meet a condition.
    pub fn only_where(self, condition: Formula) -> Step {
        Step {
            only: Some(condition),
            ..self
        }
    }

    /// Writes a table of this name, and leaves the source as it is.
    pub fn into_table(self, name: impl Into<String>) -> Step {
        Step {
            into: Some(name.into()),
            ..self
        }
    }

    /// This step in the place of another, whose lines of code it keeps.
    pub fn in_place_of(self, old: &Step) -> Step {
        let is_same = Step {
            off: old.off,
            ..self.clone()
        }
        .to_json()
            == old.to_json();
        let origin = old.origin.as_ref().map(|origin| match is_same {
            true => origin.clone(),
            false => Box::new(origin.edited()),
        });
        Step { origin, ..self }
    }

    /// How it reads to a person. `parse` gives the step back.
    pub fn sentence(&self) -> Sentence {
        sentence::write_step(self)
    }

    /// Reads a sentence such as “Sort sales by price.”
    pub fn parse(text: &str) -> Result<Step, Problem> {
        sentence::parse(text)
    }

    /// The names of one kind that the sentence holds, outside formulas.
    pub fn names(&self, kind: PartKind) -> Vec<String> {
        sentence::names(self, kind)
    }

    /// Every table or family that the step reads.
    pub fn tables_read(&self) -> Vec<String> {
        self.names(PartKind::Table)
    }

    /// The lossy options of its action, each with its alternatives.
    pub fn hazards(&self) -> Vec<Hazard> {
        let hazard = |(field, question): &(&'static str, &'static str)| Hazard {
            field,
            question,
            options: sentence::options(self, field),
        };
        self.action
            .definition()
            .hazards
            .iter()
            .map(hazard)
            .collect()
    }

    /// The step as flat JSON, without the fields that are unset, and without its origin.
    pub fn to_json(&self) -> Json {
        let Step {
            tables,
            only,
            into,
            when,
            when_table,
            off,
            ..
        } = self.clone();
        let op = self.action.definition().op.to_owned();
        let envelope = Envelope {
            op,
            tables,
            action: self.action.fields(),
            only,
            into,
            when,
            when_table,
            off,
            origin: None,
        };
        let mut json = serde_json::to_value(envelope).unwrap_or_default();
        prune(&mut json);
        json
    }

    /// Reads what `to_json` writes, or what a form or a model filled in.
    pub fn from_json(mut json: Json) -> Result<Step, Problem> {
        prune(&mut json);
        let bad = |error: serde_json::Error| {
            Problem::new(
                Code::BadStep,
                format!(
                    "The step cannot be read: {}.",
                    error.to_string().trim_end_matches('.')
                ),
            )
        };
        let Envelope {
            op,
            tables,
            action,
            only,
            into,
            when,
            when_table,
            off,
            origin,
        } = Envelope::deserialize(&json).map_err(bad)?;
        let action = Action::from_fields(&op, action).map_err(bad)?;
        if let Some(field) = sentence::missing_field(action.definition(), &json) {
            return Err(Problem::new(
                Code::BadStep,
                format!("The step {op} needs “{field}”."),
            ));
        }
        Ok(Step {
            action,
            tables,
            only,
            into,
            when_table: when_table.filter(|_| when.is_some()),
            when,
            off,
            origin,
        })
    }
}

fn prune(json: &mut Json) {
    match json {
        Json::Object(fields) => {
            // An empty selection must not fall back to the default, which is every column.
            let unset = |name: &str, value: &Json| {
                value.is_null()
                    || *value == false
                    || value.as_array().is_some_and(Vec::is_empty)
                        && !matches!(name, "columns" | "except")
            };
            fields.retain(|name, value| !unset(name, value));
            fields.values_mut().for_each(prune);
        }
        Json::Array(items) => items.iter_mut().for_each(prune),
        _ => {}
    }
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = self.to_json();
        if let Some(origin) = &self.origin {
            json["origin"] = serde_json::json!(origin);
        }
        json.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Step, D::Error> {
        Step::from_json(Json::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
