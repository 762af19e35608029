//! Which columns of which versions a purge takes.

use std::collections::{BTreeSet, HashMap, HashSet};

use reins_checks::{ColumnsByTable, History};
use reins_script::Script;
use reins_table::Column;
use uuid::Uuid;

use super::originals;
use super::scrub::mentions;
use super::secrets::Secrets;
use crate::ledger::{Action, Ledger, StoredVersion};
use crate::{Error, Project, Result};

/// The names of the columns to erase, by version.
pub type Doomed = HashMap<Uuid, BTreeSet<String>>;

pub fn names_in(doomed: &Doomed) -> BTreeSet<String> {
    doomed.values().flatten().cloned().collect()
}

fn has(doomed: &Doomed, version: &Uuid, name: &str) -> bool {
    doomed
        .get(version)
        .is_some_and(|names| names.contains(name))
}

/// Follows the column through renames and copies, which share its cells, and from each version to
/// the ones before and after it, where it has the same name.
pub fn itself(ledger: &Ledger, column: &str) -> Result<Doomed> {
    let mut neighbours: HashMap<Uuid, Vec<Uuid>> = HashMap::new();
    for version in &ledger.versions {
        for source in &version.sources {
            neighbours.entry(version.id).or_default().push(*source);
            neighbours.entry(*source).or_default().push(version.id);
        }
    }
    let (mut doomed, mut roots) = (Doomed::new(), HashSet::new());
    let mut is_growing = true;
    while std::mem::take(&mut is_growing) {
        for version in ledger.versions.iter().chain(ledger.versions.iter().rev()) {
            let near = neighbours.get(&version.id).map_or(&[][..], Vec::as_slice);
            for (name, root) in version.cells.roots() {
                let is_near = || near.iter().any(|id| has(&doomed, id, name));
                if name == column || roots.contains(&root) || is_near() {
                    is_growing |= roots.insert(root)
                        | doomed.entry(version.id).or_default().insert(name.into());
                }
            }
        }
    }
    if doomed.is_empty() {
        return Err(Error::Refused(format!(
            "No version has a column {column}. Check its spelling."
        )));
    }
    Ok(doomed)
}

impl Project {
    pub(super) fn columns(&self, ledger: &Ledger, doomed: &Doomed) -> Result<Vec<Column>> {
        let mut columns = HashMap::new();
        for (version, names) in doomed {
            let table = self.stored_table(ledger.version(*version)?)?;
            let own = table
                .columns()
                .iter()
                .filter(|column| names.contains(column.name()));
            columns.extend(own.map(|column| (column.id(), column.clone())));
        }
        Ok(columns.into_values().collect())
    }

    /// Goes forward only: a column that a step overwrote keeps what it held before.
    pub(super) fn with_derived(&self, ledger: &Ledger, own: &Doomed) -> Result<Doomed> {
        let secrets = Secrets::of(&self.columns(ledger, own)?);
        let files: Vec<_> = originals::holders(ledger, own)
            .iter()
            .map(|file| file.id)
            .collect();
        let mut doomed = own.clone();
        // Whether each set of cells that has been met is doomed.
        let mut roots: HashMap<Uuid, bool> = HashMap::new();
        for written in ledger.versions.chunk_by(|a, b| a.change == b.change) {
            let is_open = |version: &StoredVersion| {
                let mut columns = version.cells.roots();
                columns
                    .any(|(name, root)| !roots.contains_key(&root) && !has(own, &version.id, name))
            };
            let made = match &ledger.changes[written[0].change].action {
                Action::Run { script, inputs, .. }
                    if written.iter().any(|version| is_open(version)) =>
                {
                    self.made_by(ledger, script, inputs, &doomed)?
                }
                _ => Some(ColumnsByTable::new()),
            };
            for version in written {
                let is_other_reading = !own.contains_key(&version.id)
                    && version
                        .reading
                        .as_ref()
                        .is_some_and(|reading| files.contains(&reading.upload));
                let cells = is_other_reading
                    .then(|| self.stored_table(version))
                    .transpose()?;
                let is_made = |name: &str| match &made {
                    Some(made) => made
                        .get(&version.table)
                        .is_some_and(|names| names.contains(name)),
                    None => version
                        .steps
                        .iter()
                        .any(|step| mentions(step, &names_in(&doomed))),
                };
                let is_new_holder = |name: &str| {
                    let column = cells.as_ref().and_then(|table| table.column(name).ok());
                    is_made(name)
                        || version
                            .sources
                            .iter()
                            .any(|source| has(&doomed, source, name))
                        || column.is_some_and(|column| secrets.fill(column))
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
                doomed.insert(version.id, names);
            }
        }
        doomed.retain(|_, names| !names.is_empty());
        Ok(doomed)
    }

    /// Runs a script again to see what it made of the doomed columns. After an earlier purge it may
    /// not run, and then nothing is known.
    fn made_by(
        &self,
        ledger: &Ledger,
        script: &Script,
        inputs: &[Uuid],
        doomed: &Doomed,
    ) -> Result<Option<ColumnsByTable>> {
        let mut start = ColumnsByTable::new();
        for id in inputs {
            if let Some(names) = doomed.get(id).filter(|names| !names.is_empty()) {
                start.insert(
                    ledger.version(*id)?.table.clone(),
                    names.iter().cloned().collect(),
                );
            }
        }
        if start.is_empty() {
            return Ok(Some(start));
        }
        let tables = self.tables_in(ledger, inputs)?;
        let run = reins_execution::run(script, &tables).ok();
        Ok(run.map(|run| History::new(script, &tables, &run).descendants(start)))
    }
}
