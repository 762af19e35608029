//! Applies edits made by hand in the grid. No cells are copied: typed cells become a patch on their
//! column, and added, removed or moved rows become a selection.

mod catch_up;
mod net;
mod order;
mod redo;
mod typing;

use std::collections::{BTreeMap, BTreeSet};

use reins_script::wording::{counted, unused};
use reins_script::{Code, Edit, Problem};

pub use catch_up::catch_up;
pub use net::to_script;
use order::RowOrder;
pub use redo::{Redone, redo};

use crate::{Column, Patch, Table, Tables};

const MOST_NAME_LETTERS: usize = 1_000;

/// The tables after one edit.
pub fn apply(tables: &Tables, edit: &Edit) -> Result<Tables, Problem> {
    apply_all(tables, std::slice::from_ref(edit))
}

/// The tables after several edits, in one pass over each table that they change.
pub fn apply_all(tables: &Tables, edits: &[Edit]) -> Result<Tables, Problem> {
    let mut editor = Editor {
        tables: tables.clone(),
        open: BTreeMap::new(),
    };
    edits.iter().try_for_each(|edit| editor.apply(edit))?;
    for (name, sheet) in editor.open {
        editor.tables.insert(name, sheet.finish());
    }
    Ok(editor.tables)
}

struct Editor {
    tables: Tables,
    open: BTreeMap<String, OpenTable>,
}

/// A table part-way through its edits. A row is known by a key: its position in `start`, or for a
/// new row, a number past the end.
struct OpenTable {
    name: String,
    start: Table,
    order: RowOrder,
    /// Each column as it is in `start`, and what has been typed into it, by key.
    columns: Vec<(Column, Patch)>,
    is_named: bool,
    /// By its present name, the name that a column has in `start`.
    earlier_names: BTreeMap<String, String>,
    moved_columns: BTreeSet<String>,
    moved_rows: BTreeSet<u32>,
}

impl Editor {
    fn apply(&mut self, edit: &Edit) -> Result<(), Problem> {
        match edit {
            Edit::Set {
                table,
                row,
                column,
                value,
            } => self.open_table(table)?.set(*row, column, value),
            Edit::InsertRow { table, at } => self.open_table(table)?.insert_row(*at),
            Edit::DeleteRow { table, row } => {
                let sheet = self.open_table(table)?;
                sheet.key(*row)?;
                sheet.order.remove(*row);
                Ok(())
            }
            Edit::MoveRow { table, row, to } => {
                let sheet = self.open_table(table)?;
                let (key, _) = (sheet.key(*row)?, sheet.key(*to)?);
                sheet.order.remove(*row);
                sheet.order.insert(*to, key);
                sheet.moved_rows.insert(key);
                Ok(())
            }
            Edit::CopyRow {
                table,
                row,
                to_table,
                to,
            } => {
                let cells = self.open_table(table)?.row(*row)?;
                self.open_table(to_table)?.paste_row(*to, cells)
            }
            Edit::InsertColumn { table, at, name } => {
                self.open_table(table)?.insert_blank(*at, name)
            }
            Edit::DeleteColumn { table, column } => {
                let sheet = self.open_table(table)?;
                sheet.columns.remove(sheet.position(column)?);
                sheet.earlier_names.remove(column);
                Ok(())
            }
            Edit::MoveColumn { table, column, to } => {
                let sheet = self.open_table(table)?;
                let moved = sheet.columns.remove(sheet.position(column)?);
                sheet
                    .moved_columns
                    .extend(sheet.earlier_names.get(column).cloned());
                sheet.insert_column(*to, moved)
            }
            Edit::CopyColumn {
                table,
                column,
                to_table,
                to,
            } => self.copy_column(table, column, to_table, *to),
            Edit::RenameColumn {
                table,
                column,
                name,
            } => self.open_table(table)?.rename(column, name),
        }
    }

    fn open_table(&mut self, name: &str) -> Result<&mut OpenTable, Problem> {
        let table = self.tables.table(name)?;
        Ok(self
            .open
            .entry(name.to_owned())
            .or_insert_with(|| OpenTable::new(name, table)))
    }

    /// The table with its edits so far.
    fn finish_table(&mut self, name: &str) -> Result<Table, Problem> {
        if let Some(sheet) = self.open.remove(name) {
            self.tables.insert(name, sheet.finish());
        }
        self.tables.table(name).cloned()
    }

    /// Cells go by position, and the longer side decides the height.
    fn copy_column(
        &mut self,
        from: &str,
        column: &str,
        into: &str,
        at: usize,
    ) -> Result<(), Problem> {
        self.open_table(from)?.position(column)?;
        let (source, target) = (
            self.finish_table(from)?.select(&[column])?,
            self.finish_table(into)?,
        );
        let height = source.height().max(target.height());
        let padded = |table: Table| match table.height() {
            rows if rows == height => table,
            rows => table.take_or_blank((0..height).map(|row| (row < rows).then_some(row as u32))),
        };
        let name = unused(column, |name| target.position(name).is_some());
        let copy = padded(source).column(column)?.with_name(&name);
        self.tables.insert(into, padded(target));
        self.open_table(into)?
            .insert_column(at, (copy, Patch::new()))
    }
}

