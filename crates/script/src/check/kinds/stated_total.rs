use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind};
use crate::lowering::{Lowering, Outcome};

/// As they were read, the rows add up to the row of totals that was left out of their file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StatedTotal {
    pub column: String,
}

impl Kind for StatedTotal {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must add up to the total in its file",
        why: Some("The file came with a row of totals."),
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, _: &mut Lowering<'_>) -> Outcome {
        Ok(())
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::StatedTotal(&self.column)
    }
}
