use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Shortcut};
use crate::check::repair::{Addition, Amendment};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::{self, Action};
use crate::{Formula, Function, SortKey};

/// The rows are sorted, within each group of `per`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {
    pub by: Vec<SortKey>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub per: Vec<String>,
}

impl Kind for Order {
    const DEFINITION: Definition = Definition {
        sentence: "the rows $must be in order of (by|, then |$key)$per",
        forms: &["In t, the rows must be in order of c descending, then d ascending."],
        repairs_last: true,
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        let keys = self.by.iter().map(|key| &key.column);
        keys.chain(&self.per).map(String::as_str).collect()
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.filter(is_misplaced(&self.by), Scope::new(&self.per, &[]))
    }

    fn shortcut(&self) -> Option<Shortcut<'_>> {
        Some(Shortcut::Sorted(&self.by))
    }

    fn is_aim_of(&self, action: &Action, _: bool) -> bool {
        matches!(action, Action::Sort(_) | Action::Top(_))
    }

    fn additions(&self) -> Vec<Addition> {
        Vec::from_iter(
            self.sort_step()
                .map(|sort| Addition::new("Sort the rows", sort)),
        )
    }

    fn amendments(&self, action: &Action, usual: Vec<Amendment>) -> Vec<Amendment> {
        match (action, self.sort_step()) {
            (Action::Sort(_), Some(sort)) => vec![Amendment::new("Sort as the check says", sort)],
            _ => usual,
        }
    }
}

impl Order {
    /// No step sorts within groups and leaves the groups in their places.
    fn sort_step(&self) -> Option<steps::Sort> {
        self.per.is_empty().then(|| steps::Sort {
            by: self.by.clone(),
        })
    }
}

/// Whether a row belongs before the one above it. Blanks may stand anywhere.
fn is_misplaced(keys: &[SortKey]) -> Formula {
    keys.iter()
        .rev()
        .fold(Formula::value(false), |on_a_tie, key| {
            let cell = Formula::column(&key.column);
            let above = match keys.len() {
                1 => cell
                    .clone()
                    .then(Function::FillDown, [])
                    .then(Function::Previous, []),
                _ => cell.clone().then(Function::Previous, []),
            };
            let wrong = cell.clone().then(
                if key.descending {
                    Function::Greater
                } else {
                    Function::Less
                },
                [above.clone()],
            );
            match on_a_tie {
                Formula::Value(_) => wrong,
                _ => cell
                    .then(Function::Equal, [above])
                    .then(Function::If, [on_a_tie, wrong]),
            }
        })
}
