//! Sorting and shuffling.

use std::ops::Range;

use itertools::Itertools;
use reins_script::{Columns, Formula, Function, SortKey, Step, steps};

use super::Steps;
use crate::clause::Clause;
use crate::mention::Suits;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::{self, *};
use crate::term::Role;

pub(super) const EXTREMES: &[Sense] = &[Most, Least, Newest, Oldest, Youngest];

impl<'a> Clause<'a> {
    /// Whether the superlative at this term means the column's largest values.
    pub(crate) fn is_largest(&self, at: usize, column: &Profile) -> bool {
        let term = self.term(at);
        let is_pace = ["fastest", "quickest", "slowest"].contains(&term.word.as_str())
            && column.has_word("speed");
        let is_place = ["best", "top", "worst", "bottom"].contains(&term.word.as_str())
            && ["rank", "position", "place"]
                .iter()
                .any(|word| column.has_word(word));
        match () {
            () if term.is_any(&[Newest, Youngest]) => {
                column.is_when() || !column.has_word("age") && term.is(Newest)
            }
            () if term.is(Oldest) => column.has_word("age"),
            () => term.is(Most) != (is_pace || is_place),
        }
    }

    /// Whether the words in this range ask for descending order, if they say.
    pub(crate) fn direction(&mut self, range: Range<usize>, column: &Profile) -> Option<bool> {
        let words = |c: &Clause<'_>, senses: &[Sense]| {
            range
                .clone()
                .filter(|at| c.is_any(*at, senses) && !c.is_name(*at))
                .collect_vec()
        };
        let (plain, extremes, late) = (
            words(self, &[Ascending, Descending]),
            words(self, EXTREMES),
            words(self, &[Last, End]),
        );
        let extreme = extremes.first().map(|at| {
            let goes_last = late.iter().any(|late| {
                late > at
                    && !self.term(self.previous(*late)).is(To)
                    && extremes.get(1).is_none_or(|second| late <= second)
            });
            self.is_largest(*at, column) != goes_last
        });
        let descending = plain
            .first()
            .map(|at| self.term(*at).is(Descending))
            .or(extreme);
        let reversed = words(self, &[Reverse]);
        if descending.is_some() {
            plain
                .iter()
                .chain(&extremes)
                .chain(&late)
                .chain(&words(self, &[First, Front, AtLeast]))
                .for_each(|at| self.mark(*at));
        }
        reversed.iter().for_each(|at| self.mark(*at));
        if reversed.is_empty() {
            descending
        } else {
            Some(descending.unwrap_or(true))
        }
    }

    /// The column that a superlative or "alphabetical" is about, where the request names none.
    pub(super) fn ordered_by(&mut self, question: &str) -> Option<&'a Profile> {
        let extreme = self.find(EXTREMES);
        let suits: Suits = match extreme.map(|at| self.term(at)) {
            Some(term) if term.is_any(&[Newest, Oldest, Youngest]) => Profile::is_when,
            Some(_) => Profile::is_measure,
            None if self.says(&[Chronological]) => Profile::is_when,
            None if self.says(&[Alphabetise]) => {
                |column| column.is_text() && !column.is_ordered() && !column.is_identifier()
            }
            None => Profile::any,
        };
        let mut options = extreme
            .map(|at| self.linked(at))
            .unwrap_or_default()
            .into_iter()
            .filter(|column| {
                column.is_ordered()
                    && !column.has_word("top")
                    && !column.has_word("max")
                    && !column.has_word("min")
            })
            .collect_vec();
        if self.has_unknown() {
            return None;
        }
        if options.is_empty() {
            options = self
                .implied(suits)
                .into_iter()
                .filter(|_| {
                    self.scope.script.steps.last().is_none_or(|step| {
                        !step
                            .names(reins_script::sentence::PartKind::NewColumn)
                            .is_empty()
                            || matches!(
                                step.action,
                                reins_script::Action::Sort(_) | reins_script::Action::Top(_)
                            )
                    })
                })
                .collect();
        }
        if options.is_empty() {
            options = self.sheet().such(suits);
            options.sort_by_key(|column| column.is_identifier());
        }
        self.strain += 15;
        self.pick(question, options)
    }
}

