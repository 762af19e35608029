use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind};
use crate::lowering::{Lowering, Outcome};

/// Words of a description that gave no check, or only a part of one. They stand among the checks
/// so that the others' passing is not taken for the whole.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unread {
    pub words: String,
}

impl Kind for Unread {
    const DEFINITION: Definition = Definition {
        sentence: "you $must see for yourself whether {words:text}",
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        Vec::new()
    }

    fn lower(&self, _: &mut Lowering<'_>) -> Outcome {
        Ok(())
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::Never
    }
}
