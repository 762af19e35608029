//! The primitive that makes hand edits again.

use itertools::Itertools;
use reins_script::wording::{counted, listed};
use reins_script::{Code, Fix, Problem, RowEdit, RowKey};
use reins_table::edit::redo;
use reins_table::{Found, Table};

use crate::Effect;

const NAMED_ROWS: usize = 3;

pub(super) fn edit_rows(
    table: &Table,
    edits: &[RowEdit],
    stop: Option<&Fix>,
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let redone = redo(table, edits);
    let mut lapsed = Vec::new();
    for (edit, found) in edits.iter().zip(&redone.found) {
        match (&edit.row, found, stop) {
            (Some(key), Found::NotInFile(fitting), Some(fix)) => {
                return Err(explain_absence(key, *fitting, fix));
            }
            (Some(_), Found::Rows(rows), _) if !rows.is_empty() => {}
            (key, ..) => lapsed.extend(key),
        }
    }
    if !lapsed.is_empty() {
        let named = lapsed.iter().take(NAMED_ROWS).map(|key| key.describe());
        let more =
            (lapsed.len() > NAMED_ROWS).then(|| format!("{} more", lapsed.len() - NAMED_ROWS));
        effect.notes.push(format!(
            "The edits to {} no longer apply, because the table has no such row at this step: {}.",
            counted(lapsed.len(), "row"),
            listed(named.chain(more))
        ));
    }
    let columns = edits
        .iter()
        .flat_map(|edit| &edit.change.set)
        .map(|(name, _)| name);
    let gone = columns
        .unique()
        .filter(|name| table.position(name).is_none())
        .collect_vec();
    if !gone.is_empty() {
        effect.notes.push(format!(
            "The edits to {} no longer apply, because the table has no such column at this step.",
            listed(gone)
        ));
    }
    effect.cells_changed += redone.cells_changed;
    Ok(redone.table)
}

fn explain_absence(key: &RowKey, fitting: usize, fix: &Fix) -> Problem {
    let found = match fitting {
        0 => "no such row".to_owned(),
        _ => format!("{} like that", counted(fitting, "row")),
    };
    let message = format!(
        "A hand edit is for the row {}, but {} has {found}. Remove the edit from the list, or skip such edits.",
        key.describe(),
        key.file.as_deref().unwrap_or_default()
    );
    Problem {
        fixes: vec![fix.clone()],
        ..Problem::new(Code::RowNotFound, message)
    }
}
