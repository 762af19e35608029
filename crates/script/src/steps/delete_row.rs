use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Formula;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeleteRow {
    pub row: Formula,
}

impl Kind for DeleteRow {
    const DEFINITION: Definition = Definition {
        op: "delete_row",
        title: "Remove one row",
        group: "Rows",
        about: "Removes one row. It stops unless exactly one row meets the condition.",
        sentence: "remove the one row of $tables where {row:condition}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.expect_one(&self.row)?;
        to.filter(self.row.clone().fails(), Scope::default())
    }
}
