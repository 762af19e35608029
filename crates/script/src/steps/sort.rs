use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::SortKey;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sort {
    pub by: Vec<SortKey>,
}

impl Kind for Sort {
    const DEFINITION: Definition = Definition {
        op: "sort",
        title: "Sort",
        group: "Rows",
        about: "Sorts the rows. Ties keep their order, blanks come last, and letter case and \
            accents do not count.",
        sentence: "sort $tables by (by|, then |$key)",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns(self.by.iter().map(|key| &key.column))?;
        to.push(Op::Sort(self.by.clone()));
        Ok(())
    }
}
