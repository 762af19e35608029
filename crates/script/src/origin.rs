//! Where in imported code a step came from.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The lines of code that a step was made from. They are only shown, and never run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Origin {
    /// In a notebook, the cell, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    /// The first line, counted from 1 within the file or the cell.
    pub line: usize,
    /// In a recipe, `line` counts operations.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_operation: bool,
    pub code: String,
    /// What the code did to the imported tables that its author may not expect.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The step has been changed since, and may no longer do what the code does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_edited: bool,
}

impl Origin {
    /// The last line of the code.
    pub fn last_line(&self) -> usize {
        self.line + self.code.lines().count().saturating_sub(1)
    }

    /// For the step that takes this one's place. The warnings were about the old step.
    pub fn edited(&self) -> Origin {
        Origin {
            warnings: Vec::new(),
            is_edited: true,
            ..self.clone()
        }
    }
}

/// Such as “line 7” or “cell 2, lines 3–5”.
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(cell) = self.cell {
            write!(f, "cell {cell}, ")?;
        }
        match self.last_line() {
            _ if self.is_operation => write!(f, "operation {}", self.line),
            last if last == self.line => write!(f, "line {last}"),
            last => write!(f, "lines {}–{last}", self.line),
        }
    }
}
