use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Shortcut};
use crate::Columns;
use crate::check::lower::is_repeated;
use crate::check::repair::Addition;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::Action;

/// No two whole rows are the same.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Distinct {}

impl Kind for Distinct {
    const DEFINITION: Definition = Definition {
        sentence: "the rows $must all differ",
        repairs_last: true,
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        Vec::new()
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let names: Vec<String> = to.schema.names().map(str::to_owned).collect();
        to.filter(is_repeated(), Scope::new(&names, &[]))
    }

    fn shortcut(&self) -> Option<Shortcut<'_>> {
        Some(Shortcut::UniqueRows)
    }

    fn is_aim_of(&self, action: &Action, uses_columns: bool) -> bool {
        uses_columns || matches!(action, Action::Dedupe(_))
    }

    fn additions(&self) -> Vec<Addition> {
        vec![Addition::dedupe(Columns::All)]
    }
}
