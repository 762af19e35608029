//! Moving about in the tree of changes, and taking earlier steps up again.

use std::collections::HashSet;

use reins_script::Script;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::draft::extend;
use crate::ledger::{Action, ChangeId, Draft, Ledger};
use crate::{Error, Project, ProjectState, Result};

#[derive(Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Start,
    Upload,
    Blank,
    Remove,
    Edit,
    Run,
}

#[derive(Serialize, ToSchema)]
pub struct ChangeView {
    pub id: usize,
    pub parent: Option<usize>,
    pub kind: ChangeKind,
    pub label: String,
    pub steps: Vec<String>,
    pub at: String,
    /// The current tables rest on it: it was neither undone nor redone by a later run.
    pub applied: bool,
}

impl ChangeKind {
    pub fn of(action: &Action) -> Self {
        match action {
            Action::Start => Self::Start,
            Action::Upload => Self::Upload,
            Action::Blank => Self::Blank,
            Action::Remove => Self::Remove,
            Action::Edit { .. } => Self::Edit,
            Action::Run { .. } => Self::Run,
        }
    }
}

impl Ledger {
    /// Undo stops at the start of a recording, which must be stopped first.
    pub fn undo_target(&self) -> Option<ChangeId> {
        self.head()
            .parent
            .filter(|_| self.desk.recording != Some(self.desk.head))
    }

    /// The scripts of the runs in effect, oldest first.
    pub fn scripts_that_ran(&self) -> impl DoubleEndedIterator<Item = &Script> {
        self.in_effect()
            .into_iter()
            .filter_map(|id| match &self.changes[id].action {
                Action::Run { script, .. } => Some(script),
                _ => None,
            })
    }

    /// The tables that a change started from.
    pub fn inputs_of(&self, change: ChangeId) -> &[Uuid] {
        let change = &self.changes[change];
        match (&change.action, change.parent) {
            (Action::Run { inputs, .. }, _) => inputs,
            (_, Some(parent)) => &self.changes[parent].tables,
            (_, None) => &[],
        }
    }

    /// The runs and edits in effect, from `first` on.
    pub fn steps_since(&self, first: ChangeId) -> Vec<ChangeId> {
        let mut changes = self.in_effect();
        changes.retain(|id| {
            let action = &self.changes[*id].action;
            *id >= first && matches!(action, Action::Edit { .. } | Action::Run { .. })
        });
        changes
    }

    /// The current tables as they would be without some changes. Files added since are kept.
    pub fn without(&self, changes: &[ChangeId]) -> Result<Vec<Uuid>> {
        let mut tables = self.head().tables.clone();
        for change in changes.iter().rev() {
            let (before, after) = (self.inputs_of(*change), &self.changes[*change].tables);
            for old in before.iter().filter(|id| !after.contains(id)) {
                let table = &self.version(*old)?.table;
                let present = self.named(&tables, table).map(|version| version.id);
                match tables.iter_mut().find(|id| Some(**id) == present) {
                    Some(slot) if after.contains(slot) => *slot = *old,
                    // Another file has taken the name since, and it stays.
                    Some(_) => {}
                    None => tables.push(*old),
                }
            }
            tables.retain(|id| before.contains(id) || !after.contains(id));
        }
        Ok(tables)
    }
}

impl Project {
    pub fn undo(&self) -> Result<ProjectState> {
        self.update(|ledger| {
            let target = ledger.undo_target();
            let target =
                target.ok_or_else(|| Error::Conflict("There is nothing to undo.".into()))?;
            ledger.desk.redo.push(ledger.desk.head);
            ledger.desk.head = target;
            Ok(())
        })
    }

    pub fn redo(&self) -> Result<ProjectState> {
        self.update(|ledger| {
            let undone = ledger.desk.redo.pop();
            ledger.desk.head =
                undone.ok_or_else(|| Error::Conflict("There is nothing to redo.".into()))?;
            Ok(())
        })
    }

    pub fn goto(&self, change: ChangeId) -> Result<ProjectState> {
        self.update(|ledger| {
            ledger.refuse_while_recording()?;
            ledger
                .changes
                .get(change)
                .ok_or(Error::NotFound("change"))?;
            // Along the present line, this is so many undos or redos.
            let mut line = ledger.desk.redo.clone();
            line.extend(ledger.lineage().iter().rev());
            line.truncate(line.iter().position(|id| *id == change).unwrap_or(0));
            (ledger.desk.head, ledger.desk.redo) = (change, line);
            Ok(())
        })
    }

    pub fn history(&self) -> Vec<ChangeView> {
        let ledger = self.ledger();
        let applied: HashSet<_> = ledger.in_effect().into_iter().collect();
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
                applied: applied.contains(&id),
            })
            .collect()
    }

    /// Makes the steps from a change up to now the script. Steps that were waiting follow them.
    pub fn open_history(&self, from: Option<ChangeId>) -> Result<ProjectState> {
        self.update(|ledger| {
            ledger.refuse_while_recording()?;
            if from.is_some_and(|from| !ledger.in_effect().contains(&from)) {
                let message = "The current tables do not rest on that change. Go to it first.";
                return Err(Error::Conflict(message.into()));
            }
            let waiting = self.waiting_draft(ledger)?.unwrap_or_default();
            let mut replaces = ledger.steps_since(from.unwrap_or(0));
            replaces.retain(|change| !waiting.replaces.contains(change));
            let mut script = self.steps_of(ledger, &replaces)?;
            extend(&mut script, waiting.script);
            if script.steps.is_empty() {
                return Err(Error::Conflict("No steps have been taken yet.".into()));
            }
            replaces.extend(waiting.replaces);
            ledger.start_draft(Some(Draft {
                script,
                replaces,
                ..Draft::default()
            }));
            Ok(())
        })
    }

    /// One script that redoes some runs and hand edits.
    pub(crate) fn steps_of(&self, ledger: &Ledger, changes: &[ChangeId]) -> Result<Script> {
        let mut script = Script::default();
        let edits_of = |id: &ChangeId| match &ledger.changes[*id].action {
            Action::Edit { edits } => Some(edits),
            _ => None,
        };
        let in_a_row = |a: &ChangeId, b: &ChangeId| {
            edits_of(a).and(edits_of(b)).is_some() && ledger.changes[*b].parent == Some(*a)
        };
        for group in changes.chunk_by(in_a_row) {
            if let Action::Run { script: ran, .. } = &ledger.changes[group[0]].action {
                extend(&mut script, ran.clone());
            } else {
                let edits: Vec<_> = group
                    .iter()
                    .filter_map(edits_of)
                    .flatten()
                    .cloned()
                    .collect();
                let tables = self.tables_in(ledger, ledger.inputs_of(group[0]))?;
                script.steps.extend(reins_synth::literal(&tables, &edits)?);
            }
        }
        Ok(script)
    }
}
