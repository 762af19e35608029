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
        if let Some(start) = range
            .clone()
            .take_while(|at| Some(*at) != reason)
            .find(|at| restates(terms, *at, range.end))
        {
            let end = (start + 1..reason.unwrap_or(range.end))
                .find(|index| resumes(terms, *index))
                .or(reason)
                .unwrap_or(range.end);
            set(terms, start..end, Role::Example);
        }
        let before = range.start..reason.unwrap_or(range.end);
        let end = (before.start + 1..before.end)
            .find(|index| resumes(terms, *index))
            .unwrap_or(before.end);
        if is_occasion(&terms[before.start..end]) && range.end + 1 < terms.len() {
            set(terms, before.start..end, Role::Aside);
        } else if is_statement(&terms[before.start..end]) || is_premise(terms, before.start..end) {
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
        // "(ignore the discounts)" is about the sum at hand, and removes no column.
        let waives = inside.first().is_some_and(|term| {
            ["ignore", "ignoring", "skip", "skipping", "forget"].contains(&term.word.as_str())
        }) && inside
            .iter()
            .all(|term| term.values.is_empty() && term.literal().is_none());
        if waives
            || inside.last().is_some_and(|term| term.is(Etcetera))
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
        .find(|term| !term.is_any(&[Filler, Then, Also]) || term.entry.action || term.is(Make));
    let leads = terms[index].is_any(&[And, Then])
        || ["so", "please", "can you", "could you"].contains(&terms[index].word.as_str());
    let wishes = terms[index..].iter().take(4).any(|term| term.is(Want))
        && terms[index].is_any(&[Speaker, All]);
    wishes || leads && verb.is_some_and(|verb| verb.entry.action || verb.is_any(&[Make, Show]))
}

/// Whether an example, or the same in other words, starts here.
fn restates(terms: &[Term], at: usize, end: usize) -> bool {
    let (term, rest) = (&terms[at], &terms[at + 1..end]);
    let shows = rest
        .first()
        .is_some_and(|next| next.literal().is_some() || next.is_capitalised());
    let demands = rest.iter().any(|term| {
        term.is_any(&[
            Sum, Count, Mean, Should, Want, Only, Show, Not, Except, Make,
        ]) && !term.is_any(&[Has, Filler])
    }) || resumes(terms, at);
    let follows_order = terms[..at]
        .iter()
        .any(|term| term.role == Role::Request && (term.entry.action || term.is(Make)));
    term.is(Example) && (term.word != "like" || shows) && follows_order
        || ["so", "so that", "meaning"].contains(&term.word.as_str())
            && rest.len() > 1
            && follows_order
            && !demands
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

/// "For the newsletter, …" and "Out of curiosity, …" name nothing in the table.
fn is_occasion(terms: &[Term]) -> bool {
    let is_idle = |term: &Term| {
        term.columns.is_empty()
            && term.values.is_empty()
            && term.tables.is_empty()
            && term.literal().is_none()
            && !term.is_plural()
            && (term.entry.light || term.entry.senses.is_empty())
    };
    let opens = matches!(terms, [first, second, _, ..] if first.is(For) && second.is(Article))
        || terms.first().is_some_and(|first| first.word == "out of");
    opens
        && terms
            .iter()
            .all(|term| is_idle(term) && !term.is_any(&[Want, Should]))
}

/// What comes before "so" and an order is the reason for the order.
fn is_premise(terms: &[Term], range: Range<usize>) -> bool {
    let so = (range.end..terms.len())
        .take(2)
        .find(|at| terms[*at].word == "so");
    let orders = terms[range]
        .iter()
        .find(|term| !term.is_any(&[Filler, And, Then]))
        .is_none_or(|first| {
            first.entry.action && first.columns.is_empty() || first.is_any(&[Make, Show])
        });
    !orders
        && so.is_some_and(|so| {
            resumes(terms, so) || terms[so..].iter().take(4).any(|term| term.is(Want))
        })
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
                && !names(first)
                && !terms.iter().any(|term| {
                    ["was", "were", "typed", "entered", "wrote"].contains(&term.word.as_str())
                })
    });
    has_subject && !selects && !wishes && !demands
}
