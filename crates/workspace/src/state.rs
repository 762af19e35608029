//! A project as the page shows it.

use reins_script::{Edit, Output};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::Result;
use crate::ledger::Message;
use crate::project::{Draft, Snapshot};
use crate::script::{ScriptResolver, ScriptView};
use crate::storage::Storage;
use crate::version::Version;

/// So that a reply does not grow with the conversation.
const LATEST_MESSAGES: usize = 50;

/// All that the page shows of a project but its cells. It is the reply to every change.
#[derive(Serialize, ToSchema)]
pub struct ProjectState {
    pub id: Uuid,
    pub(crate) name: String,
    /// Rises with everything that happens, so that the later of two replies can be told.
    pub(crate) revision: u64,
    /// The change that the tables are at.
    pub(crate) head: usize,
    /// The change before that.
    pub(crate) parent: Option<usize>,
    /// It is in the bin, and takes no changes.
    pub(crate) deleted: bool,
    /// What undo and redo would take back or bring back.
    pub(crate) undo: Option<String>,
    pub(crate) redo: Option<String>,
    /// The current version of each table, in tab order.
    pub(crate) tables: Vec<Version>,
    pub(crate) recording: Option<Recording>,
    pub(crate) script: Option<ScriptView>,
    /// The sheets of its workbook.
    pub(crate) outputs: Vec<Output>,
    /// The latest. Their ids count from 0, and `/messages` has them all.
    pub(crate) messages: Vec<Message>,
    /// The work in hand.
    pub(crate) busy: Option<String>,
    pub(crate) draft: Option<Draft>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct Recording {
    pub edits: Vec<Edit>,
}

impl ProjectState {
    pub(crate) fn new(id: Uuid, snapshot: Snapshot, storage: &Storage) -> Result<Self> {
        let (ledger, project) = (&*snapshot.ledger, &snapshot.ledger.project);
        let tables = ledger.head().tables.iter();
        let label = |change: &usize| ledger.changes[*change].label.clone();
        Ok(ProjectState {
            id,
            name: project.name.clone(),
            revision: snapshot.revision,
            head: project.head,
            parent: ledger.head().parent,
            deleted: project.deleted,
            undo: ledger.undo_target().map(|_| label(&project.head)),
            redo: project.redo.last().map(label),
            tables: tables
                .map(|id| Version::load(storage, ledger, *id))
                .collect::<Result<_>>()?,
            recording: project.recording.map(|_| Recording {
                edits: ledger.recorded_edits(),
            }),
            script: ScriptView::new(ScriptResolver::new(storage), ledger)?,
            outputs: project.outputs.clone(),
            messages: ledger.transcript(LATEST_MESSAGES),
            draft: snapshot.work.as_ref().and_then(|work| work.draft.clone()),
            busy: snapshot.work.map(|work| work.stage),
        })
    }
}
