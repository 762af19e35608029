use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set, numbered_column};
use crate::{Formula, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DemoteHeader {}

impl Kind for DemoteHeader {
    const DEFINITION: Definition = Definition {
        op: "demote_header",
        title: "Use the header as a row",
        group: "Reshape",
        about: "Makes the column names the first row, and numbers the columns.",
        sentence: "make the header of $tables its first row",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let names: Vec<String> = to.schema.names().map(str::to_owned).collect();
        let mut row = to.other(None)?;
        row.push(Op::Rows(1));
        let cells = names
            .iter()
            .map(|name| Set::new(name, Formula::value(name.as_str())));
        row.add(cells.collect(), Scope::default(), &Place::Last)?;
        to.insert_rows(row, Some(1))?;
        to.push(Op::Rename(
            names.into_iter().zip((1..).map(numbered_column)).collect(),
        ));
        Ok(())
    }
}
