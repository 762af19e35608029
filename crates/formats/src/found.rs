//! What reading a file gives: tables, and an account of how each was read.

use std::collections::BTreeMap;
use std::fmt;

use reins_table::{Column, Table};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::options::ReadOptions;
use crate::request::ReadRequest;

/// A table of a file, with an account of how it was read.
#[derive(Debug, Clone)]
pub struct FoundTable {
    /// After its file, or its sheet if there are several.
    pub name: String,
    pub table: Table,
    pub notices: Vec<Notice>,
    /// Reads just this table again.
    pub options: ReadOptions,
    /// The header's cells as typed, where names had to be made up or told apart.
    pub header: Vec<String>,
    /// By column, what the rows under the header say of it: a question's text, or a unit.
    pub labels: BTreeMap<String, String>,
    /// Some of its numbers were stored as such, so a point in them is surely a decimal point.
    pub stores_fractions: bool,
    /// The file states each column's type, so no spelling is in doubt.
    pub has_declared_types: bool,
    pub source: FileSource,
}

impl FoundTable {
    pub(crate) fn new(name: &str, table: Table, options: &ReadOptions) -> FoundTable {
        FoundTable {
            name: name.to_owned(),
            table,
            notices: Vec::new(),
            options: options.clone(),
            header: Vec::new(),
            labels: BTreeMap::new(),
            stores_fractions: false,
            has_declared_types: false,
            source: FileSource::default(),
        }
    }

    /// Each column takes the place of its namesake.
    pub(crate) fn replace_columns(&mut self, columns: Vec<Column>) {
        self.table = std::mem::take(&mut self.table).with(columns);
    }

    /// Stands for a file with no cells.
    pub(crate) fn empty(request: &ReadRequest) -> FoundTable {
        FoundTable {
            notices: vec![Notice::new("The file is empty.")],
            ..FoundTable::new(request.name, Table::default(), request.options)
        }
    }
}

/// Something that was repaired, set aside or left in doubt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Notice {
    pub text: String,
    pub offer: Option<Offer>,
}

/// Another reading of the same file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Offer {
    pub text: String,
    pub options: ReadOptions,
}

impl Notice {
    pub(crate) fn new(text: impl Into<String>) -> Notice {
        Notice {
            text: text.into(),
            offer: None,
        }
    }

    pub(crate) fn offering(self, text: &str, options: ReadOptions) -> Notice {
        Notice {
            offer: Some(Offer {
                text: text.to_owned(),
                options,
            }),
            ..self
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// The name of the format that a file was read as, such as `delimited`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct FormatName(pub(crate) &'static str);

/// What was detected, and the start and end of the file as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct FileSource {
    pub format: FormatName,
    pub encoding: Option<String>,
    pub delimiter: Option<String>,
    /// The cells that were read, header included.
    pub range: Option<String>,
    /// Every sheet of the workbook.
    pub sheets: Vec<String>,
    pub lines: Vec<RawLine>,
}

/// A line of the file or a row of the sheet, shortened to be shown.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct RawLine {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
    pub role: LineRole,
}

/// What a line was taken for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineRole {
    Header,
    Data,
    SetAside,
}
