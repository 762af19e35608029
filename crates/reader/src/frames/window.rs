//! Columns that look at other rows: numbers, ranks, running totals and shares.

use itertools::Itertools;
use reins_script::steps::Running as Kind;
use reins_script::{Formula, Function, SortKey, steps};

use super::Steps;
use super::order::EXTREMES;
use super::target::Target;
use crate::choice::count_in;
use crate::clause::Clause;
use crate::mention::names;
use crate::profile::{Nature, Profile};
use crate::sense::Sense::{self, *};

pub(super) fn window(c: &mut Clause<'_>) -> Steps {
    let (sense, neighbour) = kind_of_window(c)?;
    without_ones(c, sense);
    // Counting from the bottom would take a sort.
    c.guessed.extend(
        c.all()
            .find(|at| c.is(*at, End) && c.term(c.previous(*at)).is(Origin)),
    );
    let target = Target::take(c);
    let per = names(&c.groups(false));
    let order = if sense == Rank { Vec::new() } else { order(c) };
    let per = if per.is_empty() && sense != Rank {
        names(&c.groups(true))
    } else {
        per
    };
    let (of, usual) = match sense {
        RowNumber => (Kind::RowNumber, "row".to_owned()),
        Running if c.accept(&[Count]) => (Kind::RowNumber, "count".to_owned()),
        Rank => (rank(c)?, "rank".to_owned()),
        _ => {
            let column = c.subject(
                if sense == Previous {
                    Profile::any
                } else {
                    Profile::is_measure
                },
                "Which column do you mean?",
            )?;
            if let Some((name, formula)) = formula(c, sense, column, neighbour) {
                let per = if per.is_empty() && sense == Share {
                    names(&c.columns_in(c.all(), |column| !column.is_measure()))
                } else {
                    per
                };
                let name = target.name(c, &format!("{}_{name}", column.name));
                return c.one(steps::AddColumn {
                    name,
                    formula,
                    per,
                    order,
                    place: target.place,
                });
            }
            plain(c, sense, column, neighbour)?
        }
    };
    c.accept(&[
        sense, Sum, Keep, Previous, Next, Descending, Sort, Front, End,
    ]);

    let name = target.name(c, &usual);
    c.one(steps::Window {
        name,
        of,
        per,
        order,
        place: target.place,
    })
}

/// What is to be computed, and the word for the row before or after, if there is one.
fn kind_of_window(c: &mut Clause<'_>) -> Option<(Sense, Option<usize>)> {
    let neighbour = c.all().find(|at| {
        c.is_any(*at, &[Previous, Next])
            && !c.is_name(*at)
            && *at > 1
            && (c.is_rows(at + 1)
                || c.is_any(at + 1, &[Day, Week, Month, Year, CellWord, One])
                || c.term(at - 1).is(RowWord)
                || c.is_column(at + 1) && !c.is_any(*at, &[Before, After]))
    });
    // "The percent change in sales" has nothing else to compare with.
    let is_change = |at: &usize| {
        c.is(*at, Difference)
            && c.is(at.wrapping_sub(1), Share)
            && c.is_any(at + 1, &[In, Of])
            && !c.says(&[Origin, Between])
    };
    let change = c.all().find(is_change);
    let is_share = c.has(&[Share]) && c.says(&[Sum]);
    let sense = [Moving, Running, RowNumber, Rank]
        .into_iter()
        .find(|sense| c.has(&[*sense]))
        .or(is_share.then_some(Share))
        .or(neighbour.or(change).map(|_| Previous))?;
    neighbour
        .into_iter()
        .filter(|_| sense == Previous)
        .for_each(|at| c.mark(at));
    Some((sense, neighbour))
}

/// "1 is the highest" and "starting at 1" say what happens anyway.
fn without_ones(c: &mut Clause<'_>, sense: Sense) {
    if !matches!(sense, Rank | RowNumber) {
        return;
    }
    let is_one = |at: &usize| {
        ["1", "1st", "#"].contains(&c.term(*at).word.as_str())
            || sense == RowNumber && ["2", "3", "n"].contains(&c.term(*at).word.as_str())
    };
    for at in c.all().filter(is_one).collect_vec() {
        c.mark(at);
        c.take_at(c.next(at), &[Equals]);
        c.take_at(c.previous(at), &[Equals, AtLeast, NumberWord, Count]);
    }
    c.accept(&[Etcetera]);
}

