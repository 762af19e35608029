//! Rows that were copied in, or typed.

use std::hash::BuildHasher;

use itertools::Itertools;
use reins_script::steps::{Append, Cell, CopyRows, Dedupe, InsertRow, Total, TotalRow};
use reins_script::{Columns, Formula, Step};

use super::deleted::conditions;
use super::scene::{Reading, Scene, skipped_rows};
use super::trace::Row;
use crate::trial::{agrees, fingerprint};

/// The position from 1 for the row at `index`, among the rows that are there by then; `None` at the end.
fn position(rows: &[Row], index: usize, present: impl Fn(&Row) -> bool) -> Option<usize> {
    rows[index + 1..]
        .iter()
        .any(|row| matches!(row, Row::Original(_)))
        .then(|| rows[..index].iter().filter(|row| present(row)).count() + 1)
}

/// `source` is the table with this index, which the rows came from.
pub fn copied_rows(scene: &Scene<'_>, source: &Scene<'_>, index: u32) -> Vec<Reading> {
    let all = &scene.trace.rows;
    let copies: Vec<(usize, u32)> = all
        .iter()
        .enumerate()
        .filter_map(|(at, row)| {
            if let Row::Copied(from, id) = row {
                (*from == index).then_some((at, *id))
            } else {
                None
            }
        })
        .collect();
    let found = source.positions(|id| copies.iter().any(|(_, copied)| *copied == id));
    let rows: Vec<usize> = found.iter().map(|(row, _)| *row).collect();
    let Some((first, _)) = copies.first().filter(|_| !rows.is_empty()) else {
        return Vec::new();
    };
    let at = |index: usize| position(all, index, |row| *row != Row::Typed);
    let copy = |rows: Formula, at: Option<usize>| {
        scene.step(CopyRows {
            one: true,
            from: source.name().to_owned(),
            rows,
            at,
        })
    };
    let located: Vec<(u32, Formula)> = found
        .iter()
        .map(|(_, id)| *id)
        .zip(source.locate(&rows, None))
        .collect();
    let steps = copies
        .iter()
        .filter_map(|(index, id)| {
            Some(copy(
                located.iter().find(|(own, _)| own == id)?.1.clone(),
                at(*index),
            ))
        })
        .collect();
    let literal = Reading::literal(
        steps,
        copies.len(),
        ["this row", "these rows"],
        if copies.len() == 1 { 4.2 } else { 10.0 },
    );
    if !scene.learning || source.name() == scene.name() {
        return vec![literal];
    }
    rules_for_copies(scene, source, &rows, at(*first))
        .into_iter()
        .chain([literal])
        .collect()
}

/// The rules that bring these rows of `source`, and perhaps more, to a position.
fn rules_for_copies(
    scene: &Scene<'_>,
    source: &Scene<'_>,
    rows: &[usize],
    at: Option<usize>,
) -> Vec<Reading> {
    let copy = |rows: Formula| {
        scene.step(CopyRows {
            one: false,
            from: source.name().to_owned(),
            rows,
            at,
        })
    };
    let passed = skipped_rows(rows);
    let append = match at {
        None => Step {
            tables: vec![scene.name().to_owned(), source.name().to_owned()],
            ..scene.step(Append::default())
        }
        .into_table(scene.name()),
        Some(_) => copy(Formula::value(true)),
    };
    let chosen = conditions(source, rows, &passed)
        .into_iter()
        .filter_map(|(condition, cost)| {
            let met = reins_execution::rows_where(source.table, &condition).ok()?;
            let disturbed = if passed
                .iter()
                .any(|row| met.binary_search(&(*row as u32)).is_ok())
            {
                5.0
            } else {
                0.0
            };
            let idle = if met.len() == rows.len() { 2.5 } else { 0.0 };
            Some(Reading::rule(
                vec![copy(condition)],
                cost + disturbed + idle,
            ))
        });
    let tried = |reading: Reading| {
        let least = scene.table.height() + rows.len();
        let result = scene
            .after(&reading.steps)
            .filter(|result| result.height() >= least)?;
        let columns = result
            .columns()
            .iter()
            .take(3)
            .map(fingerprint)
            .collect_vec();
        Some(Reading {
            idle: result.height() == least,
            result: foldhash::fast::FixedState::default().hash_one(columns),
            ..reading
        })
    };
    append_readings(scene, source, &append, &passed)
        .into_iter()
        .chain(chosen)
        .filter_map(tried)
        .collect()
}

