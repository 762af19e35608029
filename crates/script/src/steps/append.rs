use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Reads};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::{Formula, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Append {
    pub source: Option<String>,
}

impl Kind for Append {
    const DEFINITION: Definition = Definition {
        op: "append",
        title: "Append tables",
        group: "Tables",
        about: "Puts tables one under another. Columns line up by name, and a column that a \
            table lacks is blank there.",
        sentence: "append $tables[, naming each row's table in {source:new_column}]",
        makes: Some("all"),
        reads: Reads::Together,
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let only = to.only.take();
        let mut parts = Vec::new();
        for table in to.catalog.members(&to.step.tables) {
            let mut part = to.other(Some(&table))?;
            if let Some(source) = &self.source {
                part.add(
                    vec![Set::new(source, Formula::value(table.as_str()))],
                    Scope::default(),
                    &Place::Last,
                )?;
            }
            parts.push(part);
        }
        *to = parts.remove(0);
        to.push(Op::Append(
            parts.into_iter().map(|part| part.plan).collect(),
        ));
        if let Some(source) = &self.source {
            to.place(vec![source.clone()], &Place::Last)?;
        }
        to.only = only;
        to.narrow()
    }
}
