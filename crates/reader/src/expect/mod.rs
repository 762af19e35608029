//! Checks from the words of a request or a description. It never sees the script.
//! A check that fails on a right result does harm, so doubtful words only warn, or give none.

mod weigh;

use std::ops::Range;

use itertools::Itertools;
use reins_intent::{Kind, Names, split_words};
use reins_script::Check;
use reins_script::check::Rule;
use reins_table::Tables;

use crate::lower::Request;
use crate::scope::Scope;
use weigh::{Scales, Weighed};

const MOST_WORDS: usize = 3000;
const MOST_CHECKS: usize = 200;
/// With this support a check fails where it is broken, and does not only warn.
const FIRM: f32 = 0.5;
/// With less than this it is left out.
const LIKELY: f32 = 0.3;

/// What some words promise of a result.
#[derive(Debug, Clone, Default)]
pub struct Expected {
    pub checks: Vec<Check>,
    /// The sentences and clauses of a description that gave no check, or only a part of one.
    pub unread: Vec<String>,
}

/// Why the words were given.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wording {
    /// They ask for steps. A check that they only suggest warns, and does not fail.
    Request,
    /// They were given in order to test the tables.
    Description,
}

/// The checks that the words promise of `result`, whose likeliest table comes last. `start` holds
/// the tables that it was made from.
pub fn expect(text: &str, wording: Wording, result: &Tables, start: &Tables) -> Expected {
    let (text, beyond) = text.split_at(
        split_words(text)
            .get(MOST_WORDS)
            .map_or(text.len(), |word| word.start),
    );
    let request = Request::about(text, Scope::of_result(result, start));
    let mut names = request.waiting.names();
    Scope::new(start, None).add_names(&mut names);
    let mut finder = Finder {
        text,
        wording,
        names,
        scales: Scales::new(&request, wording, result, start),
        checks: Vec::new(),
        unread: Vec::new(),
        has_other_steps: false,
        has_just_sorted: false,
    };
    match wording {
        Wording::Request => _ = finder.read(0..text.len()),
        Wording::Description => finder.read_description(),
    }
    finder.checks.truncate(MOST_CHECKS);
    finder.unread.sort_by_key(|span| span.start);
    let words = |span: Range<usize>| text[span].trim_end_matches([',', ';']).to_owned();
    let rest = (!beyond.is_empty()).then(|| beyond.chars().take(60).chain(['…']).collect());
    Expected {
        checks: finder.checks,
        unread: finder
            .unread
            .into_iter()
            .dedup()
            .map(words)
            .chain(rest)
            .collect(),
    }
}

struct Finder<'a> {
    text: &'a str,
    wording: Wording,
    names: Names,
    scales: Scales<'a>,
    checks: Vec<Check>,
    unread: Vec<Range<usize>>,
    has_other_steps: bool,
    has_just_sorted: bool,
}

impl Finder<'_> {
    /// A remark can hide the rule beside it, so a description is read sentence by sentence. One
    /// that gives nothing may need the one before it, as "Blank those out." does.
    fn read_description(&mut self) {
        let mut idle: Vec<Range<usize>> = Vec::new();
        for sentence in split_sentences(self.text) {
            let with_last = idle
                .last()
                .filter(|last| self.text[last.end..sentence.start].trim().is_empty())
                .map(|last| last.start..sentence.end);
            if self.read(sentence.clone()) {
                continue;
            }
            match with_last.is_some_and(|both| self.read(both)) {
                true => drop(idle.pop()),
                false => idle.push(sentence),
            }
        }
        self.unread.append(&mut idle);
    }

    /// Whether the words gave any check.
    fn read(&mut self, span: Range<usize>) -> bool {
        // The spaces keep the spans of the trees those of the whole text.
        let words = " ".repeat(span.start) + &self.text[span];
        let parses = reins_intent::parse(&words, &self.names).unwrap_or_default();
        let (mut has_checks, mut partly_read) = (false, Vec::new());
        for step in self.scales.weigh(&parses) {
            let taken = self.take_checks(&step);
            has_checks |= taken > 0;
            let is_whole = taken >= step.promise.checks.len().max(1) && !step.promise.is_partial;
            if !is_whole && step.kind != Kind::Nothing {
                partly_read.push(step.clause);
            }
        }
        if has_checks {
            self.unread.append(&mut partly_read);
        }
        has_checks
    }

    /// How many of the step's checks are believed.
    fn take_checks(&mut self, step: &Weighed) -> usize {
        let is_request = self.wording == Wording::Request;
        // A sort straight after another breaks its ties.
        let first_keys = match self.checks.last().map(|last| &last.rule) {
            Some(Rule::Order(order)) if self.has_just_sorted => order.by.clone(),
            _ => Vec::new(),
        };
        self.has_just_sorted = step.kind == Kind::Sort;
        self.checks
            .retain(|check| !step.promise.overrules(check, is_request));
        self.has_other_steps |= !matches!(
            step.kind,
            Kind::Top | Kind::Sort | Kind::Nothing | Kind::Expect
        );
        // After other steps, the top rows may be those of a part of the table.
        let doubts_top = is_request || self.has_other_steps;
        let believed = (step.promise.checks.iter().zip(&step.support))
            .filter(|(check, support)| {
                **support >= LIKELY && !(doubts_top && matches!(check.rule, Rule::Extremes(_)))
            })
            .collect_vec();
        let is_meant = !is_request || step.kind == Kind::Expect || step.promise.is_certain;
        let asked = self.text[step.clause.clone()].trim_end_matches([',', ';']);
        for (check, support) in &believed {
            // Read back, it is exactly the check that its sentence shows.
            let mut check =
                Check::parse(&check.sentence().text).unwrap_or_else(|_| (*check).clone());
            if let (Kind::Sort, Rule::Order(order)) = (step.kind, &mut check.rule) {
                let keys = first_keys.iter().chain(&order.by).cloned();
                order.by = keys.unique_by(|key| key.column.clone()).collect();
            }
            let warn = !is_meant || **support < FIRM;
            match self.checks.iter_mut().find(|known| known.is_like(&check)) {
                Some(known) => known.warn &= warn,
                None => self.checks.push(Check {
                    warn,
                    asked: Some(asked.to_owned()),
                    restates: is_request && step.kind != Kind::Expect,
                    ..check
                }),
            }
        }
        believed.len()
    }
}

fn split_sentences(text: &str) -> Vec<Range<usize>> {
    let words = split_words(text);
    let goes_on = |last: &Range<usize>, next: &Range<usize>| {
        let gap = &text[last.end..next.start];
        !gap.contains('\n') && (gap.is_empty() || ![".", "!", "?"].contains(&&text[last.clone()]))
    };
    words
        .chunk_by(goes_on)
        .map(|sentence| sentence[0].start..sentence[sentence.len() - 1].end)
        .collect()
}
