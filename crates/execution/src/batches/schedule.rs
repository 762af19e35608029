//! When each step runs: once, on every batch, or at the end.

use std::collections::HashMap;

use reins_script::plan::Plan;
use reins_script::sentence::PartKind;
use reins_script::{Catalog, Code, Guard, Lowered, Problem, Script, Step, Write};
use reins_table::{Table, Tables};

use super::row_wise::{is_row_wise, picks_rows, reads_only};
use super::{Forms, Gather};
use crate::run::{Progress, attempt_step};
use crate::{Effect, Run, StepRun, adapt_inputs};

/// A table as a step wrote it. Steps count from 1, and 0 is the table as it was read.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Version {
    pub step: usize,
    pub table: String,
}

/// How much of a table there is while the batches go by.
#[derive(Debug, Clone, PartialEq)]
pub enum State {
    /// All of it.
    Small,
    Batched(Version),
    /// None, until the last batch has gone.
    Later,
}

pub(super) enum Role {
    Once,
    Each,
    /// With its plans, if those are to go on from summaries of the batches.
    Last(Option<Lowered>),
}

/// One batch, after the steps that run on each. Those that run at the end are empty.
#[derive(Default)]
pub struct BatchRun {
    pub start: Tables,
    pub run: Run,
}

/// What remains of a batch.
pub struct Part {
    /// Of each version in batches.
    pub(super) effects: Vec<Effect>,
    /// For each gather.
    pub(super) kept: Vec<(Table, Effect)>,
}

/// A script, arranged for one input that comes in batches.
pub struct Schedule<'a> {
    pub script: &'a Script,
    /// Its tables stand in for those of which nothing is kept.
    pub first: BatchRun,
    /// The tables after the last step, as far as they can be foreseen.
    pub foreseen: Catalog,
    /// Every version that comes in batches, the input first.
    pub batched: Vec<Version>,
    forms: &'a Forms,
    states: HashMap<String, State>,
    pub(super) roles: Vec<Role>,
    /// Each with the position of the step that needs it, if one does.
    pub(super) gathers: Vec<(Option<usize>, Gather)>,
}

impl Version {
    fn new(step: usize, table: &str) -> Version {
        let table = table.to_owned();
        Version { step, table }
    }
}

impl BatchRun {
    /// The batch's rows of this version.
    pub fn table(&self, version: &Version) -> Result<&Table, Problem> {
        match version.step.checked_sub(1) {
            Some(index) => self.run.steps[index].written.table(&version.table),
            None => self.start.table(&version.table),
        }
    }
}

pub(super) fn plans(lowered: &Lowered) -> impl Iterator<Item = &Plan> {
    lowered.writes.iter().flat_map(|(guard, write)| {
        let own = match write {
            Write::Table { plan, .. } | Write::Divide { plan, .. } => Some(plan),
            Write::Delete(_) => None,
        };
        guard.iter().map(|guard| &guard.0).chain(own)
    })
}

