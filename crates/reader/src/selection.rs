//! The columns that a step is for: those that are named or described, or else all or "it".

use itertools::Itertools;
use reins_script::Columns;

use crate::clause::Clause;
use crate::mention::{Suits, names};
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::term::Role;
use crate::token::Literal;

impl<'a> Clause<'a> {
    /// The columns that the free terms select, by any means but implication.
    pub fn selection(&mut self, suits: Suits) -> Option<Columns> {
        if let Some(except) = self
            .find(&[Except])
            .filter(|at| !(0..*at).any(|before| self.is_column(before)))
        {
            // Without a column, the exception is about rows and must stay to be read.
            let left = self.attempt(|c| {
                Some(c.columns_in(except..c.len(), Profile::any)).filter(|left| !left.is_empty())
            })?;
            self.mark(except);
            return Some(Columns::Except(names(&left)));
        }
        if let Some(described) = self.attempt(Clause::described) {
            return Some(described);
        }
        let places = self.all().filter(|at| self.is_column(*at)).collect_vec();
        let found = self.columns_in(self.all(), suits);
        let taken = places.into_iter().filter(|at| !self.is_free(*at));
        let strays = taken
            .tuple_windows()
            .filter(|(a, b)| !self.are_listed(*a, *b))
            .map(|(_, b)| b)
            .collect_vec();
        self.guessed.extend(strays);
        (!found.is_empty()).then(|| Columns::Named(names(&found)))
    }

    /// Whether two columns are items of one list. In "take bonus off salary" each has its own role.
    fn are_listed(&self, first: usize, second: usize) -> bool {
        let has = |senses: &[Sense]| {
            (first + 1..second)
                .any(|at| self.term(at).is_any(senses) && self.term(at).role == Role::Request)
        };
        let is_bare = (first + 1..second)
            .all(|at| self.term(at).mark || self.term(at).is_any(&[Article, ColumnWord]));
        let is_range = second == self.next(first + 1)
            && !self.is_free(first + 1)
            && self.term(first + 1).is_any(&[To, AtMost]);
        let is_swap = self.says(&[Swap]) && has(&[With, For]);
        let joins = has(&[And, Or, Comma, Slash, Stop, Then, Also])
            && !has(&[But, Except, Instead])
            && !self.term(self.previous(second)).is(Not);
        is_bare || is_range || is_swap || joins
    }

    /// Like `selection`, falling back on "it", and on every column if `broad` or the request says so.
    pub fn targets(&mut self, suits: Suits, broad: bool) -> Option<Columns> {
        if let Some(columns) = self.selection(suits) {
            return Some(columns);
        }
        if self.has_unknown() {
            return None;
        }
        let everywhere = self.all().any(|at| {
            self.term(at).is_any(&[All, Each, TableWord, Any])
                && !self.term(at + 1).is_any(&[Word, Upper, Lower, Capitalise])
                && !self.is_name(at)
        }) && !self
            .terms
            .iter()
            .any(|term| ["them", "it"].contains(&term.word.as_str()));
        let pointed = self.says(&[It])
            || !broad
            || self.scope.script.steps.is_empty()
            || self.ahead.first().is_some_and(|term| term.is(And));
        let implied = if everywhere || !pointed {
            Vec::new()
        } else {
            self.implied(suits)
        };
        if !implied.is_empty() {
            return Some(Columns::Named(names(&implied)));
        }
        if everywhere || broad {
            return Some(Columns::All);
        }
        let column = self.pick("Which column do you mean?", self.sheet().such(suits))?;
        Some(Columns::named([&column.name]))
    }

    /// "the last two columns", "column 3", "the number columns", "columns starting with q".
    fn described(&mut self) -> Option<Columns> {
        let word = self.all().find(|at| self.is(*at, ColumnWord))?;
        let before = self.previous(word);
        let rule = self.skip(word + 1, &[Where, Is, NameWord, With, Has]);
        if let Some(form) = self.meaning(
            rule,
            &[(Starts, "(?i)^{}"), (Ends, "(?i){}$"), (Contains, "(?i){}")],
        ) {
            self.mark_all(word..rule + 1);
            let part = self.take_text(self.next(rule))?;
            return Some(Columns::Matching(form.replace("{}", &regex::escape(&part))));
        }
        if self.is_name(before) {
            return None;
        }
        if let Some(kind) = self
            .meaning(
                before,
                &[(NumberWord, Columns::Numbers), (TextWord, Columns::Texts)],
            )
            .filter(|_| self.is_free(before) && self.term(word).is_plural())
        {
            self.mark(before);
            return Some(kind);
        }
        if self.is(before, DateWord) && self.term(word).is_plural() {
            self.mark(before);
            return Some(Columns::Named(names(&self.sheet().such(Profile::is_date))));
        }
        self.by_position(word)
    }

    pub fn resolved(&self, columns: &Columns) -> Vec<&'a Profile> {
        let schema = reins_script::Schema::new(
            self.sheet()
                .columns
                .iter()
                .map(|column| (&column.name, Some(column.kind))),
        );
        let selected = columns
            .resolve(&self.sheet().name, &schema)
            .unwrap_or_default();
        selected
            .iter()
            .filter_map(|name| self.sheet().column(name))
            .collect()
    }

    /// The columns that the numbers around the word "column" point at.
    fn by_position(&mut self, word: usize) -> Option<Columns> {
        let (before, width) = (self.previous(word), self.sheet().columns.len());
        let count = self.take_count(before);
        let edge = if count.is_some() {
            self.previous(before)
        } else {
            before
        };
        let count = count.unwrap_or(1).min(width);
        let positions: Vec<usize> = match self.term(edge).literal() {
            Some(Literal::Ordinal(position)) if self.is_free(edge) => vec![*position],
            _ if self.is(edge, First) => (1..=count).collect(),
            _ if self.is(edge, Last) => (width + 1 - count..=width).collect(),
            _ => {
                let listed = (word + 1..self.len())
                    .take_while(|at| {
                        self.count_at(*at).is_some() || self.is_any(*at, &[Comma, And])
                    })
                    .collect_vec();
                let positions = listed
                    .into_iter()
                    .filter_map(|at| self.take_count(at))
                    .collect_vec();
                return (!positions.is_empty()).then_some(Columns::Positions(positions));
            }
        };
        self.mark(edge);
        let at = |position: usize| {
            self.sheet()
                .columns
                .get(position.wrapping_sub(1))
                .map(|column| column.name.clone())
        };
        let mut found: Vec<String> = positions.into_iter().map(at).collect::<Option<_>>()?;
        found.extend(
            self.all()
                .filter(|at| self.is_column(*at))
                .collect_vec()
                .into_iter()
                .filter_map(|at| Some(self.column_at(at, Profile::any)?.name.clone())),
        );
        Some(Columns::Named(found))
    }
}
