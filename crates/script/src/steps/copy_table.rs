use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CopyTable {}

impl Kind for CopyTable {
    const DEFINITION: Definition = Definition {
        op: "copy_table",
        title: "Copy a table",
        group: "Tables",
        about: "Copies a table, or some of its rows, under a new name.",
        sentence: "copy $tables to a new table {into:new_table}",
        makes: Some("copy"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()
    }
}
