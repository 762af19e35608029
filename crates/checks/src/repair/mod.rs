//! Repairs for a failed check. Each change of the steps is tried on the real tables.

mod additions;
mod amendments;
mod concessions;

use std::ops::ControlFlow;

use itertools::Itertools;
use reins_execution::{Run, run_watched};
use reins_script::wording::{counted, listed};
use reins_script::{Script, Step};
use reins_table::Table;

use super::{Finding, History, Status, examine};
pub use concessions::concessions;

/// Every try is a whole run.
const MOST_TRIES: usize = 40;
const MOST_OFFERED: usize = 4;

/// A changed script that has been run, and what it does to the checks.
#[derive(Debug, Clone)]
pub struct Repair {
    pub text: String,
    pub script: Script,
    /// What it gives up in order to pass, such as “removes 2 rows”.
    pub loss: Option<String>,
    /// How all the checks stand after it.
    pub findings: Vec<Finding>,
}

/// A repair that has not been tried.
struct Proposal {
    text: String,
    steps: Vec<Step>,
    /// It forces values to fit, which counting rows and blanks would not show.
    clamps: bool,
}

/// The repairs that help one of the findings. Those that lose nothing come first, and one that
/// breaks another check is offered only if it keeps all the data. `go_on` is asked between tries.
pub fn repairs(
    history: &History,
    findings: &[Finding],
    index: usize,
    go_on: &dyn Fn() -> bool,
) -> Vec<Repair> {
    let Some(finding) = findings
        .get(index)
        .filter(|finding| finding.status.is_broken())
    else {
        return Vec::new();
    };
    let root = finding.cause.map_or(finding, |cause| &findings[cause]);
    let ideas = (amendments::amend_culprit(history, root).into_iter())
        .chain(additions::add_steps(history, root))
        .chain(amendments::amend_inputs(history, root))
        .filter(|idea| idea.steps != history.script.steps)
        .take(MOST_TRIES);
    let mut found: Vec<(Repair, Table)> = Vec::new();
    for idea in ideas.take_while(|_| go_on()) {
        let script = Script {
            steps: idea.steps,
            ..history.script.clone()
        };
        let mut watch = |_| {
            if go_on() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let Ok(run) = run_watched(&script, history.start, &mut watch) else {
            continue;
        };
        let mut repair = assess_repair(history, findings, idea.text, script, &run);
        if idea.clamps {
            repair.loss = Some("changes values to make them fit".to_owned());
        }
        let result = run
            .final_table()
            .map(|(_, table)| table.clone())
            .unwrap_or_default();
        if repair.helps(finding)
            && (repair.loss.is_none() || repair.breaks(findings).is_empty())
            && !found.iter().any(|(_, known)| is_same(known, &result))
        {
            found.push((repair, result));
        }
    }
    // A part of a repair is worth offering only where no whole one keeps the data.
    let is_whole =
        |repair: &Repair| repair.rows_left(finding) == 0 && repair.breaks(findings).is_empty();
    if found
        .iter()
        .any(|(repair, _)| repair.loss.is_none() && is_whole(repair))
    {
        found.retain(|(repair, _)| is_whole(repair));
    }
    let still_broken = |repair: &Repair| {
        repair
            .findings
            .iter()
            .filter(|finding| finding.status.is_broken())
            .count()
    };
    let ranked = found
        .into_iter()
        .map(|(repair, _)| repair)
        .sorted_by_key(|repair| (repair.loss.is_some(), still_broken(repair)));
    ranked.take(MOST_OFFERED).collect()
}

/// Another script for the same tables as a repair: held to the old checks, with its losses counted.
pub fn assess_repair(
    history: &History,
    before: &[Finding],
    text: String,
    script: Script,
    run: &Run,
) -> Repair {
    let mut script = Script {
        checks: history.script.checks.clone(),
        ..script
    };
    if script.steps.len() == history.script.steps.len() {
        script = follow_amended_steps(history, before, script);
    }
    Repair {
        text,
        loss: loss(history.run, run),
        findings: examine(&script, history.start, run, None),
        script,
    }
}

/// A guard that restated a step goes with the step, and so is not in the way of amending it.
fn follow_amended_steps(history: &History, before: &[Finding], mut script: Script) -> Script {
    let guards = before
        .iter()
        .filter(|finding| finding.status == Status::Guard);
    let guards = guards.map(|finding| &finding.check).collect_vec();
    let mut others = script
        .checks
        .extract_if(.., |check| !guards.contains(&&*check))
        .collect_vec();
    for (index, old) in history.script.steps.iter().enumerate() {
        script.follow_edit(old, Some(index));
    }
    script
        .checks
        .retain(|check| !others.iter().any(|other| other.is_like(check)));
    others.append(&mut script.checks);
    Script {
        checks: others,
        ..script
    }
}

impl Repair {
    fn finding_after(&self, finding: &Finding) -> Option<&Finding> {
        self.findings
            .iter()
            .find(|now| now.check.is_like(&finding.check))
    }

    /// How many rows still break the finding's check.
    pub fn rows_left(&self, finding: &Finding) -> usize {
        self.finding_after(finding).map_or(0, count_failing)
    }

    /// Whether the finding holds now, or fails on fewer rows with nothing lost.
    pub fn helps(&self, finding: &Finding) -> bool {
        let is_better =
            self.loss.is_none() && (1..count_failing(finding)).contains(&self.rows_left(finding));
        self.holds(finding) || is_better
    }

    /// The checks that held before it, and no longer do. A model is not asked again.
    pub fn breaks<'a>(&self, before: &'a [Finding]) -> Vec<&'a Finding> {
        let is_lost =
            |other: &&Finding| other.status.holds() && !other.needs_model && !self.holds(other);
        before.iter().filter(is_lost).collect()
    }

    fn holds(&self, finding: &Finding) -> bool {
        self.finding_after(finding)
            .is_none_or(|now| now.status.holds())
    }
}

