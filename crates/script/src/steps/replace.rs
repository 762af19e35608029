use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Set;
use crate::{Columns, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Replace {
    pub pattern: bool,
    pub find: String,
    pub with: String,
    pub columns: Columns,
    pub any_case: bool,
}

impl Kind for Replace {
    const DEFINITION: Definition = Definition {
        op: "replace",
        title: "Find and replace",
        group: "Cells",
        about: "Replaces a text, or what a regular expression matches, wherever it occurs in a \
            cell. To replace whole values, recode.",
        sentence: "replace <pattern|false=the text|true=the pattern> {find:text} with {with:text} \
            in {columns:columns} of $tables<any_case|false=|true=, in any letter case>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let (function, find, with) = match (self.pattern, self.any_case) {
            (false, false) => (Function::Substitute, self.find.clone(), self.with.clone()),
            (true, false) => (Function::RegexReplace, self.find.clone(), self.with.clone()),
            (true, true) => (
                Function::RegexReplace,
                format!("(?i){}", self.find),
                self.with.clone(),
            ),
            (false, true) => (
                Function::RegexReplace,
                format!("(?i){}", regex::escape(&self.find)),
                self.with.replace('$', "$$"),
            ),
        };
        let names = to.select(&self.columns)?;
        to.rewrite(&names, |name, cell| {
            Set::typed(
                name,
                cell.then(
                    function,
                    [Formula::value(find.as_str()), Formula::value(with.as_str())],
                ),
            )
        })
    }
}
