//! Adding, changing, removing, moving and switching off the script's steps.

use reins_agents::{Context, Place, reword};
use reins_script::{Script, Step};
use reins_table::Tables;
use serde::Deserialize;
use utoipa::ToSchema;

use super::ScriptEditor;
use crate::ledger::{Ledger, WorkingScript};
use crate::project::Snapshot;
use crate::{Error, Result};

/// A new step is given as its sentence (`text`) or as its fields (`step`). Positions count from 0.
#[derive(Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum ScriptEdit {
    Add {
        at: Option<usize>,
        /// The table in view, for a sentence that names none.
        table: Option<String>,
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

impl ScriptEditor<'_> {
    /// Adding to the end of a script that ran starts a new one. Any other edit takes it up again.
    pub fn edit(&self, mut edit: ScriptEdit) -> Result<Snapshot> {
        let seen = self.project.ledger();
        let length = seen
            .working_script()
            .map_or(0, |working| working.script.steps.len());
        let working = match &mut edit {
            ScriptEdit::Add { at, .. }
                if seen.script_has_run() && at.is_none_or(|at| at == length) =>
            {
                *at = None;
                None
            }
            _ => self.resolver.runnable_script(&seen)?,
        };
        let is_new = working.is_none();
        let mut working = working.unwrap_or_default();
        // Before the commit, which must not wait while a sentence is being understood.
        working.script = self.apply_edit(&seen, &working, edit)?;
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            if ledger.script_changed_since(&seen) {
                return Err(Error::Stale);
            }
            if is_new {
                ledger.start_script(None);
            }
            ledger.set_edited_script(working);
            Ok(())
        })
    }

    fn apply_sentence(
        &self,
        tables: &Tables,
        script: &Script,
        place: Place,
        text: &str,
        current: Option<&str>,
    ) -> Result<Script> {
        self.model.with_model(None, |model| {
            if model.is_none() || Step::parse(text).is_ok() {
                return Ok(reword(
                    &Context {
                        current,
                        ..Context::new(tables)
                    },
                    script,
                    place,
                    text,
                )?);
            }
            let busy = self.project.status().begin_work("Reading the sentence")?;
            let context = Context {
                model,
                on_stage: &|text| self.project.status().report_stage(text),
                cancel: busy.cancel.clone(),
                current,
                ..Context::new(tables)
            };
            Ok(reword(&context, script, place, text)?)
        })
    }

    fn apply_edit(
        &self,
        ledger: &Ledger,
        working: &WorkingScript,
        edit: ScriptEdit,
    ) -> Result<Script> {
        let mut script = working.script.clone();
        let count = script.steps.len();
        let within = |index: usize, end| {
            (index < end)
                .then_some(index)
                .ok_or(Error::NotFound("step"))
        };
        let reworded = |place, text: Option<String>, table: Option<String>| {
            let tables = self.resolver.start_tables(ledger, working)?;
            self.apply_sentence(
                &tables,
                &working.script,
                place,
                &text.unwrap_or_default(),
                table.as_deref(),
            )
        };
        let changed = match edit {
            ScriptEdit::Replace { index, .. } | ScriptEdit::Switch { index, .. } => {
                Some((index, Some(index)))
            }
            ScriptEdit::Remove { index } => Some((index, None)),
            ScriptEdit::Add { .. } | ScriptEdit::Move { .. } => None,
        };
        match edit {
            ScriptEdit::Add {
                at,
                table,
                text,
                step,
            } => {
                let at = within(at.unwrap_or(count), count + 1)?;
                match step {
                    Some(step) => script.steps.insert(at, Step::from_json(step)?),
                    None => script = reworded(Place::Insert(at), text, table)?,
                }
            }
            ScriptEdit::Replace { index, text, step } => {
                let old = script.steps[within(index, count)?].clone();
                match step {
                    Some(step) => script.steps[index] = Step::from_json(step)?,
                    None => script = reworded(Place::Replace(index), text, None)?,
                }
                if let Some(step) = script.steps.get_mut(index) {
                    step.off |= old.off;
                    *step = step.clone().in_place_of(&old);
                }
            }
            ScriptEdit::Remove { index } => drop(script.steps.remove(within(index, count)?)),
            ScriptEdit::Move { index, to } => {
                let step = script.steps.remove(within(index, count)?);
                script.steps.insert(within(to, count)?, step);
            }
            ScriptEdit::Switch { index, off } => script.steps[within(index, count)?].off = off,
        }
        if let Some((old, new)) = changed {
            script.follow_edit(&working.script.steps[old], new);
        }
        Ok(script)
    }
}
