//! The last steps, once every wanted row lies in one row: filter, compute, arrange and name.

use itertools::Itertools;
use reins_script::plan::numbered_column;
use reins_script::steps::{
    AddColumn, DropColumns, Filter, InsertColumn, KeepColumns, MoveColumns, NewName, Rename,
    RenameBy,
};
use reins_script::{Columns, Formula, Function, Place, Step};

use super::alignment::{Alignment, Origin, is_made_of};
use super::grid::Target;
use super::state::{Move, State};
use super::tidying::{without_empty_rows, without_first_rows};
use crate::rules;

const COMPUTED: f32 = 4.0;
/// The cost of taking the wanted rows for just the first of the result.
const UNSHOWN_ROWS: f32 = 5.5;

/// The least that finishing can cost, and whether it takes a search for formulas.
pub fn estimate(state: &State, target: &Target, alignment: &Alignment) -> (f32, bool) {
    let wanted = &target.grid;
    let of = |(index, origin): (usize, &Origin)| match origin {
        Origin::Column(_) => 0.0,
        Origin::Blank | Origin::Part(_) => 2.0,
        Origin::Computed
            if alignment
                .rows
                .iter()
                .zip(wanted.column(index))
                .all(|(row, cell)| is_made_of(cell, &state.grid.rows[*row])) =>
        {
            COMPUTED
        }
        // Cells that stand elsewhere in the table are more likely moved than computed.
        Origin::Computed
            if wanted
                .filled(index)
                .all(|cell| state.grid.rows.iter().flatten().any(|own| own == cell)) =>
        {
            30.0
        }
        Origin::Computed => COMPUTED * (1.5 + state.reshapings as f32),
    };
    let filter = if alignment.rows.len() < state.grid.height() && !target.is_start {
        1.0
    } else {
        0.0
    };
    (
        filter + alignment.columns.iter().enumerate().map(of).sum::<f32>(),
        alignment.columns.contains(&Origin::Computed),
    )
}

/// The ways to finish. They differ in what becomes of the rows that are not shown.
pub fn moves(state: &State, target: &Target, alignment: &Alignment) -> Vec<Move> {
    let filters = filters(state, target, &alignment.rows);
    let Some((steps, cost)) = filters
        .first()
        .and_then(|_| columns(state, target, alignment))
    else {
        return Vec::new();
    };
    let least = estimate(state, target, alignment).0;
    filters
        .into_iter()
        .map(|(filter, own)| Move::tidying([filter, steps.clone()].concat(), least + own + cost))
        .collect()
}

fn filters(state: &State, target: &Target, kept: &[usize]) -> Vec<(Vec<Step>, f32)> {
    let shown = kept.last().map_or(0, |last| last + 1);
    let dropped = |end: usize| (0..end).filter(|row| !kept.contains(row)).collect_vec();
    let whole = filter(state, kept, &dropped(state.grid.height()));
    if shown == state.grid.height() {
        return whole.into_iter().collect();
    }
    let start = filter(state, kept, &dropped(shown));
    // Any last rows have something that sets them apart.
    let by_chance =
        dropped(shown).is_empty() && whole.as_ref().is_some_and(|(_, cost)| *cost > 1.0);
    let whole = whole
        .filter(|_| !target.is_start)
        .map(|(steps, cost)| (steps, cost + if by_chance { UNSHOWN_ROWS } else { 0.0 }));
    whole
        .into_iter()
        .chain(start.map(|(steps, cost)| {
            (
                steps,
                cost + if target.is_start { 0.0 } else { UNSHOWN_ROWS },
            )
        }))
        .collect()
}

