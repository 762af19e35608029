//! What reading a file gives: tables, and an account of how each was read.

use std::collections::BTreeMap;
use std::fmt;

use reins_table::Table;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::ReadOptions;

#[derive(Debug, Clone)]
pub struct Opened {
    /// Never empty.
    pub tables: Vec<Found>,
}

#[derive(Debug, Clone)]
pub struct Found {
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
    pub source: Source,
}

impl Found {
    pub(super) fn new(
        name: &str,
        table: Table,
        options: &ReadOptions,
        format: FileFormat,
    ) -> Found {
        let source = Source {
            format,
            ..Source::default()
        };
        Found {
            name: name.to_owned(),
            table,
            notices: Vec::new(),
            options: options.clone(),
            header: Vec::new(),
            labels: BTreeMap::new(),
            stores_fractions: false,
            source,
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
    pub(super) fn new(text: impl Into<String>) -> Notice {
        Notice {
            text: text.into(),
            offer: None,
        }
    }

    pub(super) fn offering(self, text: &str, options: ReadOptions) -> Notice {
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

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum FileFormat {
    #[default]
    Delimited,
    Workbook,
    Json,
    Parquet,
}

/// What was detected, and the start and end of the file as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = FileSource)]
pub struct Source {
    pub format: FileFormat,
    pub encoding: Option<String>,
    pub delimiter: Option<String>,
    /// The cells that were read, header included.
    pub range: Option<String>,
    /// Every sheet of the workbook.
    pub sheets: Vec<String>,
    pub lines: Vec<RawLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RawLine {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
    pub role: LineRole,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LineRole {
    Header,
    Data,
    SetAside,
}

/// The start of a text, short enough for a message.
pub(super) fn excerpt(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "line 4", "lines 4 and 9".
pub(super) fn numbered(noun: &str, numbers: impl IntoIterator<Item = u32>) -> String {
    let numbers: Vec<u32> = numbers.into_iter().collect();
    match numbers.as_slice() {
        [one] => format!("{noun} {one}"),
        [first, _, .., last] if last.checked_sub(*first) == Some(numbers.len() as u32 - 1) => {
            format!("{noun}s {first} to {last}")
        }
        _ => format!("{noun}s {}", reins_script::wording::listed(numbers)),
    }
}
