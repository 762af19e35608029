//! Moves that change which cells share a row.

use itertools::Itertools;
use reins_script::steps::{
    DropColumns, Fill, Filler, Filter, FoldRows, JoinRows, SplitRows, Transpose, Unpivot,
};
use reins_script::{Columns, Formula, Function, Step};

use super::grid::Target;
use super::grouping::{pivots, side_by_side, summaries};
use super::state::{Move, State, add_column, row_number};
use super::tidying::{MOST_COLUMNS, divides, useful_separators};
use crate::formula::separators;

const MOST_RESHAPINGS: usize = 3;

pub fn moves(state: &State, target: &Target) -> Vec<Move> {
    if state.reshapings >= MOST_RESHAPINGS {
        return Vec::new();
    }
    let transposes = [(true, 2.0), (false, 2.1)]
        .map(|(bare, cost)| Move::widening(vec![state.step(Transpose { bare })], cost));
    [
        transposes.into(),
        unpivots(state, target),
        folds(state, target),
        side_by_side(state, target),
        pivots(state, target),
        lists(state, target),
        summaries(state, target),
    ]
    .concat()
}

fn unpivots(state: &State, target: &Target) -> Vec<Move> {
    let (grid, mut found) = (&state.grid, Vec::new());
    let (name, value) = (state.unused_name("name"), state.unused_name("value"));
    let unpivot = |columns: Columns, skip_blanks: bool| {
        state.step(Unpivot {
            columns,
            name: name.clone(),
            value: value.clone(),
            skip_blanks,
        })
    };
    let drop_names = state.step(DropColumns {
        columns: Columns::named([&name]),
    });
    for kept in 0..(grid.width() - 1)
        .min(target.grid.width() + 2)
        .min(MOST_COLUMNS)
    {
        let onward = || {
            if kept == 0 {
                Columns::All
            } else {
                Columns::Onward(kept + 1)
            }
        };
        let cost = 2.0 + if kept == 0 { 0.4 } else { 0.0 };
        let named = grid.names[kept..].iter().any(|name| target.uses(name));
        let has_blanks = grid
            .rows
            .iter()
            .any(|row| row[kept..].iter().any(String::is_empty));
        for skip_blanks in [false, true].into_iter().take(1 + usize::from(has_blanks)) {
            let steps = std::iter::once(unpivot(onward(), skip_blanks))
                .chain((!named).then(|| drop_names.clone()));
            found.push(Move::reshaping(
                steps.collect(),
                cost + 1.1 * f32::from(skip_blanks),
            ));
        }
        let is_heading = |cells: &&Vec<String>| {
            cells[kept..].iter().filter(|cell| target.has(cell)).count() * 3 >= grid.width() - kept
        };
        for count in 1..=grid
            .rows
            .iter()
            .take(3.min(grid.height() - 1))
            .take_while(is_heading)
            .count()
        {
            let steps = [
                vec![unpivot(onward(), false)],
                heading_rows(state, (&name, &value), kept, count),
                vec![drop_names.clone()],
            ]
            .concat();
            found.extend((!named || count < 3).then(|| {
                Move::reshaping(
                    steps[..steps.len() - usize::from(named)].to_vec(),
                    3.2 + 0.6 * count as f32,
                )
            }));
        }
        // Columns on the right may stay too.
        for last in (kept + 1..grid.width() - 1)
            .rev()
            .take(2)
            .filter(|_| state.unsteady.is_empty())
        {
            found.push(Move::reshaping(
                vec![unpivot(
                    Columns::Range {
                        from: grid.names[kept].clone(),
                        to: grid.names[last].clone(),
                    },
                    false,
                )],
                3.2,
            ));
        }
    }
    found
}

/// After an unpivot, makes columns of what were the first rows. A heading that spans columns is repeated.
fn heading_rows(
    state: &State,
    (name, value): (&String, &String),
    kept: usize,
    count: usize,
) -> Vec<Step> {
    let (per, mut steps) = (std::slice::from_ref(name), Vec::new());
    for number in 1..=count {
        let heading = state.unused_name(&format!("heading_{number}"));
        steps.push(add_column(
            state,
            &heading,
            row_number()
                .then(Function::Equal, [Formula::count(number)])
                .then(Function::If, [Formula::column(value)])
                .then(Function::First, []),
            per,
        ));
        if state.grid.rows[number - 1][kept..]
            .iter()
            .any(String::is_empty)
        {
            steps.push(state.step(Fill {
                columns: Columns::named([heading]),
                with: Filler::Previous,
                ..Fill::default()
            }));
        }
    }
    steps.push(state.step(Filter {
        remove: true,
        condition: row_number().then(Function::LessOrEqual, [Formula::count(count)]),
        per: per.to_vec(),
        ..Filter::default()
    }));
    steps
}

fn folds(state: &State, target: &Target) -> Vec<Move> {
    let (height, wanted) = (state.grid.height(), target.grid.height());
    let fits = |count: &usize| {
        (wanted..=wanted + 1).contains(&height.div_ceil(*count))
            || *count <= 6 && height.is_multiple_of(*count)
            || target.is_start && *count <= 16
    };
    let counts = (2..=height.min(40))
        .filter(fits)
        .filter(|count| count * state.grid.width() <= 200)
        .take(16);
    counts
        .map(|count| {
            Move::reshaping(
                vec![state.step(FoldRows { count })],
                match height % count {
                    _ if count == height => 3.6,
                    0 => 2.9,
                    _ if target.is_start => 2.9,
                    _ => 5.2,
                },
            )
        })
        .collect()
}

/// Cells that hold lists become rows, or the other way round.
fn lists(state: &State, target: &Target) -> Vec<Move> {
    let (grid, mut found) = (&state.grid, Vec::new());
    for (index, column) in grid.names.iter().enumerate().take(MOST_COLUMNS) {
        let separators_within = useful_separators(state, target, index)
            .into_iter()
            .filter(|separator| divides(state, index, separator));
        found.extend(separators_within.map(|separator| {
            Move::reshaping(
                vec![state.step(SplitRows {
                    column: column.clone(),
                    separator: separator.to_owned(),
                })],
                2.2,
            )
        }));
        let joins = |cell: &str, separator: &&str| {
            cell.contains(separator)
                && cell
                    .split(separator)
                    .all(|piece| grid.column(index).contains(&piece))
        };
        let wanted = target.grid.rows.iter().take(8).flatten();
        for separator in wanted
            .flat_map(|cell| {
                separators(cell)
                    .into_iter()
                    .filter(move |separator| joins(cell, separator))
            })
            .unique()
            .take(2)
        {
            let keys = std::iter::once(Vec::new()).chain(
                grid.names
                    .iter()
                    .filter(|name| *name != column)
                    .take(2)
                    .map(|key| vec![key.clone()]),
            );
            found.extend(keys.map(|by| {
                Move::reshaping(
                    vec![state.step(JoinRows {
                        rejoin: false,
                        by,
                        columns: Columns::named([column]),
                        separator: separator.to_owned(),
                        unique: false,
                    })],
                    2.4,
                )
            }));
        }
    }
    found
}
