//! Conditions on rows. A stretch is cut into windows at "and", "or" and commas; each window gives
//! atoms, which are tests on one column.

mod atom;
mod compare;
mod computed;
mod operand;
mod period;
mod relative;
mod text;
mod vague;

use std::ops::Range;

use itertools::Itertools;
use reins_script::Formula;

pub(crate) use self::atom::opposite_of;
use self::atom::{Atom, Test};
pub(crate) use self::compare::{AFTER_OPERAND, BEFORE_OPERAND};
pub(crate) use self::operand::number;
pub(crate) use self::period::Period;
pub(crate) use self::relative::today;
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::*;

struct Window<'a> {
    range: Range<usize>,
    /// The column that a test is about if it names none.
    usual: Option<&'a Profile>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Joint {
    Both,
    Either,
    /// A comma, which means what the next "and" or "or" does.
    Listed,
    Contrast,
}

/// Atoms in groups: a row meets the condition if it meets every atom of some group.
#[derive(Default)]
struct Reading<'a> {
    groups: Vec<Vec<Atom<'a>>>,
    /// Groups that a row must not meet, whichever of the others it is in.
    exceptions: Vec<Vec<Atom<'a>>>,
    /// Columns that wait for their test, as in "email or phone is missing".
    waiting: Vec<(usize, Joint)>,
}

impl<'a> Clause<'a> {
    /// The condition that the free terms in this range state, if they state one.
    pub fn condition(&mut self, range: Range<usize>) -> Option<Formula> {
        self.condition_about(range, None)
    }

    /// Like `condition`, where a test that names no column is about `subject`.
    pub fn condition_about(
        &mut self,
        range: Range<usize>,
        subject: Option<&'a Profile>,
    ) -> Option<Formula> {
        self.attempt(|c| {
            let mut reading = Reading::default();
            let mut excepting = false;
            for (joint, range) in c.windows(range) {
                let exception = c
                    .find_in(range.clone(), &[Except])
                    .filter(|at| !c.is_name(*at))
                    .or_else(|| c.but_of_all(&range).filter(|_| reading.groups.is_empty()));
                let last = reading.last(excepting).cloned();
                let window = Window {
                    range,
                    usual: last.as_ref().map(|atom| atom.column).or(subject),
                };
                let mut atoms = c.atoms(&window);
                let joint = c
                    .after_nor(&mut atoms, last.as_ref(), &window)
                    .unwrap_or(joint);
                if atoms.is_empty() {
                    atoms.extend(c.continued(&window, last.as_ref()));
                }
                if atoms.is_empty() {
                    c.wait(&mut reading, &window, joint);
                    continue;
                }
                if let Some(exception) = exception {
                    c.mark(exception);
                    excepting = true;
                }
                c.join(&mut reading, atoms, joint, &window, excepting)?;
            }
            c.accept(&[AnyCase]);
            reading.formula()
        })
    }

    fn windows(&self, range: Range<usize>) -> Vec<(Joint, Range<usize>)> {
        let range = range.start..range.end.min(self.len());
        let (mut windows, mut start, mut joint, mut in_range) =
            (Vec::new(), range.start, Joint::Both, false);
        for at in range
            .clone()
            .filter(|at| self.is_free(*at) && !self.is_name(*at))
        {
            in_range |= self.is(at, Between);
            let in_date = self.is(at, Comma)
                && self.year_at(at + 1).is_some()
                && self.period_at(at.wrapping_sub(2)).is_some();
            let in_value = self.is(at, Stop) && self.term(at + 1).glued;
            let next = self.meaning(
                at,
                &[
                    (Except, Joint::Contrast),
                    (But, Joint::Contrast),
                    (Or, Joint::Either),
                    (And, Joint::Both),
                    (Stop, Joint::Both),
                    (Comma, Joint::Listed),
                    (Slash, Joint::Either),
                ],
            );
            let Some(next) = next.filter(|_| {
                !(in_date
                    || in_value
                    || self.is_operator(at)
                    || self.is(at, And) && std::mem::take(&mut in_range))
            }) else {
                continue;
            };
            if start < at {
                windows.push((joint, start..at));
            }
            (start, joint) = (if self.is(at, Except) { at } else { at + 1 }, next);
        }
        windows.push((joint, start..range.end));
        let mut later = Joint::Both;
        for (joint, _) in windows.iter_mut().rev() {
            *joint = if *joint == Joint::Listed && later == Joint::Either {
                later
            } else {
                *joint
            };
            later = *joint;
        }
        windows
    }

