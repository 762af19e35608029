//! Pivoting, unpivoting, transposing, and joining rows.

use std::collections::HashSet;

use itertools::Itertools;
use reins_script::steps::Measure;
use reins_script::{Columns, Formula, Function, steps};

use super::Steps;
use crate::clause::{Clause, NOWHERE};
use crate::link::Fit;
use crate::mention::names;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};

/// The columns said to go on one axis: "doctors down the side", "a row per doctor", "rows = doctor".
fn axis<'a>(c: &mut Clause<'a>, phrase: Sense, noun: Sense) -> Vec<&'a Profile> {
    for at in c.all() {
        let after = c.skip(
            at + 1,
            &[Per, Each, For, Is, Equals, Colon, By, Origin, Should],
        );
        let before = c.skip_back(at, &[Is, Should, As, Becomes, New, CellWord, Inward, For]);
        let leads = c.is(at, noun) && after > at + 1 && c.can_name(after, Profile::any);
        if leads {
            c.mark_all(at..after);
            let found = if noun == RowWord
                && !c
                    .term(c.next(c.next(after)) + 1)
                    .is_any(&[Across, ColumnWord])
            {
                c.list_at(after, true)
            } else {
                c.column_at(after, Profile::any).into_iter().collect()
            };
            return found;
        }
        if (c.is(at, phrase) || c.is(at, noun) && before + 1 < at)
            && c.can_name(before, Profile::any)
        {
            c.mark_all(before + 1..at + 1);
            let pair = Some(c.previous(c.previous(before))).filter(|other| {
                noun == RowWord && c.is(c.previous(before), And) && c.is_column(*other)
            });
            return pair
                .into_iter()
                .chain([before])
                .filter_map(|at| c.column_at(at, Profile::any))
                .collect();
        }
    }
    Vec::new()
}

pub(super) fn pivot(c: &mut Clause<'_>) -> Steps {
    let named = c.accept(&[Pivot]);
    let (mut rows, mut across) = (axis(c, Side, RowWord), axis(c, Across, ColumnWord));
    if !named && (across.is_empty() || rows.is_empty() && !c.says(&[Per, By])) {
        return None;
    }
    c.continuing = &[Make, Fill, Sum, Count, Keep, Show];
    let zero = c.all().find(|at| c.count_at(*at) == Some(0));
    if let Some(range) = zero
        .or_else(|| c.find(&[Blank]))
        .map(|at| c.piece_start(at).max(at.saturating_sub(4))..c.piece_end(at))
    {
        range
            .filter(|at| !c.is_name(*at) && !c.term(*at).is_any(&[Sum, Mean, Count]))
            .collect_vec()
            .into_iter()
            .for_each(|at| c.mark(at));
    }
    let keys = c
        .all()
        .filter(|at| {
            c.is_column(*at)
                && c.can_name(*at, |column| {
                    !column.is_measure()
                        || column.is_category()
                            && column.kind == reins_script::Type::Integer
                            && column.distinct() < 6
                })
                && !c
                    .term(c.skip_back(*at, &[Of]))
                    .is_any(&[Sum, Mean, Median, Most, Least, Count])
        })
        .collect_vec();
    for at in keys {
        let slot = if rows.is_empty() {
            &mut rows
        } else if across.is_empty() {
            &mut across
        } else {
            break;
        };
        slot.extend(c.column_at(at, Profile::any));
    }
    let column = across.first()?.name.clone();
    c.accept(&[
        Per,
        Against,
        Side,
        Across,
        Combination,
        Reshape,
        Header,
        New,
        Fill,
        Present,
        Keep,
    ]);
    let mut by = names(&rows);
    let of = held(c, &mut by)?;
    c.one_where(
        steps::Pivot {
            rows: by,
            column,
            of,
            empty: zero.map(|_| Formula::count(0)),
            sorted: false,
        },
        None,
    )
}

/// What the cells of a pivot hold.
fn held(c: &mut Clause<'_>, by: &mut Vec<String>) -> Option<Measure> {
    let stated = |c: &mut Clause<'_>| {
        c.says(&[Sum, Mean, Median, Most, Least, Count])
            .then(|| super::measure::measures(c, by, true))?
    };
    if let Some(found) = c.attempt(stated) {
        return Some(found.into_iter().exactly_one().ok()?.of);
    }
    if let Some(value) = c.column_in(c.all(), Profile::any) {
        return Some(Measure::Only(value.name.clone()));
    }
    let sums = c
        .sheet()
        .such(Profile::is_measure)
        .into_iter()
        .map(|column| {
            (
                format!("The total {}", column.name),
                Measure::Sum(column.name.clone()),
            )
        });
    c.choose(
        "What should the cells hold?",
        std::iter::once(("The number of rows".to_owned(), Measure::Rows)).chain(sums),
    )
}

