//! Everything a project remembers apart from its cells, and the questions that it alone can answer.
//! These types are the stored format, so they import nothing from the rest of this crate but its
//! error.

mod changes;
mod chat;
mod consistency;
mod manifest;
mod recording;
mod script;
mod versions;

use std::sync::Arc;

use reins_script::Output;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};
pub(crate) use changes::{Action, Change, ChangeId, StepReport};
pub(crate) use chat::{ChatState, Message, MessageBody, RepairView, Role, VersionName};
pub(crate) use manifest::{Layer, LayerKind, Manifest, StoredColumn};
pub(crate) use script::WorkingScript;
pub(crate) use versions::{FileReading, StoredVersion, Upload};

const MAX_NAME_LETTERS: usize = 200;

/// Cheap to copy, so a change is made on a copy, which replaces the original once it is on disk.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Ledger {
    #[serde(rename = "desk")]
    pub project: ProjectRecord,
    pub changes: Vec<Arc<Change>>,
    pub versions: Vec<Arc<StoredVersion>>,
    pub messages: Vec<Arc<Message>>,
    pub uploads: Vec<Arc<Upload>>,
}

/// The part that is overwritten: the project's row in the database, which the first migration calls
/// `Desk`. The rest only grows.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ProjectRecord {
    pub name: String,
    pub updated_at: String,
    pub deleted: bool,
    /// The current tables' names, so that listing projects need not open them.
    pub tables: Vec<String>,
    pub head: ChangeId,
    /// What was undone, the latest last.
    pub redo: Vec<ChangeId>,
    /// The head when recording started.
    pub recording: Option<ChangeId>,
    #[serde(rename = "draft")]
    pub script: Option<WorkingScript>,
    #[serde(rename = "talk")]
    pub chat: Option<ChatState>,
    /// The sheets of its workbook. They outlast any one script.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<Output>,
}

/// The time, as records hold it.
pub(crate) fn now() -> String {
    chrono::Utc::now().to_rfc3339_opts(chrono::SecondsFormat::Millis, true)
}

/// The name of a project, a table or something saved, without control characters or padding.
pub(crate) fn validate_name(name: &str) -> Result<String> {
    let name = name.replace(char::is_control, " ").trim().to_owned();
    if name.is_empty() || name.chars().count() > MAX_NAME_LETTERS {
        let message = format!("A name needs from 1 to {MAX_NAME_LETTERS} characters.");
        return Err(Error::Refused(message));
    }
    Ok(name)
}

impl Ledger {
    pub(crate) fn new(name: String) -> Self {
        let mut ledger = Self::default();
        ledger.project.name = name;
        ledger.changes.push(Arc::new(Change {
            parent: None,
            label: "Start the project".into(),
            action: Action::Start,
            tables: Vec::new(),
            at: now(),
        }));
        ledger
    }

    /// Brings what follows from a change up to date, just before it is stored.
    pub(crate) fn finish_change(&mut self) -> Result<()> {
        let mut names = Vec::new();
        for id in self.head().tables.clone() {
            let version = self.version(id)?;
            names.push(version.table.clone());
            if version.number.is_none() && self.project.recording.is_none() {
                let number = self.next_number(&version.table);
                if let Some(version) = self.versions.iter_mut().rfind(|version| version.id == id) {
                    Arc::make_mut(version).number = Some(number);
                }
            }
        }
        self.project.tables = names;
        self.project.updated_at = now();
        Ok(())
    }

    fn next_number(&self, table: &str) -> u32 {
        let versions = self
            .versions
            .iter()
            .filter(|version| version.table == table);
        versions
            .filter_map(|version| version.number)
            .max()
            .unwrap_or(0)
            + 1
    }
}
