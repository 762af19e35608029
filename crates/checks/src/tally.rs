//! Checks on a run whose largest table comes in batches.
//!
//! The finished run is examined as usual, but it has only the first batch of some tables. What the
//! checks on those found is put right from counts over all batches, or from what was kept of them.

use reins_execution::batches::{BatchRun, Finished, Gather, Schedule, State, Version, is_row_wise};
use reins_execution::{Effect, Known, execute_after};
use reins_script::check::{Evaluation, OtherTable, at_start};
use reins_script::plan::Plan;
use reins_script::wording::counted;
use reins_script::{Check, Problem};

use super::apply::{Outcome, count_seen, describe_figure};
use super::blame::holds_for;
use super::history::Point;
use super::{Depth, Finding, History, Status};

/// How a check on a table in batches is evaluated.
enum Method {
    /// On each batch.
    Rows,
    /// By this plan, from summaries of the batches.
    Figure(Plan),
    /// On the columns that the gather at this position keeps.
    Kept(usize),
}

/// The checks that need more than the finished run, each with the version that it is about.
pub struct Tally(Vec<(Check, Option<Version>, Method)>);

/// What the checks found in some batches.
#[derive(Default)]
pub struct Counts(Vec<Count>);

struct Count {
    check: Check,
    seen: usize,
    failing: usize,
    /// Of the first batch that breaks it, or on which it could not be evaluated.
    finding: Option<Finding>,
}

fn version_at(point: &Point) -> Version {
    Version {
        step: point.step,
        table: point.table.clone(),
    }
}

fn is_about_harm(check: &Check) -> bool {
    matches!(
        check.rule.evaluation(),
        Evaluation::LostValues | Evaluation::RepeatedRows
    )
}

/// The other table that a check reads: its name in the check's plan, and its state.
fn other_table(check: &Check, schedule: &Schedule) -> Option<(String, State)> {
    Some(match check.rule.other_table()? {
        OtherTable::AtEnd(name) => (name.to_owned(), schedule.state(name)),
        OtherTable::AtStart(name) => match &schedule.batched[0] {
            input if input.table == name => (at_start(name), State::Batched(input.clone())),
            _ => (at_start(name), State::Small),
        },
    })
}

/// The version in batches that a check is about, unless a step at the end writes its columns again.
fn own_version(check: &Check, history: &History, schedule: &Schedule) -> Option<Version> {
    let comes_later = schedule.state(&check.table) == State::Later
        && schedule.foreseen.schema(&check.table).is_ok_and(|schema| {
            schema.unknown || check.columns().iter().all(|name| schema.has(name))
        });
    let last = version_at(&history.last_point(check)?);
    (!comes_later && schedule.batched.contains(&last)).then_some(last)
}

impl Tally {
    /// The detail of a check that batches leave unchecked.
    pub const NEEDS_ALL: &str = "It needs all the rows at once, and the file is too large.";

    /// Has the schedule keep what the checks will need.
    pub fn new(schedule: &mut Schedule) -> Tally {
        let (start, run) = (schedule.first.start.clone(), schedule.first.run.clone());
        let history = History::new(schedule.script, &start, &run);
        let checks = history.all_checks().into_iter().map(|(_, check)| check);
        let arrange = |check: Check| {
            let own = own_version(&check, &history, schedule);
            let method = choose_method(&check, own.as_ref(), &history, schedule)?;
            Some((check, own, method))
        };
        let checks = checks.filter(|check| !check.off && !is_about_harm(check));
        Tally(checks.filter_map(arrange).collect())
    }

