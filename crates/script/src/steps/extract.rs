use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Formula, Function, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Extract {
    pub part: Piece,
    pub column: String,
    pub name: String,
    pub place: Place,
}

/// The part of a text to take out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Piece {
    #[default]
    Number,
    Digits,
    Before(String),
    After(String),
    Between {
        start: String,
        end: String,
    },
    First(usize),
    Last(usize),
    Pattern(String),
}

impl Kind for Extract {
    const DEFINITION: Definition = Definition {
        op: "extract",
        title: "Extract part of a text",
        group: "Cells",
        about: "Puts part of each cell in a new column, which is blank where there is no such part.",
        sentence: "extract <part|number=the first number|digits=the digits|before=what comes \
            before {:text}|after=what comes after {:text}|between=what lies between \
            {start:text} and {end:text}|first=the first {:count} characters|last=the last \
            {:count} characters|pattern=the pattern {:text}> from {column:column} of \
            $tables as {name:new_column}$place",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let formula = self.part.formula(to.column(&self.column)?);
        to.add(
            vec![Set::typed(&self.name, formula)],
            Scope::default(),
            &self.place,
        )
    }

    fn keeps_values(&self) -> bool {
        true
    }
}

impl Piece {
    /// This part of a cell.
    pub fn formula(&self, cell: Formula) -> Formula {
        let text = |text: &str| Formula::value(text);
        match self {
            Piece::Number => cell.then(
                Function::RegexExtract,
                [text(r"(?:\B-)?\d+(?:,\d{3})*(?:\.\d+)?")],
            ),
            Piece::Digits => cell.then(Function::RegexReplace, [text(r"\D"), text("")]),
            Piece::Before(end) => cell
                .then(Function::TextBefore, [text(end)])
                .then(Function::Strip, []),
            Piece::After(start) => cell
                .then(Function::TextAfter, [text(start)])
                .then(Function::Strip, []),
            Piece::Between { start, end } => cell
                .then(Function::TextAfter, [text(start)])
                .then(Function::TextBefore, [text(end)])
                .then(Function::Strip, []),
            Piece::First(count) => cell.then(Function::Left, [Formula::count(*count)]),
            Piece::Last(count) => cell.then(Function::Right, [Formula::count(*count)]),
            Piece::Pattern(pattern) => cell.then(Function::RegexExtract, [text(pattern)]),
        }
    }
}
