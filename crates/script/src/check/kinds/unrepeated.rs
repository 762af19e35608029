use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind};
use crate::lowering::{Lowering, Outcome};

/// No join gives a row several matches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Unrepeated {}

impl Kind for Unrepeated {
    const DEFINITION: Definition = Definition {
        sentence: "a join $must repeat no row",
        why: Some("A join that repeats rows inflates totals."),
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        Vec::new()
    }

    fn lower(&self, _: &mut Lowering<'_>) -> Outcome {
        Ok(())
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::RepeatedRows
    }
}
