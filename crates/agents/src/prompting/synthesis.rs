//! From a plan to typed steps: arguments, the static check, a trial run, and bounded repairs.

use itertools::Itertools;
use reins_script::{Candidate, Code, Problem, Script, Step};
use serde_json::{Value as Json, json};

use super::brief::{Brief, fit_lines, section};
use super::catalogue::{self, FORMS};
use super::schema::extract_object;
use super::{prompts, schema};
use crate::model::Message;
use crate::questions::{Trials, keep_unlike};
use crate::task::Task;

const MOST_REPAIRS: usize = 3;
/// From this many new steps on, the model sees their result once, and may correct them.
const STEPS_TO_REVIEW: usize = 4;

/// What the first call decided, and so what the second must be told.
pub(super) struct Plan<'a> {
    pub text: String,
    pub ops: Vec<&'a str>,
    pub topics: Vec<&'a str>,
}

pub(super) struct Synthesis<'a> {
    pub brief: &'a Brief<'a>,
    pub task: &'a Task,
}

/// The steps, or the reason why there are none.
type Written = Result<Candidate, String>;

/// The model's last reply, and what it is told of it.
struct Attempt {
    reply: String,
    feedback: String,
}

impl Synthesis<'_> {
    fn waiting(&self) -> &[Step] {
        self.brief.cx.script.map_or(&[], |script| &script.steps)
    }

    /// Steps that still fail after the repairs come back too, to be shown with their problem.
    pub(super) fn write(&self, work: &str, plan: &Plan) -> Result<Written, Problem> {
        let mut trials = Trials::new(self.brief.cx);
        let (mut working, mut failing): (Option<Candidate>, Option<Written>) = (None, None);
        let (mut stage, mut repairs, mut last) = ("Writing the steps", 0, None);
        loop {
            let reply = self.ask(stage, work, plan, last.take())?;
            let problems = match self.parse_reply(&reply, working.is_some()) {
                Ok(Err(reason)) => return Ok(working.ok_or(reason)),
                Ok(Ok(candidate)) => match self.try_out(&mut trials, &reply, &candidate) {
                    Ok(Some(trial)) if working.is_none() => {
                        (working, stage) = (Some(candidate), "Checking the result");
                        let feedback = prompts::review(&trial);
                        last = Some(Attempt { reply, feedback });
                        continue;
                    }
                    Ok(_) => return Ok(Ok(candidate)),
                    Err(problems) => {
                        failing = Some(match trials.run_with_fixes(&candidate) {
                            Some(_) => Err("I see no other way to read this.".to_owned()),
                            None => Ok(candidate),
                        });
                        problems
                    }
                },
                Err(problems) => problems,
            };
            if repairs == MOST_REPAIRS {
                let best = working.map(Ok).or(failing);
                return best.ok_or_else(|| self.brief.model.malformed_reply());
            }
            (stage, repairs) = ("Repairing the steps", repairs + 1);
            let feedback = prompts::repair(&problems);
            last = Some(Attempt { reply, feedback });
        }
    }

    /// Only the latest attempt is sent, and the tables make room for it.
    fn ask(
        &self,
        stage: &str,
        work: &str,
        plan: &Plan,
        last: Option<Attempt>,
    ) -> Result<String, Problem> {
        let (brief, (mut ops, mut topics)) = (self.brief, (plan.ops.clone(), plan.topics.clone()));
        if brief.is_long_job() {
            ops.extend(catalogue::COMMON);
            topics = catalogue::topics();
        }
        let (reply, feedback) = last
            .as_ref()
            .map_or(("", ""), |last| (&last.reply, &last.feedback));
        let all = FORMS.iter().map(|form| form.op.as_str());
        ops.extend(all.filter(|op| reply.contains(&json!(op).to_string())));
        let operations = section("Operations", &catalogue::signatures(&ops));
        let planned = section("Plan", &plan.text);
        let mut used = vec![prompts::STEPS, &operations, work, &planned, reply, feedback];
        let functions = catalogue::functions(&topics, &plan.text, brief.room_after(&used) / 2);
        let functions = section("Functions", &functions);
        used.push(&functions);
        let tables = brief.describe_tables(&plan.text, brief.room_after(&used));
        let mut messages = vec![
            Message::new("system", prompts::STEPS.trim_end()),
            Message::new(
                "user",
                [&functions, &operations, &tables, work, planned.trim_end()].concat(),
            ),
        ];
        // Anthropic refuses a message that is empty.
        messages.extend((!reply.trim().is_empty()).then(|| Message::new("assistant", reply)));
        messages.extend((!feedback.is_empty()).then(|| Message::new("user", feedback)));
        let schema = schema::steps_schema(&ops, !self.waiting().is_empty());
        brief
            .cx
            .ask_model(brief.model, stage, &messages, schema.as_ref())
    }

    /// The error is for the model. After a review, no steps means no correction.
    fn parse_reply(&self, reply: &str, is_reviewed: bool) -> Result<Written, String> {
        let mut reply = extract_object("steps", reply)?;
        let Json::Array(steps) = reply["steps"].take() else {
            return Err("“steps” must be an array.".to_owned());
        };
        let removes = reply["removes"].as_array().cloned().unwrap_or_default();
        if steps.is_empty() && (is_reviewed || removes.is_empty() || reply["reason"].is_string()) {
            let reason = reply["reason"].as_str();
            return Ok(Err(reason
                .unwrap_or("The model found no steps that do this.")
                .to_owned()));
        }
        let mut candidate = Candidate {
            script: Script {
                steps: Vec::new(),
                ..self.brief.cx.script.cloned().unwrap_or_default()
            },
            ..Candidate::default()
        };
        let mut problems = Vec::new();
        for (index, mut step) in steps.into_iter().enumerate() {
            let unsettled = step
                .as_object_mut()
                .and_then(|step| step.remove("unsettled"));
            let fields = unsettled.iter().filter_map(Json::as_array).flatten();
            let fields = fields.filter_map(Json::as_str).unique();
            candidate
                .open
                .extend(fields.map(|field| (index, field.to_owned())));
            match self.parse_step(step) {
                Ok(step) => candidate.script.steps.push(step),
                Err(problem) => problems.push(problem.at_step(index + 1).to_string()),
            }
        }
        for (step, number) in self.waiting().iter().zip(1..) {
            if !candidate.script.steps.contains(step) && !removes.contains(&json!(number)) {
                problems.push(format!("Step {number} of the waiting script is missing. Give it as “existing”, or list it in “removes”."));
            }
        }
        match problems.is_empty() {
            true => Ok(Ok(candidate)),
            false => Err(fit_lines(self.brief.feedback_tokens(), problems)),
        }
    }

    fn parse_step(&self, json: Json) -> Result<Step, Problem> {
        if json["op"] != schema::EXISTING {
            return self.brief.mask.reveal_step(Step::from_json(json)?);
        }
        let index = json["step"]
            .as_u64()
            .and_then(|number| usize::try_from(number).ok()?.checked_sub(1));
        let advice = "The waiting script has no such step. Write the step out.";
        let step = index.and_then(|index| self.waiting().get(index));
        step.cloned()
            .ok_or_else(|| Problem::new(Code::BadStep, advice))
    }

    /// An account of the trial if it deserves a second look, or else what is wrong. A problem that
    /// has working fixes is not the model's to settle: it becomes a question for the person.
    fn try_out(
        &self,
        trials: &mut Trials,
        reply: &str,
        candidate: &Candidate,
    ) -> Result<Option<String>, String> {
        (self.brief.cx.on_stage)("Trying it on your data");
        let problems = trials.run(&candidate.script).err().unwrap_or_default();
        let Some((script, run)) = trials.run_with_fixes(candidate) else {
            return Err(self
                .brief
                .describe_problems(trials, reply, &candidate.script, &problems));
        };
        let turned_down = &self.task.shown;
        if !turned_down.is_empty()
            && keep_unlike(trials, std::slice::from_ref(candidate), turned_down).is_empty()
        {
            return Err(
                "These steps give the same result as a script that the person turned down."
                    .to_owned(),
            );
        }
        let steps = candidate.script.steps.iter();
        let is_long = steps.filter(|step| !trials.was_waiting(step)).count() >= STEPS_TO_REVIEW;
        let is_empty = run
            .final_table()
            .is_some_and(|(_, table)| table.height() == 0);
        Ok((self.brief.mask.shows_cells() && (is_long || is_empty))
            .then(|| self.brief.describe_trial(&script, &run, &problems)))
    }
}
