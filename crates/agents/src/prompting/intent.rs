//! The first call: a summary with a plan, a question, or a refusal.

use itertools::Itertools;
use reins_script::Problem;
use serde::Deserialize;

use super::schema::extract_object;
use super::synthesis::Synthesis;
use super::{brief, prompts, schema};
use crate::model::{Message, Model};
use crate::questions::MOST_CHOICES;
use crate::task::{Found, Task};
use crate::{Choice, Context, Question};

const MOST_LETTERS: usize = 600;

#[derive(Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
enum Intent {
    Plan {
        summary: String,
        plan: Vec<PlannedStep>,
    },
    Question {
        question: String,
        choices: Vec<String>,
    },
    Decline {
        reason: String,
    },
}

#[derive(Deserialize)]
struct PlannedStep {
    op: String,
    what: String,
}

pub(crate) fn propose(cx: &Context, model: &Model, task: &Task) -> Result<Found, Problem> {
    let brief = brief::describe_task(cx, model, task);
    let short = |text: &str| -> String { text.trim().chars().take(MOST_LETTERS).collect() };
    Ok(match ask_for_intent(cx, model, &brief)? {
        Intent::Decline { reason } => Found::Nothing {
            message: short(&reason),
            suggestions: Vec::new(),
        },
        Intent::Question { question, choices } => {
            let choices = choices
                .iter()
                .unique()
                .take(MOST_CHOICES)
                .map(|text| Choice {
                    text: short(text),
                    effect: String::new(),
                });
            Found::Question(Question {
                text: short(&question),
                choices: choices.collect(),
            })
        }
        Intent::Plan { summary, plan } => {
            let lines = plan
                .iter()
                .enumerate()
                .map(|(index, step)| format!("{}. {}: {}", index + 1, step.op, step.what))
                .join("\n");
            let synthesis = Synthesis {
                cx,
                model,
                waiting: cx.script,
                turned_down: &task.shown,
                may_review: true,
            };
            let planned = |op: &str| plan.iter().any(|step| step.op == op);
            match synthesis.write(
                &(brief + &brief::section("Plan", &format!("{summary}\n\n{lines}"))),
                &planned,
            )? {
                Ok(candidate) => Found::Written {
                    candidate,
                    summary: short(&summary),
                },
                Err(reason) => Found::Nothing {
                    message: short(&reason),
                    suggestions: Vec::new(),
                },
            }
        }
    })
}

/// A reply in the wrong form gets one more chance.
fn ask_for_intent(cx: &Context, model: &Model, brief: &str) -> Result<Intent, Problem> {
    let mut messages = vec![
        Message::new("system", &*prompts::INTENT),
        Message::new("user", brief.trim_end()),
    ];
    for stage in ["Working out what you want", "Asking the model again"] {
        let reply = cx.ask_model(model, stage, &messages, &schema::intent_schema())?;
        match parse_intent(&reply) {
            Ok(intent) => return Ok(intent),
            Err(why) => messages.extend([
                Message::new("assistant", reply),
                Message::new(
                    "user",
                    format!("{why} Reply again, in one of the three forms."),
                ),
            ]),
        }
    }
    Err(model.malformed_reply())
}

fn parse_intent(reply: &str) -> Result<Intent, String> {
    match serde_json::from_value(extract_object("verdict", reply)?)
        .map_err(|error| format!("The reply cannot be read: {error}."))?
    {
        Intent::Plan { plan, .. } if plan.is_empty() => Err("A plan needs steps.".to_owned()),
        Intent::Question { choices, .. } if choices.len() < 2 => {
            Err("A question needs two choices or more.".to_owned())
        }
        intent => Ok(intent),
    }
}
