//! The built-in reader and the model have both read a request. Where they differ, the person decides.

use reins_execution::Run;
use reins_script::{Candidate, Code, Decision, Problem};

use crate::questions::{Trials, describe_change, same_in_substance};
use crate::task::{Found, Source, Task};
use crate::{Context, Model, prompting};

/// So many of the ways to settle the reader's open points are compared with the model's script.
const MOST_COMPARED: usize = 6;

/// `ours` is the reader's likeliest reading, with its ways to settle its open points.
pub(crate) fn ask_model_too(
    cx: &Context,
    model: &Model,
    task: &mut Task,
    mut ours: Vec<Candidate>,
) -> Result<Found, Problem> {
    let mut trials = Trials::new(cx);
    let draft = ours.first().and_then(|first| trials.run_with_fixes(first));
    let Some((script, run)) = draft else {
        task.source = Source::Model;
        return prompting::propose(cx, model, task);
    };
    (cx.on_draft)(&script, &run);
    let doubt = |message: String, ours| Found::Guess {
        message,
        readings: vec![ours],
    };
    let found = match prompting::propose(cx, model, task) {
        Err(problem) if problem.code == Code::Model => {
            let message = format!(
                "{} Without it, I am not sure of my reading.",
                problem.message
            );
            return Ok(doubt(message, ours));
        }
        found => found?,
    };
    Ok(match found {
        Found::Nothing { message, .. } => doubt(format!("The model says: {message}"), ours),
        Found::Question { question, .. } => {
            (task.source, task.is_disputed) = (Source::Model, true);
            Found::Question {
                question,
                rival: ours,
            }
        }
        Found::Written { candidate, .. } => {
            let Some((_, theirs)) = trials.run_with_fixes(&candidate) else {
                let message = "The model's steps do not run, and I am not sure of my own.";
                return Ok(doubt(message.to_owned(), ours));
            };
            match find_alike(&mut trials, &task.text, &ours, &theirs) {
                Some(shared) => {
                    ours[..=shared].rotate_right(1);
                    Found::Readings(ours)
                }
                None => {
                    (task.source, task.is_disputed) = (Source::Model, true);
                    Found::Readings(
                        [label(&trials, vec![candidate]), label(&trials, ours)].concat(),
                    )
                }
            }
        }
        found => found,
    })
}

/// The position of the reader's script that comes to the same as the model's.
fn find_alike(
    trials: &mut Trials,
    request: &str,
    ours: &[Candidate],
    theirs: &Run,
) -> Option<usize> {
    let start = trials.tables();
    ours.iter().take(MOST_COMPARED).position(|one| {
        let tried = trials.run_with_fixes(one);
        tried.is_some_and(|(_, ours)| same_in_substance(start, request, &ours, theirs))
    })
}

/// Makes the choice of a side the first open point of its candidates.
fn label(trials: &Trials, mut side: Vec<Candidate>) -> Vec<Candidate> {
    let decision = Decision {
        question: "This can be read in two ways. Which do you mean?".to_owned(),
        choice: describe_change(trials, &side[0].script),
    };
    for candidate in &mut side {
        candidate.decisions.insert(0, decision.clone());
    }
    side
}
