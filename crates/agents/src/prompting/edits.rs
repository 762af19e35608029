//! Edits in the grid, as a model is told them.

use itertools::Itertools;
use reins_script::Edit;
use reins_table::Tables;
use serde_json::{Value as Json, json};

use super::profile::quote_cell;
use crate::withholding::Mask;

const EDITS_SHOWN_OF_A_RUN: usize = 8;

fn mask_names(edit: &Edit, mask: &Mask) -> Option<Edit> {
    let mut fields = json!(edit);
    for field in ["table", "to_table", "column", "name"] {
        if let Some(Json::String(name)) = fields.get_mut(field) {
            *name = mask.name(name);
        }
    }
    serde_json::from_value(fields).ok()
}

/// Cells set one after another in a column, or in a row, become one line.
pub(super) fn describe_edits(before: &Tables, edits: &[Edit], mask: &Mask) -> Vec<String> {
    let (before, values) = (mask.tables(before.iter()), mask.shows_cells());
    let edits: Vec<Edit> = edits
        .iter()
        .filter_map(|edit| mask_names(edit, mask))
        .collect();
    let together = |a: &Edit, b: &Edit| match (a, b) {
        (
            Edit::Set {
                table, row, column, ..
            },
            Edit::Set {
                table: next_table,
                row: next_row,
                column: next_column,
                ..
            },
        ) => table == next_table && (row == next_row || column == next_column),
        _ => false,
    };
    let line = |run: &[Edit]| {
        let cells = run.iter().filter_map(|edit| match edit {
            Edit::Set {
                row, column, value, ..
            } => Some((row, column, value)),
            _ => None,
        });
        let Some((_, first_column, _)) = cells.clone().next() else {
            return json!(run[0]).to_string();
        };
        let table = before.get(run[0].target());
        let extent = match (
            cells.clone().map(|cell| cell.0).unique().count(),
            cells.clone().map(|cell| cell.1).unique().count(),
        ) {
            (rows, 1) if table.is_some_and(|table| table.height() == rows) => {
                format!("the whole column {}", json!(first_column))
            }
            (1, columns) if table.is_some_and(|table| table.width() == columns) => {
                "a whole row".to_owned()
            }
            _ => reins_script::wording::counted(run.len(), "cell"),
        };
        let cell = |(row, column, value): (&usize, &String, &String)| {
            format!(
                "row {row} {}{}",
                json!(column),
                if values {
                    format!(" = {}", quote_cell(value))
                } else {
                    String::new()
                }
            )
        };
        let more = if run.len() > EDITS_SHOWN_OF_A_RUN {
            "; …"
        } else {
            ""
        };
        format!(
            "Set {extent} of {}: {}{more}",
            json!(run[0].target()),
            cells.take(EDITS_SHOWN_OF_A_RUN).map(cell).join("; ")
        )
    };
    edits.chunk_by(together).map(line).collect()
}
