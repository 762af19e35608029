//! A sentence that a person added to a script, or edited, in words of their own.

use reins_script::{Candidate, Code, Problem, Script, Step};

use crate::questions::{self, Resolution, Trials};
use crate::sources;
use crate::task::Found;
use crate::{Context, prompting};

/// A position among the steps, from 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    Insert(usize),
    Replace(usize),
}

/// The script with the sentence in its place, as the sentence parser reads it, or else the
/// built-in reader, or else the model. The script starts from the context's tables.
pub fn reword(cx: &Context, script: &Script, place: Place, text: &str) -> Result<Script, Problem> {
    let range = match place {
        Place::Insert(index) => index..index,
        Place::Replace(index) => index..index.saturating_add(1),
    };
    if range.end > script.steps.len() {
        return Err(Problem::new(Code::BadStep, "The script has no such step."));
    }
    let understood = Step::parse(text)
        .map(|step| Script::new([step]))
        .or_else(|problem| read_in_place(cx, script, range.start, text).unwrap_or(Err(problem)));
    match (understood, cx.model) {
        (Ok(part), _) => {
            let mut whole = script.clone();
            whole.steps.splice(range, part.steps);
            whole.lists.extend(part.lists);
            Ok(whole)
        }
        (Err(_), Some(model)) => prompting::reword(cx, model, script, range, text),
        (Err(problem), None) => Err(problem),
    }
}

/// Reads the words against the tables as they are at that point of the script.
fn read_in_place(
    cx: &Context,
    script: &Script,
    at: usize,
    text: &str,
) -> Option<Result<Script, Problem>> {
    let before = reins_execution::run(
        &Script {
            lists: script.lists.clone(),
            ..Script::new(script.steps[..at].to_vec())
        },
        cx.tables,
    )
    .ok()?;
    let own = script
        .steps
        .get(at)
        .and_then(|step| step.tables.first())
        .map(String::as_str);
    let in_view = cx.current.filter(|name| before.tables.get(name).is_some());
    let current = own.or(in_view).or(before.written.names().last());
    let there = Context {
        tables: &before.tables,
        current,
        script: None,
        previous: None,
        ..cx.clone()
    };
    let readings = match sources::read_request(&there, text, &[]) {
        Found::Readings(readings) => readings,
        Found::Guess { message, readings } => {
            let likeliest = readings.first()?.first()?.script.sentences().join(" ");
            let advice = format!("{message} If this is what you mean, type it so: {likeliest}");
            return Some(Err(Problem::new(Code::BadSentence, advice)));
        }
        _ => return None,
    };
    // The sentence will show its lossy options, where they are easy to change.
    let readings: Vec<Candidate> = readings
        .into_iter()
        .map(|reading| Candidate {
            open: Vec::new(),
            ..reading
        })
        .collect();
    if let [only] = readings.as_slice() {
        return Some(Ok(only.script.clone()));
    }
    Some(
        match questions::resolve(&mut Trials::new(&there), readings)? {
            Resolution::Ready(proposal) => Ok(proposal.script),
            Resolution::Question(asked) => Err(Problem::new(
                Code::BadSentence,
                format!("{} Say so in the sentence.", asked.question.text),
            )),
        },
    )
}
