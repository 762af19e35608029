//! Reads English requests into candidate scripts, with no model.
//!
//! A request is cut into tokens, and those are grouped into terms, each with its senses from the
//! vocabulary and its links to tables, columns and values. Frames, one for each kind of step, take
//! the terms that they can place, in any order. A search picks the clauses and frames that leave
//! the least over, and whatever is left over is told to the person.

mod audit;
mod choice;
mod clause;
mod complete;
mod condition;
mod cost;
mod effort;
mod expect;
mod expression;
mod follow_up;
mod frames;
mod gap;
mod lexicon;
mod link;
mod literal;
mod mention;
mod path;
mod place;
mod profile;
mod refusal;
mod remark;
mod scope;
mod search;
mod selection;
mod sense;
mod suggest;
mod term;
#[cfg(test)]
mod tests;
mod token;

use std::collections::VecDeque;

use reins_script::{Candidate, Decision, Script};
use reins_table::Tables;

use crate::choice::Choices;
pub use crate::complete::complete;
pub use crate::expect::{Expected, Wording, expect};
use crate::path::Path;
pub use crate::refusal::NotUnderstood;
use crate::scope::Scope;
use crate::search::Search;
pub use crate::suggest::suggest;

const MOST_CANDIDATES: usize = 48;
const MOST_TOKENS: usize = 600;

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

    /// The tables as the waiting script leaves them.
    fn scope(&self) -> Scope {
        let mut scope = Scope::new(self.tables, self.current);
        let Some(script) = self.script else {
            return scope;
        };
        scope.script = Script {
            steps: Vec::new(),
            ..script.clone()
        };
        scope.after(&script.steps)
    }
}

/// The plausible readings of a request as whole scripts, the likeliest first.
pub fn read(request: &str, context: &Context<'_>) -> Result<Vec<Candidate>, NotUnderstood> {
    if context.tables.is_empty() {
        return Err(NotUnderstood::because(
            "There is no table yet. Add a file first.",
        ));
    }
    let tokens = token::tokenise(
        request
            .get(..request.floor_char_boundary(MOST_TOKENS * 100))
            .unwrap_or_default(),
    );
    if tokens.len() > MOST_TOKENS || request.len() > MOST_TOKENS * 100 {
        return Err(NotUnderstood::because(format!(
            "The request is longer than {MOST_TOKENS} words. Send it in parts."
        )));
    }
    let scope = context.scope();
    if let Some(script) = as_sentences(request, &scope)
        .or_else(|| follow_up::revised(request, &tokens, context, &scope))
    {
        return Ok(vec![Candidate {
            script,
            ..Candidate::default()
        }]);
    }
    let scope = follow_up::without_corrected(request, &tokens, context).unwrap_or(scope);
    let search = Search {
        request,
        tokens: &tokens,
        scope: &scope,
    };
    let plain = Choices::default();
    let too_much = || {
        NotUnderstood::because("The request is too much to read at once. Send it in shorter parts.")
    };
    let best = search.best(&plain).ok_or_else(too_much)?;
    if best.added == 0 && best.gaps.is_empty() {
        return Err(refusal::of(&[], Vec::new(), &scope));
    }
    let candidates = readings(&search, &best, context.answers);
    match context.answers.last() {
        // Some of the choices would be missing.
        _ if scope.effort.is_spent() => Err(too_much()),
        Some(answer) if candidates.is_empty() => Err(NotUnderstood::because(format!(
            "I did not understand the answer “{}”. Pick a choice, or say it another way.",
            answer.choice
        ))),
        _ if best.gaps.is_empty() && best.is_risky() => Err(NotUnderstood {
            nearest: candidates,
            ..NotUnderstood::because("I am not sure that I read that correctly.")
        }),
        _ if best.gaps.is_empty() => Ok(candidates),
        _ => Err(refusal::of(
            &best.gaps,
            if best.added > 0 {
                candidates
            } else {
                Vec::new()
            },
            &scope,
        )),
    }
}

/// A request may be the very sentences of some steps.
fn as_sentences(request: &str, scope: &Scope) -> Option<Script> {
    let steps = Script::parse(request).ok()?.steps;
    let mut script = scope.script.clone();
    script.steps.extend(steps.iter().cloned());
    (!steps.is_empty() && scope.check(&steps).is_ok()).then_some(script)
}

/// Every way to settle the open points, those that depart least from the likeliest first.
fn readings(search: &Search<'_>, best: &Path, answers: &[Decision]) -> Vec<Candidate> {
    let mut waiting = VecDeque::from([(
        Choices {
            answers,
            ..Choices::default()
        },
        0,
    )]);
    let mut candidates = Vec::new();
    for _ in 0..MOST_CANDIDATES {
        let Some((choices, settled)) = waiting.pop_front() else {
            break;
        };
        let is_best = choices.picked.is_empty() && answers.is_empty();
        let Some(path) = (if is_best {
            Some(best.clone())
        } else {
            search.again(best, &choices)
        }) else {
            continue;
        };
        for (index, point) in path.points.iter().enumerate().skip(settled) {
            for option in 1..point.options {
                let mut other = choices.clone();
                other.picked.insert(point.decision.question.clone(), option);
                waiting.push_back((other, index + 1));
            }
        }
        candidates.push(path.candidate());
    }
    candidates
}
