//! A script run in memory only. It serves the preview, and then the run, which need not repeat it.

use std::ops::ControlFlow;
use std::sync::Arc;

use reins_execution::{Run, StepRun, run_watched};
use reins_script::{Problem, Script, Step};
use reins_table::{Table, Tables, interrupt};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::busy::cancelled;
use crate::ledger::{Ledger, StepReport};
use crate::versions::total_weight;
use crate::workspace::locked;
use crate::{Error, Project, Result, Version};

/// The page shows the previous preview until the next has arrived, so both are kept.
const SLOTS: [&str; 2] = ["trial", "previous trial"];

#[derive(Serialize, ToSchema)]
pub struct Preview {
    /// The tables that the steps write, the final one last.
    pub tables: Vec<PreviewTable>,
    /// One for each step that ran.
    pub steps: Vec<StepReport>,
    /// Why it went no further.
    pub problems: Vec<Problem>,
}

#[derive(Serialize, ToSchema)]
pub struct PreviewTable {
    pub version: Version,
    /// The version that it would follow, unless it has another shape, which no difference would show.
    pub against: Option<Uuid>,
}

pub struct Trial {
    pub script: Script,
    inputs: Vec<Uuid>,
    /// As far as it got.
    pub run: Run,
    pub problems: Vec<Problem>,
    /// For each step, an id for each table that it wrote.
    pub ids: Vec<Vec<Uuid>>,
}

impl Trial {
    pub(crate) fn new(script: Script, inputs: Vec<Uuid>, run: Run, problems: Vec<Problem>) -> Self {
        let ids = |step: &StepRun| step.written.names().map(|_| Uuid::new_v4()).collect();
        let ids = run.steps.iter().map(ids).collect();
        Self {
            script,
            inputs,
            run,
            problems,
            ids,
        }
    }

    fn written(&self, step: usize) -> impl Iterator<Item = (Uuid, (&str, &Table))> {
        self.ids[step]
            .iter()
            .copied()
            .zip(self.run.steps[step].written.iter())
    }

    pub fn reports(&self) -> Vec<StepReport> {
        self.script
            .steps
            .iter()
            .zip(&self.run.steps)
            .map(report)
            .collect()
    }
}

fn report((step, done): (&Step, &StepRun)) -> StepReport {
    const NAMED_TABLES: usize = 4;
    let effect = match done.effects.as_slice() {
        _ if step.off => "switched off".to_owned(),
        [] if done.deleted.is_empty() => "changes nothing".to_owned(),
        [] => "deletes the table".to_owned(),
        [only] => [only.summary()]
            .into_iter()
            .chain(only.notes.clone())
            .collect::<Vec<_>>()
            .join(". "),
        many if many.len() > NAMED_TABLES => format!("writes {} tables", many.len()),
        some => {
            let each = some
                .iter()
                .map(|effect| format!("{}: {}", effect.table, effect.summary()));
            each.collect::<Vec<_>>().join("; ")
        }
    };
    StepReport {
        text: step.sentence().text,
        effect,
    }
}

/// Runs as many of the steps as can be run, so that one faulty step does not hide the others.
fn run_what_can(script: &Script, tables: &Tables, on_step: impl Fn(usize)) -> (Run, Vec<Problem>) {
    let watch = &mut |step| {
        on_step(step);
        ControlFlow::Continue(())
    };
    let problems = match run_watched(script, tables, watch) {
        Ok(run) => return (run, Vec::new()),
        Err(problems) => problems,
    };
    let first = problems
        .iter()
        .filter_map(|problem| problem.step)
        .min()
        .unwrap_or(1);
    let mut sound = script.clone();
    sound.steps.truncate(first - 1);
    (
        run_watched(&sound, tables, watch).unwrap_or_default(),
        problems,
    )
}

impl Project {
    fn trials(&self) -> impl Iterator<Item = Arc<Trial>> {
        SLOTS
            .into_iter()
            .filter_map(|slot| self.workspace.0.cache.get(self.id(), slot))
    }

