use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Reads};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::{Formula, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CreateTable {
    pub rows: usize,
    pub names: Vec<String>,
}

impl Kind for CreateTable {
    const DEFINITION: Definition = Definition {
        op: "create_table",
        title: "Make an empty table",
        group: "Tables",
        about: "Makes a table of blank cells.",
        sentence: "create the table {into:new_table} with {rows:count} empty rows and the \
            column(names| and |{:new_column})",
        makes: Some("table"),
        reads: Reads::Nothing,
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.push(Op::Rows(self.rows));
        to.add(
            self.names
                .iter()
                .map(|name| Set::new(name, Formula::BLANK))
                .collect(),
            Scope::default(),
            &Place::Last,
        )
    }
}
