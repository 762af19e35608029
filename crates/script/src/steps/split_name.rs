use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Place;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::wording::unused;

const PARTS: [&str; 5] = ["title", "first_name", "middle_name", "last_name", "suffix"];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SplitName {
    pub column: String,
}

impl Kind for SplitName {
    const DEFINITION: Definition = Definition {
        op: "split_name",
        title: "Split people's names",
        group: "Columns",
        about: "Adds the columns title, first_name, middle_name, last_name and suffix. The last \
            name is what stands before a comma, or else the last word with any van, de or the \
            like. A couple, an organisation or a single word is not split, and is counted.",
        sentence: "split the people's names in {column:column} of $tables into their parts",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns([&self.column])?;
        let parts = PARTS.map(|part| unused(part, |name| to.schema.has(name)));
        let only = to.take_only()?;
        to.push(Op::SplitName {
            column: self.column.clone(),
            parts: parts.to_vec(),
            only,
        });
        to.place(parts.to_vec(), &Place::After(self.column.clone()))
    }
}
