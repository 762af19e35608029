use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Ending, Lowering, Outcome};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DeleteTable {}

impl Kind for DeleteTable {
    const DEFINITION: Definition = Definition {
        op: "delete_table",
        title: "Delete a table",
        group: "Tables",
        about: "Takes a table out of the script. Its earlier versions are kept.",
        sentence: "delete the table $tables",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.ending = Ending::Delete;
        Ok(())
    }
}
