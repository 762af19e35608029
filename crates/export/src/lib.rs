//! Turns a script into pandas, DuckDB SQL or PySpark code that gives the same table, and a run into a report.
//!
//! One translator works from the plan's primitives. What differs between the targets is data, in
//! `targets/`: a template for each function and statement, and the helper functions that they call.

mod amounts;
mod dialect;
mod expression;
mod frame;
mod notebook;
mod ops;
mod ordering;
mod over_rows;
mod patterns;
mod program;
mod reading;
pub mod report;
mod rewrite;
mod values;
mod writer;

use reins_script::{Problem, Script};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What the exported code runs on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Pandas,
    /// The pandas code as a Jupyter notebook, with a cell for each step.
    Notebook,
    Duckdb,
    Pyspark,
}

impl Target {
    /// Of the exported file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Target::Pandas | Target::Pyspark => "py",
            Target::Notebook => "ipynb",
            Target::Duckdb => "sql",
        }
    }
}

/// The script must remember its inputs, as one does that was saved after a run.
pub fn export(script: &Script, target: Target) -> Result<String, Problem> {
    let dialect = dialect::Dialect::of(target);
    let cells = program::write_cells(script, &dialect)?;
    if target == Target::Notebook {
        return Ok(notebook::write_notebook(&dialect, &cells));
    }
    let body: Vec<String> = cells
        .iter()
        .map(|cell| format!("{}\n{}", dialect.comment(&cell.title), cell.code))
        .collect();
    Ok(dialect.program(&cells, &body.join("\n")))
}
