//! The tables that a script hands over as a workbook.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Formula;
use crate::formula::{quoted, written_name};

/// One sheet of the workbook, or one for each member if `table` is a family.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub table: String,
    /// Without it, the sheet is named after the table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The rows that meet this condition are coloured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub highlight: Option<Formula>,
}

impl Output {
    /// Such as “Write totals to the sheet "Summary".”
    pub fn sentence(&self) -> String {
        let sheet = quoted(self.sheet.as_ref().unwrap_or(&self.table));
        let highlight = (self.highlight.as_ref())
            .map(|condition| format!(", highlighting the rows where {condition}"));
        format!(
            "Write {} to the sheet {sheet}{}.",
            written_name(&self.table),
            highlight.unwrap_or_default()
        )
    }
}
