//! Saving the script's checks to the library, and loading a set from it.

use reins_script::Check;

use super::Checks;
use super::edits::add_checks;
use crate::library::{CheckSet, Library};
use crate::project::Snapshot;
use crate::{Error, Result};

impl Checks<'_> {
    /// Saves the script's checks under a new name, and lists all the sets.
    pub fn save_set(&self, library: &Library, name: &str) -> Result<Vec<CheckSet>> {
        let (script, _) = self.resolver.script_and_inputs(&self.project.ledger())?;
        let checks: Vec<Check> = script
            .checks
            .into_iter()
            .map(|check| Check {
                asked: None,
                ..check
            })
            .collect();
        if checks.is_empty() {
            return Err(Error::Conflict("There are no checks to save yet.".into()));
        }
        library.save_check_set(name, checks)?;
        library.check_sets()
    }

    /// A check on a table that this project lacks is put on `table`, or else on the final table.
    pub fn load_set(&self, library: &Library, name: &str, table: Option<&str>) -> Result<Snapshot> {
        let seen = self.project.ledger();
        let is_new = table.is_some() && seen.script_has_run();
        let working = seen.project.script.as_ref().filter(|_| !is_new);
        let (_, result) = self.tables_to_check(table, working.is_some())?;
        let last = result.names().last().ok_or(Error::NotFound("table"))?;
        let mut more = library.load_check_set(name)?;
        for check in more
            .iter_mut()
            .filter(|check| result.get(&check.table).is_none())
        {
            last.clone_into(&mut check.table);
        }
        let mut checks = working
            .map(|working| working.script.checks.clone())
            .unwrap_or_default();
        add_checks(&mut checks, more)?;
        self.project
            .commit(|ledger| ledger.set_checks(&seen, checks, is_new))
    }
}
