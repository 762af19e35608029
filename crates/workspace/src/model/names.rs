//! Which of a project's names are known not to have come from cells.

use reins_agents::GivenNames;
use reins_script::Edit;

use crate::ledger::{Action, Ledger};

/// Those of files, of blank tables and of hand edits, and then those that steps gave.
pub(crate) fn given_names(ledger: &Ledger) -> GivenNames {
    // No model or assistant is told a version's id.
    let mut names = GivenNames::new(ledger.versions.first().map(|version| version.id));
    for version in &ledger.versions {
        let action = &ledger.changes[version.change].action;
        if version.reading.is_some() || matches!(action, Action::Blank) {
            names.add(&version.table);
            let columns = version.cells.columns.iter();
            columns.for_each(|column| names.add(&column.name));
        }
    }
    for change in &ledger.changes {
        match &change.action {
            Action::Run { script, .. } => names.add_script(script),
            Action::Edit { edits } => {
                for edit in edits {
                    if let Edit::InsertColumn { name, .. } | Edit::RenameColumn { name, .. } = edit
                    {
                        names.add(name);
                    }
                }
            }
            _ => {}
        }
    }
    if let Some(working) = ledger.working_script() {
        names.add_script(&working.script);
    }
    names
}
