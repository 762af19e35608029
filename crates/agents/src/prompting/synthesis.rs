//! From a plan to typed steps: arguments, the static check, a trial run, and bounded repairs.

use std::ops::Range;

use itertools::Itertools;
use reins_execution::{Effect, Run};
use reins_script::{Candidate, Code, Problem, Script, Step};
use serde_json::{Value as Json, json};

use super::brief::{self, fit_lines, section};
use super::profile::Profiler;
use super::schema::extract_object;
use super::{catalogue, prompts, schema};
use crate::Context;
use crate::model::{Message, Model};
use crate::questions::{Trials, keep_unlike};

const MOST_REPAIRS: usize = 3;
/// From this many new steps on, the model sees their result once, and may correct them.
const STEPS_TO_REVIEW: usize = 4;
/// In bytes, for each part of what the model is told about a trial.
const FEEDBACK_BUDGET: usize = 6_000;

pub(super) struct Synthesis<'a> {
    pub cx: &'a Context<'a>,
    pub model: &'a Model,
    pub waiting: Option<&'a Script>,
    /// The result must be none of theirs.
    pub turned_down: &'a [Script],
    pub may_review: bool,
}

/// The steps, or the reason why there are none.
type Written = Result<Candidate, String>;

impl Synthesis<'_> {
    /// Steps that still fail after the repairs come back too, to be shown with their problem.
    pub(crate) fn write(
        &self,
        brief: &str,
        planned: &dyn Fn(&str) -> bool,
    ) -> Result<Written, Problem> {
        let is_common = |op: &str| catalogue::COMMON.contains(&op);
        let described = section(
            "More operations",
            &catalogue::signatures(|op| planned(op) && !is_common(op)),
        );
        let mut messages = vec![
            Message::new("system", &*prompts::STEPS),
            Message::new("user", format!("{described}{}", brief.trim_end())),
        ];
        let mut trials = Trials::new(self.cx);
        let (mut working, mut failing): (Option<Candidate>, Option<Written>) = (None, None);
        let (mut stage, mut repairs) = ("Writing the steps", 0);
        loop {
            let schema = schema::steps_schema(|op| repairs > 0 || planned(op) || is_common(op));
            let reply = self.cx.ask_model(self.model, stage, &messages, &schema)?;
            let problems = match self.parse_reply(&reply) {
                Ok(Err(reason)) => return Ok(working.ok_or(reason)),
                Ok(Ok(candidate)) => match self.try_out(&mut trials, &candidate) {
                    Ok(Some(trial)) if working.is_none() => {
                        (working, stage) = (Some(candidate), "Checking the result");
                        continue_with(&mut messages, reply, prompts::review(&trial));
                        continue;
                    }
                    Ok(_) => return Ok(Ok(candidate)),
                    Err(problems) => {
                        let runs = trials.run_with_fixes(&candidate).is_some();
                        failing = Some(if runs {
                            Err("I see no other way to read this.".to_owned())
                        } else {
                            Ok(candidate)
                        });
                        problems
                    }
                },
                Err(problems) => problems,
            };
            if repairs == MOST_REPAIRS {
                return working
                    .map(Ok)
                    .or(failing)
                    .ok_or_else(|| self.model.malformed_reply());
            }
            (stage, repairs) = ("Repairing the steps", repairs + 1);
            let others = section(
                "Other operations",
                &catalogue::signatures(|op| {
                    !planned(op) && !is_common(op) && reply.contains(&json!(op).to_string())
                }),
            );
            continue_with(
                &mut messages,
                reply,
                prompts::repair(format!("{problems}\n\n{others}").trim_end()),
            );
        }
    }

    /// The error is for the model.
    fn parse_reply(&self, reply: &str) -> Result<Written, String> {
        let mut reply = extract_object("steps", reply)?;
        let Json::Array(steps) = reply["steps"].take() else {
            return Err("“steps” must be an array.".to_owned());
        };
        if steps.is_empty() {
            return Ok(Err(reply["reason"]
                .as_str()
                .unwrap_or("The model found no steps that do this.")
                .to_owned()));
        }
        let mut candidate = Candidate {
            script: Script {
                steps: Vec::new(),
                ..self.waiting.cloned().unwrap_or_default()
            },
            ..Candidate::default()
        };
        let mut problems = Vec::new();
        for (index, mut step) in steps.into_iter().enumerate() {
            let unsettled = step
                .as_object_mut()
                .and_then(|step| step.remove("unsettled"))
                .unwrap_or_default();
            let fields = unsettled
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Json::as_str)
                .unique();
            candidate
                .open
                .extend(fields.map(|field| (index, field.to_owned())));
            match self.parse_step(step) {
                Ok(step) => candidate.script.steps.push(step),
                Err(problem) => problems.push(problem.at_step(index + 1).to_string()),
            }
        }
        if problems.is_empty() {
            Ok(Ok(candidate))
        } else {
            Err(fit_lines(FEEDBACK_BUDGET, problems))
        }
    }

    fn parse_step(&self, json: Json) -> Result<Step, Problem> {
        if json["op"] != schema::EXISTING {
            return Step::from_json(json);
        }
        let index = json["step"]
            .as_u64()
            .and_then(|number| usize::try_from(number).ok()?.checked_sub(1));
        let step = self
            .waiting
            .zip(index)
            .and_then(|(script, index)| script.steps.get(index));
        step.cloned().ok_or_else(|| {
            Problem::new(
                Code::BadStep,
                "The waiting script has no such step. Write the step out.",
            )
        })
    }

    /// An account of the trial if it deserves a second look, or else what is wrong. A problem that
    /// has working fixes is not the model's to settle: it becomes a question for the person.
    fn try_out(
        &self,
        trials: &mut Trials,
        candidate: &Candidate,
    ) -> Result<Option<String>, String> {
        (self.cx.on_stage)("Trying it on your data");
        let problems = trials.run(&candidate.script).err().unwrap_or_default();
        let Some((script, run)) = trials.run_with_fixes(candidate) else {
            return Err(self.describe_problems(trials, &candidate.script, &problems));
        };
        if !self.turned_down.is_empty()
            && keep_unlike(trials, std::slice::from_ref(candidate), self.turned_down).is_empty()
        {
            return Err(
                "These steps give the same result as a script that the person turned down."
                    .to_owned(),
            );
        }
        let is_new = |step: &&Step| {
            self.waiting
                .is_none_or(|waiting| !waiting.steps.contains(step))
        };
        let is_long = candidate.script.steps.iter().filter(is_new).count() >= STEPS_TO_REVIEW;
        let is_empty = run
            .final_table()
            .is_some_and(|(_, table)| table.height() == 0);
        Ok(
            (self.may_review && self.model.sends_values() && (is_long || is_empty))
                .then(|| self.describe_trial(&script, &run, &problems)),
        )
    }

    fn profiler<'w>(&self, words: &'w str) -> Profiler<'w> {
        Profiler {
            words,
            values: self.model.sends_values(),
            budget: FEEDBACK_BUDGET,
        }
    }

    fn describe_problems(
        &self,
        trials: &mut Trials,
        script: &Script,
        problems: &[Problem],
    ) -> String {
        let Some(first) = problems.first() else {
            return String::new();
        };
        if !self.model.sends_values() {
            // What a run finds wrong quotes cells, and so do the column names after a pivot.
            return match script.check(&self.cx.tables.catalog()) {
                Err(problems) => {
                    fit_lines(FEEDBACK_BUDGET, problems.iter().map(Problem::to_string))
                }
                Ok(_) => format!(
                    "Step {} failed on the data, with the code {}.",
                    first.step.unwrap_or(1),
                    json!(first.code)
                ),
            };
        }
        let mut told = fit_lines(FEEDBACK_BUDGET, problems.iter().map(Problem::to_string));
        let index = first.step.unwrap_or(1).saturating_sub(1);
        let earlier = Script {
            lists: script.lists.clone(),
            ..Script::new(script.steps.iter().take(index).cloned())
        };
        if let (Some(step), Ok(before)) = (script.steps.get(index), trials.run(&earlier)) {
            let read = step.tables_read();
            let tables = self.profiler(&first.message).describe(
                before
                    .written
                    .iter()
                    .filter(|(name, _)| read.iter().any(|read| read == name)),
            );
            told = format!(
                "{told}\n\n{}",
                section(&format!("Before step {}", index + 1), &tables)
            );
        }
        told.trim_end().to_owned()
    }

    fn describe_trial(&self, script: &Script, run: &Run, problems: &[Problem]) -> String {
        let line = |(step, done): (&Step, &reins_execution::StepRun)| {
            let effects = done
                .effects
                .iter()
                .take(3)
                .map(|effect: &Effect| format!("{} {}", effect.table, effect.summary()))
                .join("; ");
            format!("- {}: {effects}", step.action.definition().op)
        };
        let guessed = problems.first().map(|problem| format!("{problem} The trial went on with a guess. Settle it in the steps if the request says how."));
        [
            section("A problem on the way", &guessed.unwrap_or_default()),
            section(
                "Effects",
                &fit_lines(
                    FEEDBACK_BUDGET,
                    script.steps.iter().zip(&run.steps).map(line),
                ),
            ),
            section(
                "Result",
                &self.profiler("").describe(run.final_table().into_iter()),
            ),
        ]
        .concat()
        .trim_end()
        .to_owned()
    }
}

/// Only the latest attempt is kept, so the prompt does not grow with each repair.
fn continue_with(messages: &mut Vec<Message>, reply: String, feedback: String) {
    messages.truncate(2);
    messages.extend([
        Message::new("assistant", reply),
        Message::new("user", feedback),
    ]);
}

/// The script with a sentence that only the model understands in place of a range of its steps.
pub(crate) fn reword(
    cx: &Context,
    model: &Model,
    script: &Script,
    range: Range<usize>,
    text: &str,
) -> Result<Script, Problem> {
    let change = match (range.is_empty(), range.start) {
        (true, 0) => "added a sentence at the start".to_owned(),
        (true, before) => format!("added a sentence after step {before}"),
        (false, index) => format!("rewrote step {} as", index + 1),
    };
    let brief = [
        brief::describe_tables(cx, model, text),
        brief::describe_waiting(Some(script)),
        section("Request", &prompts::reword(&change, text)),
    ]
    .concat();
    let synthesis = Synthesis {
        cx,
        model,
        waiting: Some(script),
        turned_down: &[],
        may_review: false,
    };
    let written = synthesis.write(&brief, &|_| true)?;
    written
        .map(|candidate| candidate.script)
        .map_err(|reason| Problem::new(Code::BadSentence, reason))
}
