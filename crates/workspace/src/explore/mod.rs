//! Looking at a version or a preview: its rows, differences, views, profiles and suggestions.

mod formulas;
mod profiles;
mod rows;
mod views;

use reins_table::{Table, Tables};
use uuid::Uuid;

use crate::Result;
use crate::project::Status;
use crate::script::{ScriptResolver, Trials};
use crate::storage::{ProjectCache, Storage};
use crate::version::Version;
pub use formulas::{ColumnSuggestion, SuggestedQuery, SuggestionQuery};
pub use rows::{DiffQuery, Rows, RowsQuery};
pub use views::{DetailsQuery, OpenView, ViewAction, ViewRequest};

/// Reads tables, and keeps what it finds in the cache. It cannot change the project.
pub struct Explorer<'a> {
    status: &'a Status,
    storage: &'a Storage,
    cache: &'a ProjectCache,
    resolver: ScriptResolver<'a>,
    trials: &'a Trials,
}

impl<'a> Explorer<'a> {
    pub(crate) fn new(
        status: &'a Status,
        storage: &'a Storage,
        cache: &'a ProjectCache,
        trials: &'a Trials,
    ) -> Self {
        Self {
            status,
            storage,
            cache,
            resolver: ScriptResolver::new(storage),
            trials,
        }
    }

    /// The table of a version, or of a preview.
    pub(crate) fn table(&self, id: Uuid) -> Result<Table> {
        match self.trials.find_table(id) {
            Some((_, table)) => Ok(table),
            None => self.storage.load_table(self.status.ledger().version(id)?),
        }
    }

    pub(crate) fn current_tables(&self) -> Result<Tables> {
        let ledger = self.status.ledger();
        self.storage.load_tables(&ledger, &ledger.head().tables)
    }

    /// The name, size and columns of a version, or of a preview's table.
    pub fn version(&self, id: Uuid) -> Result<Version> {
        match self.trials.find_table(id) {
            Some((name, table)) => Ok(Version::new(id, &name, &table)),
            None => Version::load(self.storage, &self.status.ledger(), id),
        }
    }
}
