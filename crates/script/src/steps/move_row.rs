use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::{Formula, Function};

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
            Formula::call(Function::Row, []),
            self.to.min(u32::MAX as usize) as i64,
        );
        let moved = row
            .clone()
            .then(Function::Less, [Formula::value(target)])
            .then(
                Function::If,
                [
                    Formula::value(2 * target + 1),
                    Formula::value(2 * target - 1),
                ],
            );
        to.reorder(self.row.clone().then(
            Function::If,
            [moved, row.then(Function::Multiply, [Formula::count(2)])],
        ))
    }
}
