//! Takes columns from a clause: by name, in lists and ranges, by kind, or as "it".

use std::ops::Range;

use itertools::Itertools;
use reins_script::wording::listed;

use crate::clause::{Clause, NOWHERE};
use crate::link::{self, Fit};
use crate::profile::Profile;
use crate::sense::Sense::{self, *};
use crate::term::{Role, Term};
use crate::token::Literal;

/// Which columns a slot can hold.
pub(crate) type Suits = fn(&Profile) -> bool;

/// Senses that leave a word free to be part of a column's name.
const NOUNS: &[Sense] = &[NameWord, DateWord, TimeWord, Age, Unit, Level, Key];
/// Senses that a word keeps even where a noun would stand.
const OWN_MEANING: &[Sense] = &[
    First, Last, Front, End, Most, Least, Newest, Oldest, Sum, Mean, Median, Count, Share,
    NumberWord, New, Original, Blank, Year, Month, Week, Day, Hour, Weekday, Quarter, Large, Small,
    Previous, Next, Remove, Sort, Keep, Difference, Running, Length, Domain, Digits,
];

pub(crate) fn names(columns: &[&Profile]) -> Vec<String> {
    columns.iter().map(|column| column.name.clone()).collect()
}

impl<'a> Clause<'a> {
    /// The columns of this table that the term names best.
    pub fn linked(&self, at: usize) -> Vec<&'a Profile> {
        self.suiting(self.term(at), Profile::any)
    }

    /// A name in full means that column or none; a part of a name means those of its columns that suit.
    fn suiting(&self, term: &Term, suits: Suits) -> Vec<&'a Profile> {
        self.scope.effort.spend(term.columns.len());
        let own = || term.columns.iter().filter(|link| link.sheet == self.table);
        let column = |link: &link::Link| self.sheet().columns[link.column].as_ref();
        let best = own()
            .find(|link| link.fit <= Fit::Inflected || suits(column(link)))
            .map(|link| link.fit);
        own()
            .filter(|link| Some(link.fit) == best)
            .map(column)
            .filter(|column| suits(column))
            .collect()
    }

    pub fn can_name(&self, at: usize, suits: Suits) -> bool {
        self.is_free(at) && !self.suiting(self.term(at), suits).is_empty()
    }

    /// Whether the term is a column here, and not more likely something else.
    pub fn is_column(&self, at: usize) -> bool {
        let (term, Some(fit)) = (self.term(at), self.fit(at).filter(|_| self.is_free(at))) else {
            return false;
        };
        let beside_word = self.term(at + 1).is(ColumnWord)
            && !term.is_any(&[First, Last, New, Blank, Original, NumberWord, TextWord])
            && term.literal().is_none();
        let qualifies = self.is_own_table(at) && (fit > Fit::Exact || self.fit(at + 1).is_some());
        let is_value =
            term.values.iter().any(|held| held.sheet == self.table) && fit > Fit::Inflected;
        // "first and last name" leaves out the first "name".
        let clipped = fit == Fit::Part
            && self.term(at + 1).is_any(&[And, Or, Slash, Comma])
            && self.term(at + 2).tokens.len() > 1
            && self.linked(at + 2).iter().any(|other| {
                self.linked(at)
                    .iter()
                    .any(|own| own.words.last() == other.words.last())
            });
        let is_noun = term.entry.senses.iter().all(|sense| NOUNS.contains(sense));
        let beside = |joint: usize, other: usize| {
            self.term(joint).is_any(&[And, Comma])
                && self.is_name(other)
                && self.fit(other).is_some()
        };
        let is_listed = (beside(at + 1, at + 2) || beside(at.wrapping_sub(1), at.wrapping_sub(2)))
            && (self.next(at) == NOWHERE
                || self
                    .term(self.next(at))
                    .is_any(&[And, Comma, Stop, Only, ColumnWord]));
        let has_object = self.term(at.wrapping_sub(1)).is_any(&[And, Then])
            && self.term(at + 1).is_any(&[Article, It, By, All, Each]);
        let is_object = self.term(at.wrapping_sub(1)).is_any(&[
            Article, By, Most, Least, Mean, Sum, Per, Each, Of, Blank, And, Not, Without, Then,
        ]) && !term.is_any(OWN_MEANING)
            && !term.entry.light
            && !has_object;
        let stands_as_noun = fit <= Fit::Part
            && (is_object && !self.is_name(at + 1)
                || is_listed && !term.is_any(&[First, Last, Most, Least]));
        let has_other_sense = !(is_noun || stands_as_noun)
            || term
                .literal()
                .is_some_and(|literal| *literal != Literal::Quoted)
            || !term.tables.is_empty();
        match () {
            () if beside_word || clipped => true,
            () if qualifies || is_value || self.is_numbered(at) => false,
            () if term.is_grammar() => self.is_name(at),
            () => {
                fit == Fit::Exact
                    || fit == Fit::Inflected
                        && !(term.entry.action && at == self.skip(0, &[And, Then]))
                    || !has_other_sense
                        && (fit <= Fit::Respelt
                            || !self.is_rows(at)
                            || self.term(self.previous(at)).is_any(&[By, Per, Each, On]))
            }
        }
    }

    /// "Jobs" are the rows, where a column "job" only numbers them.
    pub fn is_numbered(&self, at: usize) -> bool {
        self.term(at).is_plural()
            && self.fit(at) == Some(Fit::Inflected)
            && self
                .linked(at)
                .iter()
                .all(|column| column.words.len() == 1 && column.key != "id" && column.is_serial())
    }

    /// The column that this term names, which may take a question.
    pub fn column_at(&mut self, at: usize, suits: Suits) -> Option<&'a Profile> {
        let mut options = self.suiting(self.term(at), suits);
        if !self.is_free(at) || options.is_empty() {
            return None;
        }
        // What the request has just made or said is what it means again.
        let recent = |column: &&Profile| {
            self.scope.focus.contains(&column.name) || self.named.contains(&column.name.as_str())
        };
        if let Ok(only) = options.iter().copied().filter(recent).exactly_one() {
            options = vec![only];
        }
        if self.fit(at) > Some(Fit::Respelt)
            && self.is_foreign(at.wrapping_sub(1))
            && self.is_free(at - 1)
        {
            return None;
        }
        let column = self.pick(
            &format!("Which column do you mean by “{}”?", self.term(at).text),
            options,
        )?;
        self.strain += self.fit(at).map_or(0, |fit| fit as u32 * 2);
        self.mark(at);
        Some(column)
    }

    /// One of these columns, or any other that the person names instead.
    pub fn pick(&mut self, question: &str, options: Vec<&'a Profile>) -> Option<&'a Profile> {
        let (scope, table) = (self.scope, self.table);
        let typed = |answer: &str| {
            let links = link::columns(answer, false, scope)
                .into_iter()
                .filter(|link| link.sheet == table);
            links
                .min_by_key(|link| link.fit)
                .map(|link| scope.sheets[table].columns[link.column].as_ref())
        };
        let column = self.choose_or(
            question,
            options
                .into_iter()
                .map(|column| (column.name.as_str(), column)),
            typed,
        )?;
        self.named.push(&column.name);
        Some(column)
    }

    /// The first column in the range; failing that, the first word that might be one.
    pub fn column_in(&mut self, range: Range<usize>, suits: Suits) -> Option<&'a Profile> {
        let range = range.start..range.end.min(self.len());
        let requested = |at: &usize| self.term(*at).role == Role::Request;
        let clear = range
            .clone()
            .filter(|at| self.is_column(*at) && self.can_name(*at, suits));
        let at = clear
            .clone()
            .find(requested)
            .or(clear.clone().next())
            .or_else(|| range.clone().find(|at| self.is_faint(*at, suits)))?;
        self.column_at(at, suits)
    }

    fn is_faint(&self, at: usize, suits: Suits) -> bool {
        let is_value = self
            .term(at)
            .values
            .iter()
            .any(|held| held.sheet == self.table);
        let is_noun = self.is_rows(at)
            && self.fit(at) > Some(Fit::Inflected)
            && (self.is_own_table(at)
                || self.linked(at).iter().all(|column| column.is_identifier()));
        self.can_name(at, suits)
            && !self.term(at).is_grammar()
            && !is_value
            && !is_noun
            && !self.is_numbered(at)
            && !self.term(at).is_any(&[
                RowWord, CellWord, ColumnWord, TableWord, Large, Small, Old, Recent, Most, Least,
                Newest, Oldest, Youngest, Above, Below, First, Last,
            ])
    }

    /// Every column in the range. A plural that fits several may mean them all.
    pub fn columns_in(&mut self, range: Range<usize>, suits: Suits) -> Vec<&'a Profile> {
        let range = range.start..range.end.min(self.len());
        let mut found: Vec<&'a Profile> = Vec::new();
        let requested = range
            .clone()
            .any(|at| self.is_column(at) && self.term(at).role == Role::Request);
        for at in range.clone() {
            if !self.is_column(at) || requested && self.term(at).role != Role::Request {
                continue;
            }
            let again = self
                .linked(at)
                .iter()
                .any(|column| found.iter().any(|known| known.name == column.name))
                && self.linked(at).len() == 1;
            if !again {
                found.extend(
                    self.run_at(at)
                        .unwrap_or_else(|| self.several_at(at, suits)),
                );
            }
        }
        if found.is_empty()
            && let Some(at) = range.into_iter().find(|at| self.is_faint(*at, suits))
        {
            self.strain += 10;
            found = self.several_at(at, suits);
        }
        found.into_iter().unique_by(|column| &column.name).collect()
    }

    fn several_at(&mut self, at: usize, suits: Suits) -> Vec<&'a Profile> {
        let (options, term) = (self.suiting(self.term(at), suits), self.term(at));
        let word = self.term(at + 1);
        let all =
            word.is(ColumnWord) && word.is_plural() || self.is_any(self.previous(at), &[Both, All]);
        if options.len() < 2 || !(all || term.is_plural()) {
            return self.column_at(at, suits).into_iter().collect();
        }
        self.mark(at);
        self.named
            .extend(options.iter().map(|column| column.name.as_str()));
        let each = options
            .iter()
            .filter(|_| !all)
            .map(|column| (column.name.clone(), vec![*column]));
        let choices = std::iter::once((listed(names(&options)), options.clone()))
            .chain(each)
            .collect_vec();
        self.choose(
            &format!("Which columns do you mean by “{}”?", term.text),
            choices,
        )
        .unwrap_or_default()
    }

    /// "Jan through Mar", and "from Jan to Mar".
    fn run_at(&mut self, at: usize) -> Option<Vec<&'a Profile>> {
        let (link, end) = (self.term(at + 1), self.next(at + 1));
        let before = self.previous(at);
        let opens = self.is_any(before, &[Origin, ColumnWord])
            || self.term(before).is_any(&[Unpivot, Remove, Keep]);
        let spans = ["through", "thru", "through to"].contains(&link.word.as_str())
            || link.is(Dash) && link.glued
            || link.word == "to" && opens;
        if !spans || !self.is_column(end) {
            return None;
        }
        let position = |at: usize| {
            self.linked(at).first().and_then(|named| {
                self.sheet()
                    .columns
                    .iter()
                    .position(|column| column.name == named.name)
            })
        };
        let (first, last) = (position(at)?, position(end)?);
        let run = self
            .sheet()
            .columns
            .get(first..=last)
            .filter(|run| !run.is_empty())?;
        self.mark_all(at..end + 1);
        Some(run.iter().map(AsRef::as_ref).collect())
    }

    /// The columns that "it" or nothing at all stands for.
    pub fn implied(&mut self, suits: Suits) -> Vec<&'a Profile> {
        if self.has_unknown() {
            return Vec::new();
        }
        // "Trim and lowercase the emails": the verb shares the next one's object.
        let shares = self
            .ahead
            .first()
            .is_some_and(|term| term.is_any(&[And, Comma]))
            && !self.says(&[It, All, Each])
            && self.terms.iter().filter(|term| !term.entry.light).count() == 1;
        let ahead = self
            .ahead
            .iter()
            .take_while(|term| !term.is_any(&[Stop, Then]))
            .filter(|term| shares && term.entry.senses.iter().all(|sense| *sense == NameWord));
        if let Some(shared) = ahead
            .map(|term| self.suiting(term, suits))
            .find(|found| found.len() == 1)
        {
            return shared;
        }
        self.strain += 10;
        let focus = self
            .scope
            .focus
            .iter()
            .filter_map(|name| self.sheet().column(name));
        focus.filter(|column| suits(column)).collect()
    }

    /// The column that a frame is about: named, implied, or else asked for among those that suit.
    pub fn subject(&mut self, suits: Suits, question: &str) -> Option<&'a Profile> {
        if let Some(column) = self.column_in(self.all(), suits) {
            return Some(column);
        }
        if self.has_unknown()
            || self
                .all()
                .any(|at| self.is_column(at) && self.cost_of(at) > 50)
        {
            return None;
        }
        let implied = self.implied(suits);
        self.strain += 10;
        self.pick(
            question,
            if implied.is_empty() {
                self.sheet().such(suits)
            } else {
                implied
            },
        )
    }

    /// The columns after "per", "for each" and the like; with `by`, also after "by".
    pub fn groups(&mut self, by: bool) -> Vec<&'a Profile> {
        let mut found = Vec::new();
        for marker in self.all() {
            let marks = self.is_any(marker, &[Per, Each])
                || self.is(marker, Group)
                    && (self.term(marker).word.starts_with("group")
                        || self.term(marker).word.ends_with(" by"))
                || by && self.is(marker, By)
                || self.is(marker, Same)
                    && self
                        .term(self.previous(marker))
                        .is_any(&[In, With, Has, For, Of, Origin]);
            if marks && !self.is_name(marker) {
                let list = self.list_at(
                    self.skip(marker + 1, &[By, Each, Per, Distinct, Combination, Of, It]),
                    true,
                );
                // "Pay per hour" is a rate, where hours are no groups.
                let is_rate =
                    self.is_operator(marker) && list.iter().any(|column| !column.is_category());
                self.guessed.extend(is_rate.then_some(marker));
                if !list.is_empty() {
                    self.mark(marker);
                    self.take_at(self.next(marker), &[Distinct, Combination]);
                }
                found.extend(list);
            }
        }
        found
    }

    /// The columns listed from here on, as far as the list goes.
    pub fn list_at(&mut self, from: usize, grouping: bool) -> Vec<&'a Profile> {
        let (mut found, mut at) = (Vec::new(), from);
        while at != NOWHERE {
            if self.is_own_table(at) && self.is_column(at + 1) {
                at += 1;
            }
            let is_first = found.is_empty();
            let fits = self.is_column(at)
                || is_first
                    && self.can_name(at, Profile::any)
                    && (!self.is_own_table(at)
                        || self.linked(at).iter().any(|column| {
                            column.distinct() < column.cells.len() && column.is_identifier()
                        }))
                    && (!self.term(at).is_any(&[
                        RowWord, ColumnWord, CellWord, Year, Month, Day, Week, Quarter, Hour,
                    ]) || self
                        .linked(at)
                        .iter()
                        .any(|column| self.scope.focus.contains(&column.name)))
                    && !self.term(at).is_grammar();
            // In "per region, total sales" the list has ended.
            let measures = grouping
                && !is_first
                && (self
                    .linked(at)
                    .iter()
                    .all(|column| column.is_measure() && !column.is_category())
                    || self.term(at).is_any(&[Sum, Count, Mean]));
            let Some(column) = (fits && !measures)
                .then(|| self.column_at(at, Profile::any))
                .flatten()
            else {
                break;
            };
            found.push(column);
            let joint = self.skip(at + 1, &[ColumnWord]);
            at = if self.is_any(joint, &[And, Comma, Slash, Plus, Then]) {
                self.skip(joint + 1, &[And, By, Per, Then])
            } else {
                NOWHERE
            };
        }
        found
    }
}
