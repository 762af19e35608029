use serde::{Deserialize, Serialize};

use super::{Definition, Kind, Reads};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::{Formula, Place};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Append {
    pub source: Option<String>,
    /// Names that some tables have, each with the name that it stands for.
    pub list: Option<String>,
}

impl Kind for Append {
    const DEFINITION: Definition = Definition {
        op: "append",
        title: "Append tables",
        group: "Tables",
        about: "Puts tables one under another. Columns line up by name, and a column that a \
            table lacks is blank there. A list can give other names that mean the same column. \
            A new column can say which table each row came from.",
        sentence: "append $tables[, naming each row's table in {source:new_column}][, renaming \
            columns by the list {list:list}]",
        makes: Some("all"),
        reads: Reads::Together,
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let only = to.only.take();
        let mut parts = Vec::new();
        for table in to.catalog.members(&to.step.tables) {
            let mut part = to.other(Some(&table))?;
            for (from, name) in self
                .list
                .as_ref()
                .map_or(Ok(&[][..]), |list| to.list(list))?
            {
                if part.schema.has(from) && !part.schema.has(name) && !name.is_empty() {
                    part.push(Op::Rename(vec![(from.clone(), name.clone())]));
                }
            }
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
        to.apply_only()
    }
}