pub(super) fn unpivot(c: &mut Clause<'_>) -> Steps {
    let to_rows = c.all().any(|at| {
        c.is(at, RowWord)
            && (c.term(c.previous(at)).is_any(&[Inward, Becomes, To, One])
                || c.term(at).is_plural()
                    && (0..at).any(|before| {
                        c.term(before).is(Inward) && c.term(c.previous(before)).is(ColumnWord)
                    }))
    }) || c.says(&[Side]);
    let is_long = c.has_word("long") && c.says(&[Reshape, Pivot, Make, Format]);
    if !(c.says(&[Unpivot])
        || is_long
        || to_rows && c.says(&[Make, Reshape, Stack, Convert, Becomes]) && !c.says(&[Transpose]))
    {
        return None;
    }
    c.accept(&[Make]);
    let pair = pair_of_names(c);
    if pair.is_some() {
        c.continuing = &[Rank, Count, Sum, Label];
    }
    let columns = folded(c, is_long)?;
    let given = pair.unwrap_or_else(|| stray_names(c));
    let skip_blanks = c.says(&[Remove]) && c.accept(&[Blank, Remove]);
    c.accept(&[
        Unpivot, Reshape, Pivot, Large, Format, Keep, Except, Per, Header, NameWord, Called, New,
        Stack, Becomes, Convert, Side,
    ]);
    c.mark_such(|c, at| c.count_at(at).is_some());
    let (name, value) = given
        .iter()
        .rev()
        .take(2)
        .rev()
        .collect_tuple()
        .map_or(("name", "value"), |(name, value): (&String, &String)| {
            (name, value)
        });
    c.one(steps::Unpivot {
        columns,
        name: c.fresh_name(name),
        value: c.fresh_name(value),
        skip_blanks,
    })
}

/// "… into week and rank". Here a verb, or a word like a column's name, is a new name too.
fn pair_of_names(c: &mut Clause<'_>) -> Option<Vec<String>> {
    let and = c.all().rfind(|at| c.is(*at, And))?;
    let places = [c.previous(and), c.next(and)];
    let is_new = |at: &usize| {
        let term = c.term(*at);
        !term.is_grammar() && !term.is_any(&[RowWord, ColumnWord]) && c.fit(*at) != Some(Fit::Exact)
    };
    let fits = c.is_any(c.previous(places[0]), &[Inward, With, Called])
        && c.next(places[1]) == NOWHERE
        && places.iter().all(is_new);
    fits.then(|| {
        c.mark_all(places[0]..places[1] + 1);
        places.map(|at| c.term(at).text.clone()).to_vec()
    })
}

/// The words that mean nothing else in an unpivot, and so name its new columns.
fn stray_names(c: &mut Clause<'_>) -> Vec<String> {
    let is_new = |at: &usize| {
        let term = c.term(*at);
        c.is_free(*at)
            && !c.is_name(*at)
            && term.columns.iter().all(|link| link.fit != Fit::Exact)
            && !term.is_grammar()
            && !term.is_any(&[
                RowWord, ColumnWord, Unpivot, Large, Keep, Reshape, Pivot, Make, Format, One,
                TableWord, Header, NameWord, Called, Filler, New, Stack, Becomes, Convert, Blank,
                Remove,
            ])
            && term.number().is_none()
            && !c.is_own_table(*at)
    };
    let places = c.all().filter(is_new).collect_vec();
    let given = places
        .iter()
        .filter(|at| !c.term(*at + 1).is(ColumnWord) || !c.term(*at + 1).is_plural())
        .map(|at| c.term(*at).text.clone())
        .unique_by(|name| crate::token::singular(&name.to_lowercase()))
        .collect_vec();
    if given.len() <= 3 {
        places.into_iter().for_each(|at| c.mark(at));
    }
    given
}

