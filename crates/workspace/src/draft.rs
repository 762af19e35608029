//! The project's current script, and the tables that it starts from.

use reins_execution::as_before;
use reins_script::sentence::{Completion, complete};
use reins_script::wording::unused;
use reins_script::{Problem, Script, Sentence, Step};
use reins_table::Tables;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ledger::{ChangeId, Draft, Ledger};
use crate::{Error, Project, ProjectState, Result};

#[derive(Serialize, ToSchema)]
pub struct ScriptView {
    pub summary: String,
    /// The current tables hold its results.
    pub ran: bool,
    /// It holds earlier steps, and runs on the tables from before them.
    pub revises: bool,
    /// Other steps or edits came between the uploaded files and its own.
    pub has_earlier_steps: bool,
    pub steps: Vec<StepView>,
    /// What the static check found.
    pub problems: Vec<Problem>,
    #[schema(value_type = Object)]
    pub source: Script,
}

#[derive(Serialize, ToSchema)]
pub struct StepView {
    #[schema(value_type = Object)]
    pub step: Step,
    pub sentence: Sentence,
    pub off: bool,
}

impl From<Step> for StepView {
    fn from(step: Step) -> Self {
        Self {
            sentence: step.sentence(),
            off: step.off,
            step,
        }
    }
}

/// Puts `more` after `script`. Where both have a list of one name, the later one is renamed.
pub fn extend(script: &mut Script, more: Script) {
    if script.steps.is_empty() && script.checks.is_empty() {
        *script = more;
        return;
    }
    let mut steps = more.steps;
    for (name, pairs) in &more.lists {
        let clashes = |name: &str| script.lists.get(name).is_some_and(|known| known != pairs);
        let is_sibling = |other: &str| other != name && more.lists.contains_key(other);
        let fresh = unused(name, |other| clashes(other) || is_sibling(other));
        if fresh != *name {
            steps
                .iter_mut()
                .for_each(|step| rename_list(step, name, &fresh));
        }
        script.lists.insert(fresh, pairs.clone());
    }
    script.steps.extend(steps);
    let known = |check: &_| script.checks.contains(check);
    let checks: Vec<_> = more
        .checks
        .into_iter()
        .filter(|check| !known(check))
        .collect();
    script.checks.extend(checks);
}

fn rename_list(step: &mut Step, old: &str, new: &str) {
    let mut fields = step.to_json();
    for field in ["list", "accepted", "rejected"] {
        if let Some(list) = fields.get_mut(field).filter(|list| *list == old) {
            *list = new.into();
            *step = Step::from_json(fields.clone()).unwrap_or_else(|_| step.clone());
        }
    }
}

impl Project {
    /// The script as it would run now, with the steps of any change made since those it redoes.
    pub(crate) fn runnable_draft(&self, ledger: &Ledger) -> Result<Option<Draft>> {
        let Some(mut draft) = ledger.draft().cloned() else {
            return Ok(None);
        };
        draft.replaces.extend(draft.run.take());
        let in_effect = ledger.in_effect();
        let first = draft
            .replaces
            .iter()
            .filter(|id| in_effect.contains(id))
            .min();
        let mut later = first
            .map(|first| ledger.steps_since(*first))
            .unwrap_or_default();
        later.retain(|id| !draft.replaces.contains(id));
        extend(&mut draft.script, self.steps_of(ledger, &later)?);
        draft.replaces.extend(later);
        Ok(Some(draft))
    }

    /// The script, unless it has run.
    pub(crate) fn waiting_draft(&self, ledger: &Ledger) -> Result<Option<Draft>> {
        if ledger.draft_ran() {
            Ok(None)
        } else {
            self.runnable_draft(ledger)
        }
    }

    /// The tables that a script starts from.
    pub(crate) fn draft_tables(&self, ledger: &Ledger, draft: &Draft) -> Result<Tables> {
        self.tables_in(ledger, &ledger.draft_inputs(draft)?)
    }

    pub(crate) fn script_view(&self, ledger: &Ledger) -> Result<Option<ScriptView>> {
        let Some(stored) = ledger.draft() else {
            return Ok(None);
        };
        let ran = ledger.draft_ran();
        let (draft, problems) = match self.waiting_draft(ledger) {
            Ok(Some(draft)) => {
                let problems = match as_before(&draft.script, &self.draft_tables(ledger, &draft)?) {
                    Ok(tables) => draft.script.follow(&tables.catalog()).1,
                    Err(problems) => problems,
                };
                (draft, problems)
            }
            Ok(None) => (stored.clone(), Vec::new()),
            Err(Error::Problems(problems)) => (stored.clone(), problems),
            Err(error) => return Err(error),
        };
        Ok(Some(ScriptView {
            ran,
            has_earlier_steps: !ledger.steps_before_draft().is_empty(),
            revises: !ran && !ledger.redone_by(&draft).is_empty(),
            steps: draft
                .script
                .steps
                .iter()
                .cloned()
                .map(StepView::from)
                .collect(),
            problems,
            summary: draft.summary,
            source: draft.script,
        }))
    }

