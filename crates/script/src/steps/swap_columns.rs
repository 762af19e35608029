use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Place;
use crate::lowering::{Lowering, Outcome};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SwapColumns {
    pub first: String,
    pub second: String,
}

impl Kind for SwapColumns {
    const DEFINITION: Definition = Definition {
        op: "swap_columns",
        title: "Swap two columns",
        group: "Columns",
        about: "Two columns trade places.",
        sentence: "swap the columns {first:column} and {second:column} of $tables",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns([&self.first, &self.second])?;
        let mut names: Vec<String> = to.schema.names().map(str::to_owned).collect();
        if let (Some(first), Some(second)) = (
            to.schema.position(&self.first),
            to.schema.position(&self.second),
        ) {
            names.swap(first, second);
        }
        to.place(names, &Place::First)
    }
}
