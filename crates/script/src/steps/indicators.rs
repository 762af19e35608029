use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Indicators {
    pub column: String,
    pub separator: String,
}

impl Kind for Indicators {
    const DEFINITION: Definition = Definition {
        op: "indicators",
        title: "Turn several answers into yes-or-no columns",
        group: "Cells",
        about: "Adds a column for each answer in a multi-select column. A row that gave no \
            answer stays blank.",
        sentence: "turn the answers in {column:column} of $tables, separated by {separator:text}, \
            into yes-or-no columns",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns([&self.column])?;
        to.push(Op::Indicators {
            column: self.column.clone(),
            separator: self.separator.clone(),
        });
        Ok(())
    }
}
