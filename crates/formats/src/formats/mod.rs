//! The list of file formats. Detection, messages, the command line and the HTTP API follow it.

pub(crate) mod delimited;
mod html;
mod json;
mod parquet;
mod pdf;
mod sqlite;
mod statistics;
mod workbook;
mod xml;

use std::collections::HashSet;

use std::path::Path;
use std::sync::LazyLock;

use reins_script::wording::listed;
use reins_script::{Code, Problem};
use serde::{Deserialize, Deserializer, de};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::format::{FileFormat, OutputFormat};
use crate::found::FormatName;

/// Messages name them in this order. Detection starts at the end, since `delimited` takes any text.
pub const FORMATS: &[FileFormat] = &[
    delimited::FORMAT,
    workbook::FORMAT,
    parquet::FORMAT,
    json::FORMAT,
    xml::FORMAT,
    html::FORMAT,
    html::ARCHIVE,
    statistics::SPSS,
    statistics::STATA,
    sqlite::FORMAT,
    pdf::FORMAT,
];

/// Beside other tables, a file of these kinds is likelier to be about them than to be one.
const DOCUMENTS: [&str; 7] = ["pdf", "html", "htm", "mht", "mhtml", "xml", "db"];

/// Of the files in a folder or an archive, those that are to be read as tables. `archives` are the
/// extensions of packed files that count too.
pub fn names_of_tables<'a>(
    names: impl Iterator<Item = &'a str>,
    archives: &[&'static str],
) -> HashSet<String> {
    let known = FORMATS
        .iter()
        .flat_map(|format| format.extensions)
        .chain(archives);
    let has = |name: &str, extension: &str| {
        name.rsplit_once('.')
            .is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    };
    let (documents, tables): (HashSet<String>, HashSet<String>) = names
        .filter(|name| known.clone().any(|extension| has(name, extension)))
        .map(str::to_owned)
        .partition(|name| DOCUMENTS.iter().any(|extension| has(name, extension)));
    if tables.is_empty() { documents } else { tables }
}

impl OutputFormat {
    /// For a caller that needs a workbook, whatever the person chose.
    pub const XLSX: OutputFormat = workbook::XLSX;

    /// Everything that Reins writes, in the order for a message.
    pub fn all() -> impl Iterator<Item = OutputFormat> {
        FORMATS.iter().flat_map(|format| format.outputs).copied()
    }

    /// The first with this name or extension, in any letter case.
    pub fn from_name(name: &str) -> Result<OutputFormat, Problem> {
        let is_name = |known: &str| known.eq_ignore_ascii_case(name);
        let is_meant = |format: &OutputFormat| {
            is_name(&format.name()) || format.extensions.iter().copied().any(is_name)
        };
        OutputFormat::all().find(is_meant).ok_or_else(|| {
            let known = listed(OutputFormat::all().map(OutputFormat::name));
            let message = format!("Reins does not write “{name}” files. It writes {known}.");
            Problem::new(Code::Unsupported, message)
        })
    }

    /// By the path's extension. A path without one is CSV.
    pub fn from_path(path: &Path) -> Result<OutputFormat, Problem> {
        match path.extension() {
            Some(extension) => OutputFormat::from_name(&extension.to_string_lossy()),
            None => Ok(OutputFormat::default()),
        }
    }
}

impl Default for OutputFormat {
    fn default() -> OutputFormat {
        delimited::CSV
    }
}

static OUTPUT_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| OutputFormat::all().map(|format| format.name).collect());

impl<'de> Deserialize<'de> for OutputFormat {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<OutputFormat, D::Error> {
        let name = String::deserialize(deserializer)?;
        OutputFormat::all()
            .find(|format| format.name == name)
            .ok_or_else(|| de::Error::unknown_variant(&name, OUTPUT_NAMES.as_slice()))
    }
}

fn enum_schema(names: impl Iterator<Item = &'static str>) -> RefOr<Schema> {
    let text = ObjectBuilder::new().schema_type(Type::String);
    text.enum_values(Some(names)).into()
}

impl PartialSchema for OutputFormat {
    fn schema() -> RefOr<Schema> {
        enum_schema(OUTPUT_NAMES.iter().copied())
    }
}

impl ToSchema for OutputFormat {}

impl PartialSchema for FormatName {
    fn schema() -> RefOr<Schema> {
        enum_schema(FORMATS.iter().map(|format| format.name))
    }
}

impl ToSchema for FormatName {
    fn name() -> std::borrow::Cow<'static, str> {
        "FileFormat".into()
    }
}
