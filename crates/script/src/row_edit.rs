//! What was done by hand to one row, and how that row is found again.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Code, Problem};

/// Names of columns, each with a cell as it is shown.
pub type NamedCells = Vec<(String, String)>;

/// One entry of a list of hand edits.
#[derive(Debug, Clone, PartialEq)]
pub struct RowEdit {
    /// `None` adds a row.
    pub row: Option<RowKey>,
    pub change: RowChange,
}

/// Names a record by what it was before any step, so that no step can change which one is meant.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RowKey {
    /// The input table that held it. `None` if a step made the row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Its whole row in that table, the keys of its group, or all that it held when it was made.
    /// Empty if that is not known.
    pub cells: NamedCells,
    /// Which one it is, if several records have those cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub twin: Option<Nth>,
    /// What tells the row from others that steps made of the same record, as the edit finds it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub now: NamedCells,
    /// Which one it is, if even those cells are the same in several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy: Option<Nth>,
}

/// A place from 1 among rows that nothing else tells apart, and how many they are.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Nth(pub usize, pub usize);

/// The net effect of all the edits to one row.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RowChange {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set: NamedCells,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub remove: bool,
    /// The position from 1 where it ends up. Without one, a new row goes at the end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<usize>,
}

impl RowEdit {
    /// A script's lists hold pairs of texts, so each side is written as JSON.
    pub fn to_pair(&self) -> (String, String) {
        (
            serde_json::json!(self.row).to_string(),
            serde_json::json!(self.change).to_string(),
        )
    }

    /// Reads what `to_pair` writes.
    pub fn read_list(pairs: &[(String, String)]) -> Result<Vec<RowEdit>, Problem> {
        let read = |(row, change): &(String, String)| -> serde_json::Result<RowEdit> {
            Ok(RowEdit {
                row: serde_json::from_str(row)?,
                change: serde_json::from_str(change)?,
            })
        };
        let edits = pairs.iter().zip(1..).map(|(pair, number)| {
            read(pair).map_err(|error| {
                let message = format!("Entry {number} of the list is not a hand edit: {error}.");
                Problem::new(Code::BadStep, message)
            })
        });
        edits.collect()
    }
}

impl RowKey {
    /// Such as `“bo, Lima, 900”`.
    pub fn describe(&self) -> String {
        let shown = |cells: &NamedCells| {
            let filled = cells.iter().filter(|(_, cell)| !cell.is_empty()).take(3);
            filled
                .map(|(_, cell)| cell.chars().take(40).collect::<String>())
                .collect_vec()
        };
        format!(
            "“{}”",
            [shown(&self.cells), shown(&self.now)].concat().join(", ")
        )
    }
}
