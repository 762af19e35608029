//! Checks from the words of a request or a description. It never sees the steps, so a wrong script
//! can fail them. A check that fails on a right result does harm, so doubtful words give none.

mod conditions;
mod cue;
mod cut;
mod definitions;
mod draft;
mod formats;
mod keys;
mod labels;
mod order;
mod part;
mod rules;
mod tables;
#[cfg(test)]
mod tests;
mod types;
mod values;

use std::rc::Rc;

use itertools::Itertools;
use reins_script::Check;
use reins_script::check::{Rule, kinds};
use reins_table::Tables;

use self::cue::Cue;
use self::cut::{parts, sentences};
use self::draft::Draft;
use self::part::{Part, Setting};
use crate::choice::Choices;
use crate::link::Fit;
use crate::profile::Profile;
use crate::scope::Scope;
use crate::sense::Sense::{self, *};
use crate::term::{Term, terms};
use crate::token::tokenise;

/// Longer sentences are no English, and give no checks.
const MOST_SENTENCE_TERMS: usize = 150;
const MOST_TOKENS: usize = 5000;
const MOST_CHECKS: usize = 200;
/// The rows of a table at the start in which values are looked for.
const START_ROWS: usize = 5000;
/// Words that give a column other values than it had.
const CHANGING: &[Sense] = &[
    Replace, Increase, Decrease, Double, Halve, Multiply, Divide, Subtract, Sum, Mean, Median,
    Count, Round, RoundUp, RoundDown, Fill, Make, Prefix, Suffix, Rename,
];

type Reader = for<'a> fn(&Part<'a>) -> Vec<Draft>;

const READERS: &[Reader] = &[
    types::types,
    types::stripped,
    formats::cases,
    formats::plain,
    formats::written,
    formats::shaped,
    formats::sized,
    values::replaced,
    values::listed,
    values::capped,
    keys::present,
    keys::unique,
    order::order,
    definitions::defined,
    tables::found,
    tables::preserved,
    tables::counted,
];

#[derive(Debug, Clone, Default)]
pub struct Expected {
    pub checks: Vec<Check>,
    /// The sentences that gave no check.
    pub unread: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Wording {
    /// The words ask for steps. A check that they only suggest warns, and does not fail.
    Request,
    /// The words were given in order to test the tables.
    Description,
}

/// The checks that the words promise of `result`, whose likeliest table comes last. `start` holds
/// the tables that it was made from.
pub fn expect(text: &str, wording: Wording, result: &Tables, start: &Tables) -> Expected {
    let mut tokens = tokenise(text);
    let beyond = tokens.get(MOST_TOKENS).map(|token| {
        text[token.span.start..]
            .chars()
            .take(60)
            .collect::<String>()
            + "…"
    });
    tokens.truncate(MOST_TOKENS);
    if tokens.is_empty() || result.is_empty() {
        return Expected::default();
    }
    let scope = scope(result, start);
    let (terms, choices) = (terms(text, &tokens, 0, &scope), Choices::default());
    let sentences = sentences(&terms);
    let mut setting = Setting::new(text, &scope, &choices, start, &sentences);
    let mut drafts: Vec<(usize, Draft)> = Vec::new();
    for (index, sentence) in sentences
        .iter()
        .enumerate()
        .filter(|(_, terms)| terms.len() <= MOST_SENTENCE_TERMS)
    {
        setting.table = table_meant(sentence, &scope, setting.table);
        read_sentence(sentence, index, &mut setting, &mut drafts);
    }
    let (mut checks, mut read) = (Vec::<Check>::new(), Vec::new());
    for (index, draft) in drafts.into_iter().take(MOST_CHECKS) {
        let warn = draft.only_warns || wording == Wording::Request && !draft.firm;
        let Some(check) = draft.settle(result) else {
            continue;
        };
        read.push(index);
        match checks.iter_mut().find(|known| known.is_like(&check)) {
            Some(known) => known.warn &= warn,
            None => checks.push(Check {
                warn,
                asked: Some(typed(text, sentences[index])),
                ..check
            }),
        }
    }
    let unread = sentences
        .iter()
        .enumerate()
        .filter(|(index, _)| !read.contains(index));
    Expected {
        checks,
        unread: unread
            .map(|(_, terms)| typed(text, terms))
            .chain(beyond)
            .collect(),
    }
}

fn typed(text: &str, terms: &[Term]) -> String {
    let span = terms
        .first()
        .zip(terms.last())
        .map_or(0..0, |(first, last)| first.span.start..last.span.end);
    text[span].to_owned()
}

fn read_sentence<'a>(
    sentence: &'a [Term],
    index: usize,
    setting: &mut Setting<'a>,
    drafts: &mut Vec<(usize, Draft)>,
) {
    let whole = setting.part(sentence);
    let labels = labels::labelled(&whole);
    let has_labels = !labels.is_empty();
    drafts.extend(labels.into_iter().map(|draft| (index, draft)));
    for range in parts(&whole) {
        let part = setting.part(&sentence[range]);
        let mut found = Vec::new();
        if part.promises() {
            found.extend(READERS.iter().flat_map(|read| read(&part)));
            found.retain(|draft| !has_labels || matches!(draft.rule(), Rule::Present(_)));
            let is_spent = found.iter().any(|draft| {
                matches!(
                    draft.rule(),
                    Rule::Unique(_)
                        | Rule::Distinct(_)
                        | Rule::Order(_)
                        | Rule::Allowed(_)
                        | Rule::Relation(_)
                        | Rule::Found(_)
                        | Rule::Range(_)
                        | Rule::Forbidden(_)
                ) || draft.rule().is_summary()
            });
            if !has_labels && !is_spent {
                found.extend(conditions::stated(&part));
            }
            overrule(&part, &found, index, drafts);
        }
        drafts.extend(found.into_iter().map(|draft| (index, draft)));
        setting.remember(&part);
    }
}

