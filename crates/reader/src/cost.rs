//! What a reading costs: the words that it leaves over, and how far it sprawls.

use std::ops::Range;

use crate::clause::{Clause, NOWHERE};
use crate::sense::Sense::*;
use crate::term::Role;

/// Costs are in hundredths. From this cost, a word that is left over must be pointed out.
pub(crate) const DOUBT: u32 = 100;

const UNKNOWN: u32 = 200;
const MEANINGFUL: u32 = 300;
const ESSENTIAL: u32 = 500;

impl Clause<'_> {
    /// What it costs to leave this term without a place.
    pub fn cost_of(&self, at: usize) -> u32 {
        let term = self.term(at);
        if self.guessed.contains(&at) {
            return DOUBT;
        }
        if !self.is_free(at)
            || self.excused.contains(&at)
            || self.is_own_table(at)
            || self
                .linked(at)
                .iter()
                .any(|column| self.named.contains(&column.name.as_str()))
                && !self.is_verb(at)
        {
            return 0;
        }
        if self.is_ignored_order(at) {
            return MEANINGFUL;
        }
        let is_value = self.is_name(at) && self.fit(at).is_none();
        let cost = match () {
            () if self.is_rows(at) && !is_value => {
                if self.is_name(at) && !self.is_numbered(at) {
                    30
                } else {
                    0
                }
            }
            () if self.is_name(at) => ESSENTIAL,
            () if term.entry.light && term.tables.is_empty()
                || term.mark && term.entry.senses.is_empty() && term.entry.character.is_none() =>
            {
                0
            }
            () if term.entry.light
                || term.word == "left" && !self.term(self.previous(at)).is_any(&[To, On, At]) =>
            {
                30
            }
            () if term.literal().is_some() || term.is_any(&[Not, Except, Without, Remove]) => {
                ESSENTIAL
            }
            () if self.is_foreign(at) => UNKNOWN,
            () => MEANINGFUL,
        };
        let limits = term.literal().is_some() || is_value;
        if term.role == Role::Example || term.role == Role::Remark && !limits {
            cost.min(8)
        } else {
            cost
        }
    }

    /// A light word matters after all if it gives an order of which nothing was taken, as "put" does
    /// in "put them together, then sort", or if it stands where a verb would: "text the customers".
    fn is_ignored_order(&self, at: usize) -> bool {
        let term = self.term(at);
        if term.role != Role::Request || !term.entry.light || term.mark {
            return false;
        }
        let end = (at + 1..self.len())
            .find(|at| self.is_break(*at) && !self.term(*at).is(Colon) || self.is_verb(*at))
            .unwrap_or(self.len());
        let has_object = (at + 1..end).any(|at| {
            self.is_own_table(at)
                || self.is_name(at)
                || self.term(at).is_any(&[TableWord, Both])
                || self.term(at).word == "together"
        });
        let is_idle = term.is(Make)
            && self.is_verb(at)
            && has_object
            && (at..end).all(|at| self.is_free(at))
            && !term.is(Show);
        let is_noun = term.is_any(&[CellWord, RowWord, Thing])
            && !term.is_grammar()
            && !term.is_any(&[Sort, Show])
            && !term.is_plural()
            && !term.word.starts_with("any")
            && !term.word.starts_with("every");
        is_idle
            || is_noun
                && self.previous(at) == NOWHERE
                && (self.term(at + 1).is_any(&[Article, All, Each, It, Thing])
                    || self.is_own_table(at + 1))
    }

    pub fn cost_in(&self, range: Range<usize>) -> u32 {
        range.map(|at| self.cost_of(at)).sum()
    }

    pub fn is_clean(&self, range: Range<usize>) -> bool {
        range.into_iter().all(|at| self.cost_of(at) < DOUBT)
    }

    pub fn cost(&self) -> u32 {
        self.strain + self.sprawl() + self.cost_in(self.all())
    }

    /// Whether the term is an order that opens a phrase.
    pub fn is_verb(&self, at: usize) -> bool {
        let term = self.term(at);
        let before = self.term(
            (0..at)
                .rfind(|at| !self.is_skipped(*at) && !self.term(*at).is_any(&[Speaker, Only]))
                .unwrap_or(NOWHERE),
        );
        let opens = before.mark && !before.is_any(&[Slash, To, Equals, Open])
            || before.is_any(&[And, Then, But]);
        let is_order = term.entry.action && !term.is_any(&[New, Repeated, Distinct, Out])
            || term.is_any(&[Make, Show, Calculate, Count, Sum, Upper, Lower]);
        opens
            && is_order
            && term.role == Role::Request
            && !term.word.ends_with("ing")
            && !term.word.ends_with("ed")
            && (!self.is_name(at) || self.is_column(self.next(at)) || self.term(at + 1).is(By))
    }

    /// A second order or a second sentence is more likely a clause of its own.
    fn sprawl(&self) -> u32 {
        let matters = |at: &usize| {
            self.term(*at).role == Role::Request
                && !self.term(*at).mark
                && (!self.term(*at).entry.light || self.is_name(*at))
        };
        let (Some(first), Some(last)) = (self.all().find(matters), self.all().rfind(matters))
        else {
            return 0;
        };
        let narrows = |at: usize| {
            self.term(at).is(Only)
                && self.term(at.wrapping_sub(1)).is_any(&[Comma, And, Dash])
                && self.fit(self.next(at)).is_some()
                && self.term(self.next(self.next(at))).is_any(&[And, Comma])
        };
        let is_further = |(index, at): &(usize, usize)| {
            let joint = self.term(self.previous(*at));
            let is_sequel = joint.is(Then) && !self.says(&[If]);
            *at > first
                && (is_sequel
                    || (*index > 0 || joint.is(And)) && !self.term(*at).is_any(self.continuing))
        };
        let verbs = self
            .all()
            .filter(|at| self.is_verb(*at))
            .enumerate()
            .filter(is_further)
            .count()
            + (first..last).filter(|at| narrows(*at)).count();
        let stops = (first..last)
            .filter(|at| self.term(*at).is(Stop) && self.continuing.is_empty())
            .count();
        verbs as u32 * 60 + stops.min(2) as u32 * 30
    }
}
