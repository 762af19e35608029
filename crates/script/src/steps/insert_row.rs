use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::{Formula, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InsertRow {
    pub at: Option<usize>,
    pub cells: Vec<Cell>,
}

/// What a new row holds in one column.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cell {
    pub column: String,
    pub value: String,
}

impl Kind for InsertRow {
    const DEFINITION: Definition = Definition {
        op: "insert_row",
        title: "Insert a row",
        group: "Rows",
        about: "Adds one row, at the end unless a position is given.",
        sentence: "insert a row in $tables[ at position {at:count}][ with (cells| and |\
            {column:column} set to {value:text})]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns(self.cells.iter().map(|cell| &cell.column))?;
        let mut row = to.other(None)?;
        row.push(Op::Rows(1));
        let sets = self
            .cells
            .iter()
            .map(|cell| Set::typed(&cell.column, Formula::value(cell.value.as_str())));
        row.add(sets.collect(), Scope::default(), &Place::Last)?;
        to.insert_rows(row, self.at)
    }
}
