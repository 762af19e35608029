use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Columns, Formula, Function, Type};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trim {
    pub inside: bool,
    pub columns: Columns,
}

impl Kind for Trim {
    const DEFINITION: Definition = Definition {
        op: "trim",
        title: "Trim spaces",
        group: "Cells",
        about: "Removes stray spaces, no-break spaces and line breaks.",
        sentence: "trim the spaces <inside|false=at the ends|true=at the ends and doubled inside> \
            in {columns:columns} of $tables",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let function = if self.inside {
            Function::Trim
        } else {
            Function::Strip
        };
        let trimmed = |name: &String| {
            let typed = to.schema.kind(name) != Some(Type::Text);
            Set {
                typed,
                ..Set::new(name, Formula::column(name).then(function, []))
            }
        };
        let sets: Vec<Set> = to.select(&self.columns)?.iter().map(trimmed).collect();
        to.compute(sets, Scope::default())
    }
}
