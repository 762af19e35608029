//! Checks from the words of a request or a description. It never sees the script, so a wrong one
//! can fail them. A check that fails on a right result does harm, so doubtful words give none.

use std::ops::Range;

use itertools::Itertools;
use reins_checks::examine;
use reins_execution::Run;
use reins_intent::{Kind, Names, Node, Parse, split_words};
use reins_script::check::Rule;
use reins_script::{Check, Script};
use reins_table::Tables;

use crate::choice::Choices;
use crate::lower::{Lowering, Request};
use crate::scope::Scope;

const MOST_WORDS: usize = 3000;
const MOST_CHECKS: usize = 200;
const TRIED_ROWS: usize = 2000;
/// With this confidence a check stands even if every row breaks it.
const FIRM: f32 = 0.7;
/// With less than this a part of a tree gives no check.
const LIKELY: f32 = 0.35;

/// What some words promise of a result.
#[derive(Debug, Clone, Default)]
pub struct Expected {
    pub checks: Vec<Check>,
    /// The sentences of a description that gave no check.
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
    let choices = Choices::default();
    let Ok(lowering) = Lowering::new(&request, &choices) else {
        return Expected::default();
    };
    let expected = Expected::default();
    let mut finder = Finder {
        text,
        wording,
        result,
        start,
        names,
        lowering,
        expected,
    };
    match wording {
        Wording::Request => _ = finder.read(0..text.len()),
        Wording::Description => finder.read_description(),
    }
    let mut expected = finder.expected;
    expected.checks.truncate(MOST_CHECKS);
    expected
        .unread
        .extend((!beyond.is_empty()).then(|| beyond.chars().take(60).chain(['…']).collect()));
    expected
}

struct Finder<'a> {
    text: &'a str,
    wording: Wording,
    result: &'a Tables,
    start: &'a Tables,
    names: Names,
    lowering: Lowering<'a>,
    expected: Expected,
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
        self.expected.unread = idle
            .into_iter()
            .map(|sentence| self.text[sentence].to_owned())
            .collect();
    }

    /// Whether the words gave any check.
    fn read(&mut self, span: Range<usize>) -> bool {
        // The spaces keep the spans of the trees those of the whole text.
        let words = " ".repeat(span.start) + &self.text[span];
        let parses = reins_intent::parse(&words, &self.names).unwrap_or_default();
        let mut has_checks = false;
        for clause in parses.iter().take(1).flat_map(|best| &best.clauses) {
            for step in &clause.children {
                has_checks |= self.take_checks(step, clause, &parses);
            }
        }
        has_checks
    }

    /// Whether the step gave any check.
    fn take_checks(&mut self, step: &Node, clause: &Node, parses: &[Parse]) -> bool {
        let (promise, fit) = self.lowering.promise(step, clause, self.start);
        let (confidence, checks) = (support(step, parses) * fit, &mut self.expected.checks);
        checks.retain(|check| !promise.overrules(check));
        let is_meant =
            self.wording == Wording::Description || step.kind == Kind::Expect || promise.is_certain;
        let is_firm = confidence >= FIRM && is_meant;
        let believed = promise
            .checks
            .into_iter()
            .filter(|check| confidence >= LIKELY && is_believable(check, is_firm, self.result))
            .collect_vec();
        let asked = self.text[clause.span.clone()].trim_end_matches([',', ';']);
        for check in &believed {
            // Read back, it is exactly the check that its sentence shows.
            let check = Check::parse(&check.sentence().text).unwrap_or_else(|_| check.clone());
            if !checks.iter().any(|known| known.is_like(&check)) {
                checks.push(Check {
                    warn: self.wording == Wording::Request && !is_firm,
                    asked: Some(asked.to_owned()),
                    ..check
                });
            }
        }
        !believed.is_empty()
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

/// The probability of this step, or of the rule that is the same thing. Parses that the search did
/// not reach count partly against it, since many of them differ only in another clause.
fn support(step: &Node, parses: &[Parse]) -> f32 {
    let gist = |step: &Node| match step.kind {
        // "Must be written as" is a rule or a change, and the check is the same.
        Kind::Set | Kind::Expect
            if step
                .walk()
                .iter()
                .any(|node| matches!(node.kind, Kind::Formatted | Kind::Shaped)) =>
        {
            step.walk()
                .iter()
                .filter(|node| node.kind.is_leaf())
                .join(" ")
        }
        Kind::Keep | Kind::Expect => step.children.iter().join(" "),
        _ => step.to_string(),
    };
    let has_it = |parse: &&Parse| {
        parse
            .clauses
            .iter()
            .flat_map(|clause| &clause.children)
            .any(|own| gist(own) == gist(step))
    };
    parses
        .iter()
        .filter(has_it)
        .map(|parse| parse.probability)
        .sum::<f32>()
        / parses
            .iter()
            .map(|parse| parse.probability)
            .sum::<f32>()
            .sqrt()
}

/// A doubtful check that most rows break was more likely misread than found out.
fn is_believable(check: &Check, is_firm: bool, result: &Tables) -> bool {
    if check.rule.is_summary() || matches!(check.rule, Rule::Found(_)) {
        return true;
    }
    let Some(table) = result.get(&check.table) else {
        return false;
    };
    let tables = Tables::from_iter([(check.table.as_str(), table.head(TRIED_ROWS))]);
    let script = Script {
        checks: vec![check.clone()],
        ..Script::default()
    };
    // Shuffled rows are out of order only half the time.
    let most = if matches!(check.rule, Rule::Order(_)) {
        0.25
    } else {
        0.5
    };
    examine(&script, &tables, &Run::default(), None)
        .first()
        .is_some_and(|finding| match finding.stages.last() {
            Some(stage) => is_firm || stage.failing as f64 <= most * stage.seen as f64,
            // It waits for an answer, such as whether the day comes first.
            None => !finding.status.is_broken(),
        })
}
