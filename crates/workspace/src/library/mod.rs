//! Scripts and sets of checks, saved for use in any project and on next month's files.

mod check_sets;
mod entries;
mod scripts;

use std::sync::Arc;

use crate::storage::{DataFolder, Database};
pub use check_sets::CheckSet;
pub(crate) use entries::LibraryEntry;
pub use scripts::SavedScript;

/// The saved scripts and sets of checks of a workspace.
#[derive(Clone)]
pub struct Library {
    folder: Arc<DataFolder>,
    database: Arc<Database>,
}

impl Library {
    pub(crate) fn new(folder: Arc<DataFolder>, database: Arc<Database>) -> Self {
        Self { folder, database }
    }
}