impl OpenTable {
    fn new(name: &str, table: &Table) -> OpenTable {
        let columns = table.columns().iter();
        OpenTable {
            name: name.to_owned(),
            start: table.clone(),
            order: RowOrder::new(table.height()),
            columns: columns
                .map(|column| (column.clone(), Patch::new()))
                .collect(),
            is_named: false,
            earlier_names: table
                .names()
                .map(|name| (name.to_owned(), name.to_owned()))
                .collect(),
            moved_columns: BTreeSet::new(),
            moved_rows: BTreeSet::new(),
        }
    }

    fn key(&self, row: usize) -> Result<u32, Problem> {
        self.order
            .key(row)
            .ok_or_else(|| self.out_of_range(row, self.order.len(), "row"))
    }

    fn out_of_range(&self, position: usize, count: usize, noun: &str) -> Problem {
        let (table, number) = (&self.name, position.saturating_add(1));
        let message = format!(
            "{table} has {}, so there is no {noun} {number}.",
            counted(count, noun)
        );
        Problem::new(Code::RowNotFound, message)
    }

    fn find(&self, column: &str) -> Option<usize> {
        self.columns
            .iter()
            .position(|(known, _)| known.name() == column)
    }

    fn position(&self, column: &str) -> Result<usize, Problem> {
        self.find(column).ok_or_else(|| {
            let names = self.columns.iter().map(|(column, _)| (column.name(), None));
            reins_script::Schema::new(names).unknown_column(&self.name, column)
        })
    }

    fn set(&mut self, row: usize, column: &str, value: &str) -> Result<(), Problem> {
        let (key, position) = (self.key(row)?, self.position(column)?);
        let (column, typed) = &mut self.columns[position];
        if column.cell(key as usize) == value {
            typed.remove(&key);
        } else {
            typed.insert(key, value.to_owned());
        }
        Ok(())
    }

    fn row(&self, row: usize) -> Result<Vec<(String, String)>, Problem> {
        let key = self.key(row)?;
        let cell = |(column, typed): &(Column, Patch)| {
            let cell = typed
                .get(&key)
                .cloned()
                .unwrap_or_else(|| column.cell(key as usize).into());
            (column.name().to_owned(), cell)
        };
        Ok(self.columns.iter().map(cell).collect())
    }

    fn insert_row(&mut self, at: usize) -> Result<(), Problem> {
        if at > self.order.len() {
            return Err(self.out_of_range(at, self.order.len(), "row"));
        }
        Table::check_size(self.order.len() + 1, self.columns.len())?;
        self.order.insert_new(at);
        Ok(())
    }

    /// Cells line up by name. A column that the table lacks is added, so that no cell is lost.
    fn paste_row(&mut self, at: usize, cells: Vec<(String, String)>) -> Result<(), Problem> {
        self.insert_row(at)?;
        for (column, cell) in cells {
            if self.find(&column).is_none() {
                self.insert_blank(self.columns.len(), &column)?;
            }
            self.set(at, &column, &cell)?;
        }
        Ok(())
    }

    fn insert_blank(&mut self, at: usize, name: &str) -> Result<(), Problem> {
        self.check_name(name)?;
        Table::check_size(self.order.len(), self.columns.len() + 1)?;
        self.insert_column(at, (Column::blank(name, self.start.height()), Patch::new()))
    }

    fn insert_column(&mut self, at: usize, column: (Column, Patch)) -> Result<(), Problem> {
        if at > self.columns.len() {
            return Err(self.out_of_range(at, self.columns.len() + 1, "column"));
        }
        Table::check_size(self.order.len(), self.columns.len() + 1)?;
        self.columns.insert(at, column);
        Ok(())
    }

    fn rename(&mut self, column: &str, name: &str) -> Result<(), Problem> {
        let position = self.position(column)?;
        if name != column {
            self.check_name(name)?;
        }
        self.columns[position].0 = self.columns[position].0.with_name(name);
        self.is_named = true;
        if let Some(earlier) = self.earlier_names.remove(column) {
            self.earlier_names.insert(name.to_owned(), earlier);
        }
        Ok(())
    }

    fn check_name(&self, name: &str) -> Result<(), Problem> {
        if name.trim().is_empty() || name.chars().count() > MOST_NAME_LETTERS {
            let message =
                format!("A column's name needs from 1 to {MOST_NAME_LETTERS} characters.");
            return Err(Problem::new(Code::BadStep, message));
        }
        if self.find(name).is_some() {
            let message = format!(
                "{} already has a column {name}. Choose another name.",
                self.name
            );
            return Err(Problem::new(Code::NameTaken, message));
        }
        Ok(())
    }

    fn finish(self) -> Table {
        let (mut columns, mut typed): (Vec<_>, Vec<_>) = self.columns.into_iter().unzip();
        let mut table = self.start;
        if !self.order.is_unchanged() {
            // Patches are lifted off and put back on top, or layers would pile up with every edit.
            for (column, typed) in columns.iter_mut().zip(&mut typed) {
                let (bare, earlier) = typing::lift_patches(column);
                let positions = self.order.positions(&earlier);
                let typed_now = self.order.positions(typed);
                *column = bare;
                *typed = positions.into_iter().chain(typed_now).collect();
            }
            table = table.with_columns(columns).take_or_blank(self.order.rows());
            columns = table.columns().to_vec();
        }
        let columns = columns.into_iter().zip(typed);
        let mut table = table.with_columns(
            columns
                .map(|(c, typed)| typing::apply_patch(c, typed))
                .collect(),
        );
        table.headerless &= !self.is_named;
        table
    }
}

#[cfg(test)]
mod tests;
