//! Erasing a column of personal data for good: the one change that rewrites the past.

mod hashes;
mod originals;
mod reach;
mod scrub;
mod table_names;
mod text;

use std::collections::BTreeSet;
use std::sync::Arc;

use reins_script::Edit;
use reins_script::wording::listed;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Result;
use crate::ledger::{Action, Ledger, MessageBody};
use crate::library::Library;
use crate::model::ModelAccess;
use crate::project::Project;
use crate::storage::{ProjectCache, Storage};
use hashes::ValueHashes;
use originals::PurgedFile;
use reach::{PurgedColumns, names_in};
use scrub::Scrubber;

/// A column to erase, and what to spare of all that its plan reaches.
#[derive(Deserialize, ToSchema)]
pub struct Purge {
    column: String,
    /// Those of the plan's `derived` that are to stay.
    #[serde(default)]
    keep_columns: Vec<String>,
    /// Those of the plan's `saved` that are to stay as they are.
    #[serde(default)]
    keep_saved: Vec<String>,
}

/// What a purge reaches besides the column itself.
#[derive(Serialize, ToSchema)]
pub struct PurgePlan {
    /// Its other names, and its copies.
    names: Vec<String>,
    /// Columns that were computed from it, or that hold it in another reading of its file.
    derived: Vec<String>,
    /// The tables that lose a column. One that only shares its name goes too.
    tables: Vec<String>,
    files: Vec<PurgedFile>,
    /// Saved scripts and sets of checks that quote its values.
    saved: Vec<String>,
}

/// Plans and carries out purges. It reaches every place that may hold a cell's value.
pub struct Purger<'a> {
    project: &'a Project,
    storage: &'a Storage,
    cache: &'a ProjectCache,
    model: &'a ModelAccess,
    library: &'a Library,
}

impl<'a> Purger<'a> {
    pub(crate) fn new(
        project: &'a Project,
        storage: &'a Storage,
        cache: &'a ProjectCache,
        model: &'a ModelAccess,
        library: &'a Library,
    ) -> Self {
        Self {
            project,
            storage,
            cache,
            model,
            library,
        }
    }

    /// What else purging a column would reach. Nothing changes.
    pub fn plan(&self, column: &str) -> Result<PurgePlan> {
        let ledger = self.project.ledger();
        let own = reach::find_copies(&ledger, column)?;
        let purged = reach::add_derived(self.storage, &ledger, &own)?;
        let (own, names) = (names_in(&own), names_in(&purged));
        let saved = self.library.entries()?;
        let columns = reach::load_columns(self.storage, &ledger, &purged)?;
        let hashes = ValueHashes::of(&columns);
        let scrubber = Scrubber::new(&ledger, &saved, &own, &names, &columns, &hashes)?;
        let versions = ledger.versions.iter();
        let losers = versions.filter(|version| purged.contains_key(&version.id));
        let tables: BTreeSet<_> = losers.map(|version| version.table.clone()).collect();
        Ok(PurgePlan {
            derived: names.difference(&own).cloned().collect(),
            names: own.into_iter().filter(|name| name != column).collect(),
            tables: tables.into_iter().collect(),
            files: originals::plan(self.storage, &ledger, &purged, &hashes)?,
            saved: scrubber
                .scrub_saved(saved)?
                .into_iter()
                .map(|saved| saved.name)
                .collect(),
        })
    }

    pub(crate) fn purge(&self, purge: &Purge) -> Result<()> {
        self.project
            .commit(|ledger| self.erase_column(ledger, purge))?;
        self.cache.clear();
        self.model.forget_sent();
        self.project.delete_unused_files()?;
        self.project.compact_database()
    }

    fn erase_column(&self, ledger: &mut Ledger, purge: &Purge) -> Result<()> {
        let own = reach::find_copies(ledger, &purge.column)?;
        let mut purged = reach::add_derived(self.storage, ledger, &own)?;
        let own = names_in(&own);
        for names in purged.values_mut() {
            names.retain(|name| own.contains(name) || !purge.keep_columns.contains(name));
        }
        let (names, columns) = (
            names_in(&purged),
            reach::load_columns(self.storage, ledger, &purged)?,
        );
        let hashes = ValueHashes::of(&columns);
        let files = originals::replace(self.storage, ledger, &purged, &hashes)?;
        remove_columns(ledger, &purged);
        remove_edits(ledger, &names);
        ledger.project.chat = None;

        let mut saved = self.library.entries()?;
        saved.retain(|saved| !purge.keep_saved.contains(&saved.name));
        let scrubber = Scrubber::new(ledger, &saved, &own, &names, &columns, &hashes)?;
        scrubber.scrub(ledger)?;
        // A pivot's columns are named after values.
        let derived = names.difference(&own).filter(|name| !hashes.occur_in(name));
        let all = listed([&purge.column].into_iter().chain(derived));
        let text = format!("Purged {all} from every version and message.{files}");
        ledger.add_reply(MessageBody::Text { text });
        // Before the commit: once the column is gone, a second try would not know its values.
        let saved = scrubber.scrub_saved(saved)?;
        saved
            .iter()
            .try_for_each(|saved| self.library.replace_purged(saved))?;
        if !saved.is_empty() {
            let saved = listed(saved.iter().map(|saved| &saved.name));
            let text = format!(
                "Its values are gone from what was saved as {saved}. Read that before you use it again."
            );
            ledger.add_reply(MessageBody::Text { text });
        }
        Ok(())
    }
}

fn remove_columns(ledger: &mut Ledger, purged: &PurgedColumns) {
    for version in &mut ledger.versions {
        for name in purged.get(&version.id).into_iter().flatten() {
            Arc::make_mut(version).cells.remove_column(name);
        }
    }
}

fn remove_edits(ledger: &mut Ledger, names: &BTreeSet<String>) {
    let is_about_column = |edit: &Edit| match edit {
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
            edits.retain(|edit| !is_about_column(edit));
        }
    }
}
