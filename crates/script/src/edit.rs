//! One gesture in the grid.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// `row` is a position among the data rows at that moment; `at` and `to` are where the row or
/// column ends up. All count from 0.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "edit", rename_all = "snake_case")]
pub enum Edit {
    Set {
        table: String,
        row: usize,
        column: String,
        value: String,
    },
    InsertRow {
        table: String,
        at: usize,
    },
    DeleteRow {
        table: String,
        row: usize,
    },
    MoveRow {
        table: String,
        row: usize,
        to: usize,
    },
    CopyRow {
        table: String,
        row: usize,
        to_table: String,
        to: usize,
    },
    InsertColumn {
        table: String,
        at: usize,
        name: String,
    },
    DeleteColumn {
        table: String,
        column: String,
    },
    MoveColumn {
        table: String,
        column: String,
        to: usize,
    },
    CopyColumn {
        table: String,
        column: String,
        to_table: String,
        to: usize,
    },
    RenameColumn {
        table: String,
        column: String,
        name: String,
    },
}

impl Edit {
    /// The table that the edit changes.
    pub fn target(&self) -> &str {
        match self {
            Edit::CopyRow {
                to_table: table, ..
            }
            | Edit::CopyColumn {
                to_table: table, ..
            }
            | Edit::Set { table, .. }
            | Edit::InsertRow { table, .. }
            | Edit::DeleteRow { table, .. }
            | Edit::MoveRow { table, .. }
            | Edit::InsertColumn { table, .. }
            | Edit::DeleteColumn { table, .. }
            | Edit::MoveColumn { table, .. }
            | Edit::RenameColumn { table, .. } => table,
        }
    }
}
