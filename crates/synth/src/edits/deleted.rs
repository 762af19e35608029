//! Rows that were deleted: a filter, blanks or duplicates.

use std::hash::BuildHasher;

use itertools::Itertools;
use reins_script::steps::{Dedupe, DeleteRow, DropSparse, Filter, Survivor};
use reins_script::{Amount, Columns, Formula, Step, Type};
use reins_table::Column;

use super::scene::{Reading, Scene, skipped_rows};
use crate::formula::{Term, words};

const MOST_CONDITIONS: usize = 14;

/// Values that mark a row as one to get rid of.
const UNWANTED: &[&str] = &[
    "cancelled",
    "canceled",
    "closed",
    "deleted",
    "discontinued",
    "draft",
    "dummy",
    "duplicate",
    "error",
    "expired",
    "failed",
    "inactive",
    "invalid",
    "n/a",
    "refunded",
    "rejected",
    "returned",
    "spam",
    "subtotal",
    "test",
    "total",
    "unknown",
    "void",
    "withdrawn",
];

pub fn readings(scene: &Scene<'_>) -> Vec<Reading> {
    let rows: Vec<usize> = scene
        .positions(|id| scene.trace.deleted_rows.contains(&id))
        .into_iter()
        .map(|(row, _)| row)
        .collect();
    if rows.is_empty() {
        return Vec::new();
    }
    // From the bottom up, so that a row which is found by its position is still there.
    let steps = scene
        .locate(&rows, None)
        .into_iter()
        .rev()
        .map(|row| scene.step(DeleteRow { row }))
        .collect();
    let literal = Reading::literal(
        steps,
        rows.len(),
        ["this row", "these rows"],
        [3.9, 9.0].get(rows.len() - 1).copied().unwrap_or(16.0),
    );
    if !scene.learning {
        return vec![literal];
    }
    let passed = skipped_rows(&rows);
    let filter = |(condition, cost): (Formula, f32)| {
        (
            scene.step(Filter {
                remove: true,
                condition,
                ..Filter::default()
            }),
            cost,
        )
    };
    let rules = conditions(scene, &rows, &passed)
        .into_iter()
        .map(filter)
        .chain(dedupe_steps(scene, &rows))
        .chain(sparse_row_steps(scene, &rows));
    rules
        .filter_map(|(step, cost)| confirm_reading(scene, &rows, &passed, step, cost))
        .chain([literal])
        .collect()
}

/// Conditions that pick these rows: those that spare the rows passed over, and a few plain ones that do not.
pub fn conditions(scene: &Scene<'_>, rows: &[usize], passed: &[usize]) -> Vec<(Formula, f32)> {
    let next = rows
        .last()
        .map(|last| last + 1)
        .filter(|next| passed.is_empty() && *next < scene.table.height());
    let strict = scene
        .conditions(rows, &passed.iter().copied().chain(next).collect_vec())
        .into_iter()
        .take(MOST_CONDITIONS);
    let rated = |term: Term| {
        let text = term.formula.to_string().to_lowercase();
        let is_marked = text.split('"').skip(1).step_by(2).any(|value| {
            UNWANTED.contains(&value) || words(value).any(|word| UNWANTED.contains(&word))
        });
        // Any one row has some value in common with others.
        let chance = if rows.len() == 1 && term.cost > 1.0 {
            2.0
        } else {
            0.0
        };
        (
            term.formula,
            term.cost + if is_marked { -0.8 } else { chance },
        )
    };
    strict
        .chain(scene.conditions(rows, &[]).into_iter().take(4))
        .map(rated)
        .unique_by(|(formula, _)| formula.to_string())
        .collect()
}

