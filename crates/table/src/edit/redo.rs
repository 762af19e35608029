//! Makes a list of hand edits again, on a table that earlier steps may have left otherwise.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use reins_script::{RowChange, RowEdit};

use super::typing::apply_patch;
use crate::{Found, Patch, Table};

/// A table after a list of edits, and what became of each.
pub struct Redone {
    pub table: Table,
    /// For each edit, the rows that it reached in the table as it was.
    pub found: Vec<Found>,
    pub cells_changed: usize,
}

/// An edit whose row is gone is left out, and so is a cell whose column is.
pub fn redo(table: &Table, edits: &[RowEdit]) -> Redone {
    let keys = edits
        .iter()
        .filter_map(|edit| edit.row.as_ref())
        .collect_vec();
    let mut of_keys = table.find_rows(&keys).into_iter();
    let find = |edit: &RowEdit| match edit.row.as_ref().and_then(|_| of_keys.next()) {
        Some(Found::Rows(rows)) if is_for_all(table, &rows, &edit.change) => Found::Rows(rows),
        Some(absent @ Found::NotInFile(_)) => absent,
        _ => Found::Rows(Vec::new()),
    };
    let found = edits.iter().map(find).collect_vec();
    // As in the grid, a new row has a number past the end.
    let height = table.height() as u32;
    let mut new_numbers = height..;
    let mut changes: Vec<(u32, &RowChange)> = Vec::new();
    for (edit, found) in edits.iter().zip(&found) {
        match (&edit.row, found) {
            (None, _) => changes.extend(new_numbers.next().map(|row| (row, &edit.change))),
            (_, Found::Rows(rows)) => changes.extend(rows.iter().map(|row| (*row, &edit.change))),
            (_, Found::NotInFile(_)) => {}
        }
    }
    let (arranged, positions) = arrange(table, &changes);
    let mut patches: BTreeMap<usize, Patch> = BTreeMap::new();
    let mut cells_changed = 0;
    for (row, change) in changes.iter().filter(|(_, change)| !change.remove) {
        for (name, cell) in &change.set {
            let is_new = |at: &usize| table.columns()[*at].cell(*row as usize) != *cell;
            if let Some(at) = table.position(name).filter(is_new) {
                let position = positions.get(row).unwrap_or(row);
                patches
                    .entry(at)
                    .or_default()
                    .insert(*position, cell.clone());
                cells_changed += usize::from(*row < height);
            }
        }
    }
    let typed = patches
        .into_iter()
        .map(|(at, patch)| apply_patch(arranged.columns()[at].clone(), patch));
    Redone {
        table: arranged.clone().with(typed),
        found,
        cells_changed,
    }
}

/// A step may repeat a record that was one row when it was edited. What was typed then holds for
/// all its rows only if it goes over cells that they share.
fn is_for_all(table: &Table, rows: &[u32], change: &RowChange) -> bool {
    let columns = change
        .set
        .iter()
        .filter_map(|(name, _)| table.position(name));
    let mut columns = columns.map(|at| &table.columns()[at]);
    columns.all(|column| {
        rows.iter()
            .map(|row| column.cell(*row as usize))
            .all_equal()
    })
}

/// The table with rows removed, moved and added, and the new positions of the rows in `changes`.
fn arrange(table: &Table, changes: &[(u32, &RowChange)]) -> (Table, HashMap<u32, u32>) {
    let height = table.height() as u32;
    let leaves =
        |(row, change): &&(u32, &RowChange)| change.remove || change.at.is_some() || *row >= height;
    let taken_out: HashSet<u32> = changes.iter().filter(leaves).map(|(row, _)| *row).collect();
    if taken_out.is_empty() {
        return (table.clone(), HashMap::default());
    }
    let placed = changes
        .iter()
        .filter(leaves)
        .filter(|(_, change)| !change.remove);
    let placed = placed.map(|(row, change)| (change.at.unwrap_or(usize::MAX), *row));
    let mut staying = (0..height).filter(|row| !taken_out.contains(row));
    let mut order = Vec::with_capacity(table.height());
    for (at, row) in placed.sorted().unique_by(|(_, row)| *row) {
        order.extend(staying.by_ref().take(at.saturating_sub(order.len() + 1)));
        order.push(row);
    }
    order.extend(staying);
    let edited: HashSet<u32> = changes.iter().map(|(row, _)| *row).collect();
    let positions = order
        .iter()
        .copied()
        .zip(0..)
        .filter(|(row, _)| edited.contains(row));
    let rows = order.iter().map(|row| (*row < height).then_some(*row));
    (table.take_or_blank(rows), positions.collect())
}