impl<'a> Schedule<'a> {
    /// `tables` has the first batch under the name `input`.
    pub fn new(
        script: &'a Script,
        tables: &Tables,
        input: &str,
        forms: &'a Forms,
    ) -> Result<Schedule<'a>, Vec<Problem>> {
        let small = tables.names().map(|name| (name.to_owned(), State::Small));
        let mut this = Schedule {
            script,
            first: BatchRun::default(),
            foreseen: Catalog::default(),
            batched: Vec::new(),
            forms,
            states: small.collect(),
            roles: Vec::new(),
            gathers: Vec::new(),
        };
        this.add_batched(Version::new(0, input));
        let start = this.adapt(tables)?;
        let mut progress = Progress::new(&start);
        script.check(&progress.catalog)?;
        this.foreseen = script.follow(&progress.catalog).0;
        for step in &script.steps {
            let done = this.arrange(step, &progress).map_err(|own| vec![own])?;
            progress.record(done);
        }
        let run = progress.run;
        this.first = BatchRun { start, run };
        Ok(this)
    }

    /// That of the table's last version.
    pub fn state(&self, table: &str) -> State {
        self.states.get(table).cloned().unwrap_or(State::Later)
    }

    /// Whether the last step waits for the last batch.
    pub fn ends_later(&self) -> bool {
        let steps = self.script.steps.iter().zip(&self.roles);
        let last = steps.rev().find(|(step, _)| !step.off);
        matches!(last, Some((_, Role::Last(_))))
    }

    /// Whether some step may leave rows of a batch out, so that one batch says little of the others.
    pub fn picks_rows(&self) -> bool {
        let each = self
            .batched
            .iter()
            .filter_map(|own| own.step.checked_sub(1));
        let plans = each.flat_map(|index| plans(&self.first.run.steps[index].lowered));
        let gathered = self.gathers.iter().flat_map(|(_, gather)| gather.ops());
        plans
            .flat_map(|plan| &plan.ops)
            .chain(gathered)
            .any(picks_rows)
    }

    /// Has something more kept of the batches, and gives its position among the results.
    pub fn gather(&mut self, gather: Gather) -> usize {
        self.gathers.push((None, gather));
        self.gathers.len() - 1
    }

    /// Has every row of the version kept, so that it is whole in the finished run.
    pub fn keep(&mut self, version: &Version) {
        if !self.keeps(version) {
            self.gather(Gather::rows(version.clone(), None));
        }
    }

    /// Whether the version is whole in the finished run.
    pub fn keeps(&self, version: &Version) -> bool {
        let mut gathers = self.gathers.iter();
        !self.batched.contains(version)
            || gathers.any(|(_, own)| own.is_whole() && own.source == *version)
    }

    fn add_batched(&mut self, version: Version) {
        let state = State::Batched(version.clone());
        self.states.insert(version.table.clone(), state);
        self.batched.push(version);
    }

    fn adapt(&self, tables: &Tables) -> Result<Tables, Vec<Problem>> {
        let mut tables = adapt_inputs(self.script, tables)?;
        self.conform(0, &mut tables);
        Ok(tables)
    }

    /// Of the tables that this step wrote, those that come in batches.
    fn conform(&self, step: usize, tables: &mut Tables) {
        for version in self.batched.iter().filter(|own| own.step == step) {
            if let Some(table) = tables.get(&version.table).cloned() {
                tables.insert(
                    &version.table,
                    self.forms.conform(&(step, version.table.clone()), table),
                );
            }
        }
    }

    /// Gives the step its role, and runs it on the first batch unless it must wait.
    fn arrange(&mut self, step: &Step, progress: &Progress) -> Result<StepRun, Problem> {
        let number = self.roles.len() + 1;
        let read = progress.catalog.members(&step.tables_read());
        let is_small = |name: &str| self.state(name) == State::Small;
        let is_ready = read.iter().all(|name| self.state(name) != State::Later);
        let is_once = step.off || read.iter().all(|name| is_small(name));
        let lowered = (is_ready && !is_once)
            .then(|| step.lower(&progress.catalog, &self.script.lists).ok())
            .flatten();
        let suits_batches = |(guard, write): &(Option<Guard>, Write)| {
            guard
                .as_ref()
                .is_none_or(|guard| reads_only(&guard.0, &is_small))
                && match write {
                    Write::Table { plan, .. } => {
                        reads_only(plan, &is_small) || is_row_wise(&plan.ops, &is_small)
                    }
                    Write::Divide { plan, .. } => reads_only(plan, &is_small),
                    Write::Delete(_) => true,
                }
        };
        // A step that cannot be lowered is attempted, which gives its problem the usual fixes.
        if !is_ready || (lowered.iter()).any(|own| !own.writes.iter().all(suits_batches)) {
            self.put_off(step, &read, lowered, &progress.run.tables);
            return Ok(StepRun::default());
        }
        let mut done = progress.attempt(self.script, &[])?;
        let is_batched = |name: &str| {
            done.lowered.writes.iter().any(|(_, write)| {
                matches!(write, Write::Table { name: own, plan } if own == name && !reads_only(plan, &is_small))
            })
        };
        let (batched, small): (Vec<&str>, Vec<&str>) =
            done.written.names().partition(|name| is_batched(name));
        for name in &done.deleted {
            self.states.remove(name);
        }
        (self.states).extend(
            small
                .into_iter()
                .map(|name| (name.to_owned(), State::Small)),
        );
        for name in batched {
            self.add_batched(Version::new(number, name));
        }
        self.conform(number, &mut done.written);
        self.roles
            .push(if is_once { Role::Once } else { Role::Each });
        Ok(done)
    }

    /// Leaves the step to the end, and has what it needs kept until then.
    fn put_off(&mut self, step: &Step, read: &[String], lowered: Option<Lowered>, tables: &Tables) {
        let summarise = |plan| Gather::summaries(plan, tables, &|name| self.state(name));
        // If its condition does not hold, its tables stay as they were.
        let summaries = (lowered.as_ref().filter(|_| step.when.is_none()))
            .and_then(|lowered| plans(lowered).map(summarise).collect::<Option<Vec<_>>>());
        let index = Some(self.roles.len());
        let role = Role::Last(lowered.filter(|_| summaries.is_some()));
        self.roles.push(role);
        for name in read.iter().filter(|_| summaries.is_none()) {
            if let State::Batched(version) = self.state(name) {
                self.keep(&version);
            }
        }
        let summaries = summaries.into_iter().flatten().flatten();
        self.gathers.extend(summaries.map(|gather| (index, gather)));
        // Without a name for its result, it may change any of its own tables.
        let changed = read.iter().filter(|name| {
            step.into.is_none()
                && (step.tables.contains(name) || !step.tables_read().contains(name))
        });
        for name in changed.cloned().chain(step.names(PartKind::NewTable)) {
            self.states.remove(&name);
        }
    }

    /// Runs the steps that work on single rows.
    pub fn run_batch(&self, table: Table) -> Result<BatchRun, Vec<Problem>> {
        let mut start = self.first.start.clone();
        start.insert(&self.batched[0].table, table);
        let start = self.adapt(&start)?;
        let mut progress = Progress::new(&start);
        for (number, (role, first)) in (1..).zip(self.roles.iter().zip(&self.first.run.steps)) {
            let mut done = match role {
                Role::Each => progress
                    .attempt(self.script, &[])
                    .map_err(|own| vec![own])?,
                Role::Once | Role::Last(_) => first.clone(),
            };
            if done.lowered != first.lowered {
                return Err(vec![depends_on_all_rows(number)]);
            }
            self.conform(number, &mut done.written);
            progress.record(done);
        }
        let run = progress.run;
        Ok(BatchRun { start, run })
    }

    /// What the end of the run needs of a batch.
    pub fn condense(&self, batch: &BatchRun) -> Result<Part, Problem> {
        let effect = |version: &Version| {
            let done = version.step.checked_sub(1).map(|at| &batch.run.steps[at]);
            let mut effects = done.into_iter().flat_map(|done| &done.effects);
            let own = effects.find(|effect| effect.table == version.table);
            own.cloned().unwrap_or_default()
        };
        let keep = |(at, (index, gather)): (usize, &(Option<usize>, Gather))| {
            let source = batch.table(&gather.source)?;
            let kept = gather.take(source, (self.forms, &(usize::MAX, at.to_string())));
            let Some(index) = index else { return kept };
            let checked = |(table, effect): (Table, Effect)| match effect.double_count {
                Some(problem) => Err(problem),
                None => Ok((table, effect)),
            };
            // The step itself knows the fixes.
            kept.and_then(checked).map_err(|problem| {
                let mut tables = gather.tables.clone();
                tables.insert(&gather.source.table, source.clone());
                let own =
                    attempt_step(self.script, *index, &tables.catalog(), (&tables, &[])).err();
                (own.filter(|own| own.code == problem.code)).unwrap_or(problem.at_step(index + 1))
            })
        };
        Ok(Part {
            effects: self.batched.iter().map(effect).collect(),
            kept: (self.gathers.iter().enumerate().map(keep)).collect::<Result<_, _>>()?,
        })
    }
}

pub(super) fn depends_on_all_rows(step: usize) -> Problem {
    let message = format!("What step {step} does depends on all the rows.");
    Problem::new(Code::TooLarge, message)
}
