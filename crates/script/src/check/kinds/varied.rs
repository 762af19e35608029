use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind};
use crate::check::lower::{keep_breaking, summarise};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::{Formula, Function};

/// A column holds at least two different values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Varied {
    pub column: String,
}

impl Kind for Varied {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must keep more than one value",
        why: Some("A step should not wipe a column, or overwrite it with one value, unnoticed."),
        sees_blanks: true,
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let different = Formula::column(&self.column).then(Function::CountUnique, []);
        summarise(to, "found", different)?;
        let several = Formula::column("found").then(Function::Greater, [Formula::count(1)]);
        keep_breaking(to, &several, Scope::default())
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::Figure("number of different values")
    }
}
