//! Checking a ledger that came from elsewhere.

use std::collections::{HashMap, HashSet};

use uuid::Uuid;

use super::{Action, Ledger};

impl Ledger {
    /// Whether everything that it points to exists, as the rest of this crate takes for granted.
    pub(crate) fn is_consistent(&self) -> bool {
        let made: HashMap<_, _> = self.versions.iter().map(|v| (v.id, v.change)).collect();
        let exist_by = |ids: &[Uuid], change| {
            ids.iter()
                .all(|id| made.get(id).is_some_and(|at| *at <= change))
        };
        let changes = self.changes.iter().enumerate().all(|(id, change)| {
            let inputs = match &change.action {
                Action::Run { inputs, .. } => inputs.as_slice(),
                _ => &[],
            };
            change.parent.is_none_or(|parent| parent < id)
                && exist_by(&change.tables, id)
                && exist_by(inputs, id)
        });
        let versions = self.versions.iter().all(|version| {
            let earlier = self.find_version(&version.sources, &version.table);
            let names: HashSet<_> = version.cells.roots().map(|(name, _)| name).collect();
            exist_by(&version.sources, version.change)
                && earlier.is_none_or(|earlier| earlier.change < version.change)
                && names.len() == version.cells.width()
        });
        let project = &self.project;
        let pointers = project
            .redo
            .iter()
            .chain([&project.head])
            .chain(&project.recording)
            .chain(made.values());
        let run = project
            .script
            .as_ref()
            .and_then(|working| working.run.as_ref());
        changes
            && versions
            && made.len() == self.versions.len()
            && pointers.chain(run).all(|id| *id < self.changes.len())
    }
}
