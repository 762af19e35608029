//! What reading a file gives: tables, and an account of how each was read.

use std::collections::BTreeMap;
use std::fmt;

use reins_script::Oddity;
use reins_table::{Column, Table};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::options::ReadOptions;
use crate::portion::Head;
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
    /// The columns whose numbers a workbook stores as text.
    pub stored_as_text: Vec<String>,
    /// The columns with formulas that have no result.
    pub uncomputed: Vec<String>,
    /// The file states each column's type, so no spelling is in doubt.
    pub has_declared_types: bool,
    /// It was found in a grid of cells, with its header and totals.
    pub is_laid_out: bool,
    pub source: FileSource,
}

impl FoundTable {
    /// A table with nothing to say of its file.
    pub fn new(name: &str, table: Table, options: &ReadOptions) -> FoundTable {
        FoundTable {
            name: name.to_owned(),
            table,
            notices: Vec::new(),
            options: options.clone(),
            header: Vec::new(),
            labels: BTreeMap::new(),
            stores_fractions: false,
            stored_as_text: Vec::new(),
            uncomputed: Vec::new(),
            has_declared_types: false,
            is_laid_out: false,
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
    /// Its kind and how many rows it concerns, if the table is not simply what the file holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Object>)]
    pub oddity: Option<(Oddity, usize)>,
}

/// Another reading of the same file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Offer {
    pub text: String,
    pub options: ReadOptions,
}

impl Notice {
    /// A notice that offers no other reading.
    pub fn new(text: impl Into<String>) -> Notice {
        Notice {
            text: text.into(),
            offer: None,
            oddity: None,
        }
    }

    pub(crate) fn about(self, oddity: Oddity, rows: usize) -> Notice {
        Notice {
            oddity: Some((oddity, rows)),
            ..self
        }
    }

    /// Of a repair that a plain reader of the file would not make.
    pub(crate) fn repair(text: impl Into<String>) -> Notice {
        Notice::new(text).about(Oddity::Repairs, 1)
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
pub struct FormatName(pub &'static str);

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
    /// Every file of the archive.
    #[serde(skip)]
    pub members: Vec<String>,
    /// The numbers of the sheet's other tables that have as many columns.
    #[serde(skip)]
    pub twins: Vec<usize>,
    /// Of a first batch, if the later ones can be read like it.
    #[serde(skip)]
    pub head: Option<Head>,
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
