use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::check::Format;
use crate::check::lower::{is_among, unless_blank};
use crate::check::repair::{Addition, set_column};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::{Formula, Function};

/// Every cell is one of the values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allowed {
    pub column: String,
    pub values: Vec<String>,
}

impl Kind for Allowed {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must be one of (values|, |{:text})",
        forms: &[r#"In t, c must be one of "a", "b"."#],
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let unlisted = is_among(to, &self.column, &self.values, false).fails();
        to.filter(unless_blank(&self.column, unlisted), Scope::default())
    }

    fn comparisons(&self) -> Vec<Formula> {
        vec![self.is_listed()]
    }

    fn additions(&self) -> Vec<Addition> {
        let cell = Formula::column(&self.column);
        let pairs = self
            .values
            .iter()
            .flat_map(|value| [value.to_lowercase(), value.clone()])
            .map(|text| Formula::value(text.as_str()));
        let respelled = Format::plain(cell.clone()).then(Function::Switch, pairs.chain([cell]));
        vec![
            Addition::new(
                "Spell the values as they are listed",
                set_column(&self.column, respelled),
            ),
            Addition::remove_rows(self.is_listed().then(Function::Not, [])),
        ]
    }
}

impl Allowed {
    fn is_listed(&self) -> Formula {
        let values = self
            .values
            .iter()
            .map(|value| Formula::value(value.as_str()));
        Formula::column(&self.column).then(Function::In, values)
    }
}
