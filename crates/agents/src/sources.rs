//! Who proposes candidates: the built-in reader, the learner, or the model.

use reins_reader::NotUnderstood;
use reins_script::{Candidate, Code, Decision, Problem, Script, Step};

use crate::task::{Found, Source, Task};
use crate::{Context, prompting, second_opinion};

/// With a model at hand, the built-in reader goes ahead alone only at this confidence.
const CERTAIN: f32 = 0.99;
/// Below this, its reading is likelier wrong than right, and is not set against the model's.
const RIVAL: f32 = 0.5;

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
    let is_ours = !cx.model_only && !explained && task.source == Source::BuiltIn;
    if is_ours && task.edits.is_empty() {
        match ask_reader(cx, &task.text, &task.typed) {
            Ok(candidates) if combines_tables(cx, task, &candidates) => {
                return second_opinion::ask_model_too(cx, model, task, candidates);
            }
            Ok(candidates) => return Ok(Found::Readings(candidates)),
            Err(mut unsure) if unsure.confidence >= RIVAL => {
                return second_opinion::ask_model_too(
                    cx,
                    model,
                    task,
                    unsure.nearest.swap_remove(0),
                );
            }
            Err(_) => {}
        }
    } else if is_ours && let found @ Found::Readings(_) = find_without_model(cx, task)? {
        return Ok(found);
    }
    task.source = Source::Model;
    prompting::propose(cx, model, task)
}

/// The reader's confidence is in its parse, and says little of which table it took for which side.
fn combines_tables(cx: &Context, task: &Task, candidates: &[Candidate]) -> bool {
    let is_new = |step: &&Step| {
        cx.script
            .is_none_or(|waiting| !waiting.steps.contains(step))
    };
    let steps = candidates.iter().flat_map(|one| &one.script.steps);
    task.typed.is_empty()
        && Script::parse(&task.text).is_err()
        && steps
            .filter(is_new)
            .any(|step| step.tables_read().len() > 1)
}

fn find_without_model(cx: &Context, task: &Task) -> Result<Found, Problem> {
    if task.edits.is_empty() {
        return Ok(read_request(cx, &task.text, &task.typed));
    }
    let words = Some(task.own_words()).filter(|words| !words.is_empty());
    match reins_synth::from_edits(cx.tables, &task.edits, words.as_deref()) {
        Ok(candidates) => Ok(Found::Readings(
            candidates
                .into_iter()
                .map(|candidate| append_to_waiting(cx.script, candidate))
                .collect(),
        )),
        Err(problem) if problem.code == Code::Unsupported => Ok(Found::nothing(problem.message)),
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
        candidate.script.append(learned);
    }
    candidate
}

fn ask_reader(
    cx: &Context,
    text: &str,
    answers: &[Decision],
) -> Result<Vec<Candidate>, NotUnderstood> {
    let context = reins_reader::Context {
        tables: cx.tables,
        current: cx.current,
        script: cx.script,
        previous: cx.previous,
        answers,
    };
    match cx.model {
        Some(_) => reins_reader::read_if_sure(text, &context, CERTAIN),
        None => reins_reader::read(text, &context),
    }
}

pub(crate) fn read_request(cx: &Context, text: &str, answers: &[Decision]) -> Found {
    match ask_reader(cx, text, answers) {
        Ok(candidates) => Found::Readings(candidates),
        Err(NotUnderstood {
            message,
            suggestions,
            nearest,
            ..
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
