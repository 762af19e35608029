use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Formula;
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetCell {
    pub column: String,
    pub value: String,
    pub row: Formula,
}

impl Kind for SetCell {
    const DEFINITION: Definition = Definition {
        op: "set_cell",
        title: "Change one cell",
        group: "Cells",
        about: "Types a value into one cell. It stops unless exactly one row meets the condition.",
        sentence: "set {column:column} to {value:text} in the one row of $tables where {row:condition}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns([&self.column])?;
        to.expect_one(&self.row)?;
        to.compute(
            [
                Set::typed(&self.column, Formula::value(self.value.as_str()))
                    .only(self.row.clone()),
            ],
            Scope::default(),
        )
    }
}
