//! The tree of changes, and which of them the current tables rest on.

use std::sync::Arc;

use reins_script::{Edit, Script};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::{Ledger, StoredVersion, now};
use crate::Result;

/// A change's position in the ledger.
pub(crate) type ChangeId = usize;

/// One step of undo. Changes form a tree, so going back and on again loses nothing.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Change {
    pub parent: Option<ChangeId>,
    pub label: String,
    pub action: Action,
    /// The version of each table afterwards, in tab order.
    pub tables: Vec<Uuid>,
    pub at: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(clippy::large_enum_variant, reason = "there is one for each change")]
pub(crate) enum Action {
    Start,
    Upload,
    /// Files were read again. The steps that had been taken on them no longer count.
    Reread {
        replaces: Vec<ChangeId>,
    },
    Blank,
    Remove,
    Edit {
        edits: Vec<Edit>,
    },
    Run {
        script: Script,
        steps: Vec<StepReport>,
        /// The tables that it started from: its parent's, less the changes that it replaces.
        inputs: Vec<Uuid>,
        replaces: Vec<ChangeId>,
    },
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub(crate) struct StepReport {
    pub text: String,
    pub effect: String,
}

impl Ledger {
    pub(crate) fn head(&self) -> &Change {
        &self.changes[self.project.head]
    }

    /// The changes from the start to the head.
    pub(crate) fn lineage(&self) -> Vec<ChangeId> {
        let parents = std::iter::successors(Some(self.project.head), |id| self.changes[*id].parent);
        let mut lineage: Vec<_> = parents.collect();
        lineage.reverse();
        lineage
    }

    /// The lineage without the changes that a later run redid.
    pub(crate) fn changes_in_effect(&self) -> Vec<ChangeId> {
        let mut changes = Vec::new();
        for id in self.lineage() {
            if let Action::Run { replaces, .. } | Action::Reread { replaces } =
                &self.changes[id].action
            {
                changes.retain(|earlier| !replaces.contains(earlier));
            }
            changes.push(id);
        }
        changes
    }

    /// Makes a change the head. Its tables are `base`, with `written` replacing or joining them.
    pub(crate) fn push_change(
        &mut self,
        label: String,
        action: Action,
        base: &[Uuid],
        written: Vec<StoredVersion>,
    ) {
        let mut tables = base.to_vec();
        for mut version in written {
            version.change = self.changes.len();
            let replaced = self.find_version(&tables, &version.table).map(|old| old.id);
            match tables.iter_mut().find(|id| Some(**id) == replaced) {
                Some(id) => *id = version.id,
                None => tables.push(version.id),
            }
            self.versions.push(Arc::new(version));
        }
        let parent = Some(self.project.head);
        self.project.head = self.changes.len();
        self.project.redo.clear();
        self.changes.push(Arc::new(Change {
            parent,
            label,
            action,
            tables,
            at: now(),
        }));
    }

    /// Undo stops at the start of a recording, which must be stopped first.
    pub(crate) fn undo_target(&self) -> Option<ChangeId> {
        self.head()
            .parent
            .filter(|_| self.project.recording != Some(self.project.head))
    }

    /// The scripts of the runs in effect, oldest first.
    pub(crate) fn scripts_that_ran(&self) -> impl DoubleEndedIterator<Item = &Script> {
        self.changes_in_effect()
            .into_iter()
            .filter_map(|id| match &self.changes[id].action {
                Action::Run { script, .. } => Some(script),
                _ => None,
            })
    }

    /// The tables that a change started from.
    pub(crate) fn inputs_of(&self, change: ChangeId) -> &[Uuid] {
        let change = &self.changes[change];
        match (&change.action, change.parent) {
            (Action::Run { inputs, .. }, _) => inputs,
            (_, Some(parent)) => &self.changes[parent].tables,
            (_, None) => &[],
        }
    }

    /// The runs and edits in effect, from `first` on.
    pub(crate) fn step_changes_since(&self, first: ChangeId) -> Vec<ChangeId> {
        let mut changes = self.changes_in_effect();
        changes.retain(|id| {
            let action = &self.changes[*id].action;
            *id >= first && matches!(action, Action::Edit { .. } | Action::Run { .. })
        });
        changes
    }

    /// The current tables as they would be without some changes. Files added since are kept.
    pub(crate) fn tables_without(&self, changes: &[ChangeId]) -> Result<Vec<Uuid>> {
        let mut tables = self.head().tables.clone();
        for change in changes.iter().rev() {
            let (before, after) = (self.inputs_of(*change), &self.changes[*change].tables);
            for old in before.iter().filter(|id| !after.contains(id)) {
                let table = &self.version(*old)?.table;
                let present = self.find_version(&tables, table).map(|version| version.id);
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
