//! Erasing a column of personal data for good: the one change that rewrites the past.

mod scrub;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use reins_engine::Column;
use reins_script::Edit;
use reins_script::wording::{counted, listed};
use uuid::Uuid;

use crate::ledger::{Action, Ledger, StoredVersion};
use crate::messages::MessageBody;
use crate::workspace::locked;
use crate::{Error, Project, ProjectState, Result};
use scrub::Scrubber;

/// The column's name in each version that has it.
type Doomed = HashMap<Uuid, BTreeSet<String>>;

impl Project {
    pub fn purge(&self, column: &str) -> Result<ProjectState> {
        // No run may be about to store what is being erased.
        let busy = self.busy("Purging the column")?;
        self.commit(|ledger| {
            let doomed = find(ledger, column);
            if doomed.is_empty() {
                return Err(Error::Refused(format!(
                    "No version has a column {column}. Check its spelling."
                )));
            }
            let names: BTreeSet<_> = doomed.values().flatten().cloned().collect();
            let derived = derived(ledger, &doomed, &names);
            let files = remove_uploads(ledger, &doomed);
            let columns = self.columns(ledger, &doomed)?;
            remove_columns(ledger, &doomed);
            remove_edits(ledger, &names);
            ledger.desk.talk = None;
            Scrubber::new(ledger, &names, &columns)?.scrub(ledger)?;
            ledger.say(MessageBody::Text {
                text: report(column, &files, &derived),
            });
            Ok(())
        })?;
        self.workspace.0.cache.forget(self.id());
        locked(&self.open.sent).clear();
        self.sweep()?;
        self.workspace.0.database.compact()?;
        drop(busy);
        self.state()
    }

    fn columns(&self, ledger: &Ledger, doomed: &Doomed) -> Result<Vec<Column>> {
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
}

/// Follows the column through renames and copies, which share its cells, and from each version to
/// the ones before and after it, where it has the same name.
fn find(ledger: &Ledger, column: &str) -> Doomed {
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
                let has_it = |id: &Uuid| doomed.get(id).is_some_and(|names| names.contains(name));
                if name == column || roots.contains(&root) || near.iter().any(has_it) {
                    is_growing |= roots.insert(root)
                        | doomed.entry(version.id).or_default().insert(name.into());
                }
            }
        }
    }
    doomed
}

/// The columns that were made by runs which read the doomed one. They may hold parts of it, or be
/// harmless totals, so the person decides.
fn derived(ledger: &Ledger, doomed: &Doomed, names: &BTreeSet<String>) -> BTreeSet<String> {
    let columns = |version: &StoredVersion| {
        version
            .cells
            .roots()
            .map(|(name, _)| name.to_owned())
            .collect::<Vec<_>>()
    };
    let mut derived = BTreeSet::new();
    for version in &ledger.versions {
        let is_from_it = version
            .sources
            .iter()
            .any(|source| doomed.contains_key(source));
        let reads_it = version
            .steps
            .iter()
            .any(|step| scrub::mentions(step, names));
        if is_from_it && (reads_it || !doomed.contains_key(&version.id)) {
            let sources = version
                .sources
                .iter()
                .filter_map(|id| ledger.version(*id).ok());
            let old: HashSet<_> = sources
                .flat_map(columns)
                .chain(names.iter().cloned())
                .collect();
            derived.extend(
                columns(version)
                    .into_iter()
                    .filter(|name| !old.contains(name)),
            );
        }
    }
    derived
}

/// A file cannot be rewritten without the column, so it goes. Its other columns are in its versions.
fn remove_uploads(ledger: &mut Ledger, doomed: &Doomed) -> Vec<String> {
    let upload_of = |version: &StoredVersion| Some(version.reading.as_ref()?.upload);
    let holders = ledger
        .versions
        .iter()
        .filter(|version| doomed.contains_key(&version.id));
    let uploads: HashSet<_> = holders.filter_map(|version| upload_of(version)).collect();
    for version in &mut ledger.versions {
        if upload_of(version).is_some_and(|upload| uploads.contains(&upload)) {
            Arc::make_mut(version).reading = None;
        }
    }
    let erased = ledger
        .uploads
        .iter_mut()
        .filter(|upload| uploads.contains(&upload.id));
    erased
        .map(|upload| {
            Arc::make_mut(upload).erased = true;
            upload.name.clone()
        })
        .collect()
}

fn remove_columns(ledger: &mut Ledger, doomed: &Doomed) {
    for version in &mut ledger.versions {
        for name in doomed.get(&version.id).into_iter().flatten() {
            Arc::make_mut(version).cells.remove_column(name);
        }
    }
}

fn remove_edits(ledger: &mut Ledger, names: &BTreeSet<String>) {
    let is_about_it = |edit: &Edit| match edit {
        Edit::Set { column, .. }
        | Edit::DeleteColumn { column, .. }
        | Edit::MoveColumn { column, .. }
        | Edit::CopyColumn { column, .. }
        | Edit::RenameColumn { column, .. }
        | Edit::InsertColumn { name: column, .. } => names.contains(column),
        _ => false,
    };
    for change in &mut ledger.changes {
        if let Action::Edit { edits } = &mut Arc::make_mut(change).action {
            edits.retain(|edit| !is_about_it(edit));
        }
    }
}

fn report(column: &str, files: &[String], derived: &BTreeSet<String>) -> String {
    let mut text = format!("Purged {column} from every version and message.");
    if !files.is_empty() {
        let count = counted(files.len(), "original file");
        text += &format!(" Erased {count} that held it: {}.", listed(files));
    }
    if !derived.is_empty() {
        let derived = listed(derived);
        text += &format!(" Steps that read it also made {derived}; purge any that repeats it.");
    }
    text
}