fn filter(state: &State, kept: &[usize], dropped: &[usize]) -> Option<(Vec<Step>, f32)> {
    let is_empty = |row: &usize| state.grid.rows[*row].iter().all(String::is_empty);
    let leading = kept.first().copied().unwrap_or(0);
    if dropped.is_empty() {
        return Some((Vec::new(), 0.0));
    } else if dropped.iter().all(is_empty) && !kept.iter().any(is_empty) {
        return Some((vec![without_empty_rows(state)], 0.0));
    }
    let step = |remove: bool, condition: Formula| {
        state.step(Filter {
            remove,
            condition,
            ..Filter::default()
        })
    };
    let by_content = |dropped: &[usize]| {
        let removing = state
            .condition(dropped, kept)
            .map(|(condition, cost)| (step(true, condition), cost));
        let keeping = state
            .condition(kept, dropped)
            .map(|(condition, cost)| (step(false, condition), cost + 0.3));
        removing
            .into_iter()
            .chain(keeping)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(step, cost)| (step, 0.8 * cost - 0.3))
    };
    let mut found: Vec<(Vec<Step>, f32)> = by_content(dropped)
        .map(|(step, cost)| (vec![step], cost))
        .into_iter()
        .collect();
    if dropped.len() == leading {
        found.push((vec![without_first_rows(state, leading)], 0.9));
    } else if leading > 0 {
        found.extend(
            by_content(&dropped[leading..])
                .map(|(step, cost)| (vec![without_first_rows(state, leading), step], cost + 1.8)),
        );
    }
    if let Ok(period @ 2..) = kept
        .iter()
        .tuple_windows()
        .map(|(a, b)| b - a)
        .all_equal_value()
        && dropped.iter().all(|row| row % period != leading % period)
    {
        let turn = Formula::call(Function::Row, [])
            .then(Function::Mod, [Formula::count(period)])
            .then(Function::Equal, [Formula::count((leading + 1) % period)]);
        found.push((vec![step(false, turn)], 3.0));
    }
    found.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The steps that make, arrange and name the wanted columns.
fn columns(state: &State, target: &Target, alignment: &Alignment) -> Option<(Vec<Step>, f32)> {
    let (mut steps, mut cost, mut chosen) = (Vec::new(), 0.0, Vec::<String>::new());
    let mut present = state.grid.names.clone();
    for (index, origin) in alignment.columns.iter().enumerate() {
        if let Origin::Column(own) = origin
            && !chosen.contains(&state.grid.names[*own])
        {
            chosen.push(state.grid.names[*own].clone());
            continue;
        }
        let name = reins_script::wording::unused(&target.grid.names[index], |name| {
            present.iter().any(|known| known == name)
        });
        let (formula, own) = formula(state, target, alignment, index, &name)?;
        let place = place(state, &chosen, &alignment.columns[index..]);
        let names = place.arrange(
            present.iter().map(String::as_str),
            std::slice::from_ref(&name),
        );
        present = names.into_iter().map(str::to_owned).collect();
        steps.push(match formula == Formula::BLANK {
            true => state.step(InsertColumn {
                name: name.clone(),
                place,
            }),
            false => state.step(AddColumn {
                name: name.clone(),
                formula,
                place,
                ..AddColumn::default()
            }),
        });
        cost += own;
        chosen.push(name);
    }
    let (arranging, own) = arrange_columns(state, &present, &chosen);
    Some((
        [steps, arranging, rename_columns(state, target, &chosen)].concat(),
        cost + own,
    ))
}

/// A new column goes where it is wanted, unless only new ones follow it.
fn place(state: &State, chosen: &[String], rest: &[Origin]) -> Place {
    let is_amid = rest
        .iter()
        .any(|origin| matches!(origin, Origin::Column(_)));
    match chosen.last() {
        None if is_amid => Place::First,
        Some(last) if is_amid && !state.unsteady.contains(last) => Place::After(last.clone()),
        _ => Place::Last,
    }
}

