use serde::{Deserialize, Deserializer, Serialize};

use super::{Definition, Kind, Measure};
use crate::Formula;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pivot {
    pub rows: Vec<String>,
    pub column: String,
    pub of: Measure,
    #[serde(deserialize_with = "read_filler")]
    pub empty: Option<Formula>,
    pub sorted: bool,
}

/// It can read no column, so what is no formula of fixed values, such as `-` or `n/a`, is text.
fn read_filler<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Formula>, D::Error> {
    let written = serde_json::Value::deserialize(deserializer)?;
    if written.is_null() {
        return Ok(None);
    }
    let written = written
        .as_str()
        .map_or_else(|| written.to_string(), str::to_owned);
    let formula = written
        .parse()
        .ok()
        .filter(|formula: &Formula| formula.columns().is_empty());
    Ok(Some(
        formula.unwrap_or_else(|| Formula::value(written.as_str())),
    ))
}

impl Kind for Pivot {
    const DEFINITION: Definition = Definition {
        op: "pivot",
        title: "Pivot",
        group: "Reshape",
        about: "Makes a column for each value of one column. Blanks get a column named (blank).",
        sentence: "pivot $tables with[ a row for each (rows| and |{:column}),] a column for each \
            {column:column}, holding <of|$measure>[, with {empty:formula} where there is \
            nothing]<sorted|false=|true=, with rows and columns sorted>",
        makes: Some("pivot"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let keys: Vec<String> = self.rows.iter().chain([&self.column]).cloned().collect();
        to.require_columns(&keys)?;
        to.require_distinct_names(keys.iter().map(String::as_str))?;
        let value = self.of.set(to, &to.scratch("value"), &keys)?;
        let (empty, _) = to
            .other(None)?
            .formula(&self.empty.clone().unwrap_or_default())?;
        to.push(Op::Pivot {
            rows: self.rows.clone(),
            column: self.column.clone(),
            value,
            empty,
            sorted: self.sorted,
        });
        Ok(())
    }
}
