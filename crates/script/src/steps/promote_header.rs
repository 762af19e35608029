use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PromoteHeader {
    pub row: usize,
}

impl Kind for PromoteHeader {
    const DEFINITION: Definition = Definition {
        op: "promote_header",
        title: "Use a row as the header",
        group: "Reshape",
        about: "Takes the column names from a row, and removes it and the rows above it.",
        sentence: "use row {row:count} of $tables as the header",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.push(Op::Header(self.row));
        Ok(())
    }
}
