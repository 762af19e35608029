//! Which columns of which versions a purge takes, and which uploads held them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use reins_checks::{ColumnsByTable, History};
use reins_script::Script;
use reins_table::Column;
use uuid::Uuid;

use super::hashes::ValueHashes;
use super::text::mentions;
use crate::ledger::{Action, Ledger, StoredVersion, Upload};
use crate::storage::Storage;
use crate::{Error, Result};

/// The names of the columns to erase, by version.
pub(crate) type PurgedColumns = HashMap<Uuid, BTreeSet<String>>;

pub(crate) fn names_in(purged: &PurgedColumns) -> BTreeSet<String> {
    purged.values().flatten().cloned().collect()
}

fn is_purged(purged: &PurgedColumns, version: &Uuid, name: &str) -> bool {
    purged
        .get(version)
        .is_some_and(|names| names.contains(name))
}

/// Follows the column through renames and copies, which share its cells, and from each version to
/// the ones before and after it, where it has the same name.
pub(crate) fn find_copies(ledger: &Ledger, column: &str) -> Result<PurgedColumns> {
    let mut neighbours: HashMap<Uuid, Vec<Uuid>> = HashMap::new();
    for version in &ledger.versions {
        for source in &version.sources {
            neighbours.entry(version.id).or_default().push(*source);
            neighbours.entry(*source).or_default().push(version.id);
        }
    }
    let (mut purged, mut roots) = (PurgedColumns::new(), HashSet::new());
    let mut is_growing = true;
    while std::mem::take(&mut is_growing) {
        for version in ledger.versions.iter().chain(ledger.versions.iter().rev()) {
            let near = neighbours.get(&version.id).map_or(&[][..], Vec::as_slice);
            for (name, root) in version.cells.roots() {
                let is_near = || near.iter().any(|id| is_purged(&purged, id, name));
                if name == column || roots.contains(&root) || is_near() {
                    is_growing |= roots.insert(root)
                        | purged.entry(version.id).or_default().insert(name.into());
                }
            }
        }
    }
    if purged.is_empty() {
        return Err(Error::Refused(format!(
            "No version has a column {column}. Check its spelling."
        )));
    }
    Ok(purged)
}

pub(super) fn load_columns(
    storage: &Storage,
    ledger: &Ledger,
    purged: &PurgedColumns,
) -> Result<Vec<Column>> {
    let mut columns = HashMap::new();
    for (version, names) in purged {
        let table = storage.load_table(ledger.version(*version)?)?;
        let own = table
            .columns()
            .iter()
            .filter(|column| names.contains(column.name()));
        columns.extend(own.map(|column| (column.id(), column.clone())));
    }
    Ok(columns.into_values().collect())
}

/// Goes forward only: a column that a step overwrote keeps what it held before.
pub(super) fn add_derived(
    storage: &Storage,
    ledger: &Ledger,
    own: &PurgedColumns,
) -> Result<PurgedColumns> {
    let hashes = ValueHashes::of(&load_columns(storage, ledger, own)?);
    let files: Vec<_> = affected_uploads(ledger, own)
        .iter()
        .map(|file| file.id)
        .collect();
    let mut purged = own.clone();
    // Whether each set of cells that has been met is purged.
    let mut roots: HashMap<Uuid, bool> = HashMap::new();
    for written in ledger.versions.chunk_by(|a, b| a.change == b.change) {
        let is_open = |version: &StoredVersion| {
            let mut columns = version.cells.roots();
            columns.any(|(name, root)| {
                !roots.contains_key(&root) && !is_purged(own, &version.id, name)
            })
        };
        let made = match &ledger.changes[written[0].change].action {
            Action::Run { script, inputs, .. }
                if written.iter().any(|version| is_open(version)) =>
            {
                find_derived_in_run(storage, ledger, script, inputs, &purged)?
            }
            _ => Some(ColumnsByTable::new()),
        };
        for version in written {
            let is_other_reading = !own.contains_key(&version.id)
                && version
                    .reading
                    .as_ref()
                    .is_some_and(|reading| reading.uploads().any(|id| files.contains(&id)));
            let cells = is_other_reading
                .then(|| storage.load_table(version))
                .transpose()?;
            let is_made = |name: &str| match &made {
                Some(made) => made
                    .get(&version.table)
                    .is_some_and(|names| names.contains(name)),
                None => version
                    .steps
                    .iter()
                    .any(|step| mentions(step, &names_in(&purged))),
            };
            let is_new_holder = |name: &str| {
                let column = cells.as_ref().and_then(|table| table.column(name).ok());
                is_made(name)
                    || version
                        .sources
                        .iter()
                        .any(|source| is_purged(&purged, source, name))
                    || column.is_some_and(|column| hashes.fill_most_of(column))
            };
            let mut names = own.get(&version.id).cloned().unwrap_or_default();
            for (name, root) in version.cells.roots() {
                if *roots
                    .entry(root)
                    .or_insert_with(|| names.contains(name) || is_new_holder(name))
                {
                    names.insert(name.to_owned());
                }
            }
            purged.insert(version.id, names);
        }
    }
    purged.retain(|_, names| !names.is_empty());
    Ok(purged)
}

/// Runs a script again to see what it made of the purged columns. After an earlier purge it may
/// not run, and then nothing is known.
fn find_derived_in_run(
    storage: &Storage,
    ledger: &Ledger,
    script: &Script,
    inputs: &[Uuid],
    purged: &PurgedColumns,
) -> Result<Option<ColumnsByTable>> {
    let mut start = ColumnsByTable::new();
    for id in inputs {
        if let Some(names) = purged.get(id).filter(|names| !names.is_empty()) {
            start.insert(
                ledger.version(*id)?.table.clone(),
                names.iter().cloned().collect(),
            );
        }
    }
    if start.is_empty() {
        return Ok(Some(start));
    }
    let tables = storage.load_tables(ledger, inputs)?;
    let run = reins_execution::run(script, &tables).ok();
    Ok(run.map(|run| History::new(script, &tables, &run).descendants(start)))
}

/// The first version that was read from an upload, and has a purged column.
pub(crate) fn first_affected_version<'a>(
    ledger: &'a Ledger,
    purged: &PurgedColumns,
    upload: &Upload,
) -> Option<&'a StoredVersion> {
    let mut versions = ledger.versions.iter().map(Arc::as_ref);
    versions.find(|version| {
        purged
            .get(&version.id)
            .is_some_and(|names| !names.is_empty())
            && version
                .reading
                .as_ref()
                .is_some_and(|reading| reading.uploads().any(|id| id == upload.id))
    })
}

pub(crate) fn affected_uploads(ledger: &Ledger, purged: &PurgedColumns) -> Vec<Upload> {
    let holds = |upload: &&Upload| first_affected_version(ledger, purged, upload).is_some();
    ledger.kept_uploads().filter(holds).cloned().collect()
}
