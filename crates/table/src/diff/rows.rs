//! Which rows of two versions are the same row.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::NONE;
use crate::{Column, Table};

/// How many waiting rows are looked through for one that is like a row without an identity.
const LOOK_AHEAD: usize = 32;

fn shared_columns<'a>(before: &'a Table, after: &'a Table) -> Vec<(&'a Column, &'a Column)> {
    let pair = |old: &'a Column| Some((old, &after.columns()[after.position(old.name())?]));
    before.columns().iter().filter_map(pair).collect()
}

/// Tells whether two rows agree in at least half of the columns in which both have a cell.
fn compare_rows<'a>(before: &'a Table, after: &'a Table) -> impl Fn(usize, usize) -> bool + 'a {
    let shared = shared_columns(before, after);
    move |old_row, new_row| {
        let cells = shared
            .iter()
            .map(|(old, new)| (old.cell(old_row), new.cell(new_row)));
        let filled = cells.filter(|(old, new)| !old.is_empty() && !new.is_empty());
        filled
            .map(|(old, new)| if old == new { 1 } else { -1 })
            .sum::<i64>()
            >= 0
    }
}

/// For each row of `after`, its position in `before`. Rows that share an identity pair up in order.
pub(super) fn match_rows(before: &Table, after: &Table) -> Vec<u32> {
    if before.shares_rows_with(after) {
        return (0..after.height() as u32).collect();
    }
    let ids = || (0..before.height()).map(|row| before.row_id(row));
    // The rows of each identity, as a linked list.
    let mut first = vec![NONE; ids().flatten().max().map_or(0, |id| id as usize + 1)];
    let mut next = vec![NONE; before.height()];
    for (row, id) in ids().enumerate().rev() {
        if let Some(id) = id {
            next[row] = std::mem::replace(&mut first[id as usize], row as u32);
        }
    }
    let find = |row: usize| match after.row_id(row).and_then(|id| first.get_mut(id as usize)) {
        Some(first) if *first != NONE => std::mem::replace(first, next[*first as usize]),
        _ => NONE,
    };
    let mut matches: Vec<u32> = (0..after.height()).map(find).collect();
    match_added_rows(before, after, &mut matches);
    matches
}

/// Rows that steps or edits added have no identity. They pair up if they hold the same cells, and
/// else with a like row that comes soon after the last pair.
fn match_added_rows(before: &Table, after: &Table, matches: &mut [u32]) {
    let added = |table: &Table| {
        (0..table.height())
            .filter(|row| table.row_id(*row).is_none())
            .collect::<Vec<_>>()
    };
    let (old, new) = (added(before), added(after));
    if old.is_empty() {
        return;
    }
    let (old_columns, new_columns): (Vec<_>, Vec<_>) =
        shared_columns(before, after).into_iter().unzip();
    let content = |columns: &[&Column], row: usize| {
        columns.iter().fold(0, |so_far: u64, column| {
            FixedState::default().hash_one((so_far, column.cell(row)))
        })
    };
    let mut by_content: HashMap<u64, Vec<usize>> = HashMap::default();
    for (index, row) in old.iter().enumerate().rev() {
        by_content
            .entry(content(&old_columns, *row))
            .or_default()
            .push(index);
    }
    let same: Vec<_> = new
        .iter()
        .map(|row| by_content.get_mut(&content(&new_columns, *row))?.pop())
        .collect();
    let mut is_taken = vec![false; old.len()];
    same.iter()
        .flatten()
        .for_each(|index| is_taken[*index] = true);
    let (are_alike, mut next) = (compare_rows(before, after), 0);
    for (row, same) in new.into_iter().zip(same) {
        let mut near = (next..old.len()).take(LOOK_AHEAD);
        if let Some(index) =
            same.or_else(|| near.find(|index| !is_taken[*index] && are_alike(old[*index], row)))
        {
            (matches[row], is_taken[index], next) = (old[index] as u32, true, index + 1);
        }
    }
}

/// For each row of `before`, its position in `after`, if there is no doubt that it is the same row.
pub fn follow_rows<'a>(
    before: &'a Table,
    after: &'a Table,
) -> impl Fn(usize) -> Option<usize> + 'a {
    let mut positions = vec![NONE; before.height()];
    for (old, new) in match_rows(before, after).into_iter().zip(0..) {
        if old != NONE {
            positions[old as usize] = new;
        }
    }
    // Copies of a row share its identity, and a summary gives its rows new ones.
    let are_alike = compare_rows(before, after);
    let shared = shared_columns(before, after);
    let has_moved = !before.shares_rows_with(after);
    move |row| {
        let new = *positions.get(row).filter(|new| **new != NONE)? as usize;
        let agreeing =
            |at: usize| (shared.iter().filter(|(a, b)| a.cell(row) == b.cell(at))).count();
        let own = agreeing(new);
        let has_no_rival =
            || own == shared.len() || (0..after.height()).all(|at| at == new || agreeing(at) < own);
        (are_alike(row, new) && (!has_moved || has_no_rival())).then_some(new)
    }
}

/// For each row, whether it is outside the longest run of rows that kept their order.
pub(super) fn find_moved(matches: &[u32]) -> Vec<bool> {
    let kept = || (0u32..).zip(matches).filter(|(_, old)| **old != NONE);
    if kept().map(|(_, old)| old).is_sorted() {
        return vec![false; matches.len()];
    }
    let (mut ends, mut previous) = (Vec::<u32>::new(), vec![NONE; matches.len()]);
    for (row, old) in kept() {
        let length = ends.partition_point(|end| matches[*end as usize] < *old);
        previous[row as usize] = length.checked_sub(1).map_or(NONE, |shorter| ends[shorter]);
        match ends.get_mut(length) {
            Some(end) => *end = row,
            None => ends.push(row),
        }
    }
    let mut is_moved: Vec<bool> = matches.iter().map(|old| *old != NONE).collect();
    let back = |row: &u32| Some(previous[*row as usize]).filter(|row| *row != NONE);
    for row in std::iter::successors(ends.last().copied(), back) {
        is_moved[row as usize] = false;
    }
    is_moved
}