fn formula(
    state: &State,
    target: &Target,
    alignment: &Alignment,
    index: usize,
    name: &str,
) -> Option<(Formula, f32)> {
    let cells = || {
        alignment
            .rows
            .iter()
            .copied()
            .zip(target.grid.column(index))
    };
    match alignment.columns[index] {
        Origin::Blank => Some((Formula::BLANK, 0.0)),
        Origin::Column(own) => Some((Formula::column(&state.grid.names[own]), 2.0)),
        Origin::Part(own) => {
            let yes = cells()
                .filter(|(_, cell)| !cell.is_empty())
                .map(|(row, _)| row)
                .collect_vec();
            let no = cells()
                .filter(|(row, cell)| cell.is_empty() && !state.grid.rows[*row][own].is_empty())
                .map(|(row, _)| row)
                .collect_vec();
            state.condition(&yes, &no).map(|(condition, cost)| {
                (
                    condition.then(Function::If, [Formula::column(&state.grid.names[own])]),
                    0.2 * cost,
                )
            })
        }
        Origin::Computed => {
            let table = state
                .table
                .take(alignment.rows.iter().map(|row| *row as u32).collect());
            let (examples, blanks): (Vec<_>, Vec<_>) = target
                .grid
                .column(index)
                .map(str::to_owned)
                .enumerate()
                .partition(|(_, cell)| !cell.is_empty());
            let blanks = blanks.into_iter().map(|(row, _)| row).collect_vec();
            let rules = rules::learn(&table, name, false, &examples)
                .into_iter()
                .map(|rule| (rule.guarded(), 0.15 * rule.cost));
            rules.into_iter().find(|(formula, _)| {
                rules::cells_at(&table, formula, &blanks)
                    .is_some_and(|cells| cells.iter().all(reins_script::Value::is_blank))
            })
        }
    }
}

/// Steps name as few of the unsteady columns as they can.
fn arrange_columns(state: &State, present: &[String], chosen: &[String]) -> (Vec<Step>, f32) {
    let (kept, unwanted): (Vec<&String>, Vec<&String>) =
        present.iter().partition(|name| chosen.contains(name));
    let in_order = kept.iter().copied().eq(chosen);
    let is_unsteady = |name: &&String| state.unsteady.contains(name);
    let drop = (!unwanted.is_empty()).then(|| {
        state.step(DropColumns {
            columns: Columns::named(unwanted.iter().copied()),
        })
    });
    let risk = if unwanted.iter().any(is_unsteady) {
        2.0
    } else {
        0.0
    } + if unwanted.is_empty() { 0.0 } else { 0.4 };
    if in_order && (unwanted.len() <= kept.len() || !state.unsteady.is_empty()) {
        return (drop.into_iter().collect(), risk);
    }
    let steady = chosen.iter().take_while(|name| !is_unsteady(name)).count();
    if steady < chosen.len()
        && kept
            .iter()
            .copied()
            .filter(|name| !chosen[..steady].contains(name))
            .eq(&chosen[steady..])
    {
        let first = state.step(MoveColumns {
            columns: Columns::named(&chosen[..steady]),
            place: Place::First,
        });
        return (drop.into_iter().chain([first]).collect(), risk + 0.5);
    }
    let risk = if steady < chosen.len() { 3.0 } else { 0.4 };
    (
        vec![state.step(KeepColumns {
            columns: Columns::named(chosen),
        })],
        risk + if in_order { 0.0 } else { 0.3 },
    )
}

fn rename_columns(state: &State, target: &Target, chosen: &[String]) -> Vec<Step> {
    let wanted = &target.grid.names;
    let numbered = |prefix: &str| {
        (1..)
            .zip(wanted)
            .all(|(position, name)| *name == format!("{prefix}{position}"))
    };
    if chosen == wanted
        || (1..)
            .zip(wanted)
            .all(|(position, name)| *name == numbered_column(position))
    {
        return Vec::new();
    }
    if let Some(prefix) = wanted[0]
        .strip_suffix('1')
        .filter(|prefix| numbered(prefix))
    {
        return vec![state.step(RenameBy {
            columns: Columns::All,
            formula:
                Formula::value(prefix).then(Function::Ampersand, [Formula::column("position")]),
        })];
    }
    let names = chosen
        .iter()
        .zip(wanted)
        .filter(|(from, to)| from != to)
        .map(|(from, to)| NewName {
            from: from.clone(),
            to: to.clone(),
        });
    vec![state.step(Rename {
        names: names.collect(),
    })]
}
