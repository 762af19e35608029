//! Points that a request leaves open. A reading takes one option at each, and the other readings
//! come from lowering its tree again with other options picked.

use std::collections::BTreeMap;

use reins_intent::names::key;
use reins_script::Decision;

use crate::lower::Lowering;
use crate::refusal::{Failure, Lowered};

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

impl Lowering<'_> {
    /// One of the options, which are labelled and come likeliest first.
    pub fn choose<T, L: Into<String>>(
        &mut self,
        question: &str,
        options: impl IntoIterator<Item = (L, T)>,
    ) -> Lowered<T> {
        self.choose_or(question, options, |_| None)
    }

    /// Like `choose`, where `read` makes sense of an answer that is not among the options.
    pub fn choose_or<T, L: Into<String>>(
        &mut self,
        question: &str,
        options: impl IntoIterator<Item = (L, T)>,
        read: impl Fn(&str) -> Option<T>,
    ) -> Lowered<T> {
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
                let near = options.iter().position(|(label, _)| {
                    !key(choice).is_empty() && key(label).contains(&key(choice))
                });
                let option = match (same, read(choice)) {
                    (None, Some(option)) => option,
                    _ => {
                        options
                            .swap_remove(same.or(near).ok_or(Failure::Misread)?)
                            .1
                    }
                };
                (choice.clone(), option, 1)
            }
            None if options.len() < 2 => {
                return options
                    .pop()
                    .map(|(_, option)| option)
                    .ok_or(Failure::Misread);
            }
            None => {
                let count = options.len().min(MOST_OPTIONS);
                let picked = self.choices.picked.get(question).copied().unwrap_or(0);
                let (label, option) = options.into_iter().nth(picked).ok_or(Failure::Misread)?;
                (label, option, count)
            }
        };
        if !self
            .points
            .iter()
            .any(|point| point.decision.question == question)
        {
            let decision = Decision {
                question: question.to_owned(),
                choice,
            };
            self.points.push(Point {
                decision,
                options: count,
            });
        }
        Ok(option)
    }
}
