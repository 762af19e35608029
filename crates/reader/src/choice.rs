//! Points that a request leaves open. A reading takes one option at each, and the other readings
//! come from reading again with other options picked.

use std::collections::BTreeMap;

use reins_script::{Amount, Decision};

use crate::clause::Clause;
use crate::token::{Literal, key, tokenise};

const MOST_OPTIONS: usize = 6;

#[derive(Debug, Clone, Default)]
pub(crate) struct Choices<'a> {
    /// The option to take, by question. Any other question gets its first.
    pub picked: BTreeMap<String, usize>,
    /// What the person typed in place of an option.
    pub answers: &'a [Decision],
}

#[derive(Debug, Clone)]
pub(crate) struct Point {
    pub decision: Decision,
    pub options: usize,
}

impl Clause<'_> {
    /// One of the options, which are labelled and come likeliest first.
    pub fn choose<T, L: Into<String>>(
        &mut self,
        question: &str,
        options: impl IntoIterator<Item = (L, T)>,
    ) -> Option<T> {
        self.choose_or(question, options, |_| None)
    }

    /// Like `choose`, where `read` makes sense of an answer that is not among the options.
    pub fn choose_or<T, L: Into<String>>(
        &mut self,
        question: &str,
        options: impl IntoIterator<Item = (L, T)>,
        read: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let mut options: Vec<(String, T)> = options
            .into_iter()
            .map(|(label, option)| (label.into(), option))
            .collect();
        let answer = self
            .choices
            .answers
            .iter()
            .rfind(|answer| answer.question == question);
        let (choice, option, count) = match answer {
            Some(Decision { choice, .. }) => {
                let same = options
                    .iter()
                    .position(|(label, _)| key(label) == key(choice));
                let near = || {
                    options.iter().position(|(label, _)| {
                        !key(choice).is_empty() && key(label).contains(&key(choice))
                    })
                };
                let option = match (same, read(choice)) {
                    (None, Some(option)) => option,
                    _ => options.swap_remove(same.or_else(near)?).1,
                };
                (choice.clone(), option, 1)
            }
            None if options.len() < 2 => return options.pop().map(|(_, option)| option),
            None => {
                let count = options.len().min(MOST_OPTIONS);
                let (label, option) = options
                    .into_iter()
                    .nth(self.choices.picked.get(question).copied().unwrap_or(0))?;
                (label, option, count)
            }
        };
        if !self
            .points
            .iter()
            .any(|point| point.decision.question == question)
        {
            self.points.push(Point {
                decision: Decision {
                    question: question.to_owned(),
                    choice,
                },
                options: count,
            });
        }
        Some(option)
    }
}

/// The number or percentage in a typed answer.
pub(crate) fn literal_in(answer: &str) -> Option<Literal> {
    let literal = |token: crate::token::Token| {
        token
            .literal
            .or_else(|| crate::lexicon::LEXICON.entry(&token.word)?.literal.clone())
    };
    tokenise(answer).into_iter().find_map(literal)
}

pub(crate) fn amount(literal: &Literal) -> Option<Amount> {
    match literal {
        Literal::Number(number) => number.to_string().parse().ok(),
        Literal::Percent(percent) => format!("{percent}%").parse().ok(),
        _ => None,
    }
}

pub(crate) fn count_in(answer: &str) -> Option<usize> {
    match amount(&literal_in(answer)?)? {
        Amount::Count(count) => Some(count),
        Amount::Percent(_) => None,
    }
}
