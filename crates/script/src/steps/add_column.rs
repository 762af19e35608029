use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Formula, Place, SortKey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AddColumn {
    pub name: String,
    pub formula: Formula,
    pub per: Vec<String>,
    pub order: Vec<SortKey>,
    pub place: Place,
}

impl Kind for AddColumn {
    const DEFINITION: Definition = Definition {
        op: "add_column",
        title: "Add a computed column",
        group: "Columns",
        about: "Adds a column from a formula. Functions over rows, such as SUM(amount), look at \
            each group.",
        sentence: "add a column {name:new_column} to $tables, computed as {formula:formula}$per$order$place",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.add(
            vec![Set::new(&self.name, self.formula.clone())],
            Scope::new(&self.per, &self.order),
            &self.place,
        )
    }

    fn keeps_values(&self) -> bool {
        !self.formula.mentions_blank()
    }
}
