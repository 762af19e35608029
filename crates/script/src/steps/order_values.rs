use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Columns;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OrderValues {
    pub columns: Columns,
    pub values: Vec<String>,
}

impl Kind for OrderValues {
    const DEFINITION: Definition = Definition {
        op: "order_values",
        title: "Give values an order",
        group: "Cells",
        about: "Sets the order, such as from disagree to agree, that sorts, pivots and charts \
            follow. Other values come after.",
        sentence: "order the values in {columns:columns} of $tables as (values|, |{:text})",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        for column in to.select(&self.columns)? {
            to.push(Op::Order {
                column,
                values: self.values.clone(),
            });
        }
        Ok(())
    }
}