fn count_failing(finding: &Finding) -> usize {
    let broken = finding
        .stages
        .iter()
        .filter(|stage| stage.state >= super::State::Inherits);
    broken.map(|stage| stage.failing).next_back().unwrap_or(0)
}

fn is_same(a: &Table, b: &Table) -> bool {
    let same = |(a, b): (&reins_table::Column, &reins_table::Column)| {
        a.name() == b.name() && a.text().iter().eq(b.text().iter())
    };
    a.width() == b.width() && a.columns().iter().zip(b.columns()).all(same)
}

fn loss(before: &Run, after: &Run) -> Option<String> {
    let effects = |run: &'_ Run| {
        run.steps
            .iter()
            .flat_map(|step| step.effects.clone())
            .collect_vec()
    };
    let removed = |run: &Run| -> usize {
        effects(run)
            .iter()
            .filter(|effect| !effect.reshaped)
            .map(|effect| effect.rows_in.saturating_sub(effect.rows_out))
            .sum()
    };
    let blanked = |run: &Run| -> usize {
        effects(run)
            .iter()
            .map(|effect| effect.became_missing)
            .sum()
    };
    // Matches that a join no longer takes are lost as well.
    let added = |run: &Run| -> usize {
        effects(run)
            .iter()
            .filter(|effect| effect.multiplied > 0)
            .map(|effect| effect.rows_out.saturating_sub(effect.rows_in))
            .sum()
    };
    let losses = [
        (
            "removes",
            removed(after).saturating_sub(removed(before)),
            "row",
        ),
        (
            "blanks",
            blanked(after).saturating_sub(blanked(before)),
            "cell",
        ),
        (
            "leaves out",
            added(before).saturating_sub(added(after)),
            "matching row",
        ),
    ];
    let losses = losses.iter().filter(|(_, count, _)| *count > 0);
    let losses = losses
        .map(|(verb, count, noun)| format!("{verb} {}", counted(*count, noun)))
        .collect_vec();
    (!losses.is_empty()).then(|| listed(losses))
}
