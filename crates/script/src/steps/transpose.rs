use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Transpose {
    pub bare: bool,
}

impl Kind for Transpose {
    const DEFINITION: Definition = Definition {
        op: "transpose",
        title: "Transpose",
        group: "Reshape",
        about: "Turns rows into columns. The first column gives the new names, and the old \
            names become the first column.",
        sentence: "transpose $tables<bare|false=|true=, without the names>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        to.push(Op::Transpose { bare: self.bare });
        Ok(())
    }
}
