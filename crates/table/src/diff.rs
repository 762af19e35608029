//! What changed between two versions of a table. Rows are matched by their hidden identity, so a
//! sort changes no cell, and columns by name or else by their cells, so neither does a rename.

mod rows;

use std::collections::HashMap;
use std::ops::Range;

use reins_script::Type;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Column, Table, map_blocks};
pub use rows::follow_rows;
use rows::{find_moved, match_rows};

/// Stands for no row. An `Option` would double the memory of ten million pairs.
const NONE: u32 = u32::MAX;

/// The rows and columns of two versions, paired up and ready to be shown in windows.
pub struct Diff {
    /// The columns and rows of both versions, as (before, after), in the order shown.
    columns: Vec<(Option<Column>, Option<Column>)>,
    rows: Vec<(u32, u32)>,
    /// The positions in `rows` that were added, removed, moved or changed.
    changed: Vec<u32>,
    /// By its position in the later version, whether a row has moved.
    is_moved: Vec<bool>,
    pub counts: DiffCounts,
}

/// How much differs, over the whole table.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct DiffCounts {
    pub changed_cells: usize,
    pub added_rows: usize,
    pub removed_rows: usize,
    /// The fewest that must move to give the new order.
    pub moved_rows: usize,
}

/// Whether a row or column is in both versions, or in only one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DiffStatus {
    Same,
    Added,
    Removed,
}

/// Some rows of the difference between two versions.
#[derive(Serialize, ToSchema)]
pub struct DiffWindow {
    pub start: usize,
    pub total: usize,
    pub counts: DiffCounts,
    pub columns: Vec<DiffColumn>,
    pub rows: Vec<DiffRow>,
}

/// A column of either version.
#[derive(Serialize, ToSchema)]
pub struct DiffColumn {
    pub name: String,
    pub kind: Type,
    pub status: DiffStatus,
    /// Its earlier name, if it was renamed.
    pub was: Option<String>,
}

/// A row of either version.
#[derive(Serialize, ToSchema)]
pub struct DiffRow {
    pub status: DiffStatus,
    /// As they are now, or as they were if they are gone.
    pub cells: Vec<Option<String>>,
    pub changes: Vec<CellChange>,
    /// Its earlier position, if it has moved.
    pub moved_from: Option<u32>,
}

/// What a changed cell held before. `column` is its position in the row.
#[derive(Serialize, ToSchema)]
pub struct CellChange {
    pub column: usize,
    pub before: Option<String>,
}

impl DiffStatus {
    fn of(was: bool, is: bool) -> DiffStatus {
        match (was, is) {
            (false, _) => DiffStatus::Added,
            (_, false) => DiffStatus::Removed,
            _ => DiffStatus::Same,
        }
    }
}

impl Diff {
    /// Compares every cell that the versions do not share.
    pub fn new(before: &Table, after: &Table) -> Diff {
        let pick = |table: &Table, index: u32| table.columns().get(index as usize).cloned();
        let columns = interleave(before.width(), match_columns(before, after)).into_iter();
        let columns: Vec<_> = columns
            .map(|(old, new)| (pick(before, old), pick(after, new)))
            .collect();
        let matches = match_rows(before, after);
        let is_moved = find_moved(&matches);
        let rows = interleave(before.height(), matches);

        let kept = columns
            .iter()
            .filter_map(|(old, new)| old.as_ref().zip(new.as_ref()));
        let tests: Vec<_> = kept.map(|(old, new)| compare_cells(old, new)).collect();
        let blocks = map_blocks(rows.len(), |block| {
            let (mut changed, mut cells) = (Vec::new(), 0);
            for (index, &(old, new)) in block.clone().zip(&rows[block]) {
                let is_kept = old != NONE && new != NONE;
                let count = tests
                    .iter()
                    .filter(|differs| is_kept && differs(old, new))
                    .count();
                changed.extend(
                    (count > 0 || !is_kept || is_moved[new as usize]).then_some(index as u32),
                );
                cells += count;
            }
            (changed, cells)
        });
        drop(tests);
        let counts = DiffCounts {
            changed_cells: blocks.iter().map(|(_, cells)| cells).sum(),
            added_rows: rows.len() - before.height(),
            removed_rows: rows.len() - after.height(),
            moved_rows: is_moved.iter().filter(|moved| **moved).count(),
        };
        let changed = blocks
            .into_iter()
            .flat_map(|(changed, _)| changed)
            .collect();
        Diff {
            columns,
            rows,
            changed,
            is_moved,
            counts,
        }
    }

