//! Edits made by hand, as changes.

use std::collections::BTreeSet;

use reins_script::Edit;
use reins_script::wording::{counted, listed};
use reins_table::edit::{apply_all, catch_up};
use uuid::Uuid;

use super::TableEditor;
use crate::ledger::{Action, ChangeId, Ledger, StoredVersion};
use crate::project::Snapshot;
use crate::{Error, Result};

const SHOWN_LETTERS: usize = 60;

impl TableEditor<'_> {
    /// Applies edits as one step of undo. Edits name rows by their position at `head`, where the
    /// person saw them. If a table has changed since, typed cells follow their rows, and all else
    /// is refused.
    pub fn edit(&self, head: ChangeId, mut edits: Vec<Edit>) -> Result<Snapshot> {
        if edits.is_empty() {
            return Ok(self.project.snapshot());
        }
        self.project.commit(|ledger| {
            let current = ledger.head().tables.clone();
            let seen = &ledger.changes.get(head).ok_or(Error::Stale)?.tables;
            let id_in = |tables: &[Uuid], name: &str| {
                ledger.find_version(tables, name).map(|version| version.id)
            };
            let involved: BTreeSet<_> = edits
                .iter()
                .flat_map(|e| [source_table(e), e.target()])
                .collect();
            let has_changed = involved
                .iter()
                .any(|name| id_in(seen, name) != id_in(&current, name));
            let tables = self.storage.load_tables(ledger, &current)?;
            if has_changed {
                let seen = self.storage.load_tables(ledger, seen)?;
                edits = catch_up(&edits, &seen, &tables).ok_or(Error::Stale)?;
            }
            let after = apply_all(&tables, &edits)?;

            let mut written = Vec::new();
            for name in edits.iter().map(Edit::target).collect::<BTreeSet<_>>() {
                let own: Vec<_> = edits.iter().filter(|edit| edit.target() == name).collect();
                let sources: BTreeSet<_> = own
                    .iter()
                    .map(|edit| source_table(edit))
                    .chain([name])
                    .collect();
                let old = ledger.find_version(&current, name);
                let version = StoredVersion {
                    number: old.and_then(|old| number_to_share(ledger, old)),
                    sources: sources
                        .into_iter()
                        .filter_map(|name| id_in(&current, name))
                        .collect(),
                    steps: vec![format!("{}.", summarise_edits(&own))],
                    ..self.storage.save_table(name, after.table(name)?)?
                };
                self.storage.replace_cached_table(old, &version)?;
                written.push(version);
            }
            let label = summarise_edits(&edits.iter().collect::<Vec<_>>());
            ledger.push_change(label, Action::Edit { edits }, &current, written);
            Ok(())
        })
    }
}

/// Edits in a row make one numbered version, until the table has another or something is made from it.
fn number_to_share(ledger: &Ledger, old: &StoredVersion) -> Option<u32> {
    let is_edited = matches!(ledger.changes[old.change].action, Action::Edit { .. });
    let is_used = ledger.versions.iter().any(|version| {
        version.sources.contains(&old.id)
            || version.table == old.table && version.change > old.change
    });
    old.number
        .filter(|_| is_edited && !is_used && ledger.project.recording.is_none())
}

/// The table that an edit reads.
fn source_table(edit: &Edit) -> &str {
    match edit {
        Edit::CopyRow { table, .. } | Edit::CopyColumn { table, .. } => table,
        _ => edit.target(),
    }
}

fn summarise_edits(edits: &[&Edit]) -> String {
    let tables = listed(
        edits
            .iter()
            .map(|edit| edit.target())
            .collect::<BTreeSet<_>>(),
    );
    let all = |test: fn(&Edit) -> bool| edits.iter().all(|edit| test(edit));
    match edits {
        [edit] => describe_edit(edit),
        _ if all(|edit| matches!(edit, Edit::Set { .. })) => {
            format!("Change {} of {tables}", counted(edits.len(), "cell"))
        }
        _ if all(|edit| matches!(edit, Edit::DeleteRow { .. })) => {
            format!("Delete {} of {tables}", counted(edits.len(), "row"))
        }
        _ => format!("Make {} to {tables}", counted(edits.len(), "edit")),
    }
}

/// An edit in words, with positions counted from 1 as the grid shows them.
pub(crate) fn describe_edit(edit: &Edit) -> String {
    match edit {
        Edit::Set {
            table,
            row,
            column,
            value,
        } if value.is_empty() => {
            format!("Clear {column} in row {} of {table}", row + 1)
        }
        Edit::Set {
            table,
            row,
            column,
            value,
        } => {
            let is_long = value.chars().nth(SHOWN_LETTERS).is_some();
            let value = if is_long {
                "a long text".to_owned()
            } else {
                format!("“{value}”")
            };
            format!("Set {column} to {value} in row {} of {table}", row + 1)
        }
        Edit::InsertRow { table, at } => format!("Insert row {} in {table}", at + 1),
        Edit::DeleteRow { table, row } => format!("Delete row {} of {table}", row + 1),
        Edit::MoveRow { table, row, to } => {
            format!("Move row {} of {table} to position {}", row + 1, to + 1)
        }
        Edit::CopyRow {
            table,
            row,
            to_table,
            to,
        } => {
            format!(
                "Copy row {} of {table} to position {} of {to_table}",
                row + 1,
                to + 1
            )
        }
        Edit::InsertColumn { table, name, .. } => format!("Insert the column {name} in {table}"),
        Edit::DeleteColumn { table, column } => format!("Delete the column {column} of {table}"),
        Edit::MoveColumn { table, column, to } => {
            format!("Move the column {column} of {table} to position {}", to + 1)
        }
        Edit::CopyColumn {
            table,
            column,
            to_table,
            ..
        } => {
            format!("Copy the column {column} of {table} into {to_table}")
        }
        Edit::RenameColumn {
            table,
            column,
            name,
        } => {
            format!("Rename the column {column} of {table} to {name}")
        }
    }
}
