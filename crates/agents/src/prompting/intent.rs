//! The first call: a summary with a plan, a question, or a refusal.

use std::ops::Range;

use itertools::Itertools;
use reins_script::{Code, Problem, Script};
use serde::Deserialize;

use super::brief::{Brief, noted_section, section};
use super::schema::extract_object;
use super::synthesis::{Plan, Synthesis};
use super::{catalogue, prompts, schema};
use crate::model::{Message, Model};
use crate::questions::MOST_CHOICES;
use crate::task::{Found, Task};
use crate::withholding::Mask;
use crate::{Choice, Context, Question};

const MOST_LETTERS: usize = 600;

#[derive(Deserialize)]
struct Intent {
    verdict: Verdict,
    text: String,
    #[serde(default)]
    plan: Vec<PlannedStep>,
    #[serde(default)]
    functions: Vec<String>,
    #[serde(default)]
    choices: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Verdict {
    Plan,
    Question,
    Decline,
}

#[derive(Deserialize)]
struct PlannedStep {
    op: String,
    what: String,
}

pub(crate) fn propose(cx: &Context, model: &Model, task: &Task) -> Result<Found, Problem> {
    let mut brief = Brief::new(cx, model, &task.own_words());
    let work = brief.describe_task(task);
    let reveal = |text: &str| brief.mask.reveal_text(&shorten(text));
    let mut setback = String::new();
    loop {
        let intent = ask_for_intent(&brief, &format!("{work}{setback}"))?;
        let text = reveal(&intent.text);
        let plan = match intent.verdict {
            Verdict::Plan => intent.to_plan(),
            Verdict::Decline => return Ok(Found::nothing(text)),
            Verdict::Question => {
                let choices = intent.choices.iter().unique().take(MOST_CHOICES - 1);
                let choices = choices.map(|text| Choice {
                    text: reveal(text),
                    effect: String::new(),
                });
                let question = Question {
                    text,
                    choices: choices.collect(),
                };
                return Ok(Found::Question {
                    question,
                    rival: Vec::new(),
                });
            }
        };
        let brief = &brief;
        match (Synthesis { brief, task }).write(&work, &plan)? {
            Ok(candidate) => {
                return Ok(Found::Written {
                    candidate,
                    summary: text,
                });
            }
            // The plan may have left out an operation or a kind of function that is needed.
            Err(reason) if setback.is_empty() && task.shown.is_empty() => {
                let body = format!("It had {}. {}", plan.ops.join(", "), shorten(&reason));
                setback = noted_section("A plan that could not be written", &body, "replan");
            }
            Err(reason) => return Ok(Found::nothing(reveal(&reason))),
        }
    }
}

fn shorten(text: &str) -> String {
    text.trim().chars().take(MOST_LETTERS).collect()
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
    let cx = &Context {
        script: Some(script),
        ..cx.clone()
    };
    // What the person left of the old sentence may be a cell, which they did not type.
    let mask = Mask::for_model(cx, model, "");
    for step in &script.steps[range] {
        mask.sentence(&step.sentence());
    }
    let task = Task {
        text: prompts::reword(&change, &mask.conceal_words(text)),
        ..Task::default()
    };
    let message = match propose(cx, model, &task)? {
        Found::Written { candidate, .. } => return Ok(candidate.script),
        Found::Question { question, .. } => format!("{} Say so in the sentence.", question.text),
        Found::Nothing { message, .. } | Found::Guess { message, .. } => message,
        Found::Readings(_) => String::new(),
    };
    Err(Problem::new(Code::BadSentence, message))
}

impl Intent {
    fn to_plan(&self) -> Plan<'_> {
        let steps = self.plan.iter().zip(1..);
        let mut lines = steps.map(|(step, number)| format!("{number}. {}: {}", step.op, step.what));
        Plan {
            text: format!("{}\n\n{}", self.text, lines.join("\n")),
            ops: self.plan.iter().map(|step| step.op.as_str()).collect(),
            topics: self.functions.iter().map(String::as_str).collect(),
        }
    }
}

/// A reply in the wrong form gets one more chance.
fn ask_for_intent(brief: &Brief, work: &str) -> Result<Intent, Problem> {
    let purposes = match brief.is_long_job() {
        true => section("What the operations do", &catalogue::purposes()),
        false => String::new(),
    };
    let tables = brief.describe_tables("", brief.room_after(&[&prompts::INTENT, &purposes, work]));
    let mut messages = vec![
        Message::new("system", &*prompts::INTENT),
        Message::new("user", [&purposes, &tables, work.trim_end()].concat()),
    ];
    let schema = schema::intent_schema();
    for stage in ["Working out what you want", "Asking the model again"] {
        let reply = brief
            .cx
            .ask_model(brief.model, stage, &messages, Some(&schema))?;
        match parse_intent(&reply) {
            Ok(intent) => return Ok(intent),
            Err(why) => {
                let advice = format!(
                    "\n\nYour last reply was not usable. {why} Reply again, in one of the three forms."
                );
                messages[1].content += &advice;
            }
        }
    }
    Err(brief.model.malformed_reply())
}

fn parse_intent(reply: &str) -> Result<Intent, String> {
    let intent: Intent = serde_json::from_value(extract_object("verdict", reply)?)
        .map_err(|error| format!("It cannot be read: {error}."))?;
    match intent.verdict {
        Verdict::Plan if intent.plan.is_empty() => Err("A plan needs steps.".to_owned()),
        Verdict::Question if intent.choices.iter().unique().count() < 2 => {
            Err("A question needs two choices or more.".to_owned())
        }
        _ => Ok(intent),
    }
}
