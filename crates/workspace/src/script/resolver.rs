//! Works out which steps a project's script holds now, and which tables it starts from. Both depend
//! on what has been run, edited or undone since it was stored.

use reins_script::Script;
use reins_table::Tables;
use uuid::Uuid;

use super::redo::Redo;
use crate::ledger::{ChangeId, Ledger, WorkingScript};
use crate::storage::Storage;
use crate::{Error, Result};

/// Reads the script from any ledger, and changes nothing.
#[derive(Clone, Copy)]
pub(crate) struct ScriptResolver<'a> {
    storage: &'a Storage,
}

impl<'a> ScriptResolver<'a> {
    pub(crate) fn new(storage: &'a Storage) -> Self {
        Self { storage }
    }

    /// The script as it would run now, with the steps of any change made since those it redoes.
    pub(crate) fn runnable_script(&self, ledger: &Ledger) -> Result<Option<WorkingScript>> {
        let Some(mut working) = ledger.working_script().cloned() else {
            return Ok(None);
        };
        working.replaces.extend(working.run.take());
        let changes_in_effect = ledger.changes_in_effect();
        let first = working
            .replaces
            .iter()
            .filter(|id| changes_in_effect.contains(id))
            .min();
        let mut later = first
            .map(|first| ledger.step_changes_since(*first))
            .unwrap_or_default();
        later.retain(|id| !working.replaces.contains(id));
        if !later.is_empty() {
            let mut redo = Redo::new(self.storage, ledger);
            redo.script_of(&ledger.changes_redone_by(&working))?;
            working.script.append(redo.script_of(&later)?);
            working.replaces.extend(later);
        }
        Ok(Some(working))
    }

    /// The script, unless it has run.
    pub(crate) fn waiting_script(&self, ledger: &Ledger) -> Result<Option<WorkingScript>> {
        if ledger.script_has_run() {
            Ok(None)
        } else {
            self.runnable_script(ledger)
        }
    }

    /// Every step and hand edit so far, and those that wait, as one script that redoes them all.
    pub(crate) fn whole_script(&self, ledger: &Ledger) -> Result<WorkingScript> {
        let own = self.runnable_script(ledger)?.unwrap_or_default();
        let replaces = ledger.step_changes_since(0);
        let mut earlier = replaces.clone();
        earlier.retain(|change| !own.replaces.contains(change));
        let inputs = ledger.script_inputs(&own)?;
        let script = self.script_after_changes(ledger, &earlier, own.script, &inputs)?;
        Ok(WorkingScript {
            script,
            replaces,
            ..WorkingScript::default()
        })
    }

    /// The tables that a script starts from.
    pub(crate) fn start_tables(&self, ledger: &Ledger, working: &WorkingScript) -> Result<Tables> {
        self.storage
            .load_tables(ledger, &ledger.script_inputs(working)?)
    }

    /// The script as it stands, and the versions that it starts or started from.
    pub(crate) fn script_and_inputs(&self, ledger: &Ledger) -> Result<(Script, Vec<Uuid>)> {
        if let Some(working) = self.waiting_script(ledger)? {
            let inputs = ledger.script_inputs(&working)?;
            return Ok((working.script, inputs));
        }
        let Some(WorkingScript {
            script,
            run: Some(run),
            ..
        }) = ledger.working_script()
        else {
            return Err(Error::Conflict(
                "There is no script yet. Ask for something, or add a step.".into(),
            ));
        };
        Ok((script.clone(), ledger.inputs_of(*run).to_vec()))
    }

    /// The same. `from_files` puts before it the steps that led from the uploaded files to its tables.
    pub(crate) fn script_to_export(
        &self,
        ledger: &Ledger,
        from_files: bool,
    ) -> Result<(Script, Vec<Uuid>)> {
        let (mut script, mut versions) = self.script_and_inputs(ledger)?;
        let earlier = ledger.changes_before_script();
        if from_files && !earlier.is_empty() {
            script = self.script_after_changes(ledger, &earlier, script, &versions)?;
            versions = ledger.tables_without(&ledger.step_changes_since(0))?;
        }
        Ok((script, versions))
    }

    /// One script that redoes some runs and hand edits, and goes on with one made for `inputs`.
    pub(super) fn script_after_changes(
        &self,
        ledger: &Ledger,
        changes: &[ChangeId],
        then: Script,
        inputs: &[Uuid],
    ) -> Result<Script> {
        let mut redo = Redo::new(self.storage, ledger);
        let mut script = redo.script_of(changes)?;
        script.append(redo.continue_with(then, inputs)?);
        Ok(script)
    }
}
