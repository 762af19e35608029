use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Set;
use crate::{Columns, Function, Type};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChangeCase {
    pub columns: Columns,
    pub case: Case,
}

/// The letter case that text is put in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Case {
    #[default]
    Lower,
    Upper,
    Title,
    Sentence,
}

impl Kind for ChangeCase {
    const DEFINITION: Definition = Definition {
        op: "change_case",
        title: "Change letter case",
        group: "Cells",
        about: "Changes capitals and small letters.",
        sentence: "change {columns:columns} of $tables to <case|lower=lower case|upper=upper case|\
            title=title case|sentence=sentence case>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let function = match self.case {
            Case::Lower => Function::Lower,
            Case::Upper => Function::Upper,
            Case::Title => Function::Proper,
            Case::Sentence => Function::SentenceCase,
        };
        let names = to.select_suitable(&self.columns, |kind| kind == Type::Text)?;
        to.rewrite(&names, |name, cell| Set::new(name, cell.then(function, [])))
    }
}
