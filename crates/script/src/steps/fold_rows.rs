use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::limits::MOST_COLUMNS;
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::wording::unused;
use crate::{Code, Formula, Function, Place, Problem};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FoldRows {
    pub count: usize,
}

impl Kind for FoldRows {
    const DEFINITION: Definition = Definition {
        op: "fold_rows",
        title: "Fold rows into one",
        group: "Reshape",
        about: "Lays every few rows side by side, for records that were written over several \
            lines. Columns are numbered, as in name_2.",
        sentence: "fold every {count:count} rows of $tables into one",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let width = self.count.saturating_mul(to.schema.fields.len().max(1));
        if self.count == 0 || width > MOST_COLUMNS {
            return Err(Problem::new(
                Code::TooLarge,
                format!(
                    "Folding needs at least 1 row, and can make at most {MOST_COLUMNS} columns."
                ),
            ));
        }
        to.apply_only()?;
        let mut sets: Vec<Set> = Vec::new();
        for distance in 1..self.count {
            for name in to.schema.names() {
                let new = unused(&format!("{name}_{}", distance + 1), |new| {
                    to.schema.has(new)
                });
                sets.push(Set::typed(
                    new,
                    Formula::column(name)
                        .then(Function::Text, [])
                        .then(Function::Next, [Formula::count(distance)]),
                ));
            }
        }
        to.add(sets, Scope::default(), &Place::Last)?;
        let offset = Formula::call(Function::Row, [])
            .then(Function::Subtract, [Formula::count(1)])
            .then(Function::Mod, [Formula::count(self.count)]);
        to.filter(
            offset.then(Function::Equal, [Formula::count(0)]),
            Scope::default(),
        )
    }
}
