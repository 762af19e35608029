//! Points that a request leaves open. A reading takes one option at each, and the other readings
//! come from lowering its tree again with other options picked.

use std::collections::{BTreeMap, VecDeque};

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

/// What `lower` makes of each way to settle the points that it meets, those that depart least from
/// the likeliest first.
pub(crate) fn explore_choices<T>(
    answers: &[Decision],
    most: usize,
    mut lower: impl FnMut(&Choices<'_>) -> Option<(T, Vec<Point>)>,
) -> Vec<T> {
    let first = Choices {
        answers,
        ..Choices::default()
    };
    let (mut waiting, mut made) = (VecDeque::from([(first, 0)]), Vec::new());
    for _ in 0..most {
        let Some((choices, settled)) = waiting.pop_front() else {
            break;
        };
        let Some((own, points)) = lower(&choices) else {
            continue;
        };
        for (index, point) in points.iter().enumerate().skip(settled) {
            for option in 1..point.options {
                let mut other = choices.clone();
                other.picked.insert(point.decision.question.clone(), option);
                waiting.push_back((other, index + 1));
            }
        }
        made.push(own);
    }
    made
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
