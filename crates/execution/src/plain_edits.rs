//! Hand edits as steps that find each row by its cells, for code in which rows have no identity.

use itertools::Itertools;
use reins_script::plan::Op;
use reins_script::steps::{AddColumn, Cell, DeleteRow, DropColumns, InsertRow, MoveRow, SetCell};
use reins_script::wording::unused;
use reins_script::{Action, Columns, Formula, Function, RowChange, Step, Type, Write};
use reins_table::edit::redo;
use reins_table::{Column, Found, Table};

use crate::StepRun;

/// Each row takes a few statements, so code for more would be of no use to anyone.
const MOST_ROWS: usize = 200;
const MOST_COLUMNS: usize = 20;

/// `None` unless the step made few enough hand edits to this table.
pub(crate) fn plain_steps(done: &StepRun, name: &str) -> Option<Vec<Step>> {
    let [(None, Write::Table { plan, .. })] = done.lowered.writes.as_slice() else {
        return None;
    };
    let [Op::Edit { edits, .. }] = plan.ops.as_slice() else {
        return None;
    };
    let table = done.read.get(name)?;
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for (edit, found) in edits.iter().zip(redo(table, edits).found) {
        match found {
            _ if edit.row.is_none() => new.push((None, &edit.change)),
            Found::Rows(rows) => {
                old.extend(rows.into_iter().map(|row| (row as usize, &edit.change)))
            }
            Found::NotInFile(_) => {}
        }
    }
    if old.len() + new.len() > MOST_ROWS {
        return None;
    }
    // Rows are marked first, since the edits change what they are found by.
    let mark = unused("edited_row", |name| table.position(name).is_some());
    let marks = (1..)
        .zip(&old)
        .flat_map(|(number, (row, _))| [locate(table, *row), Formula::count(number)]);
    let marking = AddColumn {
        name: mark.clone(),
        formula: Formula::call(Function::If, marks),
        ..AddColumn::default()
    };
    let is_row = |number| Formula::column(&mark).then(Function::Equal, [Formula::count(number)]);
    let marked = (1..)
        .zip(&old)
        .map(|(number, (_, change))| (Some(is_row(number)), *change));
    let mut actions = change_rows(table, &marked.chain(new).collect_vec());
    if !old.is_empty() {
        actions.insert(0, marking.into());
        actions.push(
            DropColumns {
                columns: Columns::named([mark]),
            }
            .into(),
        );
    }
    Some(
        actions
            .into_iter()
            .map(|action| Step::new(name, action))
            .collect(),
    )
}

fn change_rows(table: &Table, changes: &[(Option<Formula>, &RowChange)]) -> Vec<Action> {
    let cells = |change: &RowChange| {
        let present = change
            .set
            .iter()
            .filter(|(column, _)| table.position(column).is_some());
        present
            .cloned()
            .map(|(column, value)| Cell { column, value })
            .collect_vec()
    };
    let (mut actions, mut placing) = (Vec::<Action>::new(), Vec::<Action>::new());
    for (row, change) in changes
        .iter()
        .sorted_by_key(|(_, change)| change.at.unwrap_or(usize::MAX))
    {
        match row.clone() {
            None => placing.push(
                InsertRow {
                    at: change.at,
                    cells: cells(change),
                }
                .into(),
            ),
            Some(row) if change.remove => actions.push(DeleteRow { row }.into()),
            Some(row) => {
                for Cell { column, value } in cells(change) {
                    actions.push(
                        SetCell {
                            column,
                            value,
                            row: row.clone(),
                        }
                        .into(),
                    );
                }
                // It waits at the end, where it shifts no row that is placed before it.
                if let Some(to) = change.at {
                    actions.push(
                        MoveRow {
                            row: row.clone(),
                            to: table.height(),
                        }
                        .into(),
                    );
                    placing.push(MoveRow { row, to }.into());
                }
            }
        }
    }
    [actions, placing].concat()
}

/// By the cells that every target spells alike, and by position too if those do not single it out.
fn locate(table: &Table, row: usize) -> Formula {
    let is_portable = |column: &&Column| {
        matches!(column.kind(), Type::Text | Type::Integer | Type::Date) && column.unit().is_none()
    };
    let columns = table
        .columns()
        .iter()
        .filter(is_portable)
        .take(MOST_COLUMNS)
        .collect_vec();
    let is_alike = |other: &usize| {
        columns
            .iter()
            .all(|column| column.cell(*other) == column.cell(row))
    };
    let position = (0..table.height()).filter(is_alike).nth(1).is_some() || columns.is_empty();
    let position = position
        .then(|| Formula::call(Function::Row, []).then(Function::Equal, [Formula::count(row + 1)]));
    Formula::all(
        position
            .into_iter()
            .chain(columns.iter().map(|column| equals_cell(column, row))),
    )
}

/// The condition that a column holds what it holds on this row.
pub fn equals_cell(column: &Column, row: usize) -> Formula {
    let cell = Formula::column(column.name());
    match column.value(row) {
        value if value.is_blank() => cell.then(Function::IsBlank, []),
        _ if column.reading().doubt.is_some() || column.unit().is_some() => cell
            .then(Function::Text, [])
            .then(Function::Equal, [Formula::value(&*column.cell(row))]),
        value => cell.then(Function::Equal, [Formula::Value(value)]),
    }
}
