//! Reads English requests into candidate scripts, and descriptions into checks, with no language
//! model to call.
//!
//! `reins-intent` parses the words into a few trees, each with a probability. `lower` links a
//! tree's leaves to the tables and makes its steps, and records each point that the words leave
//! open. `rank` pools the trees that come to the same tables, and decides whether to go ahead, to
//! offer some readings, or to refuse.

mod choice;
mod complete;
mod expect;
mod lexicon;
mod link;
mod literal;
mod lower;
mod period;
mod profile;
mod rank;
mod refusal;
mod scope;
mod suggest;
#[cfg(test)]
mod tests;
mod unused;

use reins_intent::split_words;
use reins_script::formula::written_name;
use reins_script::{Candidate, Decision, Script};
use reins_table::Tables;

pub use crate::complete::complete;
pub use crate::expect::{Expected, Wording, expect};
use crate::lower::Request;
pub use crate::refusal::NotUnderstood;
use crate::scope::Scope;
pub use crate::suggest::suggest;
pub use rank::NEARLY_SURE;

const MOST_WORDS: usize = 600;
const NO_PARSER: &str = "This build of Reins reads only the exact sentences of steps, because it was built without \
    the base model of its parser. To add it, build again with a network, or with REINS_BASE_MODEL set.";

/// What a request is about.
#[derive(Debug, Clone, Copy)]
pub struct Context<'a> {
    /// The tables that the script starts from.
    pub tables: &'a Tables,
    /// The table in view.
    pub current: Option<&'a str>,
    /// The script that has not run yet, which the request extends or revises.
    pub script: Option<&'a Script>,
    /// The last script that ran.
    pub previous: Option<&'a Script>,
    /// Answers in the person's own words.
    pub answers: &'a [Decision],
}

impl<'a> Context<'a> {
    pub fn new(tables: &'a Tables) -> Context<'a> {
        Context {
            tables,
            current: None,
            script: None,
            previous: None,
            answers: &[],
        }
    }

    /// The tables before any step.
    fn start(&self) -> Scope {
        let mut scope = Scope::new(self.tables, self.current);
        if let Some(script) = self.script {
            scope.script = Script {
                steps: Vec::new(),
                ..script.clone()
            };
        }
        scope
    }

    /// The tables as the waiting script leaves them.
    fn after_waiting(&self, start: &Scope) -> Scope {
        start.after(self.script.map_or(&[], |script| &script.steps))
    }
}

/// The ways to settle a request's open points, as whole scripts, the likeliest first.
pub fn read(text: &str, context: &Context<'_>) -> Result<Vec<Candidate>, NotUnderstood> {
    read_if_sure(text, context, rank::SURE)
}

/// Like `read`, with the confidence that a reading needs in order to go ahead.
pub fn read_if_sure(
    text: &str,
    context: &Context<'_>,
    sure: f32,
) -> Result<Vec<Candidate>, NotUnderstood> {
    if context.tables.is_empty() {
        return Err(NotUnderstood::because(
            "There is no table yet. Add a file first.",
        ));
    }
    if text.len() > MOST_WORDS * 100 || split_words(text).len() > MOST_WORDS {
        return Err(NotUnderstood::because(format!(
            "The request is longer than {MOST_WORDS} words. Send it in parts."
        )));
    }
    let request = Request::new(text, context);
    if let Some(script) = as_sentences(text, &request.waiting) {
        return Ok(vec![Candidate {
            script,
            ..Candidate::default()
        }]);
    }
    let parses = reins_intent::parse(text, &request.waiting.names());
    rank::decide(
        &request,
        &parses.ok_or_else(|| NotUnderstood::because(NO_PARSER))?,
        context.answers,
        sure,
    )
}

/// A request may be the very sentences of some steps, or one that stops short of naming the only
/// table that it can mean.
fn as_sentences(request: &str, scope: &Scope) -> Option<Script> {
    let table = match (&scope.current[..], &scope.sheets[..]) {
        ([table], _) => Some(table),
        (_, [sheet]) => Some(&sheet.name),
        _ => None,
    };
    let stem = request.trim_end().trim_end_matches('.');
    let ending = |table: &String| {
        ["of", "from", "in"].map(|word| format!("{stem} {word} {}", written_name(table)))
    };
    let mut texts = std::iter::once(request.to_owned()).chain(table.into_iter().flat_map(ending));
    let steps = texts.find_map(|text| {
        let steps = Script::parse(&text).ok()?.steps;
        (!steps.is_empty() && scope.check(&steps).is_ok()).then_some(steps)
    })?;
    let mut script = scope.script.clone();
    script.steps.extend(steps);
    Some(script)
}
