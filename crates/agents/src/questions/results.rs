//! Whether two runs come to the same thing.

use std::hash::{DefaultHasher, Hash, Hasher};

use reins_execution::Run;
use reins_table::{Column, Table};

use super::TriedChoice;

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
