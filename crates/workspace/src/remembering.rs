//! The project's script, made to stand on its own: with its earlier steps, and how its files are read.

use reins_execution::remember;
use reins_script::Script;
use uuid::Uuid;

use crate::draft::extend;
use crate::ledger::{Ledger, StoredVersion};
use crate::{Project, Result};

impl Ledger {
    /// The changes in effect whose steps came before the script's own.
    pub fn steps_before_draft(&self) -> Vec<usize> {
        let Some(draft) = self.draft() else {
            return Vec::new();
        };
        let is_own = |change: &usize| draft.run == Some(*change) || draft.replaces.contains(change);
        self.steps_since(0)
            .into_iter()
            .take_while(|change| !is_own(change))
            .collect()
    }

    /// The version that was read from a file, and from which this one descends under its name.
    pub(crate) fn first_version<'a>(&'a self, version: &'a StoredVersion) -> &'a StoredVersion {
        let earlier = |version: &&StoredVersion| self.named(&version.sources, &version.table);
        std::iter::successors(Some(version), earlier)
            .last()
            .unwrap_or(version)
    }
}

impl Project {
    /// The script with what it must remember of its tables to run on others. `from_files` puts
    /// before it the steps that led from the uploaded files to those tables.
    pub fn remembered_script(&self, from_files: bool) -> Result<Script> {
        let ledger = self.ledger();
        let (mut script, versions) = self.script_from(&ledger, from_files)?;
        let trial = self.trial(&ledger, &script, &versions)?;
        if trial.problems.is_empty() {
            script = remember(&script, &self.tables_in(&ledger, &versions)?, &trial.run);
        }
        for input in &mut script.inputs {
            let version = ledger.named(&versions, &input.table);
            if let Some(reading) = version.and_then(|v| ledger.first_version(v).reading.as_ref()) {
                input.reading = reading.options.to_map();
            }
        }
        Ok(script)
    }

    pub(crate) fn script_from(
        &self,
        ledger: &Ledger,
        from_files: bool,
    ) -> Result<(Script, Vec<Uuid>)> {
        let (mut script, mut versions) = self.script_and_inputs(ledger)?;
        let earlier = ledger.steps_before_draft();
        if from_files && !earlier.is_empty() {
            let own = std::mem::replace(&mut script, self.steps_of(ledger, &earlier)?);
            extend(&mut script, own);
            versions = ledger.without(&ledger.steps_since(0))?;
        }
        Ok((script, versions))
    }
}
