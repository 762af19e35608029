use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::{Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SwapRows {
    pub first: Formula,
    pub second: Formula,
}

impl Kind for SwapRows {
    const DEFINITION: Definition = Definition {
        op: "swap_rows",
        title: "Swap two rows",
        group: "Rows",
        about: "Two rows trade places. It stops unless each condition finds exactly one row.",
        sentence: "swap the one row of $tables where {first:condition} with the one where \
            {second:condition}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.expect_one(&self.first)?;
        to.expect_one(&self.second)?;
        let row = Formula::call(Function::Row, []);
        let number = |condition: &Formula| {
            condition
                .clone()
                .then(Function::If, [row.clone()])
                .then(Function::Max, [])
        };
        to.reorder(self.first.clone().then(
            Function::If,
            [
                number(&self.second),
                self.second.clone(),
                number(&self.first),
                row.clone(),
            ],
        ))
    }
}
