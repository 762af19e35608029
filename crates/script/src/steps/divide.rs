use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Ending, Lowering, Outcome};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Divide {
    pub column: String,
}

impl Kind for Divide {
    const DEFINITION: Definition = Definition {
        op: "divide",
        title: "Divide by values",
        group: "Tables",
        about: "Makes a table for each value of a column, blanks included. A later step on the \
            family's name applies to each.",
        sentence: "divide $tables by {column:column} into the family of tables {into:new_table}",
        makes: Some("parts"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        to.require_columns([&self.column])?;
        to.ending = Ending::ByValues(self.column.clone());
        Ok(())
    }
}
