//! Adding, changing, removing, moving and switching off the script's steps.

use reins_agents::{Context, Place, reword};
use reins_script::{Script, Step};
use reins_table::Tables;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::ledger::{Draft, Ledger};
use crate::{Error, Project, ProjectState, Result};

/// A new step is given as its sentence (`text`) or as its fields (`step`). Positions count from 0.
#[derive(Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum ScriptEdit {
    Add {
        at: Option<usize>,
        text: Option<String>,
        step: Option<serde_json::Value>,
    },
    Replace {
        index: usize,
        text: Option<String>,
        step: Option<serde_json::Value>,
    },
    Remove {
        index: usize,
    },
    Move {
        index: usize,
        to: usize,
    },
    Switch {
        index: usize,
        off: bool,
    },
}

impl Project {
    /// Adding to the end of a script that ran starts a new one. Any other edit takes it up again.
    pub fn edit_script(&self, mut edit: ScriptEdit) -> Result<ProjectState> {
        let seen = self.ledger();
        let length = seen.draft().map_or(0, |draft| draft.script.steps.len());
        let draft = match &mut edit {
            ScriptEdit::Add { at, .. } if seen.draft_ran() && at.is_none_or(|at| at == length) => {
                *at = None;
                None
            }
            _ => self.runnable_draft(&seen)?,
        };
        let is_new = draft.is_none();
        let mut draft = draft.unwrap_or_default();
        // Before the commit, which must not wait while a sentence is being understood.
        draft.script = self.edited(&seen, &draft, edit)?;
        self.update(|ledger| {
            ledger.refuse_while_recording()?;
            if ledger.draft_changed_since(&seen) {
                return Err(Error::Stale);
            }
            if is_new {
                ledger.start_draft(None);
            }
            ledger.set_edited_draft(draft);
            Ok(())
        })
    }

    fn reworded(
        &self,
        tables: &Tables,
        script: &Script,
        place: Place,
        text: &str,
    ) -> Result<Script> {
        self.with_model(None, |model| {
            if model.is_none() || Step::parse(text).is_ok() {
                return Ok(reword(&Context::new(tables), script, place, text)?);
            }
            let busy = self.busy("Reading the sentence")?;
            let context = Context {
                model,
                on_stage: &|text| self.stage(text),
                cancel: busy.cancel.clone(),
                ..Context::new(tables)
            };
            Ok(reword(&context, script, place, text)?)
        })
    }

    fn edited(&self, ledger: &Ledger, draft: &Draft, edit: ScriptEdit) -> Result<Script> {
        let mut script = draft.script.clone();
        let count = script.steps.len();
        let within = |index: usize, end| {
            (index < end)
                .then_some(index)
                .ok_or(Error::NotFound("step"))
        };
        let reworded = |place, text: Option<String>| {
            let tables = self.draft_tables(ledger, draft)?;
            self.reworded(&tables, &draft.script, place, &text.unwrap_or_default())
        };
        match edit {
            ScriptEdit::Add { at, text, step } => {
                let at = within(at.unwrap_or(count), count + 1)?;
                match step {
                    Some(step) => script.steps.insert(at, Step::from_json(step)?),
                    None => script = reworded(Place::Insert(at), text)?,
                }
            }
            ScriptEdit::Replace { index, text, step } => {
                let was_off = script.steps[within(index, count)?].off;
                match step {
                    Some(step) => script.steps[index] = Step::from_json(step)?,
                    None => script = reworded(Place::Replace(index), text)?,
                }
                script
                    .steps
                    .get_mut(index)
                    .into_iter()
                    .for_each(|step| step.off |= was_off);
            }
            ScriptEdit::Remove { index } => drop(script.steps.remove(within(index, count)?)),
            ScriptEdit::Move { index, to } => {
                let step = script.steps.remove(within(index, count)?);
                script.steps.insert(within(to, count)?, step);
            }
            ScriptEdit::Switch { index, off } => script.steps[within(index, count)?].off = off,
        }
        Ok(script)
    }
}
