//! The steps that redo some edits: a few for the columns, and one for all the rows and cells.

use std::collections::BTreeMap;

use reins_script::steps::{
    CopyColumn, DropColumns, EditRows, InsertColumn, MoveColumns, NewName, Rename,
};
use reins_script::wording::unused;
use reins_script::{Action, Columns, Edit, Place, Problem, RowChange, RowEdit, Script, Step};

use super::{Editor, OpenTable, apply};
use crate::Tables;

/// A script with the net effect of the edits, and the tables that it leaves.
pub fn to_script(tables: &Tables, edits: &[Edit]) -> Result<(Script, Tables), Problem> {
    let (mut script, mut tables) = (Script::default(), tables.clone());
    // A copy of a column depends on where the rows stood at that moment.
    let is_copy = |edit: &Edit| matches!(edit, Edit::CopyColumn { .. });
    for part in edits.chunk_by(|a, b| !is_copy(a) && !is_copy(b)) {
        if let [
            copy @ Edit::CopyColumn {
                table,
                column,
                to_table,
                to,
            },
        ] = part
        {
            tables = apply(&tables, copy)?;
            let after = tables.table(to_table)?.clone().with_all_records();
            let names: Vec<&str> = after.names().collect();
            let step = CopyColumn {
                column: column.clone(),
                from: (table != to_table).then(|| table.clone()),
                name: names[*to].to_owned(),
                place: place(&names, *to),
            };
            script.steps.push(Step::new(to_table, step));
            tables.insert(to_table, after);
            continue;
        }
        let mut editor = Editor {
            tables: tables.clone(),
            open: BTreeMap::new(),
        };
        part.iter().try_for_each(|edit| editor.apply(edit))?;
        for (name, sheet) in editor.open {
            sheet.write_steps(&mut script);
            tables.insert(name, sheet.finish().with_all_records());
        }
    }
    Ok((script, tables))
}

fn place(names: &[&str], index: usize) -> Place {
    match index {
        _ if index + 1 == names.len() => Place::Last,
        0 => Place::First,
        _ => Place::After(names[index - 1].to_owned()),
    }
}

impl OpenTable {
    fn write_steps(&self, script: &mut Script) {
        let mut actions = self.column_actions();
        let edits = self.row_edits();
        if !edits.is_empty() {
            let list = unused(&format!("{}_edits", self.name), |name| {
                script.lists.contains_key(name)
            });
            script
                .lists
                .insert(list.clone(), edits.iter().map(RowEdit::to_pair).collect());
            actions.push(
                EditRows {
                    list,
                    skip_absent: false,
                }
                .into(),
            );
        }
        script.steps.extend(
            actions
                .into_iter()
                .map(|action| Step::new(&self.name, action)),
        );
    }

    fn column_actions(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        let is_gone = |name: &&str| !self.earlier_names.values().any(|kept| kept == name);
        let gone: Vec<&str> = self.start.names().filter(is_gone).collect();
        if !gone.is_empty() {
            actions.push(
                DropColumns {
                    columns: Columns::named(gone),
                }
                .into(),
            );
        }
        let renamed = self.earlier_names.iter().filter(|(new, old)| new != old);
        let names: Vec<_> = renamed
            .map(|(to, from)| NewName {
                from: from.clone(),
                to: to.clone(),
            })
            .collect();
        if !names.is_empty() {
            actions.push(Rename { names }.into());
        }
        let names: Vec<&str> = self
            .columns
            .iter()
            .map(|(column, _)| column.name())
            .collect();
        for (index, name) in names.iter().enumerate() {
            let place = place(&names, index);
            match self.earlier_names.get(*name) {
                None => actions.push(
                    InsertColumn {
                        name: (*name).to_owned(),
                        place,
                    }
                    .into(),
                ),
                Some(earlier) if self.moved_columns.contains(earlier) => {
                    actions.push(
                        MoveColumns {
                            columns: Columns::named([*name]),
                            place,
                        }
                        .into(),
                    );
                }
                Some(_) => {}
            }
        }
        actions
    }

    fn row_edits(&self) -> Vec<RowEdit> {
        let height = self.start.height() as u32;
        let mut changes: BTreeMap<u32, RowChange> = BTreeMap::new();
        for (column, typed) in &self.columns {
            for (key, cell) in typed {
                let cell = (column.name().to_owned(), cell.clone());
                changes.entry(*key).or_default().set.push(cell);
            }
        }
        let (mut is_kept, mut new_rows) = (vec![false; height as usize], Vec::new());
        let mut last_old = 0;
        for (key, position) in self.order.keys().zip(1..) {
            if key >= height {
                let at = Some(position);
                new_rows.push(RowChange {
                    at,
                    ..changes.remove(&key).unwrap_or_default()
                });
                continue;
            }
            (is_kept[key as usize], last_old) = (true, position);
            if self.moved_rows.contains(&key) {
                changes.entry(key).or_default().at = Some(position);
            }
        }
        changes.split_off(&height);
        for key in (0..height).filter(|key| !is_kept[*key as usize]) {
            changes.insert(
                key,
                RowChange {
                    remove: true,
                    ..RowChange::default()
                },
            );
        }
        // The step finds the table with its new columns, and nothing typed yet.
        let columns = self.columns.iter().map(|(column, _)| column.clone());
        let rows: Vec<u32> = changes.keys().copied().collect();
        let keys = self.start.with_columns(columns.collect()).row_keys(&rows);
        let old = keys.into_iter().map(Some).zip(changes.into_values());
        // Rows that were added at the end stay there, however long the table becomes.
        let new = new_rows.into_iter().map(|change| {
            (
                None,
                RowChange {
                    at: change.at.filter(|at| *at < last_old),
                    ..change
                },
            )
        });
        old.chain(new)
            .map(|(row, change)| RowEdit { row, change })
            .collect()
    }
}