/// All the rows of `source`, or those that are not there yet.
fn append_readings(
    scene: &Scene<'_>,
    source: &Scene<'_>,
    append: &Step,
    passed: &[usize],
) -> Vec<Reading> {
    let all = Reading::rule(
        vec![append.clone()],
        if passed.is_empty() { 1.0 } else { 9.0 },
    )
    .with_label(format!("Add every row of {}", source.name()));
    let key = source
        .table
        .names()
        .next()
        .filter(|key| scene.table.position(key).is_some());
    let known = |row: &usize| key.is_some_and(|key| is_known(scene, source, key, *row));
    let cost = if !passed.is_empty() && passed.iter().all(known) {
        1.5
    } else {
        6.0
    };
    let fresh = |(columns, what): (Columns, String)| {
        let steps = vec![
            append.clone(),
            scene.step(Dedupe {
                columns,
                ..Dedupe::default()
            }),
        ];
        Reading::rule(steps, cost).with_label(format!(
            "Add the rows of {} {what} not there yet",
            source.name()
        ))
    };
    let by_key = key.map(|key| (Columns::named([key]), format!("whose {key} is")));
    [all, fresh((Columns::All, "that are".to_owned()))]
        .into_iter()
        .chain(by_key.map(fresh))
        .collect()
}

fn is_known(scene: &Scene<'_>, source: &Scene<'_>, key: &str, row: usize) -> bool {
    let (Ok(own), Ok(theirs)) = (scene.table.column(key), source.table.column(key)) else {
        return false;
    };
    own.text().iter().contains(&theirs.text().get(row))
}

pub fn typed_rows(scene: &Scene<'_>) -> Vec<Reading> {
    let (all, after) = (&scene.trace.rows, &scene.trace.after);
    let cells = |row: usize| -> Vec<Cell> {
        let cells = scene
            .trace
            .columns
            .iter()
            .zip(after.columns())
            .map(|(traced, column)| Cell {
                column: traced.working.clone(),
                value: column.cell(row).into_owned(),
            });
        cells.filter(|cell| !cell.value.is_empty()).collect()
    };
    let rows: Vec<usize> = all.iter().positions(|row| *row == Row::Typed).collect();
    let steps = rows
        .iter()
        .map(|row| {
            scene.step(InsertRow {
                at: position(all, *row, |_| true),
                cells: cells(*row),
            })
        })
        .collect();
    let literal = Reading::literal(steps, rows.len(), ["this row", "these rows"], 5.0);
    match rows[..] {
        [] => Vec::new(),
        [row] if scene.learning && row + 1 == all.len() => totals(scene, &cells(row))
            .into_iter()
            .chain([literal])
            .collect(),
        _ => vec![literal],
    }
}

/// A last row that sums the table up.
fn totals(scene: &Scene<'_>, cells: &[Cell]) -> Vec<Reading> {
    let is_number = |cell: &&Cell| {
        scene
            .table
            .column(&cell.column)
            .is_ok_and(|column| column.kind().is_number())
    };
    let (numbers, labels): (Vec<&Cell>, Vec<&Cell>) = cells.iter().partition(is_number);
    let label = labels
        .first()
        .map(|cell| cell.value.clone())
        .unwrap_or_default();
    let selections = [
        (Columns::named(numbers.iter().map(|cell| &cell.column)), 2.0),
        (Columns::Numbers, 1.5),
    ];
    let reading = |(of, (columns, cost)): (Total, (Columns, f32))| {
        let steps = vec![scene.step(TotalRow {
            of,
            columns,
            label: label.clone(),
        })];
        let result = scene.after(&steps)?;
        let last = result.take(vec![result.height().checked_sub(1)? as u32]);
        let right = cells.iter().all(|cell| {
            last.column(&cell.column)
                .is_ok_and(|column| agrees(&column.cell(0), &cell.value))
        });
        right.then(|| Reading {
            result: foldhash::fast::FixedState::default().hash_one(last.to_rows()),
            ..Reading::rule(steps, cost)
        })
    };
    [Total::Sum, Total::Mean]
        .into_iter()
        .cartesian_product(selections)
        .filter(|_| !numbers.is_empty())
        .filter_map(reading)
        .collect()
}
