//! Erasing a column of personal data for good: the one change that rewrites the past.

mod originals;
mod reach;
mod saved;
mod scrub;
mod secrets;
mod table_names;

use std::collections::BTreeSet;
use std::sync::Arc;

use reins_script::Edit;
use reins_script::wording::listed;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::ledger::{Action, Ledger};
use crate::messages::MessageBody;
use crate::workspace::locked;
use crate::{Project, ProjectState, Result};
use originals::PurgedFile;
use reach::{Doomed, names_in};
use scrub::Scrubber;
use secrets::Secrets;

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

impl Project {
    pub fn plan_purge(&self, column: &str) -> Result<PurgePlan> {
        let ledger = self.ledger();
        let own = reach::itself(&ledger, column)?;
        let doomed = self.with_derived(&ledger, &own)?;
        let (own, names) = (names_in(&own), names_in(&doomed));
        let saved = self.workspace.saved()?;
        let columns = self.columns(&ledger, &doomed)?;
        let secrets = Secrets::of(&columns);
        let scrubber = Scrubber::new(&ledger, &saved, &names, &columns, &secrets)?;
        let versions = ledger.versions.iter();
        let losers = versions.filter(|version| doomed.contains_key(&version.id));
        let tables: BTreeSet<_> = losers.map(|version| version.table.clone()).collect();
        Ok(PurgePlan {
            derived: names.difference(&own).cloned().collect(),
            names: own.into_iter().filter(|name| name != column).collect(),
            tables: tables.into_iter().collect(),
            files: self.plan_originals(&ledger, &doomed, &secrets)?,
            saved: scrubber
                .scrub_saved(saved)?
                .into_iter()
                .map(|saved| saved.name)
                .collect(),
        })
    }

    /// As the work in hand, so that no run is about to store what is being erased.
    pub async fn purge(&self, purge: Purge) -> Result<ProjectState> {
        self.work("Purging the column", move |this, _busy| {
            this.commit(|ledger| this.erase_column(ledger, &purge))?;
            this.workspace.0.cache.forget(this.id());
            locked(&this.open.sent).clear();
            this.sweep()?;
            this.workspace.0.database.compact()
        })
        .await
    }

    fn erase_column(&self, ledger: &mut Ledger, purge: &Purge) -> Result<()> {
        let own = reach::itself(ledger, &purge.column)?;
        let mut doomed = self.with_derived(ledger, &own)?;
        let own = names_in(&own);
        for names in doomed.values_mut() {
            names.retain(|name| own.contains(name) || !purge.keep_columns.contains(name));
        }
        let (names, columns) = (names_in(&doomed), self.columns(ledger, &doomed)?);
        let secrets = Secrets::of(&columns);
        let files = self.replace_originals(ledger, &doomed, &secrets)?;
        remove_columns(ledger, &doomed);
        remove_edits(ledger, &names);
        ledger.desk.talk = None;

        let mut saved = self.workspace.saved()?;
        saved.retain(|saved| !purge.keep_saved.contains(&saved.name));
        let scrubber = Scrubber::new(ledger, &saved, &names, &columns, &secrets)?;
        scrubber.scrub(ledger)?;
        // A pivot's columns are named after values.
        let derived = names.difference(&own).filter(|name| !secrets.are_in(name));
        let all = listed([&purge.column].into_iter().chain(derived));
        let text = format!("Purged {all} from every version and message.{files}");
        ledger.say(MessageBody::Text { text });
        // Before the commit: once the column is gone, a second try would not know its values.
        let saved = scrubber.scrub_saved(saved)?;
        saved
            .iter()
            .try_for_each(|saved| self.workspace.put_back(saved))?;
        if !saved.is_empty() {
            let saved = listed(saved.iter().map(|saved| &saved.name));
            let text = format!(
                "Its values are gone from what was saved as {saved}. Read that before you use it again."
            );
            ledger.say(MessageBody::Text { text });
        }
        Ok(())
    }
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
