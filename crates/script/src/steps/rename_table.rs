use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Ending, Lowering, Outcome};
use crate::{Code, Problem};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RenameTable {}

impl Kind for RenameTable {
    const DEFINITION: Definition = Definition {
        op: "rename_table",
        title: "Rename a table",
        group: "Tables",
        about: "Gives a table another name. Its earlier versions keep the old one.",
        sentence: "rename the table $tables to {into:new_table}",
        makes: Some("renamed"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        if let Some(name) = to
            .step
            .into
            .as_ref()
            .filter(|name| to.catalog.schema(name).is_ok())
        {
            let message = format!("There is a table {name} already. Choose another name.");
            return Err(Problem::new(Code::BadStep, message));
        }
        to.ending = Ending::Moved;
        Ok(())
    }
}
