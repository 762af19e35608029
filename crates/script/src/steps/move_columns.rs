use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::{Columns, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MoveColumns {
    pub columns: Columns,
    pub place: Place,
}

impl Kind for MoveColumns {
    const DEFINITION: Definition = Definition {
        op: "move_columns",
        title: "Move columns",
        group: "Columns",
        about: "Moves columns, and keeps the order of the rest.",
        sentence: "move {columns:columns} of $tables <place|last=to the end|first=to the start|\
            before=before {:column}|after=after {:column}>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.place(to.select(&self.columns)?, &self.place)
    }
}
