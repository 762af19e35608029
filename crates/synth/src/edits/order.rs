//! Rows that were moved: the start of a sort.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use itertools::Itertools;
use reins_script::steps::{MoveRow, Sort};
use reins_script::{SortKey, Step, Type};
use reins_table::Column;

use super::scene::{Reading, Scene};
use super::trace::Row;

const MOST_PAIRED: usize = 10;

#[derive(Clone, Copy)]
struct Key<'a> {
    column: &'a Column,
    descending: bool,
}

fn compare(keys: &[Key<'_>], a: usize, b: usize) -> Ordering {
    let by = |key: &Key<'_>| {
        let (a, b) = (key.column.value(a), key.column.value(b));
        if key.descending && !a.is_blank() && !b.is_blank() {
            b.order(&a)
        } else {
            a.order(&b)
        }
    };
    keys.iter()
        .map(by)
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

pub fn readings(scene: &Scene<'_>) -> Vec<Reading> {
    let mut place = vec![None; scene.trace.before.height()];
    scene
        .positions(|_| true)
        .into_iter()
        .for_each(|(row, id)| place[id as usize] = Some(row));
    let original = scene.trace.rows.iter().filter_map(|row| {
        if let Row::Original(id) = row {
            Some((place[*id as usize]?, *id))
        } else {
            None
        }
    });
    // The present rows, in the order that the person left them in.
    let (wanted, ids): (Vec<usize>, Vec<u32>) = original.unzip();
    let moved: Vec<usize> = ids
        .iter()
        .positions(|id| scene.trace.moved_rows.contains(id))
        .collect();
    if wanted.is_sorted() || moved.is_empty() {
        return Vec::new();
    }
    let literal = Reading::literal(
        moves(scene, &wanted, &moved),
        moved.len(),
        ["this row", "these rows"],
        if moved.len() == 1 { 6.0 } else { 12.0 },
    );
    if !scene.learning {
        return vec![literal];
    }
    let keys: Vec<Key<'_>> = scene
        .table
        .columns()
        .iter()
        .cartesian_product([false, true])
        .map(|(column, descending)| Key { column, descending })
        .collect();
    let mut found: Vec<(Vec<Key<'_>>, f32)> = keys
        .iter()
        .filter_map(|key| Some((vec![*key], evidence(&[*key], &wanted, &moved)?)))
        .collect();
    let has_ties = |key: &Key<'_>| {
        !wanted
            .iter()
            .take(200)
            .map(|row| key.column.cell(*row))
            .all_unique()
    };
    let firsts = found
        .iter()
        .filter(|(first, _)| has_ties(&first[0]))
        .take(3)
        .map(|(first, _)| first[0])
        .collect_vec();
    let pairs = firsts
        .into_iter()
        .cartesian_product(keys.iter().take(2 * MOST_PAIRED))
        .filter(|(first, second)| first.column.name() != second.column.name());
    found.extend(pairs.filter_map(|(first, second)| {
        Some((
            vec![first, *second],
            2.5 + evidence(&[first, *second], &wanted, &moved)?,
        ))
    }));
    let reading = |(keys, cost): (Vec<Key<'_>>, f32)| {
        let steps = vec![
            scene.step(Sort {
                by: keys
                    .iter()
                    .map(|key| SortKey::new(key.column.name(), key.descending))
                    .collect(),
            }),
        ];
        let result = foldhash::fast::FixedState::default().hash_one(
            keys.iter()
                .map(|key| (key.column.name(), key.descending))
                .collect_vec(),
        );
        Reading {
            result,
            ..Reading::rule(steps, cost)
        }
    };
    found.into_iter().map(reading).chain([literal]).collect()
}

/// What it costs to believe that the moves begin this sort; `None` if they go against it.
fn evidence(keys: &[Key<'_>], wanted: &[usize], moved: &[usize]) -> Option<f32> {
    let in_order = |a: &usize, b: &usize| compare(keys, *a, *b).is_le();
    let (top, bottom) = (&wanted[..=*moved.last()?], &wanted[*moved.first()?..]);
    let leads = top.is_sorted_by(in_order)
        && wanted[top.len()..]
            .iter()
            .all(|row| in_order(&top[top.len() - 1], row));
    let trails = bottom.is_sorted_by(in_order)
        && wanted[..moved[0]]
            .iter()
            .all(|row| in_order(row, &bottom[0]));
    let begun = &wanted[..(top.len() + 1).min(wanted.len())];
    let (cost, shown) = match () {
        () if leads && wanted.is_sorted_by(in_order) => (0.5, wanted),
        () if leads => (2.5, top),
        () if trails => (3.5, bottom),
        () if begun.len() > 2 && begun.is_sorted_by(in_order) => (7.0, begun),
        () => return None,
    };
    // A sort keeps ties in their order, so ties that changed places speak for another key.
    let swapped_ties = shown
        .iter()
        .tuple_windows()
        .any(|(a, b)| a > b && compare(keys, *a, *b).is_eq());
    let is_level = wanted
        .iter()
        .all(|row| compare(keys, wanted[0], *row).is_eq());
    let tied = wanted.get(top.len()..).is_some_and(|rest| {
        rest.iter()
            .take(1000)
            .any(|row| compare(keys, top[top.len() - 1], *row).is_eq())
    });
    let habit = match (keys[0].column.kind(), keys[0].descending) {
        (Type::Text, true) => 1.5,
        (Type::Text, false) => 0.3,
        _ => 0.0,
    };
    (!is_level).then_some(
        cost + habit + if swapped_ties { 4.0 } else { 0.0 } + if tied { 0.7 } else { 0.0 },
    )
}

/// Puts each moved row after the row that it now follows.
fn moves(scene: &Scene<'_>, wanted: &[usize], moved: &[usize]) -> Vec<Step> {
    let mut order: Vec<usize> = (0..scene.table.height()).collect();
    let mut steps = Vec::new();
    for index in moved {
        let Some(from) = order.iter().position(|row| *row == wanted[*index]) else {
            continue;
        };
        let table = scene
            .table
            .take(order.iter().map(|row| *row as u32).collect());
        let found = Scene {
            table: &table,
            ..*scene
        }
        .locate(&[from], None)
        .remove(0);
        order.remove(from);
        let to = index
            .checked_sub(1)
            .and_then(|before| order.iter().position(|row| *row == wanted[before]))
            .map_or(0, |before| before + 1);
        order.insert(to, wanted[*index]);
        steps.extend((to != from).then(|| {
            scene.step(MoveRow {
                row: found,
                to: to + 1,
            })
        }));
    }
    steps
}