/// The columns of numbers, and those numbered like them: wk66 goes with wk1 though it holds only "NA".
fn with_numbers<'a>(columns: impl Iterator<Item = &'a Profile> + Clone) -> Vec<&'a Profile> {
    let stem = |column: &'a Profile| {
        Some(
            column
                .key
                .trim_end_matches(|letter: char| letter.is_ascii_digit()),
        )
        .filter(|stem| stem.len() < column.key.len())
    };
    let stems: HashSet<_> = columns
        .clone()
        .filter(|column| column.is_measure())
        .filter_map(stem)
        .collect();
    columns
        .filter(|column| {
            column.is_measure() || stem(column).is_some_and(|stem| stems.contains(stem))
        })
        .collect()
}

/// The columns that become rows.
fn folded(c: &mut Clause<'_>, is_long: bool) -> Option<Columns> {
    let months = c.sheet().such(|column| {
        crate::token::month(&column.key).is_some()
            || column.key.len() == 4 && column.key.parse::<u16>().is_ok()
            || matches!(column.key.as_bytes(), [b'q', b'1'..=b'4'])
    });
    let stays = c
        .find(&[Keep, Except])
        .map(|at| c.columns_in(at..c.piece_end(at), Profile::any))
        .unwrap_or_default();
    let series = c
        .all()
        .filter(|at| {
            c.is_free(*at)
                && c.linked(*at).len() > 1
                && with_numbers(c.linked(*at).into_iter()).len() == c.linked(*at).len()
        })
        .collect_vec();
    series.iter().for_each(|at| c.mark(*at));
    let months = series.first().map_or(months, |at| c.linked(*at));
    let named = c.columns_in(c.all(), Profile::any);
    let measures = with_numbers(named.iter().copied());
    let all = with_numbers(c.sheet().columns.iter().map(AsRef::as_ref));
    let columns = match () {
        () if measures.len() > 1 => Columns::Named(names(&measures)),
        () if named.len() > 1 && !c.says(&[Per]) && months.len() < 2 => {
            Columns::Named(names(&named))
        }
        () if months.len() > 1 => Columns::Named(names(&months)),
        () if !stays.is_empty() => Columns::Except(names(&stays)),
        () => Columns::Named(names(&Some(all).filter(|found| {
            found.len() > 1 && (is_long || c.says(&[Unpivot, Reshape]))
        })?)),
    };
    Some(columns)
}

pub(super) fn transpose(c: &mut Clause<'_>) -> Steps {
    let trades = c.says(&[RowWord])
        && c.says(&[ColumnWord, Across])
        && c.says(&[Swap, Becomes, Make])
        && c.terms.iter().all(|term| {
            term.entry.light
                || term.is_any(&[Swap, Becomes, Across, Side, Transpose, Reverse, Header])
        });
    let verb = c.take(&[Transpose]).or(trades.then_some(0))?;
    let first = &c.sheet().columns.first()?.name;
    // The rest can only describe what a transpose does, unless it names another column or asks for more.
    let describes = |at: &usize| {
        let term = c.term(*at);
        let is_first = c
            .linked(*at)
            .iter()
            .all(|column| column.name == *first || column.is_measure());
        *at > verb
            && is_first
            && (!term.entry.action || term.is_any(&[Becomes, New, Swap, Replace]))
            && !term.is_any(&[Not, Except])
            && term.number().is_none()
            || trades
    };
    c.all()
        .filter(describes)
        .collect_vec()
        .into_iter()
        .for_each(|at| c.mark(at));
    c.one(steps::Transpose::default())
}

/// "List each customer's products in one cell, separated by commas."
pub(super) fn join_rows(c: &mut Clause<'_>) -> Steps {
    let lists = c.says(&[Combine]) || c.says(&[Separator]) && c.says(&[Show, TableWord]);
    let by = Some(c.groups(true)).filter(|by| lists && !by.is_empty())?;
    let mark = c.all().find_map(|at| Some((at, c.character_at(at)?)));
    mark.iter().for_each(|(at, _)| c.mark(*at));
    let separator = mark
        .map(|(_, text)| text)
        .filter(|text| text != ",")
        .unwrap_or_else(|| ", ".to_owned());
    let column = c.column_in(c.all(), |column| !column.is_measure())?;
    c.accept(&[Combine, Separator]);
    let of = if c.accept(&[Distinct]) {
        Measure::Formula(
            column
                .cell()
                .then(Function::JoinUnique, [Formula::value(separator.as_str())]),
        )
    } else {
        Measure::List {
            column: column.name.clone(),
            separator,
        }
    };
    c.one(steps::Summarise {
        by: names(&by),
        measures: vec![steps::Summary {
            of,
            name: column.name.clone(),
        }],
    })
}
