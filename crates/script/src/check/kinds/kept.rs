use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind};
use crate::lowering::{Lowering, Outcome};

/// No step turns a value into a blank, or makes a blank from values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kept {
    pub column: String,
}

impl Kind for Kept {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must lose no value",
        why: Some("A step should not leave a cell blank unnoticed."),
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, _: &mut Lowering<'_>) -> Outcome {
        Ok(())
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::LostValues
    }
}
