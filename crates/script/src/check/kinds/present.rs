use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Shortcut};
use crate::check::repair::Addition;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::Action;
use crate::{Formula, Function};

/// No cell is blank.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Present {
    pub column: String,
}

impl Kind for Present {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must never be blank",
        forms: &["In t, c must never be blank."],
        sees_blanks: true,
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.filter(self.is_blank(), Scope::default())
    }

    fn shortcut(&self) -> Option<Shortcut<'_>> {
        Some(Shortcut::NoBlanks(&self.column))
    }

    fn is_aim_of(&self, action: &Action, uses_columns: bool) -> bool {
        uses_columns
            && matches!(
                action,
                Action::Filter(_) | Action::DropSparse(_) | Action::Fill(_) | Action::SetColumns(_)
            )
    }

    fn additions(&self) -> Vec<Addition> {
        vec![Addition::remove_rows(self.is_blank())]
    }
}

impl Present {
    fn is_blank(&self) -> Formula {
        Formula::column(&self.column).then(Function::IsBlank, [])
    }
}
