//! Tests on text, on yes-or-no columns and on blanks.

use itertools::Itertools;
use reins_script::spelling::read_boolean;
use reins_script::{Formula, Function, Type, Value};

use super::Window;
use super::atom::{Atom, Test};
use crate::clause::Clause;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::{self, *};

/// What may stand between a column and what is said of it.
const LINKING: &[Sense] = &[
    Is, Equals, ColumnWord, CellWord, Not, Colon, Of, Has, Any, As, Where,
];

fn equal(column: &Profile, spellings: &[String]) -> Vec<Test> {
    let value = |spelling: &String| match column.nature {
        Nature::YesNo => Formula::value(read_boolean(spelling)),
        _ => Formula::value(spelling.as_str()),
    };
    spellings
        .iter()
        .map(|spelling| Test::Equal(column.cell(), value(spelling)))
        .dedup()
        .collect()
}

/// The test that a column of flags says yes, or no.
fn truth(column: &Profile, yes: bool) -> Option<Vec<Test>> {
    let flags = column.is_flag();
    match column.kind {
        Type::Boolean => Some(vec![Test::Equal(column.cell(), Formula::value(yes))]),
        Type::Integer if flags => Some(vec![Test::Equal(
            column.cell(),
            Formula::value(i64::from(yes)),
        )]),
        Type::Text if flags => Some(vec![Test::Equal(
            column.cell().then(Function::YesNo, []),
            Formula::value(yes),
        )]),
        _ => None,
    }
}

