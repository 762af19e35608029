//! Tables to try the script on. They stay in memory, and never join the project.

use std::sync::Arc;

use reins_agents::{Context, Model, checks};
use reins_checks::edge_cases;
use reins_formats::read::{self, ReadOptions};
use reins_script::Script;
use reins_script::wording::{counted, listed};
use reins_table::{Table, Tables};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::Checks;
use crate::ledger::{MessageBody, Role};
use crate::storage::{IncomingFile, estimate_tables_bytes, read_contents};
use crate::{Error, Result};

/// How many of the latest requests a model hears of.
const MOST_REQUESTS: usize = 3;

/// What makes up the rows of test data.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TestSource {
    EdgeCases,
    Model,
}

/// Tables that stand in for the project's while the checks are evaluated.
#[derive(Serialize, ToSchema)]
pub struct TestData {
    pub(crate) id: Uuid,
    /// Such as “24 rows of edge cases in place of orders”.
    pub(crate) label: String,
}

/// The first table that the script or its checks are about.
fn main_table<'a>(script: &Script, start: &'a Tables) -> Result<(&'a str, &'a Table)> {
    let mut used = script
        .steps
        .iter()
        .flat_map(|step| step.tables.iter())
        .chain(script.checks.iter().map(|check| &check.table));
    used.find_map(|name| start.iter().find(|(known, _)| known == name))
        .ok_or(Error::NotFound("table"))
}

impl Checks<'_> {
    pub(super) fn test_tables(&self, id: Uuid) -> Result<Tables> {
        let kept = self.cache.get::<Tables>(&format!("test data {id}"));
        kept.map(|tables| Tables::clone(&tables)).ok_or_else(|| {
            Error::Conflict("The test data is gone. Make or upload it again.".into())
        })
    }

    fn keep_test_data(&self, mut tables: Tables, made: Tables, what: &str) -> TestData {
        let rows = made.iter().map(|(_, table)| table.height()).sum();
        let label = format!(
            "{} {what} in place of {}",
            counted(rows, "row"),
            listed(made.names())
        );
        let bytes = estimate_tables_bytes(&made);
        made.iter()
            .for_each(|(name, table)| tables.insert(name, table.clone()));
        let id = Uuid::new_v4();
        self.cache
            .put(&format!("test data {id}"), Arc::new(tables), bytes);
        TestData { id, label }
    }

    /// Makes up rows in place of the tables that the script starts from.
    pub fn make_test_data(&self, source: TestSource) -> Result<TestData> {
        let checked = self.evaluate(None)?;
        let start = checked.start.clone();
        if let TestSource::EdgeCases = source {
            let made = edge_cases(&checked.script, &start, &checked.run);
            if made.is_empty() {
                return Err(Error::Conflict(
                    "No step or check looks at a cell, so there is nothing to vary.".into(),
                ));
            }
            return Ok(self.keep_test_data(start, made, "of edge cases"));
        }
        let (name, table) = main_table(&checked.script, &checked.start)?;
        let made = self.model.with_model(None, |model| {
            let cx = Context {
                model,
                ..Context::new(&checked.start)
            };
            let values = model.is_some_and(Model::sends_values);
            checks::test_data(&cx, &self.latest_requests(values), table)
        })?;
        Ok(self.keep_test_data(start, Tables::from_iter([(name, made)]), "from the model"))
    }

    /// The person's messages include the choices that they picked, which quote cells.
    fn latest_requests(&self, values: bool) -> String {
        let ledger = self.project.ledger();
        if !values {
            let chat = ledger.project.chat.as_ref();
            return chat
                .map(|chat| chat.conversation.request())
                .unwrap_or_default();
        }
        let said =
            ledger
                .messages
                .iter()
                .filter_map(|message| match (&message.role, &message.body) {
                    (Role::User, MessageBody::Text { text }) => Some(text.as_str()),
                    _ => None,
                });
        let said: Vec<&str> = said.collect();
        said[said.len().saturating_sub(MOST_REQUESTS)..].join("\n")
    }

    /// A file stands in for the table of its name; a single file, for the script's first table.
    pub fn upload_test_data(&self, files: Vec<IncomingFile>) -> Result<TestData> {
        let ledger = self.project.ledger();
        let (script, inputs) = self.resolver.script_and_inputs(&ledger)?;
        let start = self.storage.load_tables(&ledger, &inputs)?;
        let mut found = Vec::new();
        for file in files {
            let (bytes, _room) = read_contents(&file.name, &file.path)?;
            found.extend(read::bytes(&file.name, bytes, &ReadOptions::default())?);
        }
        let (is_alone, mut made) = (found.len() == 1, Tables::default());
        for found in found {
            let name = match start.get(&found.name) {
                None if is_alone => main_table(&script, &start)?.0,
                _ => start.table(&found.name).map(|_| found.name.as_str())?,
            };
            made.insert(name, found.table);
        }
        Ok(self.keep_test_data(start, made, "from your files"))
    }
}
