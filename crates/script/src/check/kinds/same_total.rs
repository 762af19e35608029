use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind, OtherTable};
use crate::check::lower::{at_start, keep_differing};
use crate::lowering::{Lowering, Outcome};
use crate::{Formula, Function};

/// The same sum as a column had before the first step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SameTotal {
    pub column: String,
    pub other: String,
    pub other_column: String,
}

impl Kind for SameTotal {
    const DEFINITION: Definition = Definition {
        sentence: "the total of {column:column} $must be that of {other_column:column} in {other:table} at the start",
        forms: &["In t, the total of c must be that of d in u at the start."],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let total = |name: &str| Formula::column(name).then(Function::Sum, []);
        let start = to.other(Some(&at_start(&self.other)))?;
        keep_differing(to, total(&self.column), start, total(&self.other_column))
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::Figure("total")
    }

    fn other_table(&self) -> Option<OtherTable<'_>> {
        Some(OtherTable::AtStart(&self.other))
    }
}
