//! Moves that change which cells share a row.

use itertools::Itertools;
use reins_script::steps::{
    AddColumn, DropColumns, Fill, Filler, Filter, FoldRows, JoinRows, Measure, Pivot, SplitRows,
    Summarise, Summary, Transpose, Unpivot,
};
use reins_script::{Columns, Formula, Step};

use super::grid::Target;
use super::state::{Move, State};
use super::tidying::{MOST_COLUMNS, divides, marker, useful_separators};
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

fn add(state: &State, name: &str, formula: Formula, per: &[String]) -> Step {
    state.step(AddColumn {
        name: name.to_owned(),
        formula,
        per: per.to_vec(),
        ..AddColumn::default()
    })
}

fn row() -> Formula {
    Formula::call("ROW", [])
}

fn unpivots(state: &State, target: &Target) -> Vec<Move> {
    let (grid, mut found) = (&state.grid, Vec::new());
    let (name, value) = (state.unused("name"), state.unused("value"));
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
        let heading = state.unused(&format!("heading_{number}"));
        steps.push(add(
            state,
            &heading,
            row()
                .then("=", [Formula::count(number)])
                .then("IF", [Formula::column(value)])
                .then("FIRST", []),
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
        condition: row().then("<=", [Formula::count(count)]),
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

/// The rows of each group laid side by side, however many it has.
fn side_by_side(state: &State, target: &Target) -> Vec<Move> {
    let (grid, mut found) = (&state.grid, Vec::new());
    let (name, value, position, group) = (
        state.unused("name"),
        state.unused("value"),
        state.unused("position"),
        state.unused("group"),
    );
    let laid = |keys: &[String], values: Vec<String>| {
        let unpivot = (values.len() > 1).then(|| {
            state.step(Unpivot {
                columns: Columns::Except(keys.to_vec()),
                name: name.clone(),
                value: value.clone(),
                skip_blanks: false,
            })
        });
        let of = Measure::First(if values.len() > 1 {
            value.clone()
        } else {
            values.concat()
        });
        let pivot = state.step(Pivot {
            rows: keys.to_vec(),
            column: position.clone(),
            of,
            ..Pivot::default()
        });
        unpivot
            .into_iter()
            .chain([add(state, &position, row(), keys), pivot])
            .collect_vec()
    };
    let prefixes = (1..grid.width().min(7)).map(|count| (0..count).collect_vec());
    for keys in prefixes.chain((1..grid.width().min(MOST_COLUMNS)).map(|index| vec![index])) {
        let groups = grid
            .rows
            .iter()
            .map(|row| keys.iter().map(|key| &row[*key]).collect_vec())
            .unique()
            .count();
        if groups < grid.height() && (target.is_start || groups.abs_diff(target.grid.height()) <= 1)
        {
            let keys: Vec<String> = keys.iter().map(|key| grid.names[*key].clone()).collect();
            let values = grid
                .names
                .iter()
                .filter(|name| !keys.contains(name))
                .cloned()
                .collect();
            found.push(Move::widening(laid(&keys, values), 2.6));
        }
    }
    if target.grid.height() == 1 && grid.height() > 1 {
        found.push(Move::widening(laid(&[], grid.names.clone()), 3.3));
    }
    let by_group = |starts: Formula, between: Option<Step>, cost: f32| {
        let number = add(
            state,
            &group,
            starts
                .then("COALESCE", [Formula::value(false)])
                .then("RUNNINGSUM", []),
            &[],
        );
        let drop = state.step(DropColumns {
            columns: Columns::named([&group]),
        });
        Move::widening(
            [number]
                .into_iter()
                .chain(between)
                .chain(laid(std::slice::from_ref(&group), grid.names.clone()))
                .chain([drop])
                .collect(),
            cost,
        )
    };
    if grid.height() > target.grid.height() {
        let markers = (0..grid.width().min(3)).filter_map(|index| {
            let gappy =
                grid.width() > 1 && (1..grid.height()).contains(&grid.filled(index).count());
            marker(state, target, index, 0).or_else(|| {
                gappy.then(|| {
                    (
                        Formula::column(&grid.names[index]).then("NOTBLANK", []),
                        1.0,
                    )
                })
            })
        });
        found.extend(markers.map(|(starts, cost)| by_group(starts, None, 3.2 + 0.3 * cost)));
    }
    if grid.rows.iter().any(|row| row.iter().all(String::is_empty)) {
        let empty = Formula::all(
            grid.names
                .iter()
                .map(|name| Formula::column(name).then("ISBLANK", [])),
        );
        let remove = state.step(Filter {
            remove: true,
            condition: empty.clone(),
            ..Filter::default()
        });
        found.push(by_group(empty, Some(remove), 3.4));
    }
    found
}

fn pivots(state: &State, target: &Target) -> Vec<Move> {
    let (grid, wanted, mut found) = (&state.grid, &target.grid, Vec::new());
    let is_header = |cell: &str| {
        wanted
            .names
            .iter()
            .chain(wanted.rows.first().into_iter().flatten())
            .any(|name| name == cell)
    };
    for column in 0..grid.width().min(MOST_COLUMNS) {
        let labels: Vec<&str> = grid.filled(column).unique().collect();
        let named = 2 * labels.iter().filter(|label| is_header(label)).count() > labels.len();
        if labels.len() < 2
            || labels.len() > wanted.width() + if named { 3 } else { 0 }
            || !named && labels.len() == grid.height() && wanted.height() > 1
        {
            continue;
        }
        for value in (0..grid.width())
            .rev()
            .filter(|value| *value != column)
            .take(4)
        {
            let others = (0..grid.width()).filter(|index| ![column, value].contains(index));
            let rows: Vec<String> = others
                .filter(|index| grid.filled(*index).any(|cell| target.uses(cell)))
                .map(|index| grid.names[index].clone())
                .collect();
            let pivot = |rows: Vec<String>, of: Measure, sorted: bool| {
                state.step(Pivot {
                    rows,
                    column: grid.names[column].clone(),
                    of,
                    sorted,
                    empty: None,
                })
            };
            let (cost, only) = (if named { 2.0 } else { 3.0 }, || {
                Measure::Only(grid.names[value].clone())
            });
            found.extend([false, true].map(|sorted| {
                Move::widening(
                    vec![pivot(rows.clone(), only(), sorted)],
                    cost + f32::from(sorted),
                )
            }));
            if state.table.columns()[value].kind().is_number() && named {
                found.push(Move::widening(
                    vec![pivot(
                        rows.clone(),
                        Measure::Sum(grid.names[value].clone()),
                        false,
                    )],
                    cost + 1.0,
                ));
            }
            if rows.is_empty() && labels.len() < grid.filled(column).count() {
                // Labelled lines with nothing to say whose they are: a record starts at the first label.
                let record = state.unused("record");
                let starts = Formula::column(&grid.names[column])
                    .then("=", [Formula::value(labels[0])])
                    .then("RUNNINGSUM", []);
                let drop = state.step(DropColumns {
                    columns: Columns::named([&record]),
                });
                found.push(Move::widening(
                    vec![
                        add(state, &record, starts, &[]),
                        pivot(vec![record], only(), false),
                        drop,
                    ],
                    cost + 0.6,
                ));
            }
        }
    }
    found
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

/// A row for each group, with every usual summary; those that are not wanted are left out later.
fn summaries(state: &State, target: &Target) -> Vec<Move> {
    let (grid, wanted) = (&state.grid, &target.grid);
    let is_key = |index: &usize| {
        (0..wanted.width()).any(|other| {
            wanted
                .column(other)
                .all(|cell| grid.column(*index).contains(&cell))
        })
    };
    let by: Vec<String> = (0..grid.width())
        .filter(is_key)
        .map(|index| grid.names[index].clone())
        .take(3)
        .collect();
    if by.is_empty() || by.len() >= wanted.width() || grid.height() <= wanted.height() {
        return Vec::new();
    }
    let mut measures = vec![Summary {
        of: Measure::Rows,
        name: state.unused("rows"),
    }];
    for column in state
        .table
        .columns()
        .iter()
        .filter(|column| column.kind().is_number())
        .map(|column| column.name().to_owned())
        .filter(|name| !by.contains(name))
        .take(6)
    {
        type Of = fn(String) -> Measure;
        let kinds: [(&str, Of); 4] = [
            ("sum", Measure::Sum),
            ("mean", Measure::Mean),
            ("min", Measure::Min),
            ("max", Measure::Max),
        ];
        measures.extend(kinds.map(|(kind, measure)| Summary {
            of: measure(column.clone()),
            name: state.unused(&format!("{kind}_{column}")),
        }));
    }
    let summarise = |measures: Vec<Summary>| {
        Move::reshaping(
            vec![state.step(Summarise {
                by: by.clone(),
                measures,
            })],
            3.0,
        )
    };
    let Some(all) = state.after(&summarise(measures.clone()), usize::MAX) else {
        return Vec::new();
    };
    let is_wanted = |index: usize| {
        (0..wanted.width()).any(|other| {
            wanted
                .column(other)
                .all(|cell| all.grid.column(index).contains(&cell))
        })
    };
    let measures: Vec<Summary> = measures
        .into_iter()
        .enumerate()
        .filter(|(index, _)| is_wanted(by.len() + index))
        .map(|(_, measure)| measure)
        .collect();
    if measures.is_empty() {
        Vec::new()
    } else {
        vec![summarise(measures)]
    }
}
