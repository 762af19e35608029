//! Whether two runs come to the same thing.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use reins_execution::Run;
use reins_table::{Column, Table, Tables};

use super::TriedChoice;
use crate::withholding::pad_words;

/// Of the choices with one result, the first stays.
pub(super) fn dedupe_by_result(
    tried: Vec<TriedChoice>,
    alike: fn(&Run, &Run) -> bool,
) -> Vec<TriedChoice> {
    let mut kept: Vec<TriedChoice> = Vec::new();
    for choice in tried {
        if !kept.iter().any(|known| alike(&known.run, &choice.run)) {
            kept.push(choice);
        }
    }
    kept
}

pub(super) fn same_result(ours: &Run, theirs: &Run) -> bool {
    same_tables(ours, theirs, same_cells)
}

pub(super) fn same_result_in_any_order(ours: &Run, theirs: &Run) -> bool {
    same_tables(ours, theirs, |ours, theirs| {
        same_cells(ours, theirs) || row_hashes(ours) == row_hashes(theirs)
    })
}

/// Like `same_result`, but for what the request leaves to whoever writes the steps: the tables on
/// the way, and the names and places of new columns.
pub(crate) fn same_in_substance(start: &Tables, request: &str, ours: &Run, theirs: &Run) -> bool {
    let known: HashSet<&str> = start.iter().flat_map(|(_, table)| table.names()).collect();
    let request = pad_words(request);
    let is_fixed = |column: &&Column| {
        known.contains(column.name()) || request.contains(&pad_words(column.name()))
    };
    let alike = |ours: &Table, theirs: &Table| {
        let [ours_sorted, theirs_sorted] = [ours, theirs].map(|table| {
            let (fixed, free): (Vec<&Column>, Vec<&Column>) =
                table.columns().iter().partition(is_fixed);
            let names: Vec<String> = fixed
                .iter()
                .map(|column| column.name().to_owned())
                .collect();
            (
                names,
                table.with_columns(fixed.into_iter().chain(free).cloned().collect()),
            )
        });
        (ours.height(), ours.width()) == (theirs.height(), theirs.width())
            && ours_sorted.0 == theirs_sorted.0
            && same_cells(&ours_sorted.1, &theirs_sorted.1)
    };
    let (Some(our_final), Some(their_final)) = (ours.final_table(), theirs.final_table()) else {
        return false;
    };
    let is_alike = |name: &str| match (ours.tables.get(name), theirs.tables.get(name)) {
        (Some(ours), Some(theirs)) => alike(ours, theirs),
        (ours, theirs) => ours.is_none() && theirs.is_none(),
    };
    alike(our_final.1, their_final.1) && start.names().all(is_alike)
}

fn same_tables(ours: &Run, theirs: &Run, alike: impl Fn(&Table, &Table) -> bool) -> bool {
    let has_twin = |(name, table): (&str, &Table)| {
        theirs.tables.get(name).is_some_and(|twin| {
            table.height() == twin.height() && table.names().eq(twin.names()) && alike(table, twin)
        })
    };
    ours.tables.len() == theirs.tables.len() && ours.tables.iter().all(has_twin)
}

fn same_cells(ours: &Table, theirs: &Table) -> bool {
    let pairs = || ours.columns().iter().zip(theirs.columns());
    // Most results that differ do so at the top, which spares gathering their columns.
    let same_top = |(ours, theirs): (&Column, &Column)| {
        (0..ours.len().min(50)).all(|row| ours.cell(row) == theirs.cell(row))
    };
    pairs().all(same_top) && pairs().all(|(ours, theirs)| first_difference(ours, theirs).is_none())
}

pub(super) fn first_difference(ours: &Column, theirs: &Column) -> Option<usize> {
    if ours.id() == theirs.id() {
        return None;
    }
    ours.text().first_difference(theirs.text())
}

fn row_hashes(table: &Table) -> Vec<u64> {
    let mut hashes = vec![0; table.height()];
    for column in table.columns() {
        for (hash, cell) in hashes.iter_mut().zip(column.text().iter()) {
            let mut hasher = DefaultHasher::new();
            (*hash, cell).hash(&mut hasher);
            *hash = hasher.finish();
        }
    }
    hashes.sort_unstable();
    hashes
}