    fn atoms(&mut self, window: &Window<'a>) -> Vec<Atom<'a>> {
        type Reader<'a> = fn(&mut Clause<'a>, usize, &Window<'a>) -> Option<Atom<'a>>;
        let readers: [Reader<'a>; 13] = [
            Clause::containing,
            Clause::recent,
            Clause::elapsed,
            Clause::computed,
            Clause::margin,
            Clause::comparison,
            Clause::lacking,
            Clause::held,
            Clause::blankness,
            Clause::stated,
            Clause::measured,
            Clause::quality,
            Clause::vague,
        ];
        let mut atoms: Vec<Atom<'a>> = Vec::new();
        let mut from = window.range.start;
        for at in window.range.clone() {
            let window = Window {
                range: window.range.clone(),
                usual: atoms.last().map(|atom| atom.column).or(window.usual),
            };
            let found = readers.iter().find_map(|read| {
                if self.is_free(at) {
                    self.attempt(|c| read(c, at, &window))
                } else {
                    None
                }
            });
            if let Some(mut atom) = found {
                self.negate(&mut atom, from..at);
                self.guessed.extend(
                    atoms
                        .last()
                        .is_some_and(|last| last.clashes(&atom))
                        .then_some(at),
                );
                atoms.push(atom);
                from = at;
            }
        }
        for at in window.range.clone() {
            let again = self
                .linked(at)
                .iter()
                .any(|column| self.named.contains(&column.name.as_str()));
            if !again
                && self.stands_alone(at)
                && let Some(mut atom) = self.having(at, true)
            {
                self.negate(&mut atom, window.range.start..at);
                self.strain += 15;
                self.guessed
                    .extend((atom.tests == [Test::Blank] && !atom.column.has_blanks).then_some(at));
                atoms.push(atom);
            }
        }
        atoms
    }

    fn negate(&mut self, atom: &mut Atom<'a>, before: Range<usize>) {
        if let Some(not) = before
            .rev()
            .take_while(|at| !self.term(*at).is_any(&[Where, If]) || self.term(*at).is(It))
            .find(|at| self.is_any(*at, &[Not, Without, Differs]) && !self.is_name(*at))
        {
            self.mark(not);
            (atom.negated, atom.bare) = (!atom.negated, false);
        }
    }

    /// The "but" of "all towns but York", if it opens this window.
    fn but_of_all(&self, window: &Range<usize>) -> Option<usize> {
        let but = window.start.checked_sub(1)?;
        let is_of_all =
            (but.saturating_sub(3)..but).any(|at| self.term(at).is_any(&[All, Each, Any]));
        let narrows = self.term(self.next(but)).is_any(&[Only, Not]) || self.term(but + 1).is(Only);
        (self.term(but).word == "but" && is_of_all && !narrows).then_some(but)
    }

    /// "Nor" denies its test too, unless that only adds a value to a denied list.
    fn after_nor(
        &self,
        atoms: &mut [Atom<'a>],
        last: Option<&Atom<'a>>,
        window: &Window<'a>,
    ) -> Option<Joint> {
        (self.term(window.range.start.wrapping_sub(1)).word == "nor").then_some(())?;
        if let Some(atom) = atoms.first_mut() {
            if atom.bare && last.is_some_and(|last| last.column.name == atom.column.name) {
                return None;
            }
            (atom.negated, atom.bare) = (!atom.negated, false);
        }
        Some(Joint::Contrast)
    }

    /// A window that only adds to the test before it: "missing email or phone", "contains x or y".
    fn continued(&mut self, window: &Window<'a>, last: Option<&Atom<'a>>) -> Option<Atom<'a>> {
        let (last, at) = (last?, self.skip(window.range.start, &[]));
        let alone = window.range.contains(&at)
            && !window
                .range
                .contains(&self.skip(self.text_end(at), &[In, It]));
        match last.tests.last()? {
            Test::Text(function, _) if alone && !self.term(at).entry.action => Some(Atom {
                bare: true,
                ..Atom::new(last.column, Test::Text(*function, self.take_part(at)?))
            }),
            Test::Blank if alone && self.is_column(at) => Some(Atom {
                column: self.column_at(at, Profile::any)?,
                bare: true,
                ..last.clone()
            }),
            _ => None,
        }
    }

    fn wait(&self, reading: &mut Reading<'a>, window: &Window<'a>, joint: Joint) {
        let last = self.skip_back(window.range.end, &[ColumnWord]);
        let introduced = self
            .term(self.previous(last))
            .is_any(&[Where, If, With, Has, Any, Both])
            || self.term(self.previous(last)).word == "neither"
            || !reading.waiting.is_empty();
        if window.range.contains(&last) && self.is_column(last) && introduced {
            reading.waiting.push((last, joint));
        } else {
            reading.waiting.clear();
        }
    }

    fn join(
        &mut self,
        reading: &mut Reading<'a>,
        mut atoms: Vec<Atom<'a>>,
        joint: Joint,
        window: &Window<'a>,
        excepting: bool,
    ) -> Option<()> {
        for (at, joint) in std::mem::take(&mut reading.waiting) {
            let (model, column) = (atoms.first()?, self.column_at(at, Profile::any)?);
            self.take_at(self.previous(at), &[Not]);
            let formula = model.formula().map_columns(&|name| {
                Formula::column(if name == model.column.name {
                    &column.name
                } else {
                    name
                })
            });
            reading.add(Atom::new(column, Test::Other(formula)), joint, excepting);
        }
        let first = atoms.first()?.clone();
        let mut joint = joint;
        // In "fences in North or anything in West" the second kind of row is no fence.
        let starts_anew = joint == Joint::Either
            && self.is_any(
                self.skip(window.range.start, &[]),
                &[Thing, Any, All, RowWord],
            )
            && reading
                .side(excepting)
                .last()
                .is_some_and(|group| group.len() > 1);
        if let Some(last) = reading.last(excepting).filter(|_| joint != Joint::Contrast) {
            let same = last.column.name == first.column.name && !starts_anew;
            if same
                && (first.bare && (last.is_choice() || joint == Joint::Either)
                    || last.excludes(&first))
            {
                last.tests.extend(atoms.remove(0).tests);
                joint = Joint::Both;
            } else {
                // A plain value after a limit, as in "over the average plus 100", belongs to that limit.
                self.guessed.extend(
                    (same && first.bare && first.column.is_number()).then_some(window.range.start),
                );
                let group = reading.side(excepting).last()?;
                let opposed =
                    (joint != Joint::Either).then(|| self.contradiction(group, &atoms, window));
                joint = match opposed.flatten() {
                    Some(joint) => joint,
                    None if excepting => self.exception_joint(joint, window)?,
                    None => self.joint_meant(joint, &first, window)?,
                };
            }
        }
        for atom in atoms {
            reading.add(atom, std::mem::replace(&mut joint, Joint::Both), excepting);
        }
        Some(())
    }

    /// No row is among both "juniors in Sales and seniors in Legal", so they are two kinds of row.
    fn contradiction(
        &mut self,
        group: &[Atom<'a>],
        atoms: &[Atom<'a>],
        window: &Window<'a>,
    ) -> Option<Joint> {
        group
            .iter()
            .cartesian_product(atoms)
            .find(|(old, new)| old.excludes(new))?;
        let columns = |atoms: &[Atom<'a>]| {
            atoms
                .iter()
                .map(|atom| &atom.column.name)
                .sorted()
                .collect_vec()
        };
        self.guessed
            .extend((columns(group) != columns(atoms)).then_some(window.range.start));
        Some(Joint::Either)
    }

    /// "Except juniors and anyone in Hull" spares two kinds of row.
    fn exception_joint(&mut self, joint: Joint, window: &Window<'a>) -> Option<Joint> {
        let is_both = (0..window.range.start)
            .any(|at| self.term(at).is(Except) && self.term(at).word.ends_with("both"));
        match joint {
            Joint::Either => Some(joint),
            _ if is_both => Some(Joint::Both),
            _ => self.choose(
                &format!(
                    "“{}” adds to the exception. Which rows does it spare?",
                    self.typed(window.range.clone())
                ),
                [
                    ("Rows that meet either", Joint::Either),
                    ("Rows that meet both", Joint::Both),
                ],
            ),
        }
    }

    /// "And" may join two tests of a row, or two kinds of row.
    fn joint_meant(&mut self, joint: Joint, atom: &Atom<'a>, window: &Window<'a>) -> Option<Joint> {
        let both = ("Rows that meet both", Joint::Both);
        let either = ("Rows that meet either", Joint::Either);
        let question = format!(
            "“{}” adds a second condition. Which rows do you mean?",
            self.typed(window.range.clone())
        );
        let names_rows = window
            .range
            .clone()
            .any(|at| self.is_free(at) && (self.is_rows(at) || self.is(at, Any)));
        let describes =
            (0..window.range.start).any(|at| self.term(at).is_any(&[Where, With, If, Without]));
        let removes = self.says(&[Remove]);
        let opener = self.term(window.range.start.wrapping_sub(1));
        let adds = !describes
            && (self.term(window.range.start).is(Also)
                || opener.is(And) && !["and", "&"].contains(&opener.word.as_str()));
        match joint {
            _ if atom.bare && atom.tests == [Test::Blank] && !self.says(&[Both, Any]) => self
                .choose(
                    &question,
                    if joint == Joint::Either && removes {
                        [either, both]
                    } else {
                        [both, either]
                    },
                ),
            Joint::Both | Joint::Listed if adds => self.choose(&question, [either, both]),
            Joint::Both if names_rows && removes => Some(Joint::Either),
            Joint::Both if names_rows || !describes && removes => {
                self.choose(&question, [either, both])
            }
            _ => Some(joint),
        }
    }
}

impl<'a> Reading<'a> {
    fn side(&mut self, excepting: bool) -> &mut Vec<Vec<Atom<'a>>> {
        if excepting {
            &mut self.exceptions
        } else {
            &mut self.groups
        }
    }

    fn last(&mut self, excepting: bool) -> Option<&mut Atom<'a>> {
        self.side(excepting).last_mut()?.last_mut()
    }

    fn add(&mut self, atom: Atom<'a>, joint: Joint, excepting: bool) {
        let groups = self.side(excepting);
        match groups.last_mut() {
            Some(group) if joint != Joint::Either => group.push(atom),
            _ => groups.push(vec![atom]),
        }
    }

    fn formula(&self) -> Option<Formula> {
        let all = |atoms: &Vec<Atom<'_>>| Formula::all(atoms.iter().map(Atom::formula));
        let rule = (!self.groups.is_empty()).then(|| Formula::any(self.groups.iter().map(all)));
        let exception = self.exceptions.iter().map(|group| match &group[..] {
            [only] => Atom {
                negated: !only.negated,
                ..only.clone()
            }
            .formula(),
            _ => all(group).fails(),
        });
        let parts = rule.into_iter().chain(exception).collect_vec();
        (!parts.is_empty()).then(|| Formula::all(parts))
    }
}
