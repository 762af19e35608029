//! Repairs for a failed check. Each is tried on the real tables, with every check as it is.

mod additions;
mod amendments;

use std::ops::ControlFlow;

use itertools::Itertools;
use reins_execution::{Run, run_watched};
use reins_script::check::Evaluation;
use reins_script::wording::{counted, listed};
use reins_script::{Script, Step};
use reins_table::Table;

use super::{Finding, History, Status, examine};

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

/// The repairs that help one of the findings and break no other. Those that lose nothing come
/// first. `go_on` is asked between tries.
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
        let mut repair = assess_repair(history, idea.text, script, &run);
        if idea.clamps {
            repair.loss = Some("changes values to make them fit".to_owned());
        }
        let result = run
            .final_table()
            .map(|(_, table)| table.clone())
            .unwrap_or_default();
        if repair.helps(findings, finding)
            && !found.iter().any(|(_, known)| is_same(known, &result))
        {
            found.push((repair, result));
        }
    }
    // A part of a repair is worth offering only where no whole one keeps the data.
    if found
        .iter()
        .any(|(repair, _)| repair.loss.is_none() && repair.rows_left(finding) == 0)
    {
        found.retain(|(repair, _)| repair.rows_left(finding) == 0);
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
pub fn assess_repair(history: &History, text: String, script: Script, run: &Run) -> Repair {
    let script = Script {
        checks: history.script.checks.clone(),
        ..script
    };
    Repair {
        text,
        loss: loss(history.run, run),
        findings: examine(&script, history.start, run, None),
        script,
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

    /// Whether the finding passes now, or fails on fewer rows with nothing lost, while no check
    /// that passed before has stopped passing.
    pub fn helps(&self, before: &[Finding], finding: &Finding) -> bool {
        let passes = |finding: &Finding| {
            self.finding_after(finding)
                .is_none_or(|now| now.status == Status::Pass)
        };
        let is_better =
            self.loss.is_none() && (1..count_failing(finding)).contains(&self.rows_left(finding));
        let is_judged =
            |finding: &Finding| matches!(finding.check.rule.evaluation(), Evaluation::Model(_));
        let mut passed = before
            .iter()
            .filter(|other| other.status == Status::Pass && !is_judged(other));
        (passes(finding) || is_better) && passed.all(passes)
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
