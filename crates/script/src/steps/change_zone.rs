use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Set, Stop};
use crate::{Code, Columns, Formula, Function, Type};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChangeZone {
    pub columns: Columns,
    pub from: Option<String>,
    pub to: String,
}

impl Kind for ChangeZone {
    const DEFINITION: Definition = Definition {
        op: "change_zone",
        title: "Change the time zone",
        group: "Cells",
        about: "Writes each time as the clocks of another zone showed it, such as Europe/Berlin or New \
            York. Times without an offset need the zone that they are in.",
        sentence: "show the times in {columns:columns} of $tables in the zone {to:text}[, taking those \
            without an offset to be in {from:text}]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let zones = || [Some(&self.to), self.from.as_ref()].into_iter().flatten();
        let moved = |cell: Formula| {
            cell.then(
                Function::InZone,
                zones().map(|zone| Formula::value(zone.as_str())),
            )
        };
        let names = to.select_suitable(&self.columns, |kind| kind == Type::DateTime)?;
        for name in &names {
            let cell = Formula::column(name);
            let is_lost = moved(cell.clone()).then(Function::IsBlank, []);
            let (expected, remedy) = match &self.from {
                None => ("an offset", "Say which zone such times are in.".to_owned()),
                Some(from) => (
                    "one meaning",
                    format!("The clocks in {from} changed then, so give that time its offset."),
                ),
            };
            to.stop(Stop {
                condition: Formula::all([cell.then(Function::NotBlank, []), is_lost]),
                column: name.clone(),
                code: Code::Stopped,
                expected: format!("Each time in {name} needs {expected}"),
                remedy,
                fixes: Vec::new(),
            })?;
        }
        to.rewrite(&names, |name, cell| Set::new(name, moved(cell)))
    }
}
