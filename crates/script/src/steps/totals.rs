use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, TotalRows};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Totals {
    pub count: bool,
}

impl Kind for Totals {
    const DEFINITION: Definition = Definition {
        op: "totals",
        title: "Leave out rows of totals",
        group: "Rows",
        about: "Settles what becomes of the totals and subtotals that were found in the file. Until \
            then, no step sums, counts or ranks the rows.",
        sentence: "treat the rows of totals in $tables <count|false=as no data, and leave them out|\
            true=as ordinary rows>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.push(Op::Totals(if self.count {
            TotalRows::Count
        } else {
            TotalRows::LeaveOut
        }));
        Ok(())
    }
}
