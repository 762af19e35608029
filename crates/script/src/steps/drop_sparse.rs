use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::{Amount, Columns, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DropSparse {
    pub at_least: bool,
    pub limit: Amount,
    pub columns: Columns,
}

impl Kind for DropSparse {
    const DEFINITION: Definition = Definition {
        op: "drop_sparse",
        title: "Remove rows with missing values",
        group: "Rows",
        about: "Removes the rows in which too many cells are missing.",
        sentence: "remove the rows of $tables where <at_least|false=more than|true=at least> \
            {limit:amount} of the cells[ in {columns:columns}] are missing",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let names = to.select(&self.columns)?;
        if names.is_empty() {
            return Ok(());
        }
        let missing = Formula::call(Function::BlankCount, names.iter().map(Formula::column));
        let few_enough = missing.then(
            if self.at_least {
                Function::Less
            } else {
                Function::LessOrEqual
            },
            [self.limit.of(Formula::count(names.len()))],
        );
        to.filter(few_enough, Scope::default())
    }
}
