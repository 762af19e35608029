use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Code, Columns, Formula, Function, Place, Problem};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScaleMean {
    pub columns: Columns,
    pub name: String,
    /// 1 unless given.
    pub least: Option<usize>,
    pub place: Place,
}

impl Kind for ScaleMean {
    const DEFINITION: Definition = Definition {
        op: "scale_mean",
        title: "Score a scale",
        group: "Report",
        about: "Adds each row's mean of the items that it answered.",
        sentence: "average {columns:columns} of $tables into the scale {name:new_column}[, for \
            rows with at least {least:count} values]$place",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let items: Vec<Formula> = (select_items(to, &self.columns)?.iter())
            .map(Formula::column)
            .collect();
        let least = self.least.unwrap_or(1);
        if least > items.len() {
            let message = format!(
                "The scale has {} items, so no row can have {least} values.",
                items.len()
            );
            return Err(Problem::new(Code::BadStep, message));
        }
        let has_enough = Formula::call(Function::Count, items.clone())
            .then(Function::GreaterOrEqual, [Formula::count(least)]);
        let mean = has_enough.then(Function::If, [Formula::call(Function::Average, items)]);
        to.add(
            vec![Set::new(&self.name, mean)],
            Scope::default(),
            &self.place,
        )
    }
}

/// The columns of a scale, which are at least two.
pub(super) fn select_items(to: &Lowering<'_>, columns: &Columns) -> Result<Vec<String>, Problem> {
    match to.select(columns)? {
        items if items.len() > 1 => Ok(items),
        _ => Err(Problem::new(
            Code::BadStep,
            "A scale needs at least two columns.",
        )),
    }
}