/// What was said of a column before a later part changes it need not hold in the end.
fn overrule(part: &Part, found: &[Draft], sentence: usize, drafts: &mut Vec<(usize, Draft)>) {
    let changes = part.is_command() && part.says(CHANGING);
    let named = part.columns(part.all(), Profile::any);
    let sorts = found
        .iter()
        .any(|draft| matches!(draft.rule(), Rule::Order(_)))
        || part.is_command() && part.says(&[Shuffle, Reverse]);
    let restates = found
        .iter()
        .any(|draft| !matches!(draft.rule(), Rule::Present(_)));
    drafts.retain(|(index, draft)| match draft.rule() {
        Rule::Order(_) => !sorts,
        Rule::Range(kinds::Range { column, .. }) | Rule::Allowed(kinds::Allowed { column, .. }) => {
            !changes
                || restates
                || *index == sentence && !draft.firm
                || named.iter().all(|(_, named)| named.name != *column)
        }
        Rule::Relation(kinds::Relation { condition, .. })
            if changes && !part.says(&[Round, Fill]) =>
        {
            let is_changed =
                |name: &&str| named.first().is_some_and(|(_, first)| first.name == *name);
            part.says(&[If]) || !condition.columns().iter().any(is_changed)
        }
        _ => true,
    });
    if part.is_command() && part.has(Cue::Reshaping) {
        drafts.iter_mut().for_each(|(_, draft)| draft.firm = false);
    }
}

/// A right script has removed the very values that a request names, so they are taken from the start.
fn scope(result: &Tables, start: &Tables) -> Scope {
    let mut scope = Scope::new(result, None);
    let earlier = start
        .iter()
        .filter(|(name, table)| result.get(name).is_none_or(|now| !is_same(now, table)));
    let earlier = earlier
        .map(|(_, table)| table.head(START_ROWS))
        .collect_vec();
    for sheet in scope.sheets.iter_mut().filter_map(Rc::get_mut) {
        sheet.sources = start
            .names()
            .filter(|name| sheet.name.starts_with(name))
            .map(str::to_owned)
            .collect();
        for column in sheet
            .columns
            .iter_mut()
            .filter_map(Rc::get_mut)
            .filter(|column| column.is_text() || column.cells.is_empty())
        {
            for before in earlier
                .iter()
                .filter_map(|table| table.column(&column.name).ok())
                .map(Profile::of)
                .collect_vec()
            {
                for (key, spellings) in before.values.iter() {
                    Rc::make_mut(&mut column.values)
                        .entry(key.clone())
                        .or_insert_with(|| spellings.clone());
                }
            }
        }
    }
    scope
}

fn is_same(a: &reins_table::Table, b: &reins_table::Table) -> bool {
    a.columns()
        .iter()
        .map(|column| column.id())
        .eq(b.columns().iter().map(|column| column.id()))
}

/// The table whose columns the sentence names best. One that is named after “in” may only be looked in.
fn table_meant(terms: &[Term], scope: &Scope, usual: usize) -> usize {
    let first_named = terms.iter().find_map(|term| term.tables.first().copied());
    let found_in = cue::Words::of(terms)
        .find(Cue::FoundIn)
        .into_iter()
        .find(|place| place.start > 0);
    let looked_in = found_in.and_then(|place| {
        terms[place.end..]
            .iter()
            .find_map(|term| term.tables.first().copied())
    });
    let score = |sheet: &usize| {
        let names = |term: &&Term| {
            term.columns
                .iter()
                .any(|link| link.sheet == *sheet && link.fit <= Fit::Respelt)
                || term
                    .values
                    .iter()
                    .any(|held| held.sheet == *sheet && !term.is_grammar())
        };
        let is_named = first_named == Some(*sheet);
        (
            looked_in != Some(*sheet),
            terms.iter().filter(names).count(),
            is_named,
            *sheet == usual,
        )
    };
    (0..scope.sheets.len()).max_by_key(score).unwrap_or(usual)
}