pub(super) fn sort(c: &mut Clause<'_>) -> Steps {
    let ranged = gives_direction(c);
    let verb = c.all().find(|at| {
        c.is(*at, Sort)
            && !c.term(*at).is_plural()
            && !(c.is(*at, Rank) && c.says(&[Add, ColumnWord]))
    });
    if verb.is_none() && !ranged && !c.has(&[Alphabetise, Chronological, Ascending, Descending]) {
        return None;
    }
    if let Some(verb) = verb {
        c.strain += if c.is(verb, Rank) { 25 } else { 0 };
        c.mark(verb);
    }
    // "… then price descending" goes on with the sort before it, which a second sort would undo.
    let follows_sort = c
        .scope
        .script
        .steps
        .last()
        .is_some_and(|step| matches!(step.action, reins_script::Action::Sort(_)));
    if verb.is_none()
        && follows_sort
        && c.term(0).tokens.start > 0
        && c.all().any(|at| c.is_column(at))
    {
        c.strain += 80;
    }
    without_asides(c);
    let leader = c.take_leader();
    let keys = keys(c)?;
    // In "the highest cost for each type, sorted" the sort is a clause of its own.
    c.strain += 60
        * u32::from(verb.is_some_and(|verb| {
            (0..verb).any(|at| c.is_any(at, EXTREMES) && c.term(at).role == Role::Request)
        }));
    let mut steps = Vec::new();
    let mut by = directed(c, &keys)?;
    if let Some(values) = listed_values(c, keys[0].1) {
        steps.push(c.step(steps::OrderValues {
            columns: Columns::named([&keys[0].1.name]),
            values,
        }));
    }
    // "By price within each category" sorts by the category first.
    if let Some(outer) = keys
        .iter()
        .skip(1)
        .position(|(at, _)| c.term(c.previous(*at)).is(Per))
    {
        by[..outer + 2].rotate_right(1);
    }
    by.sort_by_key(|key| Some(&key.column) != leader.as_ref());
    c.accept(&[
        Sort,
        Alphabetise,
        Chronological,
        Per,
        Ties,
        Same,
        NumberWord,
        First,
    ]);
    steps.extend(in_order(c, by, |by| vec![c.step(steps::Sort { by })]));
    Some(steps)
}

/// "Highest first" and "from oldest to newest" ask for a sort without a verb.
fn gives_direction(c: &Clause<'_>) -> bool {
    c.all().any(|at| {
        let next = c.next(at);
        let edge = if c.fit(next).is_some() && !c.is_any(next, &[First, Last]) || c.is_rows(next) {
            c.next(next)
        } else {
            next
        };
        c.is_any(at, EXTREMES)
            && (c.is_any(edge, &[First, Front, Last]) && !c.is(edge + 1, ColumnWord)
                || [next, edge]
                    .iter()
                    .any(|to| c.is(*to, To) && c.is_any(c.next(*to), EXTREMES)))
    })
}

/// The columns to sort by, each with its position.
fn keys<'a>(c: &mut Clause<'a>) -> Option<Vec<(usize, &'a Profile)>> {
    let is_key = |c: &Clause<'_>, at: usize| {
        c.is_column(at) && c.term(at).role == Role::Request
            || c.can_name(at, Profile::any)
                && c.term(c.previous(at)).is(By)
                && !c.is_any(at, EXTREMES)
                && !c.is_column(at + 1)
    };
    let by = c.find(&[By]).filter(|by| {
        (0..*by).any(|at| c.is_column(at) && c.term(at).is_plural())
            && (*by..c.len()).any(|at| is_key(c, at))
    });
    by.into_iter()
        .flat_map(|by| 0..by)
        .filter(|at| c.is_column(*at) && c.term(*at).is_plural())
        .collect_vec()
        .into_iter()
        .for_each(|at| c.mark(at));
    // In "the oldest vessel first" the noun is the row, since no text is old.
    let is_noun = |at: &usize| {
        c.is_any(at.wrapping_sub(1), &[Newest, Oldest, Youngest])
            && c.can_name(*at, |column| !column.is_ordered())
    };
    let has_other = |at: usize| c.all().any(|other| other != at && is_key(c, other));
    let is_noun = |at: &usize| {
        is_noun(at)
            || c.is_column(*at)
                && c.is_rows(*at)
                && c.term(*at).is_plural()
                && c.linked(*at).iter().all(|column| column.is_text())
                && has_other(*at)
                && !c.term(c.previous(*at)).is_any(&[By, Then, On])
    };
    c.all()
        .filter(is_noun)
        .collect_vec()
        .into_iter()
        .for_each(|at| c.mark(at));
    let places = c.all().filter(|at| is_key(c, *at)).collect_vec();
    let mut keys: Vec<(usize, &Profile)> = places
        .into_iter()
        .filter_map(|at| Some((at, c.column_at(at, Profile::any)?)))
        .unique_by(|(_, column)| &column.name)
        .collect();
    if keys.is_empty() {
        let faint = c.all().find(|at| {
            c.can_name(*at, Profile::any)
                && !c.is_any(*at, EXTREMES)
                && !c.is_rows(*at)
                && !c.term(*at).is_any(&[First, Last])
        });
        let column = faint
            .and_then(|at| c.column_at(at, Profile::any))
            .or_else(|| c.ordered_by("Which column should the rows be sorted by?"))?;
        keys.push((0, column));
    }
    Some(keys)
}