    /// Evaluates what can be on one batch. `place` says where that is in its file.
    pub fn count(&self, schedule: &Schedule, batch: &BatchRun, place: &str) -> Counts {
        let history = History::new(schedule.script, &batch.start, &batch.run);
        let evaluate = |check: &Check| {
            let mut finding = history.finding(None, check.clone(), Depth::Result, None);
            let stages = &finding.stages;
            let harmed = (stages.iter()).find(|stage| stage.failing > 0 && is_about_harm(check));
            let (seen, failing) =
                (harmed.or(stages.last())).map_or((0, 0), |stage| (stage.seen, stage.failing));
            let is_telling = failing > 0 || stages.is_empty();
            finding.detail = format!("{place}: {}", finding.detail);
            Count {
                check: check.clone(),
                seen,
                failing,
                finding: is_telling.then_some(finding),
            }
        };
        let count = |(check, own, method): &(Check, Option<Version>, Method)| match method {
            Method::Rows => Some(evaluate(check)),
            Method::Figure(_) => Some(Count {
                check: check.clone(),
                seen: count_seen(check, batch.table(own.as_ref()?).ok()?).ok()?,
                failing: 0,
                finding: None,
            }),
            Method::Kept(_) => None,
        };
        // Which of these there are depends on the batch.
        let harms = history.all_checks().into_iter().map(|(_, check)| check);
        let harms = harms.filter(|check| {
            let last = || history.last_point(check).map(|last| version_at(&last));
            let is_batched = || last().is_some_and(|last| schedule.batched.contains(&last));
            !check.off && is_about_harm(check) && is_batched()
        });
        let harms = harms.map(|check| evaluate(&check));
        Counts(self.0.iter().filter_map(count).chain(harms).collect())
    }

    /// Puts right the findings of the finished run. Says whether they are just those of a run on
    /// the whole file; otherwise they name fewer rows and causes.
    pub fn settle(
        &self,
        schedule: &Schedule,
        finished: &mut Finished,
        counts: &Counts,
        findings: &mut Vec<Finding>,
    ) -> bool {
        let history = History::new(schedule.script, &finished.start, &finished.run);
        for count in counts.0.iter().filter(|count| count.failing > 0) {
            if findings.iter().all(|known| known.check != count.check) {
                findings.push(Finding::unchecked(None, count.check.clone()));
            }
        }
        let is_partial = |step: usize, table: &str| {
            let table = table.to_owned();
            !schedule.keeps(&Version { step, table })
        };
        let mut is_exact = true;
        for finding in findings.iter_mut().filter(|finding| !finding.off) {
            let check = &finding.check.clone();
            let count = counts.0.iter().find(|count| count.check == *check);
            if let Some((count, own)) = count.and_then(|all| Some((all, all.finding.as_ref()?))) {
                count.restate(own, finding);
                is_exact = false;
                continue;
            }
            let (Some(last), false) = (history.last_point(check), finding.stages.is_empty()) else {
                is_exact &= !matches!(check.rule.evaluation(), Evaluation::Model(_));
                continue;
            };
            let reads_part = is_partial(last.step, &last.table)
                || matches!(other_table(check, schedule), Some((_, State::Batched(own))) if !schedule.keeps(&own))
                || match check.rule.evaluation() {
                    Evaluation::StatedTotal(_) => is_partial(0, &check.table),
                    Evaluation::LostInReshape => true,
                    _ => false,
                };
            if reads_part {
                let seen = count.map_or(finding.stages[finding.stages.len() - 1].seen, |own| {
                    own.seen
                });
                let outcome = self.evaluate(check, &last, seen, &history, &mut finished.gathered);
                is_exact &= conclude(finding, outcome);
            } else if finding.status.is_broken()
                && (finding.stages.iter()).any(|stage| is_partial(stage.step, &stage.table))
            {
                (finding.step, finding.cause, finding.stages) = (None, None, Vec::new());
                is_exact = false;
            }
        }
        is_exact
    }

    /// Of a check that no batch has broken. `None` if nothing was kept for it.
    fn evaluate(
        &self,
        check: &Check,
        last: &Point,
        seen: usize,
        history: &History,
        gathered: &mut [Option<Known>],
    ) -> Option<Result<Outcome, Problem>> {
        let holding = Outcome {
            seen,
            ..Outcome::default()
        };
        if is_about_harm(check) {
            return Some(Ok(holding));
        }
        let (_, own, method) = self.0.iter().find(|(own, ..)| own == check)?;
        if own.as_ref().is_some_and(|own| *own != version_at(last)) {
            return None;
        }
        match (method, check.rule.evaluation()) {
            (Method::Rows, _) => Some(Ok(holding)),
            (Method::Kept(at), _) => Some(history.apply(check, &gathered[*at].as_ref()?.table)),
            (Method::Figure(plan), Evaluation::Figure(what)) => {
                let known: Vec<Known> = gathered.iter().flatten().cloned().collect();
                let found = (history.tables_for(check, history.table_for(check, last))).and_then(
                    |tables| execute_after(plan, &tables, &known, &mut Effect::default()),
                );
                Some(found.map(|found| Outcome {
                    figure: describe_figure(what, &found),
                    ..holding
                }))
            }
            (Method::Figure(_), _) => None,
        }
    }
}

