//! What the script would do, for a person to see before it runs.

use reins_execution::StepRun;
use reins_explore::{HeaderReview, JoinReview};
use reins_matching::DoubtfulPair;
use reins_script::{Action, Problem, Script};
use reins_table::Table;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{ScriptEditor, Trial};
use crate::Result;
use crate::ledger::{Ledger, StepReport};
use crate::project::Status;
use crate::version::Version;

const MOST_PAIRS: usize = 200;

/// What a run of the script would give.
#[derive(Serialize, ToSchema)]
pub struct Preview {
    /// The tables that the steps write, the final one last.
    pub(crate) tables: Vec<PreviewTable>,
    /// One for each step that ran.
    pub(crate) steps: Vec<StepReport>,
    /// Why it went no further.
    pub(crate) problems: Vec<Problem>,
}

#[derive(Serialize, ToSchema)]
pub(crate) struct PreviewTable {
    pub version: Version,
    /// The version that it would follow, unless it has another shape, which no difference would show.
    pub against: Option<Uuid>,
}

/// What a person should see of a waiting step before it runs.
#[derive(Serialize, ToSchema)]
pub struct StepReview {
    /// Counted from 0.
    pub(crate) step: usize,
    pub(crate) join: Option<JoinReview>,
    pub(crate) headers: Option<HeaderReview>,
    /// The most doubtful pairs of a fuzzy step, and how many there are.
    pub(crate) pairs: Vec<DoubtfulPair>,
    pub(crate) doubtful: usize,
}

impl ScriptEditor<'_> {
    /// What the script would do, through one step or all.
    pub fn preview(&self, through: Option<usize>) -> Result<Preview> {
        let ledger = self.project.ledger();
        let (script, inputs) = self.resolver.script_and_inputs(&ledger)?;
        // Each typed cell asks for a new preview. Only a run still has use for the old one.
        let is_outdated = |status: &Status, seen: &Ledger| {
            let now = status.snapshot();
            now.work.is_none() && now.ledger.project.head != seen.project.head
        };
        let trial = self
            .trials
            .run_unless(&ledger, &script, &inputs, is_outdated)?;
        Ok(build_preview(&trial, &ledger, through))
    }

    /// The tables as a step of the script finds them, or as far as the script runs.
    pub fn tables_before(&self, step: usize) -> Result<Vec<Version>> {
        let ledger = self.project.ledger();
        let (script, inputs) = self.resolver.script_and_inputs(&ledger)?;
        let trial = self.trials.run(&ledger, &script, &inputs)?;
        let stored = inputs
            .iter()
            .map(|id| Version::load(self.storage, &ledger, *id));
        let mut tables = stored.collect::<Result<Vec<_>>>()?;
        for (index, done) in trial.run.steps.iter().enumerate().take(step) {
            tables.retain(|old| {
                done.written.get(&old.table).is_none() && !done.deleted.contains(&old.table)
            });
            let written = trial.written_tables(index);
            tables.extend(written.map(|(id, (name, table))| Version::new(id, name, table)));
        }
        Ok(tables)
    }

    /// One review for each join, append or fuzzy step that has something to show.
    pub fn reviews(&self) -> Result<Vec<StepReview>> {
        let ledger = self.project.ledger();
        let (script, inputs) = self.resolver.script_and_inputs(&ledger)?;
        let trial = self.trials.run(&ledger, &script, &inputs)?;
        let mut reviews = Vec::new();
        for (step, done) in trial.run.steps.iter().enumerate() {
            let doubtful = || done.effects.iter().flat_map(|effect| &effect.doubtful);
            reviews.push(StepReview {
                step,
                join: JoinReview::of(&script, step, done)?,
                headers: review_headers(&script, step, done),
                pairs: doubtful().take(MOST_PAIRS).cloned().collect(),
                doubtful: doubtful().count(),
            });
        }
        reviews.retain(|review| {
            review.join.is_some() || review.headers.is_some() || review.doubtful > 0
        });
        Ok(reviews)
    }
}

fn build_preview(trial: &Trial, ledger: &Ledger, through: Option<usize>) -> Preview {
    let mut steps = trial.reports();
    steps.truncate(through.map_or(usize::MAX, |through| through.saturating_add(1)));
    let mut latest: Vec<(Uuid, (&str, &Table))> = Vec::new();
    for (step, done) in trial.run.steps.iter().enumerate().take(steps.len()) {
        let is_gone =
            |name| done.written.get(name).is_some() || done.deleted.iter().any(|d| d == name);
        latest.retain(|(_, (name, _))| !is_gone(name));
        latest.extend(trial.written_tables(step));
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
            .find_version(&ledger.head().tables, name)
            .filter(|_| !effects().any(|effect| effect.table == name && effect.reshaped))
            .map(|version| version.id),
    });
    Preview {
        tables: tables.collect(),
        steps,
        problems: trial.problems.clone(),
    }
}

fn review_headers(script: &Script, step: usize, done: &StepRun) -> Option<HeaderReview> {
    let Action::Append(append) = &script.steps[step].action else {
        return None;
    };
    let same = append.list.as_ref().and_then(|name| script.lists.get(name));
    HeaderReview::of(&done.read, same.map_or(&[], Vec::as_slice))
}