/// Remarks on how to sort that say what happens anyway.
fn without_asides(c: &mut Clause<'_>) {
    if let Some(blank) = c
        .find(&[Blank])
        .filter(|at| c.find_in(*at..c.piece_end(*at), &[Last, End]).is_some())
    {
        c.mark_all(blank..c.piece_end(blank));
    }
    c.accept(&[AnyCase]);
}

/// Each key takes the direction that stands with it, between the commas or "then" around it.
fn directed(c: &mut Clause<'_>, keys: &[(usize, &Profile)]) -> Option<Vec<SortKey>> {
    let cut = |(before, after): (&(usize, &Profile), &(usize, &Profile))| {
        (before.0..after.0)
            .rfind(|at| c.term(*at).is_any(&[Comma, Then, And, Stop, Per]))
            .unwrap_or(after.0 - usize::from(c.is_any(after.0 - 1, EXTREMES)))
    };
    let cuts = std::iter::once(0)
        .chain(keys.iter().tuple_windows().map(cut))
        .chain([c.len()])
        .collect_vec();
    let said = keys
        .iter()
        .zip(cuts.windows(2))
        .map(|((_, column), range)| c.direction(range[0]..range[1], column))
        .collect_vec();
    let shared = said.len() == 2
        && said[0].is_none()
        && said[1] == Some(true)
        && c.term(cuts[1]).word == "and"
        && c.next(cuts[1]) == keys[1].0;
    let all = c.says(&[Both]) && said.contains(&Some(true))
        || shared
            && c.choose(
                "Which columns should be in descending order?",
                [(keys[1].1.name.as_str(), false), ("Both", true)],
            )?;
    Some(
        keys.iter()
            .zip(said)
            .map(|((_, column), said)| SortKey::new(&column.name, said.unwrap_or(all)))
            .collect(),
    )
}

fn listed_values(c: &mut Clause<'_>, column: &Profile) -> Option<Vec<String>> {
    let listed = c
        .all()
        .filter(|at| c.is_name(*at))
        .filter_map(|at| Some((at, column.spellings(&c.term(at).text)?)))
        .collect_vec();
    listed.get(1)?;
    listed.iter().for_each(|(at, _)| c.mark(*at));
    c.accept(&[Reorder, Last, AtMost]);
    Some(
        listed
            .into_iter()
            .flat_map(|(_, spellings)| spellings.clone())
            .collect(),
    )
}

/// Amounts such as `$1,200` are text, so their order comes from a column of numbers that then goes.
pub(super) fn in_order(
    c: &Clause<'_>,
    mut keys: Vec<SortKey>,
    make: impl Fn(Vec<SortKey>) -> Vec<Step>,
) -> Vec<Step> {
    let (mut steps, mut added) = (Vec::new(), Vec::new());
    for key in &mut keys {
        if let Some(column) = c
            .sheet()
            .column(&key.column)
            .filter(|column| column.nature == Nature::Amount)
        {
            key.column = c.fresh_name(&format!("{}_number", column.name));
            steps.push(c.step(steps::AddColumn {
                name: key.column.clone(),
                formula: column.value(),
                ..Default::default()
            }));
            added.push(key.column.clone());
        }
    }
    steps.extend(make(keys));
    steps.extend((!added.is_empty()).then(|| {
        c.step(steps::DropColumns {
            columns: Columns::Named(added),
        })
    }));
    steps
}

pub(super) fn shuffle(c: &mut Clause<'_>) -> Steps {
    let formula = if c.accept(&[Shuffle]) || c.says(&[Sort]) && c.accept(&[Random]) {
        Formula::count(1).then(Function::Shuffle, [])
    } else {
        c.take(&[Reverse])?;
        Formula::call(Function::Row, [])
    };
    c.accept(&[Sort, Random, Swap]);
    c.strain += if c.says(&[ColumnWord]) { 500 } else { 0 };
    let name = c.fresh_name("position");
    let add = c.step(steps::AddColumn {
        name: name.clone(),
        formula,
        ..Default::default()
    });
    Some(vec![
        add,
        c.step(steps::Sort {
            by: vec![SortKey::new(&name, true)],
        }),
        c.step(steps::DropColumns {
            columns: Columns::named([name]),
        }),
    ])
}
