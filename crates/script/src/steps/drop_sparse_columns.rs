use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::{Amount, Columns, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DropSparseColumns {
    pub at_least: bool,
    pub limit: Amount,
    pub columns: Columns,
}

impl Kind for DropSparseColumns {
    const DEFINITION: Definition = Definition {
        op: "drop_sparse_columns",
        title: "Remove columns with missing values",
        group: "Columns",
        about: "Removes the columns in which too many cells are missing.",
        sentence: "remove the columns of $tables where <at_least|false=more than|true=at least> \
            {limit:amount} of the cells are missing[, among {columns:columns}]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let sparse = |name: String| {
            let missing = Formula::column(&name)
                .then(Function::IsBlank, [])
                .then(Function::CountIf, []);
            let too_many = missing.clone().then(
                if self.at_least {
                    Function::GreaterOrEqual
                } else {
                    Function::Greater
                },
                [self.limit.of(Formula::call(Function::Rows, []))],
            );
            // In a table with no rows nothing is missing.
            (
                name,
                Formula::all([
                    too_many,
                    missing.then(Function::Greater, [Formula::count(0)]),
                ]),
            )
        };
        to.push(Op::DropWhere(
            to.select(&self.columns)?.into_iter().map(sparse).collect(),
        ));
        Ok(())
    }
}
