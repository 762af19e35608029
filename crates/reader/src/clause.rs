//! One attempt to read a stretch of terms. Frames take the terms that they can place; what is
//! left over is the cost of the reading.

use std::ops::Range;
use std::sync::LazyLock;

use reins_script::wording::unused;
use reins_script::{Action, Step};
use rust_decimal::prelude::ToPrimitive;

use crate::choice::{Choices, Point};
use crate::link::Fit;
use crate::profile::Profile;
use crate::scope::{Scope, Sheet};
use crate::sense::Sense::{self, *};
use crate::term::{Role, Term};

/// An index at which there is no term. Every question about it is answered with no.
pub(crate) const NOWHERE: usize = usize::MAX / 2;
static NOTHING: LazyLock<Term> = LazyLock::new(|| Term {
    mark: true,
    ..Term::default()
});

#[derive(Clone)]
pub(crate) struct Clause<'a> {
    pub request: &'a str,
    pub scope: &'a Scope,
    pub terms: &'a [Term],
    /// The rest of the request.
    pub ahead: &'a [Term],
    /// The table that the words are linked against, and all those that the steps are for.
    pub table: usize,
    pub tables: Vec<String>,
    pub choices: &'a Choices<'a>,
    pub points: Vec<Point>,
    /// The lossy options that the request leaves open, of the last step.
    pub open: Vec<&'static str>,
    /// How far-fetched the reading is, apart from the words that it leaves over.
    pub strain: u32,
    /// The columns that words were taken for; naming one again adds nothing.
    pub named: Vec<&'a str>,
    /// Words that were placed only by a guess.
    pub guessed: Vec<usize>,
    /// Verbs that may open a later phrase of this clause, as "keep" does in "dedupe, keep the last".
    pub continuing: &'static [Sense],
    /// How many words that matter were let pass as mere wording.
    pub accepted: u32,
    /// Words that may be left over at no cost, while frames can still see them.
    pub excused: Vec<usize>,
    used: Vec<bool>,
}

