//! Moves that prepare a table: they drop, fill, split and sort, and keep each row's cells together.

use itertools::Itertools;
use reins_script::steps::{
    AddColumn, Cut, Dedupe, DemoteHeader, DropColumns, DropSparse, Fill, Filler, Filter,
    PromoteHeader, Replace, SetColumns, Sort, Split,
};
use reins_script::{Amount, Columns, Formula, Function, Place, SortKey};

use super::grid::Target;
use super::state::{Move, State};
use crate::formula::separators;

/// Moves on single columns are tried on this many.
pub const MOST_COLUMNS: usize = 10;

pub fn moves(state: &State, target: &Target) -> Vec<Move> {
    [
        removals(state, target),
        fills(state),
        splits(state, target),
        headings(state, target),
        headers(state, target),
        sorts(state, target),
    ]
    .concat()
}

pub fn without_first_rows(state: &State, count: usize) -> reins_script::Step {
    let test = if count == 1 {
        Function::Equal
    } else {
        Function::LessOrEqual
    };
    state.step(Filter {
        remove: true,
        condition: Formula::call(Function::Row, []).then(test, [Formula::count(count)]),
        ..Filter::default()
    })
}

pub fn without_empty_rows(state: &State) -> reins_script::Step {
    state.step(DropSparse {
        at_least: true,
        limit: Amount::Percent(100.into()),
        columns: Columns::All,
    })
}

fn removals(state: &State, target: &Target) -> Vec<Move> {
    let (grid, mut found) = (&state.grid, Vec::new());
    let remove = |condition: Formula, cost: f32| {
        Move::tidying(
            vec![state.step(Filter {
                remove: true,
                condition,
                ..Filter::default()
            })],
            cost,
        )
    };
    if grid.rows.iter().any(|row| row.iter().all(String::is_empty)) {
        found.push(Move::tidying(vec![without_empty_rows(state)], 1.0));
    }
    let gappy = (0..grid.width())
        .filter(|index| (1..grid.height()).contains(&grid.filled(*index).count()))
        .take(MOST_COLUMNS);
    found.extend(gappy.map(|index| {
        remove(
            Formula::column(&grid.names[index]).then(Function::IsBlank, []),
            1.6,
        )
    }));
    let (idle, used): (Vec<usize>, Vec<usize>) =
        (0..grid.height()).partition(|row| !grid.rows[*row].iter().any(|cell| target.uses(cell)));
    let leading = used.first().copied().unwrap_or(0);
    found.extend(
        (1..=3)
            .chain([leading])
            .unique()
            .filter(|count| (1..grid.height()).contains(count))
            .map(|count| {
                Move::tidying(
                    vec![without_first_rows(state, count)],
                    if count == leading { 1.8 } else { 3.0 },
                )
            }),
    );
    if idle.len() > leading && !used.is_empty() && !target.is_start {
        found.extend(
            state
                .condition(&idle, &used)
                .map(|(condition, cost)| remove(condition, 1.0 + 0.6 * cost)),
        );
    }
    let is_idle = |index: &usize| {
        !grid
            .filled(*index)
            .skip(usize::from(grid.filled(*index).nth(1).is_some()))
            .any(|cell| target.uses(cell))
    };
    let drop = |columns: &[usize], cost: f32| {
        Move::tidying(
            vec![state.step(DropColumns {
                columns: Columns::named(columns.iter().map(|index| &grid.names[*index])),
            })],
            cost,
        )
    };
    let idle: Vec<usize> = (0..grid.width()).filter(is_idle).collect();
    if state.unsteady.is_empty() && grid.width() > 1 {
        found.extend((!idle.is_empty()).then(|| drop(&idle, 1.0)));
        let spare = (0..grid.width()).filter(|index| {
            *index == 0
                || index + 1 == grid.width()
                || grid.filled(*index).any(|cell| !target.has(cell))
        });
        found.extend(spare.take(MOST_COLUMNS).map(|index| drop(&[index], 2.2)));
    }
    if !grid.rows.iter().all_unique() {
        found.push(Move::tidying(vec![state.step(Dedupe::default())], 2.5));
    }
    found
}