/// `None` for a check that the finished run is enough for, or that nothing can be kept for.
fn choose_method(
    check: &Check,
    own: Option<&Version>,
    history: &History,
    schedule: &mut Schedule,
) -> Option<Method> {
    let other = other_table(check, schedule);
    let is_other = |state: fn(&State) -> bool| other.as_ref().is_some_and(|(_, own)| state(own));
    let reads_batches = is_other(|state| matches!(state, State::Batched(_)));
    if own.is_none_or(|own| schedule.keeps(own)) && !reads_batches {
        return None;
    }
    let last = history.last_point(check);
    let table = last.map(|last| history.table_for(check, &last));
    let tables = history.tables_for(check, table.unwrap_or_default()).ok()?;
    let mut catalog = tables.catalog();
    let own_state = own.map_or(State::Later, |own| State::Batched(own.clone()));
    if own.is_none() && schedule.state(&check.table) == State::Later {
        catalog.set(
            &check.table,
            schedule.foreseen.schema(&check.table).ok()?.clone(),
        );
    }
    let plan = check.lower(&catalog).ok()??;
    let state = |name: &str| match &other {
        Some((own, state)) if own == name => state.clone(),
        _ => own_state.clone(),
    };
    let is_figure = matches!(check.rule.evaluation(), Evaluation::Figure(_));
    if is_figure && let Some(gathers) = Gather::summaries(&plan, &tables, &state) {
        gathers.into_iter().for_each(|own| _ = schedule.gather(own));
        return Some(Method::Figure(plan));
    }
    if !is_figure && own.is_some() && is_row_wise(&plan.ops, &|name| state(name) == State::Small) {
        return Some(Method::Rows);
    }
    if let Some((_, State::Batched(other))) = &other {
        schedule.keep(other);
    }
    // A rule that names no column is about all of them.
    let columns = check.columns().into_iter().map(str::to_owned).collect();
    let columns = (!check.rule.columns().is_empty()).then_some(columns);
    let own = own?.clone();
    if columns.is_none() {
        schedule.keep(&own);
        return None;
    }
    Some(Method::Kept(schedule.gather(Gather::rows(own, columns))))
}

fn count_breaking(failing: usize) -> String {
    let verb = if failing == 1 { "breaks" } else { "break" };
    format!("{} {verb} it.", counted(failing, "row"))
}

/// Says whether a run on the whole file would say the same.
fn conclude(finding: &mut Finding, outcome: Option<Result<Outcome, Problem>>) -> bool {
    *finding = Finding::unchecked(finding.stored, finding.check.clone());
    match outcome {
        None => finding.detail = Tally::NEEDS_ALL.into(),
        Some(Err(problem)) => finding.detail = problem.message,
        Some(Ok(outcome)) if outcome.failing() > 0 => {
            finding.status = finding.broken_status();
            finding.detail = (outcome.figure).unwrap_or_else(|| count_breaking(outcome.rows.len()));
        }
        Some(Ok(outcome)) if outcome.seen == 0 => finding.detail = "Nothing was checked.".into(),
        Some(Ok(outcome)) => {
            (finding.status, finding.detail) = (Status::Pass, holds_for(outcome.seen))
        }
    }
    finding.discount_guard();
    finding.status.holds()
}

impl Count {
    /// Makes the finding that of the first batch that had one, with the count for all.
    fn restate(&self, own: &Finding, finding: &mut Finding) {
        *finding = Finding {
            stored: finding.stored,
            why: std::mem::take(&mut finding.why),
            ..own.clone()
        };
        if self.failing > 0 {
            finding.detail = format!("{} {}", count_breaking(self.failing), finding.detail);
        }
    }
}

impl Counts {
    /// Whether some batch has broken a check, or kept it from being evaluated.
    pub fn has_findings(&self) -> bool {
        self.0.iter().any(|count| count.finding.is_some())
    }

    /// Adds those of a later batch.
    pub fn add(&mut self, later: Counts) {
        for own in later.0 {
            let Some(all) = self.0.iter_mut().find(|all| all.check == own.check) else {
                self.0.push(own);
                continue;
            };
            if all.finding.is_none() || all.failing == 0 && own.failing > 0 {
                all.finding = own.finding;
            }
            (all.seen, all.failing) = (all.seen + own.seen, all.failing + own.failing);
        }
    }
}
