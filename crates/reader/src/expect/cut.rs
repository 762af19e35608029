//! Cuts words into sentences, and those into parts that each say one thing.

use std::ops::Range;

use super::cue::Cue;
use super::part::Part;
use crate::sense::Sense::*;
use crate::term::Term;

pub(super) fn sentences(terms: &[Term]) -> Vec<&[Term]> {
    let ends = |at: &usize| {
        let next = terms.get(at + 1);
        // The labels of bands are often parted by semicolons.
        let lists = terms[*at].text == ";"
            && terms[..*at]
                .iter()
                .rev()
                .take_while(|term| term.text != "." && term.text != "\n")
                .any(|term| term.is(Colon));
        terms[*at].is(Stop)
            && !lists
            && next.is_none_or(|next| !next.glued || terms[*at].text == "\n")
    };
    let mut start = 0;
    let ends = (0..terms.len())
        .filter(ends)
        .map(|at| at + usize::from(terms[at].text != "\n"));
    let all = ends
        .chain([terms.len()])
        .map(|end| &terms[std::mem::replace(&mut start, end)..end]);
    all.map(|terms| &terms[terms.iter().take_while(|term| term.mark).count()..])
        .filter(|terms| !terms.is_empty())
        .collect()
}

pub(super) fn parts(whole: &Part) -> Vec<Range<usize>> {
    let is_joint = |at: usize| {
        let term = whole.term(at);
        term.is_any(&[And, Then, But, Comma, Stop, Colon]) && term.word != "plus"
            || term.is(Dash) && !term.glued
            || ["so", "so that"].contains(&term.word.as_str())
    };
    let modals = whole.find(Cue::Modal);
    let has_modal = |range: Range<usize>| modals.iter().any(|modal| range.contains(&modal.start));
    let has_verb = |range: Range<usize>| {
        range
            .clone()
            .any(|at| whole.term(at).is_any(&[Is, Has]) && !whole.term(at).is(With))
            || has_modal(range)
    };
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in whole
        .all()
        .filter(|at| is_joint(*at) && !whole.is_name(*at))
    {
        let ahead = at + 1
            ..(at + 2..whole.len())
                .find(|next| is_joint(*next))
                .unwrap_or(whole.len());
        let first = whole.skip(at + 1, &[And, Then]);
        let is_whole = start < at
            && (has_verb(start..at)
                || whole.commands_at(whole.skip(start, &[And, Then, But]))
                || whole.term(whole.skip(start, &[And])).word == "no");
        let is_open = (start..at).any(|at| whole.term(at).is_any(&[Where, If]));
        let lead = whole.term(whole.skip(start, &[And, But]));
        let names_rows = (start..at)
            .any(|at| whole.term(at).is(Per) || whole.is_name(at) && whole.fit(at).is_none());
        let is_premise = lead.is(If) || !is_whole && lead.is_any(&[For, In, Per]) && names_rows;
        let has_subject = !whole.term(first).is_any(&[Should, Is, Has, Not, It, Where])
            || whole.term(first).word == "no"
                && !whole.term(first + 1).is_any(&[Above, Below, After, Before]);
        let is_new = has_subject
            && (has_modal(ahead.clone())
                || !is_open && (has_verb(ahead) || whole.term(first).word == "no"));
        if start < at && !is_premise && (whole.commands_at(first) || is_whole && is_new) {
            parts.push(start..at);
            start = at + 1;
        }
    }
    parts.push(start..whole.len());
    parts
}