fn fills(state: &State) -> Vec<Move> {
    let grid = &state.grid;
    let fill = |columns: Columns, with: Filler, cost: f32| {
        Move::tidying(
            vec![state.step(Fill {
                columns,
                with,
                ..Fill::default()
            })],
            cost,
        )
    };
    let named = |columns: &[usize]| Columns::named(columns.iter().map(|index| &grid.names[*index]));
    let gappy: Vec<usize> = (0..grid.width())
        .filter(|index| (1..grid.height()).contains(&grid.filled(*index).count()))
        .collect();
    let mut found = Vec::new();
    for (count, index) in gappy.iter().enumerate().take(MOST_COLUMNS) {
        found.push(fill(named(&[*index]), Filler::Previous, 1.5));
        found.extend((count > 0).then(|| {
            fill(
                named(&gappy[..=count]),
                Filler::Previous,
                1.6 + 0.1 * count as f32,
            )
        }));
        found.extend(
            grid.rows[0][*index]
                .is_empty()
                .then(|| fill(named(&[*index]), Filler::Next, 2.6)),
        );
    }
    if gappy.len() > 1 {
        found.extend([
            fill(Columns::All, Filler::Next, 3.0),
            fill(Columns::All, Filler::Left, 3.0),
        ]);
    }
    found
}

/// The separators at which a column's cells fall into wanted ones.
pub fn useful_separators<'a>(state: &'a State, target: &Target, index: usize) -> Vec<&'a str> {
    let unwanted = || {
        state
            .grid
            .filled(index)
            .filter(|cell| !target.has_anywhere(cell))
            .take(12)
    };
    let worth = |separator: &str| {
        unwanted()
            .flat_map(|cell| cell.split(separator))
            .filter(|piece| target.has_anywhere(piece.trim()))
            .count()
    };
    let rated = unwanted()
        .flat_map(separators)
        .filter(|separator| separator.trim() == *separator || *separator == " ")
        .unique()
        .map(|separator| (worth(separator), separator));
    rated
        .filter(|(worth, _)| *worth > 0)
        .sorted_by_key(|(worth, _)| std::cmp::Reverse(*worth))
        .map(|(_, separator)| separator)
        .take(2)
        .collect()
}

/// Whether the separator stands between things, and not just at the edge of a cell.
pub fn divides(state: &State, index: usize, separator: &str) -> bool {
    state.grid.filled(index).any(|cell| {
        cell.split(separator)
            .filter(|piece| !piece.trim().is_empty())
            .count()
            > 1
    })
}

fn splits(state: &State, target: &Target) -> Vec<Move> {
    let mut found = Vec::new();
    for (index, column) in state.grid.names.iter().enumerate().take(MOST_COLUMNS) {
        for separator in useful_separators(state, target, index) {
            if !divides(state, index, separator) {
                let remove = Replace {
                    find: separator.to_owned(),
                    columns: Columns::named([column]),
                    ..Replace::default()
                };
                found.push(Move::tidying(vec![state.step(remove)], 1.2));
                continue;
            }
            let most = state
                .grid
                .filled(index)
                .map(|cell| cell.split(separator).count())
                .max()
                .unwrap_or(2)
                .min(24);
            for count in [most, 2].into_iter().dedup() {
                let names = (1..=count)
                    .map(|piece| state.unused_name(&format!("{column}_{piece}")))
                    .collect();
                let split = Split {
                    column: column.clone(),
                    at: Cut::Separator(separator.to_owned()),
                    names,
                    place: Place::After(column.clone()),
                    ..Split::default()
                };
                found.push(Move::tidying(
                    vec![
                        state.step(split),
                        state.step(DropColumns {
                            columns: Columns::named([column]),
                        }),
                    ],
                    2.0,
                ));
            }
        }
    }
    found
}

/// A condition for the rows on which a column holds what a wanted column needs, if it holds other things too.
pub fn marker(
    state: &State,
    target: &Target,
    index: usize,
    wanted: usize,
) -> Option<(Formula, f32)> {
    let (yes, no): (Vec<usize>, Vec<usize>) = (0..state.grid.height())
        .partition(|row| target.feeds(&state.grid.rows[*row][index], wanted));
    let is_mixed = no
        .iter()
        .any(|row| !state.grid.rows[*row][index].is_empty());
    let is_source = 2 * yes.len() >= target.grid.filled(wanted).dedup().count().max(1);
    (is_mixed && is_source)
        .then(|| state.condition(&yes, &no))
        .flatten()
        .filter(|(_, cost)| *cost < 6.0)
}

