//! A project as the page shows it.

use reins_script::Edit;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::messages::Message;
use crate::project::Live;
use crate::{Project, Result, ScriptView, Version};

#[derive(Serialize, ToSchema)]
pub struct ProjectState {
    pub id: Uuid,
    pub name: String,
    /// Rises with everything that happens, so that the later of two replies can be told.
    pub revision: u64,
    /// The change that the tables are at.
    pub head: usize,
    /// What undo and redo would take back or bring back.
    pub undo: Option<String>,
    pub redo: Option<String>,
    /// The current version of each table, in tab order.
    pub tables: Vec<Version>,
    pub recording: Option<Recording>,
    pub script: Option<ScriptView>,
    pub messages: Vec<Message>,
    /// The work in hand.
    pub busy: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Recording {
    pub edits: Vec<Edit>,
}

impl Project {
    pub fn state(&self) -> Result<ProjectState> {
        self.describe(self.live())
    }

    pub(crate) fn describe(&self, live: Live) -> Result<ProjectState> {
        let (ledger, desk) = (&*live.ledger, &live.ledger.desk);
        let tables = ledger.head().tables.iter();
        let label = |change: &usize| ledger.changes[*change].label.clone();
        Ok(ProjectState {
            id: self.id(),
            name: desk.name.clone(),
            revision: live.revision,
            head: desk.head,
            undo: ledger.undo_target().map(|_| label(&desk.head)),
            redo: desk.redo.last().map(label),
            tables: tables
                .map(|id| self.stored_version(ledger, *id))
                .collect::<Result<_>>()?,
            recording: desk.recording.map(|_| Recording {
                edits: ledger.recorded(),
            }),
            script: self.script_view(ledger)?,
            messages: ledger.chat(),
            busy: live.busy.map(|(text, _)| text),
        })
    }
}
