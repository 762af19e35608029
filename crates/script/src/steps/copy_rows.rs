use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Formula;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CopyRows {
    pub one: bool,
    pub from: String,
    pub rows: Formula,
    pub at: Option<usize>,
}

impl Kind for CopyRows {
    const DEFINITION: Definition = Definition {
        op: "copy_rows",
        title: "Copy rows",
        group: "Rows",
        about: "Copies rows from this or another table. Columns line up by name.",
        sentence: "copy <one|false=the rows|true=the one row> of {from:table} where \
            {rows:condition} into $tables[ at position {at:count}]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let mut rows = to.other(Some(&self.from))?;
        if self.one {
            rows.expect_one(&self.rows)?;
        }
        rows.filter(self.rows.clone(), Scope::default())?;
        to.insert_rows(rows, self.at)
    }
}
