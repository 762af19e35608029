use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::{Formula, SortKey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Filter {
    pub remove: bool,
    pub condition: Formula,
    pub per: Vec<String>,
    pub order: Vec<SortKey>,
}

impl Kind for Filter {
    const DEFINITION: Definition = Definition {
        op: "filter",
        title: "Filter rows",
        group: "Rows",
        about: "Keeps or removes the rows that meet a condition. A row where it is unknown, \
            because of a blank, does not meet it.",
        sentence: "<remove|false=keep|true=remove> the rows of $tables where \
            {condition:condition}$per$order",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let condition = self.condition.clone();
        to.condition(&condition)?;
        to.filter(
            if self.remove {
                condition.fails()
            } else {
                condition
            },
            Scope::new(&self.per, &self.order),
        )
    }
}
