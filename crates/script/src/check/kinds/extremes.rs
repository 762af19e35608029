use serde::{Deserialize, Serialize};

use super::{Definition, Evaluation, Kind, OtherTable};
use crate::check::lower::{at_start, keep_differing};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::Action;
use crate::{Formula, Function, SortKey};

/// A column holds the highest or lowest numbers that it had before the first step. Their sums are
/// compared, so it does not matter which of some tied rows were kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Extremes {
    pub column: String,
    pub count: usize,
    #[serde(default)]
    pub lowest: bool,
    pub other: String,
}

impl Kind for Extremes {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must have the {count:count} <lowest|false=highest|true=lowest> values that it had in {other:table} at the start",
        forms: &["In t, c must have the 10 highest values that it had in u at the start."],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let mut start = to.other(Some(&at_start(&self.other)))?;
        let row = Formula::call(Function::Row, []);
        start.filter(
            row.then(Function::LessOrEqual, [Formula::count(self.count)]),
            Scope::new(&[], &[SortKey::new(&self.column, !self.lowest)]),
        )?;
        let total = Formula::column(&self.column).then(Function::Sum, []);
        keep_differing(to, total.clone(), start, total)
    }

    fn evaluation(&self) -> Evaluation<'_> {
        Evaluation::Figure("total")
    }

    fn other_table(&self) -> Option<OtherTable<'_>> {
        Some(OtherTable::AtStart(&self.other))
    }

    fn is_aim_of(&self, action: &Action, _: bool) -> bool {
        matches!(action, Action::Top(_) | Action::Sort(_))
    }
}
