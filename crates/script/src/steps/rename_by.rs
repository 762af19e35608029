use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::formula::Context;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::wording::counted;
use crate::{Code, Columns, Formula, Problem, Schema, Type, Value};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RenameBy {
    pub columns: Columns,
    pub formula: Formula,
}

/// What a cell of a workbook holds.
const LONGEST_NAME: usize = 32_767;

impl Kind for RenameBy {
    const DEFINITION: Definition = Definition {
        op: "rename_by",
        title: "Rename by a rule",
        group: "Columns",
        about: "Renames many columns by a formula, in which `name` is the present name and \
            `position` counts from 1.",
        sentence: "rename {columns:columns} of $tables by the formula {formula:formula}",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let header = Schema::new([
            ("name", Some(Type::Text)),
            ("position", Some(Type::Integer)),
        ]);
        let (formula, _) = self.formula.resolve(Context {
            table: "A rule for names",
            schema: &header,
        })?;
        let renamed = |old: String| {
            let position = Value::count(to.schema.position(&old).unwrap_or(0) + 1);
            let new = formula
                .evaluate(|cell| {
                    if cell == "name" {
                        Value::text(&old)
                    } else {
                        position.clone()
                    }
                })
                .unwrap_or_default();
            (!new.is_blank()).then(|| (old, new.to_string()))
        };
        let pairs: Vec<(String, String)> = to
            .select(&self.columns)?
            .into_iter()
            .filter_map(renamed)
            .collect();
        if pairs
            .iter()
            .any(|(_, new)| new.chars().count() > LONGEST_NAME)
        {
            let message = format!(
                "A new name can have {}. Shorten the formula's result.",
                counted(LONGEST_NAME, "character")
            );
            return Err(Problem::new(Code::TooLarge, message));
        }
        to.push(Op::Rename(pairs));
        to.require_distinct_names(to.schema.names())
    }
}
