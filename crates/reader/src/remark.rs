//! Finds the parts of a request that are talk around it: reasons, examples and opening statements.

use std::ops::Range;

use crate::link::Fit;
use crate::sense::Sense::{self, *};
use crate::term::{Role, Term};

/// A statement with one of these in it is a request in disguise.
const DEMANDING: &[Sense] = &[
    Should, Except, Remove, Keep, If, Instead, Becomes, Sort, Rename, Ask, Count,
];

pub(crate) fn mark(terms: &mut [Term]) {
    for range in pieces(terms) {
        let reason = range
            .clone()
            .find(|index| terms[*index].is(Reason) && terms[*index].columns.is_empty());
        if let Some(reason) = reason {
            let end = (reason + 1..range.end)
                .find(|index| resumes(terms, *index))
                .unwrap_or(range.end);
            set(terms, reason..end, Role::Aside);
        }
        let before = range.start..reason.unwrap_or(range.end);
        let end = (before.start + 1..before.end)
            .find(|index| resumes(terms, *index))
            .unwrap_or(before.end);
        if is_statement(&terms[before.start..end]) {
            set(terms, before.start..end, Role::Remark);
        }
    }
    for open in (0..terms.len())
        .filter(|index| terms[*index].is(Open))
        .collect::<Vec<_>>()
    {
        let Some(close) = (open..terms.len()).find(|index| terms[*index].is(Close)) else {
            break;
        };
        let inside = &terms[open + 1..close];
        if inside.last().is_some_and(|term| term.is(Etcetera))
            || inside.first().is_some_and(|term| term.is(Example))
        {
            set(terms, open..close + 1, Role::Aside);
        }
    }
}

fn set(terms: &mut [Term], range: Range<usize>, role: Role) {
    terms[range].iter_mut().for_each(|term| term.role = role);
}

/// Whether the request goes on here: "… so sort them".
fn resumes(terms: &[Term], index: usize) -> bool {
    let verb = terms[index + 1..]
        .iter()
        .find(|term| !term.is_any(&[Filler, Then, Also]) || term.entry.action);
    let leads = terms[index].is_any(&[And, Then])
        || ["so", "please", "can you", "could you"].contains(&terms[index].word.as_str());
    leads && verb.is_some_and(|verb| verb.entry.action || verb.is_any(&[Make, Show]))
}

/// The stretches between punctuation.
fn pieces(terms: &[Term]) -> Vec<Range<usize>> {
    let breaks = |term: &Term| {
        term.is_any(&[Comma, Stop, Colon, Open, Close]) || term.is(Dash) && !term.glued
    };
    let mut start = 0;
    let ends = (0..terms.len())
        .filter(|index| breaks(&terms[*index]))
        .chain([terms.len()]);
    ends.map(|end| std::mem::replace(&mut start, end + 1)..end)
        .collect()
}

fn is_statement(terms: &[Term]) -> bool {
    let opening = terms
        .iter()
        .position(|term| !term.is_any(&[Filler, And, But, Also]) || term.is_any(&[Speaker, It]));
    let Some(terms) = opening.map(|opening| &terms[opening..]) else {
        return false;
    };
    let first = &terms[0];
    let names = |term: &Term| {
        term.columns.iter().any(|link| link.fit <= Fit::Part) || !term.tables.is_empty()
    };
    let has_subject =
        first.is_any(&[Speaker, It, Article, Thing]) || names(first) && !first.entry.action;
    let verb = terms
        .iter()
        .position(|term| term.is_any(&[Is, Has, Describe, Want]) && !term.is(With));
    let Some(verb) = verb else { return false };
    // "the orders that are late" is a selection, and no statement.
    let selects = terms[1..verb.max(1)]
        .iter()
        .any(|term| term.is_any(&[Where, With]))
        || verb > 0 && terms[verb].is(Where);
    let wishes = terms.iter().any(|term| term.is(Want))
        && !(first.is(Speaker)
            && !["i", "we"].contains(&first.word.as_str())
            && !terms.iter().any(names));
    let demands = terms.iter().any(|term| {
        term.is_any(DEMANDING) && term.columns.is_empty() && !term.is_any(&[Thing, Out, Origin])
            || term.word == "only"
    });
    has_subject && !selects && !wishes && !demands
}
