//! What a script remembers of how an input lay in its file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What was detected in a file. A replay compares the next file with it, and an export reads by it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    pub format: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<String>,
    /// The line or row on which the table starts, counted from 1.
    pub first_line: usize,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub headerless: bool,
    pub rows: usize,
    /// The sheets, archived files and like tables that were there, and not used.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed_over: Vec<String>,
    /// Each with the number of rows that it concerned.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub oddities: BTreeMap<Oddity, usize>,
    /// The columns that spelt one value in several ways, such as `Paid` and `paid`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uneven: Vec<String>,
    /// By column of numbers, what stood under its name, such as a unit.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// By column, how many rows held a text that the steps look for.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub sought: BTreeMap<String, usize>,
}

/// A way in which a file is more than a header with rows under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Oddity {
    /// Rows of totals stand among the data.
    Totals,
    /// The rows do not add up to the total that was left out.
    WrongTotal,
    /// Last rows were set aside, although nothing marks them as notes.
    RowsBelow,
    /// Rows under the header were taken for units or labels.
    Labels,
    /// The sheet goes on under the chosen range.
    BeyondRange,
    HiddenRows,
    ShortRows,
    LongRows,
    /// A quoted cell takes in lines that look like rows.
    SwallowedRows,
    DamagedText,
    BrokenLines,
    UncomputedFormulas,
    MergedCells,
    /// Rows were left out that are surely no data, such as footnotes or a repeated header.
    RowsLeftOut,
    /// The header or some cells were repaired, with nothing lost.
    Repairs,
}

impl Oddity {
    /// Completes “the file has …”.
    pub fn name(self) -> &'static str {
        match self {
            Oddity::Totals => "rows of totals",
            Oddity::WrongTotal => "a total that its rows do not add up to",
            Oddity::RowsBelow => "rows below the table",
            Oddity::Labels => "labels under the header",
            Oddity::BeyondRange => "rows below the range",
            Oddity::HiddenRows => "hidden rows",
            Oddity::ShortRows => "rows with too few cells",
            Oddity::LongRows => "rows with too many cells",
            Oddity::SwallowedRows => "rows inside a quoted cell",
            Oddity::DamagedText => "damaged text",
            Oddity::BrokenLines => "broken lines",
            Oddity::UncomputedFormulas => "formulas with no result",
            Oddity::MergedCells => "merged cells",
            Oddity::RowsLeftOut => "rows that are left out",
            Oddity::Repairs => "a header or cells that Reins repairs",
        }
    }
}
