use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rename {
    pub names: Vec<NewName>,
}

/// A column, and what it is to be called.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NewName {
    pub from: String,
    pub to: String,
}

impl Kind for Rename {
    const DEFINITION: Definition = Definition {
        op: "rename",
        title: "Rename columns",
        group: "Columns",
        about: "Gives columns new names.",
        sentence: "rename (names| and |{from:column} to {to:new_column}) in $tables",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns(self.names.iter().map(|name| &name.from))?;
        to.push(Op::Rename(
            self.names
                .iter()
                .map(|name| (name.from.clone(), name.to.clone()))
                .collect(),
        ));
        to.require_distinct_names(to.schema.names())
    }
}
