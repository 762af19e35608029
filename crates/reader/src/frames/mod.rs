//! Frames: for each kind of step, the slots that it has and the terms that can fill them.
//! Every frame is tried on every clause, and gives up as soon as a slot that it needs is empty.

mod aside;
mod clean;
mod columns;
mod combine;
mod compute;
mod convert;
mod dates;
mod divide;
mod duplicates;
mod erase;
mod extract;
mod fill;
mod filter;
mod format;
mod groups;
mod join;
mod label;
mod measure;
mod order;
mod replace;
mod reshape;
mod round;
mod rows;
mod set;
mod sparse;
mod split;
mod statistics;
mod summary;
mod tables;
mod target;
mod top;
mod units;
mod window;

use reins_script::{Formula, Step};

pub(crate) use self::measure::SUMMARIES;
pub(crate) use self::statistics::guard;
pub(crate) use self::tables::tables_meant;
use crate::clause::Clause;
use crate::cost::DOUBT;
use crate::sense::Sense::*;
use crate::term::Role;

pub(crate) type Steps = Option<Vec<Step>>;

/// Of two readings that cost the same, the earlier frame's wins. The last frame takes any clause.
pub(crate) const FRAMES: &[fn(&mut Clause<'_>) -> Steps] = &[
    aside::reassurance,
    columns::remove,
    columns::keep,
    columns::rename,
    columns::restyle_names,
    columns::relocate,
    columns::swap,
    columns::copy,
    columns::sort,
    order::sort,
    order::shuffle,
    groups::filter,
    duplicates::remove,
    duplicates::show,
    sparse::remove,
    filter::filter,
    top::top,
    top::sample,
    rows::remove,
    rows::total,
    rows::insert,
    rows::header,
    rows::relocate,
    rows::fold,
    fill::fill,
    clean::trim,
    clean::letter_case,
    clean::pad,
    clean::affix,
    round::round,
    convert::convert,
    format::format,
    replace::replace,
    erase::erase,
    set::set,
    split::split,
    combine::first_filled,
    combine::combine,
    dates::span,
    dates::shift,
    summary::summarise,
    dates::part,
    extract::extract,
    window::window,
    compute::compute,
    compute::adjust,
    units::convert,
    compute::group_value,
    label::bands,
    label::label,
    label::flag,
    compute::constant,
    reshape::pivot,
    reshape::unpivot,
    reshape::transpose,
    reshape::join_rows,
    divide::by_conditions,
    divide::by_values,
    tables::append,
    join::join,
    join::existence,
    tables::compare,
    tables::reconcile,
    tables::copy,
    tables::rename,
    tables::delete,
    tables::generate,
    statistics::test,
    statistics::remove_one,
    aside::remark,
];

impl Clause<'_> {
    /// Takes a verb of removing, also in two parts: "take the notes out".
    fn take_removal(&mut self) -> Option<usize> {
        let parted = || {
            let verb = self
                .find(&[Take])
                .filter(|at| self.term(*at).word != "pull")?;
            Some((verb, self.find_in(verb..self.len(), &[Out])?))
        };
        let whole = self
            .find(&[Remove])
            .filter(|at| !self.is_name(*at) || *at == self.skip(0, &[And, Then]))
            // A number that "dropped below" another fell.
            .filter(|at| {
                !(self.is_column(self.previous(*at))
                    && self.is_any(at + 1, &[Above, Below, To, By]))
            });
        let (verb, particle) = whole.map(|at| (at, at)).or_else(parted)?;
        // "Don't need it, take it out" says one thing twice.
        let again = parted().filter(|(other, _)| self.term(other + 1).is(It));
        let twice = self.all().find(|at| {
            *at != verb
                && self.is(*at, Remove)
                && self.term(at + 1).is_any(&[It, Both])
                && !self.is_column(at + 2)
        });
        [verb, particle]
            .into_iter()
            .chain(again.into_iter().flat_map(<[usize; 2]>::from))
            .chain(twice)
            .for_each(|at| self.mark(at));
        Some(verb)
    }

    /// The condition after "where" or "if", up to the end of its phrase or the next verb.
    fn take_stated_condition(&mut self) -> Option<Formula> {
        let marker = self.all().find(|at| {
            (self.is(*at, If) || self.is(*at, Where) && self.term(*at).word.starts_with("wh"))
                && self.term(*at).role == Role::Request
        })?;
        let is_verb = |at: usize| {
            (self.term(at).entry.action && !self.term(at).is_any(&[Thing, Out, New])
                || self.is_any(at, &[Make, Should]) && !self.is(at, Has))
                && !self.is_name(at)
        };
        let ends = |at: &usize| self.is_any(*at, &[Comma, Stop, Then, Colon]) || is_verb(*at);
        let end = (marker + 1..self.len()).find(ends).unwrap_or(self.len());
        let except = Some(self.previous(marker)).filter(|at| self.is(*at, Except));
        self.condition(except.unwrap_or(marker + 1)..end)
    }

    /// The step for only the rows that `stated` and any words still left over select.
    fn limited(&mut self, step: Step, stated: Option<Formula>) -> Step {
        let left: Vec<usize> = self
            .all()
            .filter(|at| self.cost_of(*at) >= DOUBT && self.term(*at).role == Role::Request)
            .collect();
        let range = left
            .first()
            .zip(left.last())
            .map(|(first, last)| self.piece_start(*first)..self.piece_end(*last));
        let more = range.and_then(|range| {
            self.attempt(|c| {
                c.condition(range).filter(|_| {
                    c.points
                        .iter()
                        .all(|point| !point.decision.question.starts_with("What counts"))
                })
            })
        });
        self.strain += if more.is_none() {
            0
        } else if self.says(&[Only, For]) || self.piece_end(0) + 1 >= self.len() {
            15
        } else {
            35
        };
        let conditions: Vec<Formula> = stated.into_iter().chain(more).collect();
        if conditions.is_empty() {
            step
        } else {
            step.only_where(Formula::all(conditions))
        }
    }

    /// "Don't merge them."
    pub(crate) fn forbids(&self) -> bool {
        let first = self.skip(0, &[And, But, Open, Comma]);
        let term = self.term(first);
        term.is(Not)
            && ["dont", "not", "never"].contains(&term.word.as_str())
            && self.term(self.next(first)).entry.action
    }

    fn one(&self, action: impl Into<reins_script::Action>) -> Steps {
        Some(vec![self.step(action)])
    }

    fn one_where(
        &mut self,
        action: impl Into<reins_script::Action>,
        stated: Option<Formula>,
    ) -> Steps {
        let step = self.step(action);
        Some(vec![self.limited(step, stated)])
    }
}
