//! What a model is told of a trial of its steps.

use itertools::Itertools;
use reins_execution::{Effect, Run, StepRun};
use reins_script::{Problem, Script, Step};

use super::brief::{Brief, fit_lines, section};
use crate::questions::Trials;

impl Brief<'_> {
    /// For each part of the feedback.
    pub(super) fn feedback_tokens(&self) -> usize {
        self.tokens / 7
    }

    /// The problems and, since a step may have changed them, the tables that the first one met.
    pub(super) fn describe_problems(
        &self,
        trials: &mut Trials,
        reply: &str,
        script: &Script,
        problems: &[Problem],
    ) -> String {
        let lines = self
            .mask
            .after_hearing(reply)
            .problems(script, self.cx.tables, problems);
        let first = lines.first().cloned().unwrap_or_default();
        let mut told = fit_lines(self.feedback_tokens(), lines);
        let index = problems
            .first()
            .and_then(|first| first.step)
            .unwrap_or(1)
            .saturating_sub(1);
        let earlier = Script {
            lists: script.lists.clone(),
            ..Script::new(script.steps.iter().take(index).cloned())
        };
        if let (Some(step), Ok(before)) = (script.steps.get(index), trials.run(&earlier)) {
            let read = step.tables_read();
            let tables = before
                .written
                .iter()
                .filter(|(name, _)| read.iter().any(|read| read == name));
            let tables = self.profile(tables, &first, self.feedback_tokens());
            told += &format!(
                "\n\n{}",
                section(&format!("Before step {}", index + 1), &tables)
            );
        }
        told.trim_end().to_owned()
    }

    pub(super) fn describe_trial(
        &self,
        script: &Script,
        run: &Run,
        problems: &[Problem],
    ) -> String {
        let effect =
            |effect: &Effect| format!("{} {}", self.mask.name(&effect.table), effect.summary());
        let line = |(step, done): (&Step, &StepRun)| {
            let effects = done.effects.iter().take(3).map(effect).join("; ");
            format!("- {}: {effects}", step.action.definition().op)
        };
        let guessed = self
            .mask
            .problems(script, self.cx.tables, problems)
            .into_iter()
            .next();
        let guessed = guessed.map(|problem| format!("{problem} The trial went on with a guess. Settle it in the steps if the request says how."));
        let effects = script.steps.iter().zip(&run.steps).map(line);
        [
            section("A problem on the way", &guessed.unwrap_or_default()),
            section("Effects", &fit_lines(self.feedback_tokens(), effects)),
            section(
                "Result",
                &self.profile(run.final_table(), "", self.feedback_tokens()),
            ),
        ]
        .concat()
        .trim_end()
        .to_owned()
    }
}
