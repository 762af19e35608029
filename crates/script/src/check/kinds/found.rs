use serde::{Deserialize, Serialize};

use super::{Definition, Kind, OtherTable};
use crate::check::lower::push_join;
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope};
use crate::steps::JoinKind;
use crate::{Formula, Function};

/// Every value is in a column of another table, as a foreign key is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Found {
    pub column: String,
    pub other: String,
    pub other_column: String,
}

impl Kind for Found {
    const DEFINITION: Definition = Definition {
        sentence: "every {column:column} $must be found in {other_column:column} of {other:table}",
        forms: &["In t, every c must be found in d of u."],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let is_filled = Formula::column(&self.column).then(Function::NotBlank, []);
        to.filter(is_filled, Scope::default())?;
        let mut right = to.other(Some(&self.other))?;
        right.require_columns([&self.other_column])?;
        right.push(Op::Keep(vec![self.other_column.clone()]));
        let keys = vec![(self.column.clone(), self.other_column.clone())];
        push_join(to, right.plan, JoinKind::Anti, keys);
        Ok(())
    }

    fn other_table(&self) -> Option<OtherTable<'_>> {
        Some(OtherTable::AtEnd(&self.other))
    }
}