impl<'a> Clause<'a> {
    pub fn new(
        request: &'a str,
        scope: &'a Scope,
        terms: &'a [Term],
        table: usize,
        choices: &'a Choices<'a>,
    ) -> Clause<'a> {
        Clause {
            request,
            scope,
            terms,
            ahead: &[],
            table,
            tables: vec![scope.sheets[table].name.clone()],
            choices,
            points: Vec::new(),
            open: Vec::new(),
            strain: 0,
            named: Vec::new(),
            guessed: Vec::new(),
            continuing: &[],
            accepted: 0,
            excused: Vec::new(),
            used: terms.iter().map(|term| term.role == Role::Aside).collect(),
        }
    }

    pub fn sheet(&self) -> &'a Sheet {
        &self.scope.sheets[self.table]
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn all(&self) -> Range<usize> {
        0..self.len()
    }

    pub fn term(&self, at: usize) -> &'a Term {
        self.scope.effort.spend(1);
        self.terms.get(at).unwrap_or(&NOTHING)
    }

    pub fn is_free(&self, at: usize) -> bool {
        self.used.get(at) == Some(&false)
    }

    /// Whether a term that is still free has this sense.
    pub fn is(&self, at: usize, sense: Sense) -> bool {
        self.is_free(at) && self.term(at).is(sense)
    }

    pub fn is_any(&self, at: usize, senses: &[Sense]) -> bool {
        self.is_free(at) && self.term(at).is_any(senses)
    }

    pub fn is_skipped(&self, at: usize) -> bool {
        let term = self.term(at);
        let idle = term.entry.senses.iter().all(|sense| {
            matches!(
                sense,
                Filler | Article | Exactly | Than | Also | Exclusive | Roughly | Separately
            )
        }) || ["just", "their", "its"].contains(&term.word.as_str());
        term.role == Role::Aside || idle && !term.entry.senses.is_empty() && !self.is_name(at)
    }

    /// The next term that is no article or filler.
    pub fn next(&self, at: usize) -> usize {
        (at.saturating_add(1)..self.len())
            .find(|at| !self.is_skipped(*at))
            .unwrap_or(NOWHERE)
    }

    pub fn previous(&self, at: usize) -> usize {
        let before = if at <= self.len() { at } else { 0 };
        (0..before)
            .rfind(|at| !self.is_skipped(*at))
            .unwrap_or(NOWHERE)
    }

    /// The first term from here on that has none of these senses, and is no article or filler.
    pub fn skip(&self, from: usize, senses: &[Sense]) -> usize {
        (from..self.len())
            .find(|at| {
                !self.is_skipped(*at)
                    && (!self.term(*at).is_any(senses)
                        || self.is_name(*at) && !self.term(*at).is_grammar())
            })
            .unwrap_or(NOWHERE)
    }

    pub fn skip_back(&self, before: usize, senses: &[Sense]) -> usize {
        let mut at = self.previous(before);
        while self.term(at).is_any(senses) && (self.term(at).is_grammar() || !self.is_name(at)) {
            at = self.previous(at);
        }
        at
    }

    /// Whether the term is, letter for letter or nearly, a column or a value of this table.
    pub fn is_name(&self, at: usize) -> bool {
        let term = self.term(at);
        let plausible = !term.is_grammar()
            || term.is_capitalised() && term.tokens.start > 0 && term.word != "i";
        plausible
            && (self.fit(at).is_some_and(|fit| fit <= Fit::Inflected)
                || term
                    .values
                    .iter()
                    .any(|held| held.sheet == self.table && held.whole))
    }

    pub fn fit(&self, at: usize) -> Option<Fit> {
        self.term(at)
            .columns
            .iter()
            .find(|link| link.sheet == self.table)
            .map(|link| link.fit)
    }

    /// The first free term with one of these senses; one that is also a name only if there is no other.
    pub fn find_in(&self, range: Range<usize>, senses: &[Sense]) -> Option<usize> {
        let mut found = range
            .take_while(|at| *at < self.len())
            .filter(|at| self.is_any(*at, senses));
        found
            .clone()
            .find(|at| !self.is_name(*at))
            .or_else(|| found.next())
    }

    pub fn find(&self, senses: &[Sense]) -> Option<usize> {
        self.find_in(self.all(), senses)
    }

    pub fn has(&self, senses: &[Sense]) -> bool {
        self.all()
            .any(|at| self.is_any(at, senses) && !self.is_name(at))
    }

    /// Like `has`, also for terms that are taken.
    pub fn says(&self, senses: &[Sense]) -> bool {
        self.all().any(|at| {
            self.term(at).is_any(senses) && self.term(at).role != Role::Aside && !self.is_name(at)
        })
    }

    pub fn take(&mut self, senses: &[Sense]) -> Option<usize> {
        let at = self.find(senses)?;
        self.strain += if self.is_name(at) { 30 } else { 0 };
        self.mark(at);
        Some(at)
    }

    /// Takes every term with one of these senses that is not a name, and says whether there was one.
    pub fn accept(&mut self, senses: &[Sense]) -> bool {
        let found: Vec<usize> = self
            .all()
            .filter(|at| {
                self.is_any(*at, senses) && !self.is_name(*at) && !self.gives_alternative(*at)
            })
            .collect();
        self.accepted += found
            .iter()
            .filter(|at| !self.term(**at).entry.light)
            .count() as u32;
        found.iter().for_each(|at| self.mark(*at));
        !found.is_empty()
    }

    /// "Otherwise Hull" is never mere wording.
    fn gives_alternative(&self, at: usize) -> bool {
        let next = self.next(at);
        self.term(at).is(Else)
            && (self.is_name(next) && self.fit(next).is_none()
                || self.term(next).literal().is_some())
    }

    pub fn take_at(&mut self, at: usize, senses: &[Sense]) -> bool {
        let found = self.is_any(at, senses);
        if found {
            self.mark(at);
        }
        found
    }

    /// The meaning, in a table of them, of the first term that has one.
    pub fn take_among<T: Clone>(&mut self, meanings: &[(Sense, T)]) -> Option<T> {
        let senses: Vec<Sense> = meanings.iter().map(|(sense, _)| *sense).collect();
        let at = self.take(&senses)?;
        self.meaning(at, meanings)
    }

    pub fn meaning<T: Clone>(&self, at: usize, meanings: &[(Sense, T)]) -> Option<T> {
        meanings
            .iter()
            .find(|(sense, _)| self.term(at).is(*sense))
            .map(|(_, meaning)| meaning.clone())
    }

    pub fn mark(&mut self, at: usize) {
        if let Some(used) = self.used.get_mut(at) {
            *used = true;
        }
    }

    pub fn excuse(&mut self, at: usize) {
        self.excused.push(at);
    }

    /// Takes every term that passes a test.
    pub fn mark_such(&mut self, such: impl Fn(&Clause<'a>, usize) -> bool) {
        let found: Vec<usize> = self.all().filter(|at| such(self, *at)).collect();
        found.into_iter().for_each(|at| self.mark(at));
    }

    /// Whether the very word is there, taken or not.
    pub fn has_word(&self, word: &str) -> bool {
        self.terms.iter().any(|term| term.word == word)
    }

    pub fn mark_all(&mut self, range: Range<usize>) {
        (range.start..range.end.min(self.len())).for_each(|at| self.mark(at));
    }

    /// Keeps what `read` took only if it succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Clause<'a>) -> Option<T>) -> Option<T> {
        let mut trial = self.clone();
        let found = read(&mut trial)?;
        *self = trial;
        Some(found)
    }

    pub fn count_at(&self, at: usize) -> Option<usize> {
        self.term(at)
            .number()
            .filter(|number| self.is_free(at) && number.is_integer())?
            .to_usize()
    }

    pub fn take_count(&mut self, at: usize) -> Option<usize> {
        let count = self.count_at(at)?;
        self.mark(at);
        Some(count)
    }

    /// Where the stretch that holds this term ends: at the next punctuation.
    pub fn piece_end(&self, at: usize) -> usize {
        (at..self.len())
            .find(|at| self.is_break(*at))
            .unwrap_or(self.len())
    }

    pub fn piece_start(&self, at: usize) -> usize {
        (0..at.min(self.len()))
            .rfind(|at| self.is_break(*at))
            .map_or(0, |at| at + 1)
    }

    pub fn is_break(&self, at: usize) -> bool {
        let term = self.term(at);
        term.is_any(&[Comma, Stop, Colon, Open, Close]) || term.is(Dash) && !term.glued
    }

    /// The words as they were typed.
    pub fn typed(&self, range: Range<usize>) -> String {
        match self.terms.get(range) {
            Some([only]) => only.text.clone(),
            Some([first, .., last]) => self.request[first.span.start..last.span.end].to_owned(),
            _ => String::new(),
        }
    }

    pub fn step(&self, action: impl Into<Action>) -> Step {
        let step = Step::new(&self.sheet().name, action);
        let into = step
            .into
            .as_ref()
            .map(|name| unused(name, |name| self.scope.is_taken(name)));
        Step {
            tables: if step.tables.is_empty() {
                Vec::new()
            } else {
                self.tables.clone()
            },
            into,
            ..step
        }
    }

    pub fn fresh_name(&self, wanted: &str) -> String {
        unused(wanted, |name| self.sheet().column(name).is_some())
    }

    pub fn has_unknown(&self) -> bool {
        self.all().any(|at| {
            self.is_free(at) && self.term(at).role == Role::Request && self.is_foreign(at)
        })
    }

    /// Whether the term means nothing, at least in this table.
    pub fn is_foreign(&self, at: usize) -> bool {
        let term = self.term(at);
        let plain = !term.mark
            && term.entry.senses.is_empty()
            && term.literal().is_none()
            && term.entry.character.is_none()
            && term.tables.is_empty();
        plain && self.fit(at).is_none() && !term.values.iter().any(|held| held.sheet == self.table)
    }

    /// Whether the term calls the rows by a name: "orders", "people", or "patients" beside patient_id.
    pub fn is_rows(&self, at: usize) -> bool {
        let term = self.term(at);
        let identifies = |column: &&Profile| {
            column.is_identifier()
                && column.words.len() > 1
                && self.fit(at) == Some(Fit::Part)
                && column.words.last() != Some(&crate::token::stem(&term.word))
                && !term.is_any(&[NumberWord, Key])
        };
        let heads = term.is_plural()
            && self.fit(at) == Some(Fit::Inflected)
            && self.linked(at).iter().all(|column| column.is_text());
        let is_described = self.term(at + 1).is_any(&[Where, With, Without, Deed])
            || self.term(at + 1).word.ends_with("ed")
            || self
                .term(self.previous(at))
                .is_any(&[Old, Recent, Large, Small, New, Most, Least])
            || !self.term(self.previous(at)).values.is_empty();
        heads
            && (is_described
                || self.linked(at).iter().all(|column| column.names_rows()) && !self.is_listed(at))
            || term.is_any(&[RowWord, Thing])
            || self.is_own_table(at)
            || self.is_numbered(at)
            || self.linked(at).iter().any(identifies)
    }

    fn is_listed(&self, at: usize) -> bool {
        [at + 1, self.previous(at)]
            .iter()
            .any(|beside| self.term(*beside).is_any(&[And, Comma, ColumnWord]))
    }

    pub fn is_own_table(&self, at: usize) -> bool {
        let is_own =
            |name: &String| self.tables.contains(name) || self.sheet().sources.contains(name);
        self.term(at)
            .tables
            .iter()
            .any(|sheet| is_own(&self.scope.sheets[*sheet].name))
    }

    /// The word "column" in "a column", which asks for a new one.
    pub fn new_column_word(&self) -> Option<usize> {
        let is_new = |at: usize| {
            ["a", "an", "new", "another", "extra"].contains(&self.term(at).word.as_str())
                && !self.term(at.wrapping_sub(1)).is_any(&[If, Where])
        };
        self.all().find(|at| {
            self.term(*at).word == "column"
                && self.term(*at).role == Role::Request
                && (1..3).any(|back| is_new(at.wrapping_sub(back)))
        })
    }
}