    pub(crate) fn keep_trial(&self, trial: Trial) -> Arc<Trial> {
        let trial = Arc::new(trial);
        let previous = self.trials().next();
        for (slot, trial) in SLOTS
            .into_iter()
            .zip([trial.clone()].into_iter().chain(previous))
        {
            let bytes = total_weight(&trial.run.written);
            self.workspace.0.cache.put(self.id(), slot, trial, bytes);
        }
        trial
    }

    /// A table of a recent preview, and its name.
    pub(crate) fn previewed(&self, id: Uuid) -> Option<(String, Table)> {
        self.trials().find_map(|trial| {
            let mut written = (0..trial.ids.len()).flat_map(|step| trial.written(step));
            let (_, (name, table)) = written.find(|(known, _)| *known == id)?;
            Some((name.to_owned(), table.clone()))
        })
    }

    /// Runs the project's script, unless that has just been done. It stops if the work in hand is
    /// cancelled, or the script is changed.
    pub(crate) fn trial(
        &self,
        ledger: &Ledger,
        script: &Script,
        inputs: &[Uuid],
    ) -> Result<Arc<Trial>> {
        self.trial_unless(ledger, script, inputs, |_, _| false)
    }

    fn trial_unless(
        &self,
        ledger: &Ledger,
        script: &Script,
        inputs: &[Uuid],
        is_outdated: fn(&Self, &Ledger) -> bool,
    ) -> Result<Arc<Trial>> {
        let known = || {
            self.trials()
                .find(|t| t.script == *script && t.inputs == inputs)
        };
        if let Some(known) = known() {
            return Ok(known);
        }
        let _trying = locked(&self.open.trying);
        if let Some(known) = known() {
            return Ok(known);
        }
        let tables = self.tables_in(ledger, inputs)?;
        let (this, seen) = (self.clone(), Arc::new(ledger.clone()));
        let is_superseded =
            move || is_outdated(&this, &seen) || this.ledger().draft_changed_since(&seen);
        let (this, is_over) = (self.clone(), is_superseded.clone());
        let is_unwanted = move || this.is_cancelled() || is_over();
        let outcome = interrupt::unless(is_unwanted, || {
            run_what_can(script, &tables, |step| {
                self.stage(&format!("Step {step} of {}", script.steps.len()));
            })
        });
        match outcome {
            Some((run, problems)) => {
                Ok(self.keep_trial(Trial::new(script.clone(), inputs.to_vec(), run, problems)))
            }
            None if is_superseded() => Err(Error::Superseded),
            None => Err(cancelled().into()),
        }
    }

    /// What the script would do, through one step or all.
    pub fn preview(&self, through: Option<usize>) -> Result<Preview> {
        let ledger = self.ledger();
        let (script, inputs) = self.script_and_inputs(&ledger)?;
        // Each typed cell asks for a new preview. Only a run still has use for the old one.
        let is_outdated = |this: &Self, seen: &Ledger| {
            let now = this.live();
            now.busy.is_none() && now.ledger.desk.head != seen.desk.head
        };
        let trial = self.trial_unless(&ledger, &script, &inputs, is_outdated)?;
        Ok(preview_of(&trial, &ledger, through))
    }
}

fn preview_of(trial: &Trial, ledger: &Ledger, through: Option<usize>) -> Preview {
    let mut steps = trial.reports();
    steps.truncate(through.map_or(usize::MAX, |through| through.saturating_add(1)));
    let mut latest: Vec<(Uuid, (&str, &Table))> = Vec::new();
    for (step, done) in trial.run.steps.iter().enumerate().take(steps.len()) {
        let is_gone =
            |name| done.written.get(name).is_some() || done.deleted.iter().any(|d| d == name);
        latest.retain(|(_, (name, _))| !is_gone(name));
        latest.extend(trial.written(step));
    }
    let effects = || {
        trial
            .run
            .steps
            .iter()
            .take(steps.len())
            .flat_map(|done| &done.effects)
    };
    let tables = latest.into_iter().map(|(id, (name, table))| PreviewTable {
        version: Version::new(id, name, table),
        against: ledger
            .named(&ledger.head().tables, name)
            .filter(|_| !effects().any(|effect| effect.table == name && effect.reshaped))
            .map(|version| version.id),
    });
    Preview {
        tables: tables.collect(),
        steps,
        problems: trial.problems.clone(),
    }
}
