//! Takes free text from a clause: a value to write, a part to look for, or a name for something new.

use std::ops::Range;

use crate::clause::{Clause, NOWHERE};
use crate::sense::Sense::*;
use crate::token::Literal;

impl Clause<'_> {
    /// Where the text that starts here ends.
    pub fn text_end(&self, start: usize) -> usize {
        let first = self.term(start);
        let mut end = start + 1;
        while self.is_free(end) && !first.is_quoted() {
            let (term, next) = (self.term(end), self.term(end + 1));
            let attached = term.glued
                && !(term.mark
                    && (!next.glued
                        || term.is_any(&[Comma, Slash, Close, Open, Equals, To])
                        || end + 1 == self.len()));
            let is_plain = !term.is_grammar()
                && !term.is_quoted()
                && !term.is_any(&[
                    Filler, ColumnWord, Instead, Example, Unchanged, Called, Becomes, Equals,
                    Contains, Both, TableWord, RowWord,
                ]);
            let in_capitals = first.is_capitalised() && term.is_capitalised() && !term.is_quoted();
            let joins = term.is(Of)
                && self.is_free(end + 1)
                && (next.is_capitalised() && first.is_capitalised() || next.is_unknown());
            let goes_on = is_plain
                && first.literal().is_none()
                && !first.text.contains('_')
                && (!first.is_capitalised()
                    || term.is_unknown()
                    || term.is_any(&[NameWord, DateWord, NumberWord])
                    || term.number().is_some())
                && !(term.word.ends_with("ing") && !term.is_unknown() && term.columns.is_empty());
            if !(attached || in_capitals || joins || goes_on) {
                break;
            }
            end += 1;
        }
        end
    }

    /// Where the text that ends here starts.
    pub fn text_start(&self, last: usize) -> usize {
        let mut start = last;
        while self.is_free(start.wrapping_sub(1)) && !self.term(last).is_quoted() {
            let (term, before) = (self.term(start), self.term(start - 1));
            let plain = self.is_foreign(start - 1)
                || before.is_capitalised()
                    && term.is_capitalised()
                    && !before.entry.action
                    && !before.is_grammar()
                || before.is(Not)
                    && term.literal().is_none()
                    && self.term(start.wrapping_sub(2)).is_grammar();
            let is_parted =
                before.is_any(&[Slash, Equals]) || self.is_break(start - 1) || !term.glued;
            if is_parted && !plain {
                break;
            }
            start -= 1;
        }
        start
    }

    pub fn take_range(&mut self, range: Range<usize>) -> String {
        let is_plain = |at: &usize| {
            self.term(*at).is_capitalised()
                || self.term(*at).entry.light
                || self.term(*at).entry.senses.is_empty() && !self.is_column(*at)
        };
        self.strain += 12
            * range
                .clone()
                .filter(|at| range.len() > 1 && !is_plain(at))
                .count() as u32;
        self.mark_all(range.clone());
        self.typed(range)
    }

    /// A name, as typed.
    pub fn take_name(&mut self, at: usize) -> Option<String> {
        let term = self.term(at);
        let usable = self.is_free(at)
            && !term.mark
            && (!term.is_grammar() || term.is_capitalised())
            && !term.text.is_empty();
        usable.then(|| self.take_range(at..self.text_end(at)))
    }

    /// A text for a cell, where "a dash" is `-`, "zero" is 0 and "blank" is nothing.
    pub fn take_text(&mut self, at: usize) -> Option<String> {
        let at = if self.is(at, CellWord)
            && !self.is_name(at)
            && self.next(at) != NOWHERE
            && !self.term(self.next(at)).is_grammar()
        {
            self.next(at)
        } else {
            at
        };
        let (term, end) = (self.term(at), self.text_end(at));
        let spelt = !(term.is_capitalised() || self.term(at + 1).glued && end > at + 1);
        let text = match term.literal() {
            _ if !self.is_free(at) => return None,
            Some(Literal::Quoted) => term.text.clone(),
            Some(Literal::Number(number)) if spelt && !term.text.starts_with('0') => {
                number.to_string()
            }
            _ if spelt && term.entry.character.is_some() => term.entry.character.clone()?,
            _ if spelt && term.is(Blank) && term.word != "na" => String::new(),
            _ if term.mark && (self.is_break(at) && !term.is(Dash) || term.is(To)) => {
                return None;
            }
            _ if term.is_grammar()
                && !term.mark
                && !term.is_capitalised()
                && !term.is(Not)
                && self.next(at) != NOWHERE
                && !self.is_break(at + 1) =>
            {
                return None;
            }
            _ => {
                self.guessed
                    .extend(self.is_description(at..end).then_some(at));
                return Some(self.take_range(at..end));
            }
        };
        self.mark(at);
        Some(text)
    }

    /// "The home address" and "n/a under notes" point at something, and are no text to write.
    fn is_description(&self, range: Range<usize>) -> bool {
        let is_held = range.len() == 1 && !self.term(range.start).values.is_empty();
        let is_definite =
            self.term(range.start.wrapping_sub(1)).text == "the" && !self.term(range.start).mark;
        let points =
            |at: usize| self.is_any(at, &[Above, Below, Before, After]) && self.is_column(at + 1);
        let first = self.term(range.start);
        let is_order = !first.is_capitalised()
            && (first.is_any(&[Front, End]) && first.tokens.len() > 1
                || first.is(Remove) && self.term(self.previous(range.start)).is(Should));
        (is_definite || is_order) && !is_held || range.skip(1).any(points)
    }

    /// A separator: quoted, named, or a mark that follows "on" or the like.
    pub fn character_at(&self, at: usize) -> Option<String> {
        let term = self.term(at);
        let introduced = self
            .term(self.previous(at))
            .is_any(&[On, At, By, With, Before, After, Separator])
            && !term.is_any(&[Stop, Open, Close])
            && (!term.glued || self.term(at.wrapping_sub(1)).mark);
        match () {
            () if !self.is_free(at) => None,
            () if term.is_quoted() => Some(term.text.clone()).filter(|text| !text.is_empty()),
            () if term.entry.character.is_some() && !self.is_name(at) => {
                term.entry.character.clone()
            }
            () => (term.mark && introduced).then(|| term.text.clone()),
        }
    }

    /// The name after "called", or after "as" at the end of a phrase.
    pub fn take_called(&mut self) -> Option<String> {
        let called = self.all().find(|at| {
            self.is(*at, Called) && !self.is_name(*at) && !self.term(*at).word.starts_with("call ")
        })?;
        let name =
            self.take_name(self.skip(called + 1, &[It, ColumnWord, New, Colon, TableWord]))?;
        self.mark_all(called..self.skip(called + 1, &[It, ColumnWord, New, Colon, TableWord]));
        Some(name)
    }

    /// Names parted by commas, slashes and "and".
    pub fn take_names(&mut self, from: usize) -> Vec<String> {
        let (mut found, mut at, mut closed) = (Vec::new(), from, false);
        while !(self.term(at).entry.action
            && !found.is_empty()
            && self.text_end(at) < self.len()
            && !self.is_break(at + 1)
            && !self.is_any(at + 1, &[And, NameWord]))
        {
            let end = self.text_end(at);
            let Some(name) = self.take_name(at) else {
                break;
            };
            found.push(name);
            let joint = self.skip(end, &[ColumnWord]);
            if closed || !self.is_any(joint, &[And, Comma, Slash]) {
                break;
            }
            closed = self.is(joint, And) || self.is(joint + 1, And);
            at = self.skip(joint + 1, &[And]);
        }
        found
    }
}
