use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Measure};
use crate::SortKey;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Summarise {
    pub by: Vec<String>,
    pub measures: Vec<Summary>,
    pub sorted: bool,
}

/// One column of a summary, and what it measures.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Summary {
    pub of: Measure,
    pub name: String,
}

impl Kind for Summarise {
    const DEFINITION: Definition = Definition {
        op: "summarise",
        title: "Group and summarise",
        group: "Reshape",
        about: "Makes a row for each group, or one row for the whole table. Blanks form a group \
            of their own.",
        sentence: "summarise $tables[ for each (by| and |{:column})]: (measures|; |<of|$measure> \
            as {name:new_column})<sorted|false=|true=, with the groups in order>",
        makes: Some("summary"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        to.require_columns(&self.by)?;
        to.require_distinct_names(
            self.by
                .iter()
                .chain(self.measures.iter().map(|summary| &summary.name))
                .map(String::as_str),
        )?;
        let values = self
            .measures
            .iter()
            .map(|summary| summary.of.set(to, &summary.name, &self.by))
            .collect::<Result<_, _>>()?;
        to.push(Op::Group {
            by: self.by.clone(),
            values,
        });
        if self.sorted {
            to.push(Op::Sort(
                self.by.iter().map(|key| SortKey::new(key, false)).collect(),
            ));
        }
        Ok(())
    }
}
