//! Trial runs, each made once.

use std::ops::ControlFlow;

use reins_execution::Run;
use reins_script::{Candidate, Change, Fix, Problem, Script, Step};
use reins_table::Tables;

use super::TriedChoice;
use crate::Context;

/// How many fixes one search may try, so that problems which breed problems come to an end.
const MOST_FIXES: usize = 60;
/// Runs hold their tables, so only the latest are kept.
const MOST_KEPT: usize = 12;

type Outcome = Result<Run, Vec<Problem>>;

pub(crate) struct Trials<'a> {
    cx: &'a Context<'a>,
    done: Vec<(Script, Outcome)>,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(cx: &'a Context<'a>) -> Trials<'a> {
        Trials {
            cx,
            done: Vec::new(),
        }
    }

    pub(crate) fn tables(&self) -> &'a Tables {
        self.cx.tables
    }

    pub(crate) fn waiting(&self) -> &'a [Step] {
        self.cx.script.map_or(&[], |script| &script.steps)
    }

    /// Whether the step was in the script before this request, and so has had its questions.
    pub(crate) fn was_waiting(&self, step: &Step) -> bool {
        self.waiting().contains(step)
    }

    pub(crate) fn run(&mut self, script: &Script) -> Outcome {
        if let Some((_, outcome)) = self.done.iter().find(|(known, _)| known == script) {
            return outcome.clone();
        }
        let mut watch = |_| match self.cx.cancel.is_cancelled() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        };
        let outcome = reins_execution::run_watched(script, self.cx.tables, &mut watch);
        if self.done.len() == MOST_KEPT {
            self.done.drain(..1);
        }
        self.done.push((script.clone(), outcome.clone()));
        outcome
    }

    /// The script and its run once each problem has had the first of its fixes that works.
    pub(crate) fn run_with_fixes(&mut self, candidate: &Candidate) -> Option<(Script, Run)> {
        self.search(candidate, &mut { MOST_FIXES })
    }

    fn search(&mut self, candidate: &Candidate, fixes_left: &mut usize) -> Option<(Script, Run)> {
        let problem = match self.run(&candidate.script) {
            Ok(run) => return Some((candidate.script.clone(), run)),
            Err(problems) => problems.into_iter().next()?,
        };
        problem.fixes.iter().find_map(|fix| {
            *fixes_left = fixes_left.checked_sub(1)?;
            self.search(&apply_fix(candidate, &problem, fix)?, fixes_left)
        })
    }

    /// Tries the first of the candidates that can be made to run.
    pub(super) fn try_choice(
        &mut self,
        text: &str,
        candidates: Vec<Candidate>,
    ) -> Option<TriedChoice> {
        let (script, run) = candidates
            .iter()
            .find_map(|candidate| self.run_with_fixes(candidate))?;
        Some(TriedChoice {
            text: text.to_owned(),
            candidates,
            script,
            run,
        })
    }
}

/// `None` for a fix that was made before, and did not help.
pub(super) fn apply_fix(candidate: &Candidate, problem: &Problem, fix: &Fix) -> Option<Candidate> {
    let index = problem.step?.checked_sub(1)?;
    let mut fixed = Candidate {
        script: candidate.script.with_change(index + 1, &fix.change),
        ..candidate.clone()
    };
    let is_repeat = |step: &Step| index > 0 && candidate.script.steps.get(index - 1) == Some(step);
    if matches!(&fix.change, Change::InsertBefore(step) if is_repeat(step)) {
        return None;
    }
    let added = fixed.script.steps.len() - candidate.script.steps.len();
    let later = fixed.open.iter_mut().filter(|(step, _)| *step >= index);
    later.for_each(|(step, _)| *step += added);
    (fixed.script != candidate.script).then_some(fixed)
}
