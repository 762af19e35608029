//! The choices that a person can make about reading a file.

use reins_script::{Code, Problem};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

/// The default detects everything. Only what was chosen is stored.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadOptions {
    /// One file of a zip archive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// One of several tables on a sheet, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<usize>,
    /// The cells of the table with its header, such as `B9:F19`, or `B9:F` for all rows from there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<String>,
    /// Where the records of a JSON file are, such as `data.items`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records: Option<String>,
    /// A label such as `windows-1252`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// The separator itself, or `tab`, `space` or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<String>,
    /// The quotation mark, or `none`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// The line or row on which the header starts, counted from 1. 0 means no header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header_row: Option<usize>,
    /// How many rows make up the header.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header_rows: Option<usize>,
    #[serde(skip_serializing_if = "is_off")]
    pub all_text: bool,
    /// Keeps every row below the header, so it implies `keep_notes` and `one_table`.
    #[serde(skip_serializing_if = "is_off")]
    pub keep_empty_rows: bool,
    #[serde(skip_serializing_if = "is_off")]
    pub keep_empty_columns: bool,
    /// Keeps footnotes and repeats of the header as rows.
    #[serde(skip_serializing_if = "is_off")]
    pub keep_notes: bool,
    /// Does not look for several tables on a sheet, or for notes beside one.
    #[serde(skip_serializing_if = "is_off")]
    pub one_table: bool,
    /// Puts tables with the same columns under one another, with a column that names their source.
    #[serde(skip_serializing_if = "is_off")]
    pub stack: bool,
    #[serde(skip_serializing_if = "is_off")]
    pub drop_totals: bool,
    #[serde(skip_serializing_if = "is_off")]
    pub drop_hidden: bool,
    /// Repeats the value of a merged cell in each of its rows.
    #[serde(skip_serializing_if = "is_off")]
    pub fill_merged: bool,
    /// Leaves a merged label in its first row alone.
    #[serde(skip_serializing_if = "is_off")]
    pub keep_merged: bool,
    /// Gives each item of a JSON list a column of its own.
    #[serde(skip_serializing_if = "is_off")]
    pub split_lists: bool,
    /// Reads the other lines of JSON Lines when some are broken.
    #[serde(skip_serializing_if = "is_off")]
    pub skip_broken: bool,
    /// Removes the spaces around cells, and makes no-break spaces plain ones.
    #[serde(skip_serializing_if = "is_off")]
    pub trim: bool,
    /// Reads `1.234` as over a thousand, and `1,234` as a little over one.
    #[serde(skip_serializing_if = "is_off")]
    pub decimal_comma: bool,
    /// Of SPSS and Stata, keeps the codes that labels and declared missing values stand for.
    #[serde(skip_serializing_if = "is_off")]
    pub keep_codes: bool,
    /// Columns whose numbers are days as a spreadsheet counts them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub serial_dates: Vec<String>,
}

fn is_off(flag: &bool) -> bool {
    !flag
}

impl ReadOptions {
    /// The form in which a script stores them.
    pub fn to_map(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(map)) => map,
            _ => Map::new(),
        }
    }

    /// The reverse of `to_map`. An unknown option is a problem.
    pub fn from_map(map: &Map<String, Value>) -> Result<ReadOptions, Problem> {
        serde_json::from_value(Value::Object(map.clone())).map_err(|error| {
            Problem::new(
                Code::BadScript,
                format!("The options for reading a file are not understood: {error}."),
            )
        })
    }

    /// These options, with whatever `later` chooses in their place.
    pub fn override_with(&self, later: &ReadOptions) -> Result<ReadOptions, Problem> {
        ReadOptions::from_map(&self.to_map().into_iter().chain(later.to_map()).collect())
    }

    /// Whether reading with these options takes in the table that `other` picks from the same file.
    pub fn covers(&self, other: &ReadOptions) -> bool {
        let picks = |own: &Option<String>, other: &Option<String>| own.is_none() || own == other;
        picks(&self.member, &other.member)
            && picks(&self.sheet, &other.sheet)
            && picks(&self.records, &other.records)
            && picks(&self.range, &other.range)
            && (self.table.is_none() || self.table == other.table)
    }

    /// Whether both pick the same table of a file, or one takes in the other's, whatever their ranges.
    pub fn overlaps(&self, other: &ReadOptions) -> bool {
        let whole = |options: &ReadOptions| options.with(|options| options.range = None);
        whole(self).covers(other) || whole(other).covers(self)
    }

    pub(crate) fn with(&self, change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
        let mut options = self.clone();
        change(&mut options);
        options
    }
}
