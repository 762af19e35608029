//! A problem's fixes as the choices of a question.

use reins_script::{Candidate, Code, Fix, Problem};
use reins_table::Column;

use super::results::{dedupe_by_result, same_result};
use super::trials::apply_fix;
use super::{Branch, OpenQuestion, Topic, Trials, TriedChoice};

pub(super) enum Remedy {
    Apply {
        fixed: Candidate,
        notice: Option<String>,
    },
    Ask(OpenQuestion),
}

/// `None` if no fix makes the script run.
pub(super) fn find(
    trials: &mut Trials,
    candidate: &Candidate,
    problems: &[Problem],
) -> Option<Remedy> {
    let problem = problems.first()?;
    let attempt =
        |fix: &Fix| trials.try_choice(&fix.text, vec![apply_fix(candidate, problem, fix)?]);
    let mut tried: Vec<TriedChoice> = problem.fixes.iter().filter_map(attempt).collect();
    if problem.code == Code::Unconverted {
        tried.retain(|tried| {
            converted_column(tried, problem)
                .is_none_or(|(_, after)| after.text().iter().any(|cell| cell.is_some()))
        });
        // Stripping is no remedy where it saves no more cells than leaving them blank does.
        if let [stripped, blanked] = tried.as_slice()
            && same_result(&stripped.run, &blanked.run)
        {
            tried.remove(0);
        }
    }
    let mut tried = dedupe_by_result(tried, same_result);
    if let [only] = tried.as_slice()
        && is_harmless(problem)
    {
        let added = only.script.steps.len() > candidate.script.steps.len();
        let notice = (added && problem.code == Code::WrongType).then(|| {
            format!(
                "A step was added, because a later one needs it: {}.",
                only.text
            )
        });
        return Some(Remedy::Apply {
            fixed: tried.pop()?.candidates.pop()?,
            notice,
        });
    }
    (!tried.is_empty()).then(|| Remedy::Ask(ask(trials, problem, tried)))
}

fn ask(trials: &mut Trials, problem: &Problem, tried: Vec<TriedChoice>) -> OpenQuestion {
    let mut asked = OpenQuestion::new(Topic::Data, &problem.message, trials, tried);
    // Dates that fit neither order: each choice names a row that it cannot read.
    for (choice, branch) in asked.question.choices.iter_mut().zip(&asked.branches) {
        let later = branch
            .candidates
            .first()
            .and_then(|candidate| trials.run(&candidate.script).err())
            .unwrap_or_default();
        let misfit = later
            .first()
            .filter(|later| later.code == Code::Unconverted && later.step == problem.step);
        if let Some(cell) = misfit.and_then(|later| later.evidence.first()) {
            choice.effect += &format!("; “{}” in row {} does not fit", cell.cell, cell.row);
        }
    }
    if asked.branches.len() == 1 {
        asked.offer(
            "Stop, so that I can correct them",
            "changes nothing",
            Branch::default(),
        );
    }
    asked
}

/// Whether the one fix that works needs nobody's consent.
fn is_harmless(problem: &Problem) -> bool {
    match problem.code {
        // Every meaning gave this result.
        Code::Ambiguous => problem.fixes.len() > 1,
        // A conversion stops at whatever it would lose, and that is a question of its own.
        Code::WrongType => true,
        _ => false,
    }
}

/// The column of the problem, before and after its step.
fn converted_column<'a>(
    tried: &'a TriedChoice,
    problem: &Problem,
) -> Option<(&'a Column, &'a Column)> {
    let step = tried.run.steps.get(problem.step?.checked_sub(1)?)?;
    let name = &problem.evidence.first()?.column;
    let [before, after] = [&step.read, &step.written]
        .map(|tables| tables.iter().find_map(|(_, table)| table.column(name).ok()));
    before.zip(after)
}
