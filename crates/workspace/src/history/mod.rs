//! Moving about in the tree of changes, and showing it.

mod graph;

use std::collections::HashSet;

use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ledger::{Action, ChangeId, Message};
use crate::project::{Project, Snapshot};
use crate::{Error, Result};
pub use graph::Graph;

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChangeKind {
    Start,
    Upload,
    Blank,
    Remove,
    Edit,
    Run,
}

/// One step of undo, as the history lists it.
#[derive(Serialize, ToSchema)]
pub struct ChangeView {
    pub(crate) id: usize,
    pub(crate) parent: Option<usize>,
    pub(crate) kind: ChangeKind,
    pub(crate) label: String,
    pub(crate) steps: Vec<String>,
    pub(crate) at: String,
    /// The version of each table afterwards.
    pub(crate) tables: Vec<Uuid>,
    /// The current tables rest on it: it was neither undone nor redone by a later run.
    pub(crate) applied: bool,
}

/// All that has been said in a project's chat, oldest first.
#[derive(Serialize, ToSchema)]
pub struct Transcript {
    messages: Vec<Message>,
}

impl ChangeKind {
    pub(crate) fn of(action: &Action) -> Self {
        match action {
            Action::Start => Self::Start,
            Action::Upload | Action::Reread { .. } => Self::Upload,
            Action::Blank => Self::Blank,
            Action::Remove => Self::Remove,
            Action::Edit { .. } => Self::Edit,
            Action::Run { .. } => Self::Run,
        }
    }
}

/// Undo, redo and provenance. It moves the ledger's head, and never opens a table.
pub struct History<'a> {
    project: &'a Project,
}

impl<'a> History<'a> {
    pub(crate) fn new(project: &'a Project) -> Self {
        Self { project }
    }

    /// Goes back to before the current change, which stays in the tree.
    pub fn undo(&self) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            let target = ledger.undo_target();
            let target =
                target.ok_or_else(|| Error::Conflict("There is nothing to undo.".into()))?;
            ledger.project.redo.push(ledger.project.head);
            ledger.project.head = target;
            Ok(())
        })
    }

    /// Brings back what was last undone.
    pub fn redo(&self) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            let undone = ledger.project.redo.pop();
            ledger.project.head =
                undone.ok_or_else(|| Error::Conflict("There is nothing to redo.".into()))?;
            Ok(())
        })
    }

    /// Makes any change the current one, also one on another branch.
    pub fn goto(&self, change: ChangeId) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            ledger
                .changes
                .get(change)
                .ok_or(Error::NotFound("change"))?;
            // Along the present line, this is so many undos or redos.
            let mut line = ledger.project.redo.clone();
            line.extend(ledger.lineage().iter().rev());
            line.truncate(line.iter().position(|id| *id == change).unwrap_or(0));
            (ledger.project.head, ledger.project.redo) = (change, line);
            Ok(())
        })
    }

    /// The whole conversation.
    pub fn transcript(&self) -> Transcript {
        let messages = self.project.ledger().transcript(usize::MAX);
        Transcript { messages }
    }

    /// Every change, on every branch, oldest first.
    pub fn changes(&self) -> Vec<ChangeView> {
        let ledger = self.project.ledger();
        let applied: HashSet<_> = ledger.changes_in_effect().into_iter().collect();
        let changes = ledger.changes.iter().enumerate();
        changes
            .map(|(id, change)| ChangeView {
                id,
                parent: change.parent,
                kind: ChangeKind::of(&change.action),
                label: change.label.clone(),
                steps: match &change.action {
                    Action::Run { steps, .. } => steps.iter().map(|s| s.text.clone()).collect(),
                    _ => Vec::new(),
                },
                at: change.at.clone(),
                tables: change.tables.clone(),
                applied: applied.contains(&id),
            })
            .collect()
    }

    /// Which version was made from which.
    pub fn graph(&self) -> Graph {
        Graph::new(&self.project.ledger())
    }
}
