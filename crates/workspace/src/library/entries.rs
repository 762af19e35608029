//! Everything in the library, whichever its kind, for a purge to search and rewrite.

use reins_script::Script;

use super::Library;
use crate::Result;
use crate::storage::ScriptRow;

/// A saved script, or a set of checks as a script without steps.
pub(crate) struct LibraryEntry {
    pub name: String,
    pub script: Script,
    /// A set of checks has none.
    row: Option<ScriptRow>,
}

impl Library {
    pub(crate) fn entries(&self) -> Result<Vec<LibraryEntry>> {
        let mut saved = Vec::new();
        for row in self.database.scripts()? {
            let (name, script) = (row.name.clone(), Script::from_toml(&row.source)?);
            saved.push(LibraryEntry {
                name,
                script,
                row: Some(row),
            });
        }
        for set in self.check_sets()? {
            let script = Script {
                checks: self.load_check_set(&set.name)?,
                ..Script::default()
            };
            saved.push(LibraryEntry {
                name: set.name,
                script,
                row: None,
            });
        }
        Ok(saved)
    }

    /// A script no longer does what it did, and its name says so.
    pub(crate) fn replace_purged(&self, saved: &LibraryEntry) -> Result<()> {
        let Some(row) = &saved.row else {
            return self.replace_check_set(&saved.name, saved.script.checks.clone());
        };
        self.database.save_script(&ScriptRow {
            id: row.id.clone(),
            name: format!("{} (purged)", row.name.trim_end_matches(" (purged)")),
            source: saved.script.to_toml()?,
            saved_at: row.saved_at.clone(),
        })
    }
}
