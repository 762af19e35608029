use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Ending, Lowering, Outcome};
use crate::plan::Scope;
use crate::{Code, Formula, Problem};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DivideByConditions {
    pub parts: Vec<Division>,
    pub rest: Option<String>,
}

/// One new table, and the condition that its rows meet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Division {
    pub name: String,
    pub condition: Formula,
}

impl Kind for DivideByConditions {
    const DEFINITION: Definition = Definition {
        op: "divide_by_conditions",
        title: "Divide by conditions",
        group: "Tables",
        about: "Makes a named table for each condition. A row goes to every table whose \
            condition it meets.",
        sentence: "divide $tables into (parts|; |{name:new_table} where {condition:condition})[; \
            the rest into {rest:new_table}][, together called {into:new_table}]",
        makes: Some("parts"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let unclaimed = Formula::any(self.parts.iter().map(|part| part.condition.clone())).fails();
        let rest = self.rest.iter().map(|name| (name, &unclaimed));
        let mut parts = Vec::new();
        for (name, condition) in self
            .parts
            .iter()
            .map(|part| (&part.name, &part.condition))
            .chain(rest)
        {
            if parts.iter().any(|(taken, _)| taken == name) {
                return Err(Problem::new(
                    Code::NameTaken,
                    format!("Two of the new tables are named {name}. Choose another name."),
                ));
            }
            let mut part = to.clone();
            part.filter(condition.clone(), Scope::default())?;
            parts.push((name.clone(), part.plan));
        }
        to.ending = Ending::Parts(parts);
        Ok(())
    }
}
