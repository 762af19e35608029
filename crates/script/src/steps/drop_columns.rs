use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Columns;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DropColumns {
    pub columns: Columns,
}

impl Kind for DropColumns {
    const DEFINITION: Definition = Definition {
        op: "drop_columns",
        title: "Remove columns",
        group: "Columns",
        about: "Removes columns.",
        sentence: "remove {columns:columns} from $tables",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.push(Op::Drop(to.select(&self.columns)?));
        Ok(())
    }
}
