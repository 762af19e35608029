use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SplitRows {
    pub column: String,
    pub separator: String,
}

impl Kind for SplitRows {
    const DEFINITION: Definition = Definition {
        op: "split_rows",
        title: "Split into rows",
        group: "Reshape",
        about: "Makes a row for each piece of a cell, and repeats the other cells.",
        sentence: "split {column:column} of $tables into rows at {separator:text}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns([&self.column])?;
        let only = to.take_only()?;
        to.push(Op::Explode {
            column: self.column.clone(),
            separator: self.separator.clone(),
            only,
        });
        Ok(())
    }
}
