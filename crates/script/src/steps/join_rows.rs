use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Set};
use crate::{Columns, Formula, Function, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JoinRows {
    pub by: Vec<String>,
    pub columns: Columns,
    pub separator: String,
    pub unique: bool,
    /// Only the rows that a step made of one row merge.
    pub rejoin: bool,
}

impl Kind for JoinRows {
    const DEFINITION: Definition = Definition {
        op: "join_rows",
        title: "Combine rows",
        group: "Reshape",
        about: "Merges rows into one, joining the texts of some columns. Without keys, rows \
            merge when all their other cells agree; with keys, other columns give their \
            first value.",
        sentence: "combine the rows of $tables<rejoin|false=|true= that were one row>[ for each \
            (by| and |{:column})], joining \
            {columns:columns} with {separator:text}<unique|false=|true=, without repeats>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        to.require_columns(&self.by)?;
        let joined = to.select(&self.columns)?;
        let all: Vec<String> = to.schema.names().map(str::to_owned).collect();
        let mut by: Vec<String> = if self.by.is_empty() {
            all.iter()
                .filter(|name| !joined.contains(name))
                .cloned()
                .collect()
        } else {
            self.by.clone()
        };
        to.require_distinct_names(by.iter().map(String::as_str))?;
        let value = |name: &String| match joined.contains(name) {
            true => Set::new(
                name,
                Formula::column(name).then(
                    if self.unique {
                        Function::JoinUnique
                    } else {
                        Function::JoinAll
                    },
                    [Formula::value(self.separator.as_str())],
                ),
            ),
            false => Set::new(name, Formula::column(name).then(Function::First, [])),
        };
        let values = all
            .iter()
            .filter(|name| !by.contains(name))
            .map(|name| to.resolve(value(name)))
            .collect::<Result<_, _>>()?;
        let identity = self.rejoin.then(|| to.scratch("row"));
        if let Some(name) = &identity {
            to.push(Op::Identity(name.clone()));
            by.push(name.clone());
        }
        to.push(Op::Group { by, values });
        if let Some(name) = identity {
            to.push(Op::Drop(vec![name]));
        }
        to.place(all, &Place::First)
    }
}
