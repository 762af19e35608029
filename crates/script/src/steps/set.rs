use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Columns, Formula, SortKey, Value};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetColumns {
    pub columns: Columns,
    pub formula: Formula,
    pub per: Vec<String>,
    pub order: Vec<SortKey>,
}

impl Kind for SetColumns {
    const DEFINITION: Definition = Definition {
        op: "set",
        title: "Change values by a formula",
        group: "Cells",
        about: "Replaces the values of columns. In the formula, `cell` is the value being \
            replaced, unless a column has that name.",
        sentence: "set {columns:columns} of $tables to {formula:formula}$per$order",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let set = |name: &String| {
            let formula = self.formula.map_columns(&|read| {
                Formula::column(if read == "cell" && !to.schema.has(read) {
                    name
                } else {
                    read
                })
            });
            Set {
                typed: matches!(formula, Formula::Value(Value::Text(_))),
                ..Set::new(name, formula)
            }
        };
        let sets: Vec<Set> = to.select(&self.columns)?.iter().map(set).collect();
        to.compute(sets, Scope::new(&self.per, &self.order))
    }

    fn keeps_values(&self) -> bool {
        !self.formula.mentions_blank()
    }
}
