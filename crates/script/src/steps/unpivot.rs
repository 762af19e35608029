use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope};
use crate::{Columns, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Unpivot {
    pub columns: Columns,
    pub name: String,
    pub value: String,
    pub skip_blanks: bool,
}

impl Kind for Unpivot {
    const DEFINITION: Definition = Definition {
        op: "unpivot",
        title: "Turn columns into rows",
        group: "Reshape",
        about: "Makes a row for each cell of some columns, with the column's name beside its value.",
        sentence: "turn {columns:columns} of $tables into rows, with their names in \
            {name:new_column} and their values in {value:new_column}<skip_blanks|false=|\
            true=, leaving out blanks>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let columns = to.select(&self.columns)?;
        let stay = to
            .schema
            .names()
            .filter(|name| !columns.iter().any(|column| column == name));
        to.require_distinct_names(stay.chain([self.name.as_str(), self.value.as_str()]))?;
        to.push(Op::Unpivot {
            columns,
            name: self.name.clone(),
            value: self.value.clone(),
        });
        if self.skip_blanks {
            to.filter(
                Formula::column(&self.value).then(Function::NotBlank, []),
                Scope::default(),
            )?;
        }
        Ok(())
    }
}
