//! The script that a project is working on: changing it, previewing it and running it.

mod edits;
mod preview;
mod redo;
mod resolver;
mod run;
mod trials;
mod view;

use reins_script::Script;
use reins_script::sentence::{Completion, complete};

use crate::ledger::{ChangeId, WorkingScript};
use crate::library::Library;
use crate::model::ModelAccess;
use crate::project::{Project, Snapshot};
use crate::storage::Storage;
use crate::{Error, Result};
pub use edits::ScriptEdit;
pub use preview::{Preview, StepReview};
pub(crate) use resolver::ScriptResolver;
pub(crate) use trials::{Trial, Trials};
pub(crate) use view::ScriptView;
pub use view::StepView;

/// Changes, previews and runs the project's script.
pub struct ScriptEditor<'a> {
    project: &'a Project,
    storage: &'a Storage,
    resolver: ScriptResolver<'a>,
    trials: &'a Trials,
    model: &'a ModelAccess,
}

impl<'a> ScriptEditor<'a> {
    pub(crate) fn new(
        project: &'a Project,
        storage: &'a Storage,
        trials: &'a Trials,
        model: &'a ModelAccess,
    ) -> Self {
        Self {
            project,
            storage,
            resolver: ScriptResolver::new(storage),
            trials,
            model,
        }
    }

    /// Puts a whole script in place of the one that the page shows.
    pub fn replace(&self, script: Script) -> Result<Snapshot> {
        script.allow_length()?;
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            let mut working = self.resolver.runnable_script(ledger)?.unwrap_or_default();
            // The page shows a script that ran without the steps taken since, which must stay.
            let shown = ledger.working_script().filter(|_| ledger.script_has_run());
            let shown = shown.map_or(working.script.steps.len(), |shown| shown.script.steps.len());
            let mut since = std::mem::replace(&mut working.script, script);
            since.steps.drain(..shown);
            if !since.steps.is_empty() {
                since.checks.clear();
                since
                    .lists
                    .retain(|name, _| !working.script.lists.contains_key(name));
                working.script.append(since);
            }
            ledger.set_edited_script(working);
            Ok(())
        })
    }

    /// Leaves the project without a script. The tables stay as they are.
    pub fn remove(&self) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            ledger.start_script(None);
            Ok(())
        })
    }

    /// Adds steps, with their lists, to the script that is waiting, or else starts a new one.
    pub fn add_steps(&self, steps: Script) -> Result<Snapshot> {
        if steps.steps.is_empty() {
            return Err(Error::Refused("There is no step to add.".into()));
        }
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            let waiting = self.resolver.waiting_script(ledger)?;
            if waiting.is_none() {
                ledger.start_script(None);
            }
            let mut working = waiting.unwrap_or_default();
            working.script.append(steps);
            working.script.allow_length()?;
            ledger.set_edited_script(working);
            Ok(())
        })
    }

    /// Like `add_steps`, for steps that were made on a table as it is stored. They go before any
    /// waiting step that changes it, so that they reach the rows that the person saw.
    pub(crate) fn add_steps_on_stored(&self, table: &str, mut steps: Script) -> Result<Snapshot> {
        let ledger = self.project.ledger();
        let changes_it = |working: &WorkingScript| {
            working
                .script
                .steps
                .iter()
                .any(|step| step.tables.iter().any(|own| own == table))
        };
        let Some(waiting) = self.resolver.waiting_script(&ledger)?.filter(changes_it) else {
            return self.add_steps(steps);
        };
        if !ledger.changes_redone_by(&waiting).is_empty() {
            let message =
                "The script changes earlier steps, and so these rows. Choose them under After.";
            return Err(Error::Conflict(message.into()));
        }
        steps.steps.extend(waiting.script.steps);
        self.replace(Script {
            steps: steps.steps,
            seen: Vec::new(),
            ..waiting.script
        })
    }

    /// Makes a saved script the current one. Steps that were waiting stay, ahead of it.
    pub fn load(&self, library: &Library, id: &str) -> Result<Snapshot> {
        let (name, script) = library.load_script(id)?;
        let mut script = script.on_day(reins_script::live::today())?;
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            if !script.outputs.is_empty() {
                ledger.project.outputs = std::mem::take(&mut script.outputs);
            }
            let working = match self.resolver.waiting_script(ledger)? {
                Some(mut waiting) => {
                    waiting.script.append(script);
                    waiting
                }
                None => WorkingScript {
                    script,
                    summary: name,
                    ..WorkingScript::default()
                },
            };
            ledger.start_script(Some(working));
            Ok(())
        })
    }

    /// Makes the steps from a change up to now the script. Steps that were waiting follow them.
    pub fn open_history(&self, from: Option<ChangeId>) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            if from.is_some_and(|from| !ledger.changes_in_effect().contains(&from)) {
                let message = "The current tables do not rest on that change. Go to it first.";
                return Err(Error::Conflict(message.into()));
            }
            let waiting = self.resolver.waiting_script(ledger)?.unwrap_or_default();
            let mut replaces = ledger.step_changes_since(from.unwrap_or(0));
            replaces.retain(|change| !waiting.replaces.contains(change));
            let inputs = ledger.script_inputs(&waiting)?;
            let script =
                self.resolver
                    .script_after_changes(ledger, &replaces, waiting.script, &inputs)?;
            if script.steps.is_empty() {
                return Err(Error::Conflict("No steps have been taken yet.".into()));
            }
            replaces.extend(waiting.replaces);
            ledger.start_script(Some(WorkingScript {
                script,
                replaces,
                ..WorkingScript::default()
            }));
            Ok(())
        })
    }

    /// Ways to go on with a sentence, given the tables as the step at `at` would find them.
    pub fn complete(&self, text: &str, at: Option<usize>) -> Result<Vec<Completion>> {
        let ledger = self.project.ledger();
        let working = match at {
            Some(_) => self.resolver.runnable_script(&ledger)?,
            None => self.resolver.waiting_script(&ledger)?,
        };
        let mut working = working.unwrap_or_default();
        working.script.steps.truncate(at.unwrap_or(usize::MAX));
        let (catalog, _) = working
            .script
            .follow(&self.resolver.start_tables(&ledger, &working)?.catalog());
        Ok(complete(text, &catalog))
    }
}
