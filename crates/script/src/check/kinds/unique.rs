use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Shortcut};
use crate::check::lower::is_repeated;
use crate::check::repair::Addition;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::Action;
use crate::{Columns, Formula, Function};

/// No two rows share a key, unless it is wholly blank.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unique {
    pub columns: Vec<String>,
}

impl Kind for Unique {
    const DEFINITION: Definition = Definition {
        sentence: "(columns| and |{:column}) $must be unique",
        forms: &["In t, c and d must be unique."],
        repairs_last: true,
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        self.columns.iter().map(String::as_str).collect()
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let is_filled = |name| Formula::column(name).then(Function::NotBlank, []);
        let has_key = Formula::any(self.columns.iter().map(is_filled));
        to.filter(
            Formula::all([has_key, is_repeated()]),
            Scope::new(&self.columns, &[]),
        )
    }

    fn shortcut(&self) -> Option<Shortcut<'_>> {
        Some(Shortcut::UniqueKeys(&self.columns))
    }

    fn is_aim_of(&self, action: &Action, uses_columns: bool) -> bool {
        uses_columns || matches!(action, Action::Dedupe(_))
    }

    fn additions(&self) -> Vec<Addition> {
        vec![Addition::dedupe(Columns::Named(self.columns.clone()))]
    }
}