    /// With `only_changes`, the range counts only rows that differ. With a `view`, it counts only
    /// those rows of the later version, in that order.
    pub fn window(
        &self,
        range: Range<usize>,
        only_changes: bool,
        view: Option<&[u32]>,
    ) -> DiffWindow {
        let in_view = view.map(|view| {
            let kept = (0..).zip(&self.rows).filter(|(_, (_, new))| *new != NONE);
            let indices: Vec<u32> = kept.map(|(index, _)| index).collect();
            let is_shown = |index: &u32| !only_changes || self.changed.binary_search(index).is_ok();
            view.iter()
                .map(|row| indices[*row as usize])
                .filter(is_shown)
                .collect::<Vec<_>>()
        });
        let shown = in_view.as_ref().or(only_changes.then_some(&self.changed));
        let total = shown.map_or(self.rows.len(), Vec::len);
        let index = |row: usize| shown.map_or(row, |shown| shown[row] as usize);
        let column = |(old, new): &(Option<Column>, Option<Column>)| {
            let shown = new.as_ref().or(old.as_ref())?;
            Some(DiffColumn {
                name: shown.name().to_owned(),
                kind: shown.kind(),
                status: DiffStatus::of(old.is_some(), new.is_some()),
                was: old
                    .as_ref()
                    .map(|old| old.name().to_owned())
                    .filter(|was| was != shown.name()),
            })
        };
        DiffWindow {
            start: range.start,
            total,
            counts: self.counts,
            columns: self.columns.iter().filter_map(column).collect(),
            rows: (range.start..range.end.min(total))
                .map(|row| self.row(index(row)))
                .collect(),
        }
    }

    fn row(&self, index: usize) -> DiffRow {
        let (old_row, new_row) = self.rows[index];
        let cell = |column: &Option<Column>, row: u32| {
            column
                .as_ref()
                .filter(|_| row != NONE)
                .map(|column| column.optional_cell(row as usize))
        };
        let (mut cells, mut changes) = (Vec::new(), Vec::new());
        for (column, (old, new)) in self.columns.iter().enumerate() {
            let (before, now) = (cell(old, old_row), cell(new, new_row));
            if let Some((before, _)) = before.clone().zip(now.as_ref()).filter(|(a, b)| a != *b) {
                changes.push(CellChange { column, before });
            }
            cells.push(now.or(before).flatten());
        }
        DiffRow {
            status: DiffStatus::of(old_row != NONE, new_row != NONE),
            cells,
            changes,
            moved_from: (self.is_moved.get(new_row as usize) == Some(&true)).then_some(old_row),
        }
    }
}

/// Tells whether two cells differ, without reading them where they are one and the same.
fn compare_cells<'a>(old: &'a Column, new: &'a Column) -> impl Fn(u32, u32) -> bool + Sync + 'a {
    let source = |column: &Column| column.selection().map_or(column, |(source, _)| source).id();
    let is_shared = source(old) == source(new);
    let at = |column: &Column, row: u32| {
        column
            .selection()
            .map_or(Some(row), |(_, rows)| rows.get(row as usize))
    };
    move |old_row, new_row| {
        !(is_shared && at(old, old_row) == at(new, new_row))
            && old.cell(old_row as usize) != new.cell(new_row as usize)
    }
}

