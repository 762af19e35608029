use serde::{Deserialize, Serialize};

use super::{Definition, Expand, Kind, Reads};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Generate(pub Expand);

impl Kind for Generate {
    const DEFINITION: Definition = Definition {
        op: "generate",
        title: "Make a table from a range",
        group: "Tables",
        about: "Makes a table with a row for every number or date in a range, both ends included.",
        sentence: "create the table {into:new_table} with every $range",
        makes: Some("range"),
        reads: Reads::Nothing,
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.push(Op::Rows(1));
        self.0.lower(to)
    }
}
