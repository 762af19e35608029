use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Formula;
use crate::lowering::{Lowering, Outcome};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MoveRow {
    pub row: Formula,
    pub to: usize,
}

impl Kind for MoveRow {
    const DEFINITION: Definition = Definition {
        op: "move_row",
        title: "Move one row",
        group: "Rows",
        about: "Moves one row. It stops unless exactly one row meets the condition.",
        sentence: "move the one row of $tables where {row:condition} to position {to:count}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.expect_one(&self.row)?;
        // Doubling the other rows' numbers leaves room between them.
        let (row, target) = (
            Formula::call("ROW", []),
            self.to.min(u32::MAX as usize) as i64,
        );
        let moved = row.clone().then("<", [Formula::value(target)]).then(
            "IF",
            [
                Formula::value(2 * target + 1),
                Formula::value(2 * target - 1),
            ],
        );
        to.reorder(
            self.row
                .clone()
                .then("IF", [moved, row.then("*", [Formula::count(2)])]),
        )
    }
}
