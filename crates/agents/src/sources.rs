//! Who proposes candidates: the built-in reader, the learner, or the model.

use reins_script::{Candidate, Code, Decision, Problem, Script};

use crate::task::{Found, Source, Task};
use crate::{Context, prompting};

/// Nothing is sent to a model that Reins can work out by itself.
pub(crate) fn find_candidates(cx: &Context, task: &mut Task) -> Result<Found, Problem> {
    task.base = cx.script.cloned();
    let Some(model) = cx.model else {
        return match cx.model_only || task.source == Source::Model {
            true => Err(Problem::new(
                Code::BadStep,
                "No model is chosen. Choose one in the settings, or set REINS_MODEL.",
            )),
            false => find_without_model(cx, task),
        };
    };
    // The learner takes words only as hints, and could pass over what they ask for.
    let explained = !task.edits.is_empty() && (!task.text.is_empty() || !task.typed.is_empty());
    if !cx.model_only && !explained && task.source == Source::BuiltIn {
        let found = find_without_model(cx, task)?;
        if matches!(found, Found::Readings(_)) {
            return Ok(found);
        }
    }
    task.hand_to_model(cx);
    prompting::propose(cx, model, task)
}

fn find_without_model(cx: &Context, task: &Task) -> Result<Found, Problem> {
    if task.edits.is_empty() {
        return Ok(read_request(cx, &task.text, &task.typed));
    }
    let words: Vec<&str> = std::iter::once(task.text.as_str())
        .chain(task.typed.iter().map(|typed| typed.choice.as_str()))
        .collect();
    match reins_synth::from_edits(
        cx.tables,
        &task.edits,
        Some(words.join(" ").trim()).filter(|words| !words.is_empty()),
    ) {
        Ok(candidates) => Ok(Found::Readings(
            candidates
                .into_iter()
                .map(|candidate| append_to_waiting(cx.script, candidate))
                .collect(),
        )),
        Err(problem) if problem.code == Code::Unsupported => Ok(Found::Nothing {
            message: problem.message,
            suggestions: Vec::new(),
        }),
        Err(problem) => Err(problem),
    }
}

/// The learner knows nothing of the script that is waiting, whose steps must not be lost.
fn append_to_waiting(waiting: Option<&Script>, mut candidate: Candidate) -> Candidate {
    if let Some(waiting) = waiting {
        candidate
            .open
            .iter_mut()
            .for_each(|(step, _)| *step += waiting.steps.len());
        let learned = std::mem::replace(&mut candidate.script, waiting.clone());
        candidate.script.steps.extend(learned.steps);
        candidate.script.lists.extend(learned.lists);
    }
    candidate
}

pub(crate) fn read_request(cx: &Context, text: &str, answers: &[Decision]) -> Found {
    let context = reins_reader::Context {
        tables: cx.tables,
        current: cx.current,
        script: cx.script,
        previous: cx.previous,
        answers,
    };
    match reins_reader::read(text, &context) {
        Ok(candidates) => Found::Readings(candidates),
        Err(reins_reader::NotUnderstood {
            message,
            suggestions,
            nearest,
        }) if nearest.is_empty() => Found::Nothing {
            message,
            suggestions,
        },
        Err(missed) => Found::Guess {
            message: missed.message,
            readings: missed.nearest,
        },
    }
}