fn dedupe_steps(scene: &Scene<'_>, rows: &[usize]) -> Vec<(Step, f32)> {
    let (first, columns) = (rows[0], scene.table.columns());
    let has_twin = |column: &&Column| {
        column
            .text()
            .iter()
            .filter(|cell| cell.is_some() && *cell == column.text().get(first))
            .nth(1)
            .is_some()
    };
    let repeated: Vec<&Column> = columns.iter().filter(has_twin).collect();
    // The fewer values a column repeats, the more it looks like a key.
    let keys = repeated.iter().take(12).map(|column| {
        let different = column.text().iter().take(5000).unique().count() as f32
            / column.len().clamp(1, 5000) as f32;
        (
            Columns::named([column.name()]),
            1.5 + 8.0 * (1.0 - different).powi(2)
                + if column.kind() == Type::Text {
                    0.0
                } else {
                    1.0
                },
        )
    });
    let all_but_first = (repeated.len() > 1 && repeated.len() + 1 >= columns.len()).then(|| {
        (
            Columns::named(repeated.iter().map(|column| column.name())),
            1.0,
        )
    });
    let pairs = repeated
        .iter()
        .take(4)
        .array_combinations()
        .map(|[a, b]| (Columns::named([a.name(), b.name()]), 4.5));
    let keys = (!repeated.is_empty())
        .then_some((Columns::All, 0.2))
        .into_iter()
        .chain(all_but_first)
        .chain(keys)
        .chain(pairs);
    let survivors = keys.cartesian_product([(Survivor::First, 0.0), (Survivor::Last, 0.8)]);
    survivors
        .map(|((columns, cost), (keep, more))| (scene.step(Dedupe { columns, keep }), cost + more))
        .collect()
}

fn sparse_row_steps(scene: &Scene<'_>, rows: &[usize]) -> Vec<(Step, f32)> {
    let blanks = |row: &usize| {
        scene
            .table
            .columns()
            .iter()
            .filter(|column| column.value(*row).is_blank())
            .count()
    };
    let fewest = rows.iter().map(blanks).min().unwrap_or(0);
    let step = |limit: Amount| {
        scene.step(DropSparse {
            at_least: true,
            limit,
            columns: Columns::All,
        })
    };
    let mut found = Vec::new();
    found.extend((fewest == scene.table.width()).then(|| (step(Amount::Percent(100.into())), 0.1)));
    found.extend(
        (1..=fewest)
            .rev()
            .take(3)
            .chain([1])
            .dedup()
            .filter(|_| fewest > 0)
            .map(|count| {
                (
                    step(Amount::Count(count)),
                    if count == 1 { 2.0 } else { 2.6 },
                )
            }),
    );
    found
}

/// The reading, if it removes these rows, keeps those that the person went on to work with, and leaves some.
fn confirm_reading(
    scene: &Scene<'_>,
    rows: &[usize],
    passed: &[usize],
    step: Step,
    cost: f32,
) -> Option<Reading> {
    let steps = vec![step];
    let result = scene.after(&steps)?;
    let mut left = vec![false; scene.trace.before.height()];
    (0..result.height())
        .filter_map(|row| result.row_id(row))
        .for_each(|id| {
            left.get_mut(id as usize)
                .into_iter()
                .for_each(|left| *left = true)
        });
    let stays = |row: &&usize| {
        scene
            .table
            .row_id(**row)
            .is_none_or(|id| left.get(id as usize) == Some(&true))
    };
    if result.height() == 0
        || rows.iter().any(|row| stays(&row))
        || scene
            .trace
            .touched_rows()
            .iter()
            .any(|id| !left[*id as usize])
    {
        return None;
    }
    let disturbed = passed.len() - passed.iter().filter(stays).count();
    let removed = scene.table.height() - result.height();
    // People demonstrate on some of the rows that they mean, and seldom mean most of the table.
    let reach = if removed == rows.len() {
        2.5
    } else {
        2.0 * (removed as f32 / scene.table.height() as f32).powi(2)
    };
    let cost = cost
        + reach
        + if disturbed == 0 {
            0.0
        } else {
            3.0 + disturbed.min(5) as f32
        };
    Some(Reading {
        idle: removed == rows.len(),
        result: foldhash::fast::FixedState::default().hash_one(&left),
        ..Reading::rule(steps, cost)
    })
}
