use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope};
use crate::{Columns, Formula, Function};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dedupe {
    pub columns: Columns,
    pub keep: Survivor,
}

/// Which of the rows with one key is kept.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Survivor {
    #[default]
    First,
    Last,
    Fullest,
    None,
}

impl Kind for Dedupe {
    const DEFINITION: Definition = Definition {
        op: "dedupe",
        title: "Remove duplicates",
        group: "Rows",
        about: "Removes rows that repeat in the given columns. Two blanks count as the same, \
            but a row whose chosen key is wholly blank repeats nothing.",
        sentence: "remove duplicate rows from $tables, comparing {columns:columns}<keep|first=, \
            keeping the first of each|last=, keeping the last of each|fullest=, keeping the \
            one with the fewest blanks|none=, keeping none of them>",
        hazards: &[("keep", "Which of the duplicates should stay?")],
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let names = to.select(&self.columns)?;
        let has_key = Formula::any(
            names
                .iter()
                .map(|name| Formula::column(name).then(Function::NotBlank, [])),
        );
        let whole_row = names.len() == to.schema.fields.len();
        if self.keep == Survivor::First && to.only.is_none() {
            to.push(Op::Dedupe {
                columns: names,
                blank_keys: whole_row,
            });
            return Ok(());
        }
        let (row, rows) = (
            Formula::call(Function::Row, []),
            Formula::call(Function::Rows, []),
        );
        let stays = match self.keep {
            Survivor::First => row.then(Function::Equal, [Formula::count(1)]),
            Survivor::Last => row.then(Function::Equal, [rows]),
            Survivor::None => rows.then(Function::Equal, [Formula::count(1)]),
            Survivor::Fullest => {
                let blanks = Formula::call(Function::BlankCount, []);
                let fewest = blanks
                    .clone()
                    .then(Function::Equal, [blanks.then(Function::Min, [])]);
                row.clone().then(
                    Function::Equal,
                    [fewest.then(Function::If, [row]).then(Function::Min, [])],
                )
            }
        };
        to.filter(
            if whole_row {
                stays
            } else {
                Formula::any([has_key.then(Function::Not, []), stays])
            },
            Scope::new(&names, &[]),
        )
    }
}
