use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Set;
use crate::{Columns, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pad {
    pub columns: Columns,
    pub width: usize,
    pub filler: String,
    pub right: bool,
}

impl Kind for Pad {
    const DEFINITION: Definition = Definition {
        op: "pad",
        title: "Pad to a width",
        group: "Cells",
        about: "Lengthens short values. Longer ones stay whole.",
        sentence: "pad {columns:columns} of $tables to {width:count} characters with {filler:text} \
            <right|false=on the left|true=on the right>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let function = if self.right {
            Function::PadRight
        } else {
            Function::PadLeft
        };
        let names = to.select(&self.columns)?;
        to.rewrite(&names, |name, cell| {
            Set::new(
                name,
                cell.then(
                    function,
                    [
                        Formula::count(self.width),
                        Formula::value(self.filler.as_str()),
                    ],
                ),
            )
        })
    }
}
