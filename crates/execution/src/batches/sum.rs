//! Adds up what remains of the batches, and finishes the run from that.

use std::collections::HashSet;

use reins_script::plan::Op;
use reins_script::{Lowered, Problem};
use reins_table::memory::BYTES_PER_CELL;
use reins_table::{Table, Tables};

use super::schedule::{Role, depends_on_all_rows, plans};
use super::{Part, Schedule, Version};
use crate::plan::Known;
use crate::run::Progress;
use crate::{Effect, Run};

/// Partial summaries are merged when they have grown by this many rows, and doubled.
const LEAST_MERGED: usize = 1 << 16;

/// What remains of the batches so far.
pub struct Sum<'a> {
    schedule: &'a Schedule<'a>,
    all: Option<Part>,
    /// For each gather, its tables and their rows after the last merge.
    kept: Vec<(Vec<Table>, usize)>,
}

/// A run in which each version that was not kept has only its first batch. Effects count all rows.
pub struct Finished {
    pub start: Tables,
    pub run: Run,
    /// The tables that it leaves with only their first batch.
    pub partial: HashSet<String>,
    /// The result of each gather that no step or version has taken.
    pub gathered: Vec<Option<Known>>,
}

impl Part {
    /// What the steps say of this batch. Sentences do not add up, so a [`Sum`] leaves them out.
    pub fn notes(&self) -> impl Iterator<Item = &String> {
        let gathered = self.kept.iter().map(|(_, effect)| effect);
        (self.effects.iter().chain(gathered)).flat_map(|effect| &effect.notes)
    }
}

/// Rows that were kept from batches no longer know which record of the file they are.
fn minds_identity(lowered: &Lowered) -> bool {
    let mut ops = plans(lowered).flat_map(|plan| &plan.ops);
    ops.any(|op| matches!(op, Op::Edit { .. } | Op::Identity(_)))
}

fn count_rows(tables: &[Table]) -> usize {
    tables.iter().map(Table::height).sum()
}

impl<'a> Sum<'a> {
    /// Of no batch yet.
    pub fn new(schedule: &'a Schedule<'a>) -> Sum<'a> {
        Sum {
            schedule,
            all: None,
            kept: vec![Default::default(); schedule.gathers.len()],
        }
    }

    /// The batches come in the file's order.
    pub fn add(&mut self, mut part: Part) -> Result<(), Problem> {
        let gathers = self.schedule.gathers.iter().zip(&mut self.kept);
        for (((_, gather), (tables, merged)), (table, _)) in gathers.zip(&mut part.kept) {
            tables.push(std::mem::take(table));
            if gather.can_merge() && count_rows(tables) > 2 * *merged + LEAST_MERGED {
                *tables = vec![gather.merge(std::mem::take(tables))?];
                *merged = count_rows(tables);
            }
        }
        let Some(all) = &mut self.all else {
            self.all = Some(part);
            return Ok(());
        };
        (all.effects.iter_mut().zip(&part.effects)).for_each(|(all, own)| all.add_batch(own));
        (all.kept.iter_mut().zip(&part.kept)).for_each(|(all, own)| all.1.add_batch(&own.1));
        Ok(())
    }

    /// About how much memory is kept in rows, and how much in partial summaries.
    pub fn bytes(&self) -> Result<(usize, usize), Problem> {
        let (mut rows, mut summaries) = (0, 0);
        for ((_, gather), (tables, _)) in self.schedule.gathers.iter().zip(&self.kept) {
            let (height, width) = (count_rows(tables), tables.first().map_or(0, Table::width));
            Table::check_size(height, width)?;
            let sum = if gather.can_merge() {
                &mut summaries
            } else {
                &mut rows
            };
            *sum += height * width * BYTES_PER_CELL;
        }
        Ok((rows, summaries))
    }

    /// Runs the steps that have waited. `watch` hears of each step, counted from 1.
    pub fn finish(self, watch: &dyn Fn(usize)) -> Result<Finished, Problem> {
        let Sum { schedule, kept, .. } = self;
        let all = self.all.expect("a file has a first batch");
        let without_notes = |effect: &Effect| Effect {
            notes: Vec::new(),
            ..effect.clone()
        };
        let mut gathered = Vec::new();
        for (((_, gather), (tables, _)), own) in schedule.gathers.iter().zip(kept).zip(&all.kept) {
            gathered.push(Some(gather.finish(tables, without_notes(&own.1))?));
        }
        let has_kept_rows = schedule.gathers.iter().any(|(_, own)| own.is_whole());
        // The names under which there is only a first batch.
        let mut partial = HashSet::new();
        let mut start = schedule.first.start.clone();
        schedule.put_kept(0, &mut start, &mut gathered, &mut partial);
        let mut progress = Progress::new(&start);
        for (index, role) in schedule.roles.iter().enumerate() {
            watch(index + 1);
            let mut done = schedule.first.run.steps[index].clone();
            if let Role::Last(summarised) = role {
                let own = schedule.gathers.iter().zip(&mut gathered);
                let own = own.filter(|((step, _), _)| *step == Some(index));
                let known: Vec<Known> = own.filter_map(|(_, known)| known.take()).collect();
                let step = &schedule.script.steps[index];
                let lowered = step.lower(&progress.catalog, &schedule.script.lists);
                if has_kept_rows && lowered.is_ok_and(|lowered| minds_identity(&lowered)) {
                    return Err(depends_on_all_rows(index + 1));
                }
                done = progress.attempt(schedule.script, &known)?;
                let is_complete = match summarised {
                    Some(lowered) => *lowered == done.lowered,
                    None => done.read.names().all(|name| !partial.contains(name)),
                };
                if !is_complete {
                    return Err(depends_on_all_rows(index + 1));
                }
            }
            partial.retain(|name: &String| {
                done.written.get(name).is_none() && !done.deleted.contains(name)
            });
            schedule.put_kept(index + 1, &mut done.written, &mut gathered, &mut partial);
            for effect in &mut done.effects {
                let is_own = |own: &Version| own.step == index + 1 && own.table == effect.table;
                if let Some(at) = schedule.batched.iter().position(is_own) {
                    *effect = without_notes(&all.effects[at]);
                }
            }
            progress.record(done.with_drift(schedule.script, index));
        }
        Ok(Finished {
            start,
            run: progress.run,
            partial,
            gathered,
        })
    }
}

impl Schedule<'_> {
    /// Puts in the whole of each table that the step wrote in batches, or else lists it as `partial`.
    fn put_kept(
        &self,
        step: usize,
        tables: &mut Tables,
        gathered: &mut [Option<Known>],
        partial: &mut HashSet<String>,
    ) {
        for version in self.batched.iter().filter(|own| own.step == step) {
            let mut gathers = self.gathers.iter().map(|(_, gather)| gather);
            let at = gathers.position(|own| own.is_whole() && own.source == *version);
            match at.and_then(|at| gathered[at].take()) {
                Some(known) => tables.insert(&version.table, known.table.with_all_records()),
                None => drop(partial.insert(version.table.clone())),
            }
        }
    }
}