impl<'a> Clause<'a> {
    fn nearest_column(&mut self, at: usize, window: &Window<'a>) -> Option<&'a Profile> {
        let mut around = (window.range.start..at).rev().chain(at..window.range.end);
        match around
            .find(|at| self.is_column(*at) && !(self.is_rows(*at) && self.term(*at).is_plural()))
        {
            Some(named) => self.column_at(named, Profile::any),
            None => self.column_in(window.range.clone(), Profile::any),
        }
    }

    /// "contains rush", "starts with A", and "has gmail in the email".
    pub(super) fn containing(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let start = self.skip(at + 1, &[Word, Letters, Any]);
        let inside = self.is_any(at, &[Has, With])
            && (self.term(start).is_quoted() || self.is_foreign(start))
            && self.is(self.text_end(start), In)
            && self.can_name(self.next(self.text_end(start)), Profile::is_text);
        let function = self
            .meaning(
                at,
                &[
                    (Starts, Function::StartsWith),
                    (Ends, Function::EndsWith),
                    (Contains, Function::Contains),
                ],
            )
            .or(inside.then_some(Function::Contains))?;
        // The "A" of "starts with A" is no article.
        let start = if self.is(at + 1, Article) && !window.range.contains(&start)
            || self.term(at + 1).text == "A"
        {
            at + 1
        } else {
            start
        };
        if !window.range.contains(&start) || self.is(start, Blank) {
            return None;
        }
        self.mark_all(at..start);
        let text = self.take_part(start)?;
        let column = match self.nearest_column(at, window).or(window.usual) {
            Some(column) => column,
            None => self.pick(
                &format!("Which column should hold “{text}”?"),
                self.sheet().such(|column| column.holds_part(&text)),
            )?,
        };
        Some(Atom::new(column, Test::Text(function, text)))
    }

    /// A part of a cell, with the mark that may lead it, as in `.org` and `@gmail.com`.
    pub fn take_part(&mut self, at: usize) -> Option<String> {
        if self.term(at).mark && self.term(at + 1).glued && !self.term(at + 1).mark {
            return Some(self.take_range(at..self.text_end(at + 1)));
        }
        if self.term(at).word.len() == 1 && !self.term(at + 1).glued {
            return Some(self.take_range(at..at + 1));
        }
        self.take_text(at).filter(|text| !text.is_empty())
    }

    /// A value that the table holds: "cancelled", "state is OR".
    pub(super) fn held(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let term = self.term(at);
        let holders = term
            .values
            .iter()
            .filter(|held| held.sheet == self.table)
            .map(|held| (self.sheet().columns[held.column].as_ref(), held))
            .collect_vec();
        let holder_at = |place: usize| {
            holders.iter().find(|(column, _)| {
                self.is_free(place)
                    && place != at
                    && self
                        .linked(place)
                        .iter()
                        .any(|named| named.name == column.name)
            })
        };
        let before = self.skip_back(at, LINKING);
        let named = std::iter::once(before)
            .chain((window.range.start..at).rev())
            .chain(at..window.range.end)
            .find_map(|place| Some((place, holder_at(place)?)));
        let usual = holders
            .iter()
            .find(|(column, _)| window.usual.is_some_and(|usual| usual.name == column.name));
        let ends = !window.range.contains(&self.next(at));
        let stated = named.is_some_and(|(place, _)| place == before)
            && (ends || !term.is_grammar() || term.is_capitalised())
            || usual.is_some() && (ends || !term.is_grammar());
        let is_noun = self.is_own_table(at) && !term.is_capitalised();
        let doubtful = term.is_grammar() && !self.is_name(at)
            || term.word.len() == 1 && !term.is_capitalised()
            || self.fit(at) == Some(crate::link::Fit::Exact)
            || is_noun
            || term.role != crate::term::Role::Request && term.entry.light;
        if holders.is_empty() || doubtful && !stated {
            return None;
        }
        let (column, held) = match named.map(|(_, holder)| holder).or(usual) {
            Some(holder) => *holder,
            None => self.choose(
                &format!("In which column should it be “{}”?", term.text),
                holders
                    .iter()
                    .map(|holder| (holder.0.name.as_str(), *holder)),
            )?,
        };
        named
            .into_iter()
            .map(|(place, _)| place)
            .chain([at])
            .collect_vec()
            .into_iter()
            .for_each(|place| self.mark(place));
        self.take_at(
            self.skip_back(at, &[Is, In, By, To, At, For, With, Origin]),
            &[Deed],
        );
        self.take_at(self.previous(at), &[Equals, Called]);
        // In "set town to York and team to Legal" the team is no condition.
        let is_assigned = self.term(self.previous(at)).is(To)
            && named.is_some_and(|(place, _)| {
                place + 1 == self.previous(at)
                    && self.term(self.previous(place)).is_any(&[And, Comma])
            })
            && self.says(&[Make, Replace]);
        self.guessed.extend(is_assigned.then_some(at));
        self.named.push(&column.name);
        self.strain += if held.whole { 0 } else { 15 };
        Some(Atom {
            column,
            tests: equal(column, &held.spellings),
            negated: false,
            bare: named.is_none(),
        })
    }

    /// A column and a value that is not linked to it: "city is Oslo", "paid is yes".
    pub(super) fn stated(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let (term, before) = (self.term(at), self.skip_back(at, LINKING));
        let is_named = window.range.contains(&before)
            && self.is_column(before)
            && ((before + 1..at).any(|at| self.term(at).is_any(&[Is, Equals, Colon, Of, Not, As]))
                || term.is_quoted());
        let column = if is_named {
            self.column_at(before, Profile::any)?
        } else {
            window
                .usual
                .filter(|_| self.skip(window.range.start, &[]) == at)?
        };
        let ends = !window.range.contains(&self.next(at));
        if let Some(tests) = self
            .meaning(at, &[(Yes, true), (No, false)])
            .filter(|_| ends || !term.is(Not))
            .and_then(|yes| truth(column, yes))
        {
            self.mark(at);
            return Some(Atom {
                column,
                tests,
                negated: false,
                bare: false,
            });
        }
        let is_text = term.is_quoted()
            || self.is_foreign(at) && (is_named || term.is_capitalised())
            || term.is_capitalised() && is_named && !self.is_column(at)
            || is_named && term.number().is_some() && !column.is_number();
        if !column.is_text() || column.is_ordered() || !is_text {
            return None;
        }
        self.take_at(self.previous(at), &[Equals]);
        let text = self.take_text(at)?;
        let test = match column.spellings(&text) {
            _ if text.is_empty() => Test::Blank,
            Some(spellings) => {
                return Some(Atom {
                    column,
                    tests: equal(column, spellings),
                    negated: false,
                    bare: !is_named,
                });
            }
            None if !column.exhaustive => Test::Equal(
                column.cell().then(Function::Lower, []),
                Formula::value(text.to_lowercase().as_str()),
            ),
            None => {
                self.guessed.extend((!term.is_quoted()).then_some(at));
                if column.holds_part(&text) {
                    Test::Text(Function::Contains, text)
                } else {
                    Test::Equal(column.cell(), Formula::value(text.as_str()))
                }
            }
        };
        Some(Atom {
            bare: !is_named,
            ..Atom::new(column, test)
        })
    }

    /// "missing email", "email is blank", "filled in".
    pub(super) fn blankness(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let negated = self
            .meaning(at, &[(Present, true), (Blank, false)])
            .filter(|_| {
                (!self.is_name(at) || self.term(at).is_quoted()) && !self.is(at + 1, Article)
            })?;
        self.mark(at);
        let after = self.skip(at + 1, &[In, For, CellWord, Any]);
        let follows = window.range.contains(&after)
            && self.is_column(after)
            && !self.is_column(self.skip_back(at, LINKING));
        let column = if follows {
            self.column_at(after, Profile::any)
        } else {
            self.nearest_column(at, window)
        };
        let spoken = || self.named.last().and_then(|name| self.sheet().column(name));
        Some(Atom {
            negated,
            ..Atom::new(column.or(window.usual).or_else(spoken)?, Test::Blank)
        })
    }

    /// "no email", "without a phone", "non-smokers", "not returned yet".
    pub(super) fn lacking(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let named = self.skip(at + 1, &[Has, Any, Is]);
        let after = self.term(self.skip(named + 1, &[ColumnWord, CellWord]));
        let is_flag = self
            .linked(named)
            .iter()
            .any(|column| truth(column, true).is_some())
            && !after.is_any(&[Is, Equals, Blank]);
        let is_ruling = after.is(Equals) && self.term(self.next(self.next(named))).is(Remove);
        let goes_on = after.literal().is_some()
            || after.is_any(&[
                Is, Of, Above, Below, AtLeast, AtMost, Before, After, Between, Equals, Contains,
                Starts, Ends, Blank,
            ]);
        let dated =
            after.is_any(&[In, On]) && self.literal_operand(self.next(self.next(named))).is_some();
        let is_value = self
            .term(named)
            .values
            .iter()
            .any(|held| held.sheet == self.table);
        let is_column = self.is_column(named)
            || self.can_name(named, Profile::any) && self.term(named).is(Deed);
        // "From Left not Started" sets one column against another.
        let before = at.wrapping_sub(1);
        let contrasts = self.term(at).word == "not"
            && !is_flag
            && self.fit(before) == Some(crate::link::Fit::Exact)
            && !self.is_free(before);
        // In "neither salary nor bonus is blank" the test comes later.
        let waits = after.word == "nor"
            && self
                .term(self.next(self.next(self.next(named))))
                .is_any(&[Is, Above, Below, Contains]);
        // "Not collected by Tam" denies the value, and not that there is one.
        let holds = |held: &crate::link::Held| {
            self.term(named)
                .columns
                .iter()
                .any(|link| (link.sheet, link.column) == (held.sheet, held.column))
        };
        let has_value = after.is_any(&[By, To, In, At, For, Origin])
            && self
                .term(self.next(self.next(named)))
                .values
                .iter()
                .any(holds);
        if contrasts
            || waits
            || has_value
            || !self.is_any(at, &[Not, Without])
            || !window.range.contains(&named)
            || !is_column
            || is_value
            || (goes_on || dated)
                && !is_flag
                && !is_ruling
                && window.range.contains(&self.next(named))
        {
            return None;
        }
        self.mark(at);
        self.having(named, false)
    }

    /// A column on its own: "smokers", "with an email".
    pub(super) fn having(&mut self, at: usize, has: bool) -> Option<Atom<'a>> {
        let column = self.column_at(at, Profile::any)?;
        if let Some(tests) = truth(column, has) {
            return Some(Atom {
                column,
                tests,
                negated: false,
                bare: false,
            });
        }
        let zero = Test::Equal(column.value(), Formula::count(0));
        let has_zeros = column.is_number() && column.sorted().contains(&Value::Integer(0));
        let tests = match (has_zeros, column.has_blanks) {
            (false, _) => vec![Test::Blank],
            (true, false) => vec![zero],
            (true, true) => {
                let options = [
                    ("Blank or 0", vec![Test::Blank, zero.clone()]),
                    ("Blank", vec![Test::Blank]),
                    ("0", vec![zero]),
                ];
                self.choose(
                    &format!("What counts as having no {}?", column.name),
                    options,
                )?
            }
        };
        Some(Atom {
            column,
            tests,
            negated: has,
            bare: false,
        })
    }

    /// Whether a column that is left over in a window is a test by itself.
    pub(super) fn stands_alone(&self, at: usize) -> bool {
        let is_flag = self
            .linked(at)
            .iter()
            .any(|column| truth(column, true).is_some());
        let before = self.term(self.skip_back(at, &[Any, Both]));
        let is_event = self
            .linked(at)
            .iter()
            .any(|column| column.is_date() && column.has_blanks)
            && (self.is_rows(at + 1) || before.is(Is));
        // In "with salary and bonus over 5000" the limit is for both.
        let shares_limit = !self.term(at.wrapping_sub(1)).is(Article)
            && self.is_any(at + 1, &[And, Or])
            && [at, at + 2]
                .into_iter()
                .all(|at| self.can_name(at, Profile::is_measure))
            && self
                .meaning(self.next(at + 2), super::BEFORE_OPERAND)
                .is_some();
        (self.is_column(at) || is_flag && !self.term(at).is_grammar() && !self.is_rows(at))
            && self.is_free(at)
            && (is_flag || is_event || before.is_any(&[Has, With]) && !shares_limit)
    }
}
