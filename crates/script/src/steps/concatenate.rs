use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Columns, Formula, Function, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Concatenate {
    pub columns: Columns,
    pub separator: String,
    pub name: String,
    pub place: Place,
}

impl Kind for Concatenate {
    const DEFINITION: Definition = Definition {
        op: "concatenate",
        title: "Combine columns",
        group: "Cells",
        about: "Joins columns into a new one, and keeps them. Blanks are skipped.",
        sentence: "combine {columns:columns} of $tables with {separator:text} between them as \
            {name:new_column}$place",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let formula = Formula::value(self.separator.as_str()).then(
            Function::TextJoin,
            to.select(&self.columns)?.into_iter().map(Formula::Column),
        );
        to.add(
            vec![Set::new(&self.name, formula)],
            Scope::default(),
            &self.place,
        )
    }
}
