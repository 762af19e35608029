use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind, OtherTable};
use crate::check::lower::{at_start, keep_differing};
use crate::lowering::{Lowering, Outcome};
use crate::{Formula, Function};

/// As many rows as a table had before the first step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SameRows {
    pub other: String,
}

impl Kind for SameRows {
    const DEFINITION: Definition = Definition {
        sentence: "there $must be as many rows as {other:table} had at the start",
        forms: &["In t, there must be as many rows as u had at the start."],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        Vec::new()
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let rows = Formula::call(Function::Rows, []);
        let start = to.other(Some(&at_start(&self.other)))?;
        keep_differing(to, rows.clone(), start, rows)
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::Figure("number of rows")
    }

    fn other_table(&self) -> Option<OtherTable<'_>> {
        Some(OtherTable::AtStart(&self.other))
    }
}
