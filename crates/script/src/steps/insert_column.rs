use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Formula, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InsertColumn {
    pub name: String,
    pub place: Place,
}

impl Kind for InsertColumn {
    const DEFINITION: Definition = Definition {
        op: "insert_column",
        title: "Insert an empty column",
        group: "Columns",
        about: "Adds a column with nothing in it.",
        sentence: "insert an empty column {name:new_column} in $tables$place",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.add(
            vec![Set::new(&self.name, Formula::BLANK)],
            Scope::default(),
            &self.place,
        )
    }
}
