use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::check::Limit;
use crate::check::lower::keep_breaking;
use crate::check::repair::{Addition, set_column};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::{Formula, Function};

/// Every value is within the limits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Range {
    pub column: String,
    pub limits: Vec<Limit>,
}

impl Kind for Range {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must be $limits",
        forms: &["In t, c must be at least 1, and below 100. (Also: above, at most.)"],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        let in_limits = self
            .limits
            .iter()
            .flat_map(|limit| limit.parts().1.columns());
        std::iter::once(self.column.as_str())
            .chain(in_limits)
            .collect()
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        keep_breaking(to, &Formula::all(self.comparisons()), Scope::default())
    }

    fn comparisons(&self) -> Vec<Formula> {
        let compare = |limit: &Limit| limit.on(Formula::column(&self.column));
        self.limits.iter().map(compare).collect()
    }

    fn additions(&self) -> Vec<Addition> {
        let outside = Formula::all(self.comparisons()).then(Function::Not, []);
        vec![
            Addition::remove_rows(outside.clone()),
            Addition::blank_cells(&self.column, outside),
            clamp_to_limits(&self.column, &self.limits),
        ]
    }
}

fn clamp_to_limits(column: &str, limits: &[Limit]) -> Addition {
    let cell = Formula::column(column);
    let branches = limits.iter().flat_map(|limit| {
        [
            limit.on(cell.clone()).then(Function::Not, []),
            limit.parts().1.clone(),
        ]
    });
    let formula = Formula::call(Function::If, branches.chain([cell.clone()]));
    Addition {
        clamps: true,
        ..Addition::new(
            "Move those values to the limit",
            set_column(column, formula),
        )
    }
}
