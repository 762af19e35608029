//! Moves that bring the rows of a group into one row.

use itertools::Itertools;
use reins_script::steps::{DropColumns, Filter, Measure, Pivot, Summarise, Summary, Unpivot};
use reins_script::{Columns, Formula, Function, Step};

use super::grid::Target;
use super::state::{Move, State, add_column, row_number};
use super::tidying::{MOST_COLUMNS, marker};

/// The steps that lay the values of the rows with the same keys in one row.
fn lay_side_by_side(state: &State, keys: &[String], values: Vec<String>) -> Vec<Step> {
    let [name, value, position] = ["name", "value", "position"].map(|name| state.unused_name(name));
    let unpivot = (values.len() > 1).then(|| {
        state.step(Unpivot {
            columns: Columns::Except(keys.to_vec()),
            name,
            value: value.clone(),
            skip_blanks: false,
        })
    });
    let of = Measure::First(if values.len() > 1 {
        value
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
        .chain([add_column(state, &position, row_number(), keys), pivot])
        .collect()
}

/// The rows of each group laid side by side, however many it has.
pub fn side_by_side(state: &State, target: &Target) -> Vec<Move> {
    let (grid, mut found) = (&state.grid, Vec::new());
    let lay = |keys: &[String], values| lay_side_by_side(state, keys, values);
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
            found.push(Move::widening(lay(&keys, values), 2.6));
        }
    }
    if target.grid.height() == 1 && grid.height() > 1 {
        found.push(Move::widening(lay(&[], grid.names.clone()), 3.3));
    }
    found.extend(marked_groups(state, target));
    found
}

/// Groups that no key tells apart, but a row that starts each or a gap between them.
fn marked_groups(state: &State, target: &Target) -> Vec<Move> {
    let (grid, group, mut found) = (&state.grid, state.unused_name("group"), Vec::new());
    let by_group = |starts: Formula, between: Option<Step>, cost: f32| {
        let number = add_column(
            state,
            &group,
            starts
                .then(Function::Coalesce, [Formula::value(false)])
                .then(Function::RunningSum, []),
            &[],
        );
        let drop = state.step(DropColumns {
            columns: Columns::named([&group]),
        });
        Move::widening(
            [number]
                .into_iter()
                .chain(between)
                .chain(lay_side_by_side(
                    state,
                    std::slice::from_ref(&group),
                    grid.names.clone(),
                ))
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
                        Formula::column(&grid.names[index]).then(Function::NotBlank, []),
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
                .map(|name| Formula::column(name).then(Function::IsBlank, [])),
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

pub fn pivots(state: &State, target: &Target) -> Vec<Move> {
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
                let record = state.unused_name("record");
                let starts = Formula::column(&grid.names[column])
                    .then(Function::Equal, [Formula::value(labels[0])])
                    .then(Function::RunningSum, []);
                let drop = state.step(DropColumns {
                    columns: Columns::named([&record]),
                });
                found.push(Move::widening(
                    vec![
                        add_column(state, &record, starts, &[]),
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

/// A row for each group, with every usual summary; those that are not wanted are left out later.
pub fn summaries(state: &State, target: &Target) -> Vec<Move> {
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
        name: state.unused_name("rows"),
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
            name: state.unused_name(&format!("{kind}_{column}")),
        }));
    }
    let summarise = |measures: Vec<Summary>| {
        Move::reshaping(
            vec![state.step(Summarise {
                sorted: false,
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