    pub fn replace_script(&self, script: Script) -> Result<ProjectState> {
        script.allow_length()?;
        self.update(|ledger| {
            ledger.refuse_while_recording()?;
            let mut draft = self.runnable_draft(ledger)?.unwrap_or_default();
            // The page shows a script that ran without the steps taken since, which must stay.
            let shown = ledger.draft().filter(|_| ledger.draft_ran());
            let shown = shown.map_or(draft.script.steps.len(), |shown| shown.script.steps.len());
            let mut since = std::mem::replace(&mut draft.script, script);
            since.steps.drain(..shown);
            if !since.steps.is_empty() {
                since.checks.clear();
                since
                    .lists
                    .retain(|name, _| !draft.script.lists.contains_key(name));
                extend(&mut draft.script, since);
            }
            ledger.set_edited_draft(draft);
            Ok(())
        })
    }

    pub fn remove_script(&self) -> Result<ProjectState> {
        self.update(|ledger| {
            ledger.start_draft(None);
            Ok(())
        })
    }

    /// The current script as it stands, and the tables that it starts or started from.
    pub fn script(&self) -> Result<(Script, Tables)> {
        let ledger = self.ledger();
        let (script, inputs) = self.script_and_inputs(&ledger)?;
        Ok((script, self.tables_in(&ledger, &inputs)?))
    }

    pub(crate) fn script_and_inputs(&self, ledger: &Ledger) -> Result<(Script, Vec<Uuid>)> {
        if let Some(draft) = self.waiting_draft(ledger)? {
            let inputs = ledger.draft_inputs(&draft)?;
            return Ok((draft.script, inputs));
        }
        let Some(Draft {
            script,
            run: Some(run),
            ..
        }) = ledger.draft()
        else {
            return Err(Error::Conflict(
                "There is no script yet. Ask for something, or add a step.".into(),
            ));
        };
        Ok((script.clone(), ledger.inputs_of(*run).to_vec()))
    }

    /// Ways to go on with a sentence, given the tables as the step at `at` would find them.
    pub fn complete(&self, text: &str, at: Option<usize>) -> Result<Vec<Completion>> {
        let ledger = self.ledger();
        let draft = match at {
            Some(_) => self.runnable_draft(&ledger)?,
            None => self.waiting_draft(&ledger)?,
        };
        let mut draft = draft.unwrap_or_default();
        draft.script.steps.truncate(at.unwrap_or(usize::MAX));
        let (catalog, _) = draft
            .script
            .follow(&self.draft_tables(&ledger, &draft)?.catalog());
        Ok(complete(text, &catalog))
    }
}

impl Ledger {
    /// The script goes when its run is undone, or new steps would be added to those just taken
    /// back. It returns with redo.
    pub fn draft(&self) -> Option<&Draft> {
        let is_undone = |run: ChangeId| !self.in_effect().contains(&run);
        self.desk
            .draft
            .as_ref()
            .filter(|draft| !draft.run.is_some_and(is_undone))
    }

    pub fn draft_ran(&self) -> bool {
        self.draft().is_some_and(|draft| draft.run.is_some())
    }

    /// Whether work on the script that began with `seen` would overwrite a later change to it.
    pub fn draft_changed_since(&self, seen: &Ledger) -> bool {
        let [now, then] = [self, seen].map(|ledger| ledger.draft().map(|d| &d.script));
        now != then || self.draft_ran() != seen.draft_ran()
    }

    /// The changes that running the script would redo. Those already undone are left out.
    pub fn redone_by(&self, draft: &Draft) -> Vec<ChangeId> {
        let mut changes = self.in_effect();
        changes.retain(|id| draft.replaces.contains(id));
        changes
    }

    pub fn draft_inputs(&self, draft: &Draft) -> Result<Vec<Uuid>> {
        self.without(&self.redone_by(draft))
    }

    /// The summary described other steps. A script with none left stays only if it undoes some.
    pub fn set_edited_draft(&mut self, draft: Draft) {
        let pointless = draft.script.steps.is_empty()
            && draft.script.checks.is_empty()
            && self.redone_by(&draft).is_empty();
        self.set_draft((!pointless).then_some(Draft {
            summary: String::new(),
            ..draft
        }));
    }
}
