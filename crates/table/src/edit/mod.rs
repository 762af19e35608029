//! Applies edits made by hand in the grid. No cells are copied: typed cells become a patch on their
//! column, and added, removed or moved rows become a selection.

mod order;
mod typing;

use std::collections::BTreeMap;

use reins_script::wording::{counted, unused};
use reins_script::{Code, Edit, Problem};

use order::Order;

use crate::{Column, Patch, Table, Tables};

const MOST_NAME_LETTERS: usize = 1_000;

/// The tables after one edit.
pub fn apply(tables: &Tables, edit: &Edit) -> Result<Tables, Problem> {
    apply_all(tables, std::slice::from_ref(edit))
}

/// The tables after several edits, in one pass over each table that they change.
pub fn apply_all(tables: &Tables, edits: &[Edit]) -> Result<Tables, Problem> {
    let mut desk = Desk {
        tables: tables.clone(),
        open: BTreeMap::new(),
    };
    edits.iter().try_for_each(|edit| desk.apply(edit))?;
    for (name, sheet) in desk.open {
        desk.tables.insert(name, sheet.finish());
    }
    Ok(desk.tables)
}

struct Desk {
    tables: Tables,
    open: BTreeMap<String, Sheet>,
}

/// A table part-way through its edits. A row is known by a key: its position in `start`, or for a
/// new row, a number past the end.
struct Sheet {
    name: String,
    start: Table,
    order: Order,
    /// Each column as it is in `start`, and what has been typed into it, by key.
    columns: Vec<(Column, Patch)>,
    is_named: bool,
}

impl Desk {
    fn apply(&mut self, edit: &Edit) -> Result<(), Problem> {
        match edit {
            Edit::Set {
                table,
                row,
                column,
                value,
            } => self.sheet(table)?.set(*row, column, value),
            Edit::InsertRow { table, at } => self.sheet(table)?.insert_row(*at),
            Edit::DeleteRow { table, row } => {
                let sheet = self.sheet(table)?;
                sheet.key(*row)?;
                sheet.order.remove(*row);
                Ok(())
            }
            Edit::MoveRow { table, row, to } => {
                let sheet = self.sheet(table)?;
                let (key, _) = (sheet.key(*row)?, sheet.key(*to)?);
                sheet.order.remove(*row);
                sheet.order.insert(*to, key);
                Ok(())
            }
            Edit::CopyRow {
                table,
                row,
                to_table,
                to,
            } => {
                let cells = self.sheet(table)?.row(*row)?;
                self.sheet(to_table)?.paste_row(*to, cells)
            }
            Edit::InsertColumn { table, at, name } => self.sheet(table)?.insert_blank(*at, name),
            Edit::DeleteColumn { table, column } => {
                let sheet = self.sheet(table)?;
                sheet.columns.remove(sheet.position(column)?);
                Ok(())
            }
            Edit::MoveColumn { table, column, to } => {
                let sheet = self.sheet(table)?;
                let moved = sheet.columns.remove(sheet.position(column)?);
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
            } => self.sheet(table)?.rename(column, name),
        }
    }

    fn sheet(&mut self, name: &str) -> Result<&mut Sheet, Problem> {
        let table = self.tables.table(name)?;
        Ok(self
            .open
            .entry(name.to_owned())
            .or_insert_with(|| Sheet::new(name, table)))
    }

    /// The table with its edits so far.
    fn settled(&mut self, name: &str) -> Result<Table, Problem> {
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
        self.sheet(from)?.position(column)?;
        let (source, target) = (self.settled(from)?.select(&[column])?, self.settled(into)?);
        let height = source.height().max(target.height());
        let padded = |table: Table| match table.height() {
            rows if rows == height => table,
            rows => table.take_or_blank((0..height).map(|row| (row < rows).then_some(row as u32))),
        };
        let name = unused(column, |name| target.position(name).is_some());
        let copy = padded(source).column(column)?.renamed(&name);
        self.tables.insert(into, padded(target));
        self.sheet(into)?.insert_column(at, (copy, Patch::new()))
    }
}

impl Sheet {
    fn new(name: &str, table: &Table) -> Sheet {
        let columns = table.columns().iter();
        Sheet {
            name: name.to_owned(),
            start: table.clone(),
            order: Order::new(table.height()),
            columns: columns
                .map(|column| (column.clone(), Patch::new()))
                .collect(),
            is_named: false,
        }
    }

    fn key(&self, row: usize) -> Result<u32, Problem> {
        self.order
            .key(row)
            .ok_or_else(|| self.beyond(row, self.order.len(), "row"))
    }

    fn beyond(&self, position: usize, count: usize, noun: &str) -> Problem {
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
            return Err(self.beyond(at, self.order.len(), "row"));
        }
        Table::allow_size(self.order.len() + 1, self.columns.len())?;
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
        self.allow_name(name)?;
        Table::allow_size(self.order.len(), self.columns.len() + 1)?;
        self.insert_column(at, (Column::blank(name, self.start.height()), Patch::new()))
    }

    fn insert_column(&mut self, at: usize, column: (Column, Patch)) -> Result<(), Problem> {
        if at > self.columns.len() {
            return Err(self.beyond(at, self.columns.len() + 1, "column"));
        }
        Table::allow_size(self.order.len(), self.columns.len() + 1)?;
        self.columns.insert(at, column);
        Ok(())
    }

    fn rename(&mut self, column: &str, name: &str) -> Result<(), Problem> {
        let position = self.position(column)?;
        if name != column {
            self.allow_name(name)?;
        }
        self.columns[position].0 = self.columns[position].0.renamed(name);
        self.is_named = true;
        Ok(())
    }

    fn allow_name(&self, name: &str) -> Result<(), Problem> {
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
                let (bare, earlier) = typing::unpatched(column);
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
                .map(|(c, typed)| typing::typed_into(c, typed))
                .collect(),
        );
        table.headerless &= !self.is_named;
        table
    }
}

#[cfg(test)]
mod tests;