/// Headings that stand in rows of their own become a column.
fn headings(state: &State, target: &Target) -> Vec<Move> {
    if state.reshapings > 1 || state.grid.height() <= target.grid.height() && state.reshapings > 0 {
        return Vec::new();
    }
    let pairs = (0..state.grid.width().min(3)).cartesian_product(0..target.grid.width().min(3));
    let moves = pairs.filter_map(|(index, wanted)| {
        let (condition, cost) = marker(state, target, index, wanted)?;
        let formula = condition
            .clone()
            .then(Function::If, [Formula::column(&state.grid.names[index])])
            .then(Function::FillDown, []);
        let add = state.step(AddColumn {
            name: state.unused_name("heading"),
            formula,
            place: Place::First,
            ..AddColumn::default()
        });
        let remove = state.step(Filter {
            remove: true,
            condition,
            ..Filter::default()
        });
        Some([
            Move::tidying(vec![add.clone(), remove], 2.5 + 0.5 * cost),
            Move::tidying(vec![add], 2.5 + 0.5 * cost),
        ])
    });
    moves.flatten().collect()
}

fn headers(state: &State, target: &Target) -> Vec<Move> {
    let (grid, mut found) = (&state.grid, Vec::new());
    for (row, cells) in grid
        .rows
        .iter()
        .enumerate()
        .take(4)
        .filter(|(row, _)| row + 1 < grid.height())
    {
        let names = cells
            .iter()
            .filter(|cell| target.grid.names.contains(cell))
            .count();
        if 2 * names >= target.grid.width()
            || row == 0 && state.reshapings == 0 && !grid.names.iter().any(|name| target.has(name))
        {
            found.push(Move::tidying(
                vec![state.step(PromoteHeader { row: row + 1 })],
                if 2 * names >= target.grid.width() {
                    0.8
                } else {
                    2.2
                },
            ));
        }
    }
    let Some(first) = target.grid.rows.first() else {
        return found;
    };
    if 2 * first
        .iter()
        .filter(|cell| grid.names.contains(cell))
        .count()
        >= first.iter().filter(|cell| !cell.is_empty()).count().max(1)
    {
        let mut steps = vec![state.step(DemoteHeader {})];
        let corner: Vec<usize> = grid
            .names
            .iter()
            .positions(|name| !first.contains(name) && !state.unsteady.contains(name))
            .map(|index| index + 1)
            .collect();
        if !corner.is_empty() && first.iter().any(String::is_empty) {
            let blank = state.step(SetColumns {
                columns: Columns::Positions(corner),
                formula: Formula::BLANK,
                ..SetColumns::default()
            });
            steps.push(blank.only_where(
                Formula::call(Function::Row, []).then(Function::Equal, [Formula::count(1)]),
            ));
        }
        found.push(Move::tidying(steps, 0.8));
    }
    found
}

fn sorts(state: &State, target: &Target) -> Vec<Move> {
    let (grid, wanted) = (&state.grid, &target.grid);
    let is_shuffled = |index: &usize| {
        let holds = |other: usize| {
            wanted
                .column(other)
                .all(|cell| grid.column(*index).contains(&cell))
        };
        let in_order = |other: usize| {
            let mut cells = grid.column(*index);
            wanted.column(other).all(|cell| cells.contains(&cell))
        };
        (0..wanted.width()).any(|other| holds(other) && !in_order(other))
    };
    if grid.height() < wanted.height() || !(0..grid.width()).any(|index| is_shuffled(&index)) {
        return Vec::new();
    }
    let keys = grid
        .names
        .iter()
        .take(MOST_COLUMNS)
        .cartesian_product([(false, 2.5), (true, 2.8)]);
    keys.map(|(name, (descending, cost))| {
        Move::tidying(
            vec![state.step(Sort {
                by: vec![SortKey::new(name, descending)],
            })],
            cost,
        )
    })
    .collect()
}
