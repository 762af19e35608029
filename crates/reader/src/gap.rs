//! The words of a clause that found no place.

use std::ops::Range;

use itertools::Itertools;
use reins_script::Problem;

use crate::clause::Clause;
use crate::cost::DOUBT;
use crate::sense::Sense::*;

/// Words that found no place.
#[derive(Debug, Clone)]
pub(crate) struct Gap {
    pub words: String,
    pub table: String,
    /// The words are nowhere in the vocabulary or the table, and stand where a name would.
    pub absent: bool,
    /// No frame could read the clause at all.
    pub unread: bool,
    pub problem: Option<Problem>,
}

pub(crate) fn trimmed(clause: &Clause<'_>) -> Range<usize> {
    let is_word = |at: &usize| !clause.term(*at).mark && !clause.term(*at).is_any(&[And, Then]);
    clause.all().find(is_word).unwrap_or(0)
        ..clause
            .all()
            .rfind(is_word)
            .map_or(clause.len(), |last| last + 1)
}

/// The stretches of such terms, with the grammar between them.
pub(crate) fn runs(clause: &Clause<'_>, such: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
    let single = clause.all().filter(|at| such(*at)).map(|at| at..at + 1);
    let bridges = |range: Range<usize>| {
        range
            .into_iter()
            .all(|at| clause.is_free(at) && !clause.is_break(at))
    };
    single
        .coalesce(|a, b| {
            if bridges(a.end..b.start) {
                Ok(a.start..b.end)
            } else {
                Err((a, b))
            }
        })
        .collect()
}

pub(crate) fn gaps(clause: &Clause<'_>) -> Vec<Gap> {
    let gap = |range: Range<usize>| {
        let foreign = range
            .clone()
            .all(|at| clause.is_foreign(at) && clause.is_free(at));
        let is_key = ["by", "per", "whose"]
            .contains(&clause.term(clause.previous(range.start)).word.as_str())
            && clause.fit(range.end).is_none();
        let absent = foreign
            && (is_key
                || clause.term(range.end).is_any(&[ColumnWord, TableWord])
                    && !clause.says(&[Add, New]));
        let unread = range
            .clone()
            .any(|at| clause.is_verb(at) && clause.cost_of(at) >= DOUBT)
            || range.len() * 3 > clause.len() * 2;
        Gap {
            words: clause.typed(range),
            table: clause.sheet().name.clone(),
            absent,
            unread,
            problem: None,
        }
    };
    runs(clause, |at| clause.cost_of(at) >= DOUBT)
        .into_iter()
        .map(gap)
        .collect()
}
