use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind};
use crate::check::Limit;
use crate::check::lower::{keep_breaking, summarise};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::Action;
use crate::{Formula, Function};

/// The number of rows is within the limits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rows {
    pub limits: Vec<Limit>,
}

impl Kind for Rows {
    const DEFINITION: Definition = Definition {
        sentence: "the number of rows $must be $limits",
        forms: &["In t, the number of rows must be at most 10."],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        Vec::new()
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        summarise(to, "found", Formula::call(Function::Rows, []))?;
        let compare = |limit: &Limit| limit.on(Formula::column("found"));
        let within = Formula::all(self.limits.iter().map(compare));
        keep_breaking(to, &within, Scope::default())
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::Figure("number of rows")
    }

    fn is_aim_of(&self, action: &Action, _: bool) -> bool {
        matches!(
            action,
            Action::Top(_) | Action::Sample(_) | Action::Filter(_)
        )
    }
}
