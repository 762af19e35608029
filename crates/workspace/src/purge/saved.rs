//! Scripts and sets of checks that were saved for all projects, and may quote a purged value.

use reins_script::Script;

use crate::database::ScriptRow;
use crate::{Result, Workspace};

pub struct Saved {
    pub name: String,
    pub script: Script,
    /// A set of checks has none.
    row: Option<ScriptRow>,
}

impl Workspace {
    pub(super) fn saved(&self) -> Result<Vec<Saved>> {
        let mut saved = Vec::new();
        for row in self.0.database.scripts()? {
            let (name, script) = (row.name.clone(), Script::from_toml(&row.source)?);
            saved.push(Saved {
                name,
                script,
                row: Some(row),
            });
        }
        for set in self.check_sets()? {
            let script = Script {
                checks: self.checks_of(&set.name)?,
                ..Script::default()
            };
            saved.push(Saved {
                name: set.name,
                script,
                row: None,
            });
        }
        Ok(saved)
    }

    /// A script no longer does what it did, and its name says so.
    pub(super) fn put_back(&self, saved: &Saved) -> Result<()> {
        let Some(row) = &saved.row else {
            return self.replace_check_set(&saved.name, saved.script.checks.clone());
        };
        self.0.database.save_script(&ScriptRow {
            id: row.id.clone(),
            name: format!("{} (purged)", row.name.trim_end_matches(" (purged)")),
            source: saved.script.to_toml()?,
            saved_at: row.saved_at.clone(),
        })
    }
}
