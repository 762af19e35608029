//! A script run in memory only. It serves the preview, and then the run, which need not repeat it.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use reins_execution::{Run, StepRun, run_after};
use reins_script::{Problem, Script, Step};
use reins_table::{Table, Tables, interrupt};
use uuid::Uuid;

use crate::ledger::{Ledger, StepReport};
use crate::lock::lock;
use crate::project::Status;
use crate::storage::{ProjectCache, Storage, estimate_tables_bytes};
use crate::{Error, Result};

/// The page shows the previous preview until the next has arrived, so both are kept.
const SLOTS: [&str; 2] = ["trial", "previous trial"];

pub(crate) struct Trial {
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

    pub(super) fn written_tables(
        &self,
        step: usize,
    ) -> impl Iterator<Item = (Uuid, (&str, &Table))> {
        self.ids[step]
            .iter()
            .copied()
            .zip(self.run.steps[step].written.iter())
    }

    pub(crate) fn reports(&self) -> Vec<StepReport> {
        self.script
            .steps
            .iter()
            .zip(&self.run.steps)
            .map(report_step)
            .collect()
    }
}

fn report_step((step, done): (&Step, &StepRun)) -> StepReport {
    const NAMED_TABLES: usize = 4;
    let effect = match done.effects.as_slice() {
        _ if step.off => "switched off".to_owned(),
        [] if done.deleted.is_empty() => "changes nothing".to_owned(),
        [] => "deletes the table".to_owned(),
        [only] if only.notes.is_empty() => only.summary(),
        [only] => format!("{}. {}", only.summary(), only.notes.join(" ")),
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
fn run_until_problem(
    script: &Script,
    tables: &Tables,
    known: &[StepRun],
    on_step: impl Fn(usize),
) -> (Run, Vec<Problem>) {
    let watch = &mut |step| {
        on_step(step);
        ControlFlow::Continue(())
    };
    let problems = match run_after(script, tables, known, watch) {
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
        run_after(&sound, tables, known, watch).unwrap_or_default(),
        problems,
    )
}

/// Makes a project's trials, and keeps the latest two.
pub(crate) struct Trials {
    status: Status,
    storage: Arc<Storage>,
    cache: ProjectCache,
    /// Held while the script is tried, so that those who want the same trial share one.
    running: Mutex<()>,
}

impl Trials {
    pub(crate) fn new(status: Status, storage: Arc<Storage>, cache: ProjectCache) -> Self {
        Self {
            status,
            storage,
            cache,
            running: Mutex::default(),
        }
    }

    fn recent(&self) -> impl Iterator<Item = Arc<Trial>> {
        SLOTS.into_iter().filter_map(|slot| self.cache.get(slot))
    }

    pub(crate) fn keep(&self, trial: Trial) -> Arc<Trial> {
        let trial = Arc::new(trial);
        let previous = self.recent().next();
        for (slot, trial) in SLOTS
            .into_iter()
            .zip([trial.clone()].into_iter().chain(previous))
        {
            let bytes = estimate_tables_bytes(&trial.run.written);
            self.cache.put(slot, trial, bytes);
        }
        trial
    }

    /// A table of a recent preview, and its name.
    pub(crate) fn find_table(&self, id: Uuid) -> Option<(String, Table)> {
        self.recent().find_map(|trial| {
            let mut written = (0..trial.ids.len()).flat_map(|step| trial.written_tables(step));
            let (_, (name, table)) = written.find(|(known, _)| *known == id)?;
            Some((name.to_owned(), table.clone()))
        })
    }

    /// Runs the project's script, unless that has just been done. It stops if the work in hand is
    /// cancelled, or the script is changed.
    pub(crate) fn run(
        &self,
        ledger: &Ledger,
        script: &Script,
        inputs: &[Uuid],
    ) -> Result<Arc<Trial>> {
        self.run_unless(ledger, script, inputs, |_, _| false)
    }

    pub(super) fn run_unless(
        &self,
        ledger: &Ledger,
        script: &Script,
        inputs: &[Uuid],
        is_outdated: fn(&Status, &Ledger) -> bool,
    ) -> Result<Arc<Trial>> {
        let known = || {
            self.recent()
                .find(|t| t.script == *script && t.inputs == inputs)
        };
        if let Some(known) = known() {
            return Ok(known);
        }
        let _running = lock(&self.running);
        if let Some(known) = known() {
            return Ok(known);
        }
        let tables = self.storage.load_tables(ledger, inputs)?;
        let (status, seen) = (self.status.clone(), Arc::new(ledger.clone()));
        let is_superseded =
            move || is_outdated(&status, &seen) || status.ledger().script_changed_since(&seen);
        let (status, is_over) = (self.status.clone(), is_superseded.clone());
        let is_unwanted = move || status.is_cancelled() || is_over();
        let earlier: Vec<_> = self
            .recent()
            .filter(|trial| trial.inputs == inputs)
            .collect();
        let shared = earlier
            .iter()
            .map(|trial| trial.run.steps_shared(&trial.script, script));
        let shared = shared.max_by_key(|steps| steps.len()).unwrap_or_default();
        let outcome = interrupt::run_unless(is_unwanted, || {
            run_until_problem(script, &tables, shared, |step| {
                self.status
                    .report_stage(&format!("Step {step} of {}", script.steps.len()));
            })
        });
        match outcome {
            Some((run, problems)) => {
                Ok(self.keep(Trial::new(script.clone(), inputs.to_vec(), run, problems)))
            }
            None if is_superseded() => Err(Error::Superseded),
            None => Err(Problem::cancelled().into()),
        }
    }
}
