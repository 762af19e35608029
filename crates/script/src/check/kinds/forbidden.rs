use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::check::Format;
use crate::check::lower::is_among;
use crate::check::repair::Addition;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Scope;
use crate::steps::{self, Action};
use crate::{Columns, Formula, Function};

/// No cell is one of the values.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forbidden {
    pub column: String,
    pub values: Vec<String>,
    /// The values may not even be a part of a cell.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub within: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub any_case: bool,
}

impl Kind for Forbidden {
    const DEFINITION: Definition = Definition {
        sentence: "{column:column} $must never <within|false=be|true=contain> (values| or |{:text})<any_case|false=|true=, in any letter case>",
        forms: &[
            r#"In t, c must never be "x" or "y"."#,
            r#"In t, c must never contain "$"."#,
        ],
        sees_blanks: true,
        ..Definition::USUAL
    };

    fn columns(&self) -> Vec<&str> {
        vec![&self.column]
    }

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let broken = if self.within {
            let parts: Vec<String> = self
                .values
                .iter()
                .map(|value| regex::escape(value))
                .collect();
            let flags = if self.any_case { "(?i)" } else { "" };
            let pattern = format!("{flags}{}", parts.join("|"));
            Formula::column(&self.column)
                .then(Function::RegexMatch, [Formula::value(pattern.as_str())])
        } else {
            is_among(to, &self.column, &self.values, self.any_case)
        };
        to.filter(broken, Scope::default())
    }

    fn comparisons(&self) -> Vec<Formula> {
        let values = self
            .values
            .iter()
            .map(|value| Formula::value(value.as_str()));
        vec![Formula::column(&self.column).then(Function::In, values)]
    }

    fn additions(&self) -> Vec<Addition> {
        let Forbidden { column, values, .. } = self;
        if self.within {
            let strip = |find: &String| {
                Action::from(steps::Replace {
                    find: find.clone(),
                    columns: Columns::named([column]),
                    any_case: self.any_case,
                    ..Default::default()
                })
            };
            return vec![Addition {
                text: format!("Strip “{}”", values.join("” and “")),
                actions: values.iter().map(strip).collect(),
                clamps: false,
            }];
        }
        let lowered = |value: &String| Formula::value(value.to_lowercase().as_str());
        let among =
            Format::plain(Formula::column(column)).then(Function::In, values.iter().map(lowered));
        vec![
            Addition::remove_rows(among.clone()),
            Addition::blank_cells(column, among),
        ]
    }
}