/// For each column of `after`, its position in `before`.
fn match_columns(before: &Table, after: &Table) -> Vec<u32> {
    let mut unused: HashMap<&str, u32> = before.names().zip(0..).collect();
    let mut matches: Vec<u32> = after
        .names()
        .map(|name| unused.remove(name).unwrap_or(NONE))
        .collect();
    let left = before
        .columns()
        .iter()
        .filter_map(|c| Some((c.root().id(), *unused.get(c.name())?)));
    let mut left: HashMap<_, _> = left.collect();
    for (column, found) in after
        .columns()
        .iter()
        .zip(&mut matches)
        .filter(|(_, m)| **m == NONE)
    {
        *found = left.remove(&column.root().id()).unwrap_or(NONE);
    }
    matches
}

/// Pairs of (before, after) in the new order, with what was removed just ahead of what followed it.
fn interleave(before: usize, matches: Vec<u32>) -> Vec<(u32, u32)> {
    let mut is_kept = vec![false; before];
    matches
        .iter()
        .filter(|old| **old != NONE)
        .for_each(|old| is_kept[*old as usize] = true);
    let removed_before = |end: usize| {
        let start = is_kept[..end]
            .iter()
            .rposition(|kept| *kept)
            .map_or(0, |kept| kept + 1);
        (start..end).map(|old| (old as u32, NONE))
    };
    let mut pairs = Vec::with_capacity(matches.len());
    for (old, new) in matches.into_iter().zip(0..) {
        if old != NONE {
            pairs.extend(removed_before(old as usize));
        }
        pairs.push((old, new));
    }
    pairs.extend(removed_before(before));
    pairs
}

#[cfg(test)]
mod tests {
    use super::DiffStatus::{Added, Removed, Same};
    use super::*;

    fn people() -> Table {
        Table::from_rows(
            &["name", "age"],
            &[["Ada", "36"], ["Bo", "7"], ["Cy", "51"]],
        )
    }

    #[test]
    fn sorting_and_renaming_change_no_cell() {
        let before = people();
        let after = before.take(vec![1, 0, 2]);
        let columns = vec![
            after.columns()[0].clone(),
            after.columns()[1].with_name("years"),
        ];
        let diff = Diff::new(&before, &after.with_columns(columns));
        assert_eq!(
            diff.counts,
            DiffCounts {
                changed_cells: 0,
                added_rows: 0,
                removed_rows: 0,
                moved_rows: 1
            }
        );
        assert_eq!(
            diff.window(0..9, false, None).columns[1].was.as_deref(),
            Some("age")
        );
    }

    #[test]
    fn inserted_rows_pair_only_if_they_are_alike() {
        let with = |name: &str, age: &str| {
            let table = people().take_or_blank([Some(0), None]);
            table.with([
                Column::from_cells("name", ["Ada", name]),
                Column::from_cells("age", ["36", age]),
            ])
        };
        let added = |after: &Table| Diff::new(&with("Di", "9"), after).counts.added_rows;
        assert_eq!([added(&with("Di", "10")), added(&with("Ed", "70"))], [0, 1]);
    }

    #[test]
    fn a_view_picks_and_orders_the_rows() {
        let diff = Diff::new(&people(), &people().take(vec![1, 2]));
        let rows = diff.window(0..9, false, Some(&[1])).rows;
        assert_eq!(rows.len(), 1);
        assert_eq!(rows[0].cells[0].as_deref(), Some("Cy"));
    }

    #[test]
    fn removed_rows_stay_in_place_beside_changed_and_added_ones() {
        let before = people();
        let after = before.take_or_blank([Some(0), Some(2), None]);
        let after = after.with([Column::from_cells("age", ["36", "52", "1"])]);
        let diff = Diff::new(&before, &after);
        assert_eq!(
            diff.counts,
            DiffCounts {
                changed_cells: 1,
                added_rows: 1,
                removed_rows: 1,
                moved_rows: 0
            }
        );
        let rows = diff.window(0..9, true, None).rows;
        assert_eq!(
            rows.iter().map(|row| row.status).collect::<Vec<_>>(),
            [Removed, Same, Added]
        );
        assert_eq!(rows[0].cells[0].as_deref(), Some("Bo"));
        assert_eq!(rows[1].changes[0].before.as_deref(), Some("51"));
    }
}
