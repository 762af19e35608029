use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Columns;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct KeepColumns {
    pub columns: Columns,
}

impl Kind for KeepColumns {
    const DEFINITION: Definition = Definition {
        op: "keep_columns",
        title: "Keep columns",
        group: "Columns",
        about: "Keeps some columns, in the order given.",
        sentence: "keep only {columns:columns} of $tables",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        to.push(Op::Keep(to.select(&self.columns)?));
        Ok(())
    }
}
