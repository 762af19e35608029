use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Set;
use crate::{Columns, Formula, Function, Type};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Format {
    pub columns: Columns,
    pub pattern: String,
}

impl Kind for Format {
    const DEFINITION: Definition = Definition {
        op: "format",
        title: "Format numbers or dates",
        group: "Cells",
        about: "Writes numbers, dates or times as text in a pattern, such as DD/MM/YYYY or #,##0.00.",
        sentence: "format {columns:columns} of $tables as {pattern:text}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let for_numbers = self.pattern.contains(['0', '#']);
        let suits: fn(Type) -> bool = if for_numbers {
            Type::is_number
        } else {
            |kind| kind.is_day() || kind == Type::Time
        };
        let names = to.select_suitable(&self.columns, suits)?;
        for name in &names {
            // These functions accept just what the pattern can write.
            to.formula(&Formula::column(name).then(
                if for_numbers {
                    Function::Abs
                } else {
                    Function::Hour
                },
                [],
            ))?;
        }
        to.rewrite(&names, |name, cell| {
            Set::new(
                name,
                cell.then(Function::Text, [Formula::value(self.pattern.as_str())]),
            )
        })
    }
}
