use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Set, Stop};
use crate::{Code, Columns, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReverseScale {
    pub columns: Columns,
    pub lowest: Formula,
    pub highest: Formula,
}

impl Kind for ReverseScale {
    const DEFINITION: Definition = Definition {
        op: "reverse_scale",
        title: "Reverse a scale",
        group: "Report",
        about: "Turns the answers to a question that was worded the other way round: from 1 to 5, \
            a 2 becomes a 4. It stops at a value outside the scale, such as 99 for no answer.",
        sentence: "reverse {columns:columns} of $tables on a scale from {lowest:formula} to \
            {highest:formula}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let names = to.select(&self.columns)?;
        let ends = [self.lowest.clone(), self.highest.clone()];
        for name in &names {
            let is_within = Formula::column(name).then(Function::Between, ends.clone());
            to.stop(Stop {
                condition: is_within.then(Function::Not, []),
                column: name.clone(),
                code: Code::Stopped,
                expected: format!(
                    "Reversing {name} expects values from {} to {}",
                    ends[0], ends[1]
                ),
                remedy: "If that stands for no answer, recode it to a blank first.".to_owned(),
                fixes: Vec::new(),
            })?;
        }
        let both = Formula::call(Function::Add, ends);
        to.rewrite(&names, |name, cell| {
            Set::new(name, both.clone().then(Function::Subtract, [cell]))
        })
    }
}