/// "in date order", "ordered by date".
fn order(c: &mut Clause<'_>) -> Vec<SortKey> {
    let found = c.attempt(|c| {
        let marker = c.all().find(|at| {
            c.is_any(*at, &[Sort, By, Chronological]) && !c.is_name(*at)
                || c.term(*at).word == "over" && c.is(at + 1, TimeWord)
        })?;
        let range = marker.saturating_sub(1)..c.piece_end(marker);
        let suits: fn(&Profile) -> bool = if c.is(marker, Sort) {
            Profile::any
        } else {
            Profile::is_when
        };
        let column = c
            .column_in(marker..range.end, suits)
            .or_else(|| c.column_in(range.clone(), suits))
            .or_else(|| {
                (!c.is_any(marker, &[Sort, By]))
                    .then(|| c.pick("Which date do you mean?", c.sheet().such(Profile::is_when)))?
            })?;
        c.mark(marker);
        c.accept(&[TimeWord]);
        Some(SortKey::new(
            &column.name,
            c.direction(marker..c.len(), column).unwrap_or(false),
        ))
    });
    found.into_iter().collect()
}

fn rank(c: &mut Clause<'_>) -> Option<Kind> {
    let extreme = c
        .all()
        .find(|at| c.is_any(*at, EXTREMES) && !c.is_name(*at));
    let column = c
        .column_in(c.all(), Profile::is_ordered)
        .or_else(|| c.ordered_by("Which column should be ranked?"))?;
    let stated = extreme
        .map(|at| c.is_largest(at, column))
        .or_else(|| c.take_among(&[(Descending, true), (Ascending, false)]));
    let largest = stated.or_else(|| {
        c.choose(
            &format!("Which {} gets rank 1?", column.name),
            [("The largest", true), ("The smallest", false)],
        )
    })?;
    let dense = c.accept(&[Dense]);
    c.accept(&[
        Most, Least, Newest, Oldest, Youngest, First, Ties, Same, Deed,
    ]);
    Some(Kind::Rank {
        column: column.name.clone(),
        smallest_first: !largest,
        dense,
    })
}

/// Those that have no step of their own.
fn formula(
    c: &mut Clause<'_>,
    sense: Sense,
    column: &Profile,
    neighbour: Option<usize>,
) -> Option<(&'static str, Formula)> {
    let value = column.value();
    let found = match sense {
        Share => {
            let share = value
                .clone()
                .then(Function::Divide, [value.then(Function::Sum, [])]);
            let is_percent = c.terms.iter().any(|term| {
                term.is(Share) && (term.word.starts_with("pe") || term.mark || term.word == "pct")
            });
            (
                "share",
                if is_percent {
                    share.then(Function::Multiply, [Formula::count(100)])
                } else {
                    share
                },
            )
        }
        Previous if c.accept(&[Difference, Minus, Subtract]) => {
            let earlier = value.clone().then(
                if neighbour.is_some_and(|at| c.term(at).is(Next)) {
                    Function::Next
                } else {
                    Function::Previous
                },
                [],
            );
            let change = value.then(Function::Subtract, [earlier.clone()]);
            (
                "change",
                if c.accept(&[Share]) {
                    change
                        .then(Function::Divide, [earlier])
                        .then(Function::Multiply, [Formula::count(100)])
                } else {
                    change
                },
            )
        }
        Running => {
            let extreme = c
                .all()
                .find(|at| c.is_any(*at, &[Most, Least]) && !c.is_any(*at, &[Front, End]));
            let other = extreme.and_then(|at| {
                c.meaning(
                    at,
                    &[(Most, Function::RunningMax), (Least, Function::RunningMin)],
                )
            });
            extreme.into_iter().for_each(|at| c.mark(at));
            (
                "running",
                value.then(
                    other.or((column.nature == Nature::Amount).then_some(Function::RunningSum))?,
                    [],
                ),
            )
        }
        _ => return None,
    };
    c.accept(&[sense, Sum, Against, Between, Day, Week, Month, Year]);
    Some(found)
}

fn plain(
    c: &mut Clause<'_>,
    sense: Sense,
    column: &Profile,
    neighbour: Option<usize>,
) -> Option<(Kind, String)> {
    let name = column.name.clone();
    Some(match sense {
        Running => (
            Kind::RunningTotal(name),
            format!("running total {}", column.name),
        ),
        Moving => {
            let stated = c.all().find_map(|at| c.take_count(at));
            let rows = stated.or_else(|| {
                c.choose_or(
                    "Over how many rows?",
                    [3, 7, 5].map(|rows| (rows.to_string(), rows)),
                    count_in,
                )
            })?;
            c.accept(&[Mean]).then_some(())?;
            c.accept(&[Day, Week, Month, Last, Unit]);
            (
                Kind::MovingAverage { column: name, rows },
                format!("moving average {}", column.name),
            )
        }
        _ => {
            c.accept(&[Day, Week, Month, Year]);
            if c.term(neighbour?).is(Next) {
                (Kind::Next(name), format!("next {}", column.name))
            } else {
                (Kind::Previous(name), format!("previous {}", column.name))
            }
        }
    })
}
