use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::check::lower::keep_breaking;
use crate::check::repair::{Addition, Amendment, set_column};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::{self, Action};
use crate::{Formula, Function};

/// A condition is false on no row. Summaries in it are over each group of `per`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relation {
    pub condition: Formula,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub per: Vec<String>,
}

impl Kind for Relation {
    const DEFINITION: Definition = Definition {
        sentence: "it $must always hold that {condition:condition}$per",
        forms: &[
            "In t, it must always hold that total = qty * price. (A spreadsheet formula over column names.)",
        ],
        sees_blanks: true,
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        let mut columns = self.condition.columns();
        columns.extend(self.per.iter().map(String::as_str));
        columns
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        keep_breaking(to, &self.condition, Scope::new(&self.per, &[]))
    }

    fn comparisons(&self) -> Vec<Formula> {
        vec![self.condition.clone()]
    }

    fn additions(&self) -> Vec<Addition> {
        let overwrite = |(column, formula): (&str, &Formula)| Addition {
            clamps: true,
            ..Addition::new(
                format!("Overwrite {column} as the check says"),
                set_column(column, formula.clone()),
            )
        };
        let mut additions = Vec::from_iter(self.equation().map(overwrite));
        let broken = self.condition.clone().then(Function::Not, []);
        additions.push(Addition::remove_rows(broken));
        additions
    }

    fn amendments(&self, action: &Action, mut usual: Vec<Amendment>) -> Vec<Amendment> {
        if let (Action::AddColumn(add), Some((column, formula))) = (action, self.equation())
            && add.name == column
        {
            let add = steps::AddColumn {
                formula: formula.clone(),
                ..add.clone()
            };
            usual.push(Amendment::new("Compute it as the check says", add));
        }
        usual
    }
}

impl Relation {
    /// The column and the formula of a condition such as `total = qty * price`.
    fn equation(&self) -> Option<(&str, &Formula)> {
        let Formula::Call(Function::Equal, sides) = &self.condition else {
            return None;
        };
        match sides.as_slice() {
            [Formula::Column(name), formula] if !formula.columns().contains(&name.as_str()) => {
                Some((name, formula))
            }
            _ => None,
        }
    }
}
