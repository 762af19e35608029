//! Writes tables as files that people can use.

mod delimited;
pub(crate) mod guard;
mod json;
mod order;
mod workbook;

use std::fs;
use std::io::{self, BufWriter, Write};

use std::path::Path;

use polars_core::prelude::{DataFrame, IntoColumn};
use polars_io::prelude::ParquetWriter;
use rayon::prelude::*;
use reins_script::wording::{counted, listed};
use reins_script::{Code, Problem};
use reins_table::{Column, Table, Values};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::read::Mapped;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = OutputFormat)]
pub enum Format {
    #[default]
    Csv,
    /// With the byte-order mark and the line ends that Excel expects.
    ExcelCsv,
    Tsv,
    Xlsx,
    Parquet,
    Json,
    Jsonl,
}

const NAMES: &[(&str, Format)] = &[
    ("csv", Format::Csv),
    ("excel-csv", Format::ExcelCsv),
    ("tsv", Format::Tsv),
    ("xlsx", Format::Xlsx),
    ("parquet", Format::Parquet),
    ("json", Format::Json),
    ("jsonl", Format::Jsonl),
    ("ndjson", Format::Jsonl),
    ("txt", Format::Csv),
];

impl Format {
    pub fn named(name: &str) -> Result<Format, Problem> {
        let known = NAMES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        known.map(|(_, format)| *format).ok_or_else(|| {
            Problem::new(
                Code::Unsupported,
                format!(
                    "Reins does not write “{name}” files. It writes {}.",
                    listed(NAMES[..7].iter().map(|(name, _)| name))
                ),
            )
        })
    }

    /// A name without an extension is CSV.
    pub fn of_path(path: &Path) -> Result<Format, Problem> {
        path.extension().map_or(Ok(Format::Csv), |extension| {
            Format::named(&extension.to_string_lossy())
        })
    }

    pub fn extension(self) -> &'static str {
        NAMES
            .iter()
            .find(|(_, format)| *format == self && self != Format::ExcelCsv)
            .map_or("csv", |(name, _)| name)
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Format::Csv | Format::ExcelCsv => "text/csv; charset=utf-8",
            Format::Tsv => "text/tab-separated-values; charset=utf-8",
            Format::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Format::Parquet => "application/vnd.apache.parquet",
            Format::Json => "application/json",
            Format::Jsonl => "application/jsonl",
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct WriteOptions {
    pub format: Format,
    /// Leaves unguarded the text that a spreadsheet would run as a formula.
    pub exact: bool,
    /// For CSV and TSV, a first line to write in place of the columns' names.
    pub header: Option<Vec<String>>,
    /// The files that the cells still lie in. The writing fails if one has changed.
    pub sources: Vec<Mapped>,
}

/// Only a workbook takes more than one table.
pub fn to(
    out: impl Write + Send,
    tables: &[(&str, &Table)],
    options: &WriteOptions,
) -> Result<(), Problem> {
    in_format(out, tables, options)?;
    options.sources.iter().try_for_each(Mapped::confirm)
}

fn in_format(
    mut out: impl Write + Send,
    tables: &[(&str, &Table)],
    options: &WriteOptions,
) -> Result<(), Problem> {
    let written = match (options.format, tables) {
        (Format::Xlsx, _) => return workbook::write(out, tables),
        (Format::Csv | Format::ExcelCsv | Format::Tsv, [(_, table)]) => {
            delimited::write(&mut out, table, options)
        }
        (Format::Json | Format::Jsonl, [(_, table)]) => {
            json::write(&mut out, table, options.format == Format::Jsonl)
        }
        (Format::Parquet, [(_, table)]) => parquet(&mut out, table),
        (format, _) => {
            let message = format!(
                "A {} file holds one table, not {}. A workbook can hold several.",
                format.extension(),
                counted(tables.len(), "table")
            );
            return Err(Problem::new(Code::Unsupported, message));
        }
    };
    written.and_then(|()| out.flush()).map_err(|error| {
        Problem::new(
            Code::BadFile,
            format!("The table could not be written: {error}."),
        )
    })
}

/// The file appears whole or not at all: it is written beside its place, and then renamed.
pub fn path(path: &Path, tables: &[(&str, &Table)], options: &WriteOptions) -> Result<(), Problem> {
    let failed = |error: io::Error| {
        Problem::new(
            Code::BadFile,
            format!("{} cannot be written: {}.", path.display(), error.kind()),
        )
    };
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        // A pipe or a device is written to, never replaced.
        return to(
            BufWriter::new(fs::File::create(path).map_err(failed)?),
            tables,
            options,
        );
    }
    if earlier
        .as_ref()
        .is_some_and(|earlier| earlier.permissions().readonly())
    {
        return Err(failed(io::ErrorKind::PermissionDenied.into()));
    }
    let target = fs::canonicalize(path)
        .or_else(|_| std::path::absolute(path))
        .map_err(failed)?;
    let folder = target.parent().unwrap_or(Path::new("."));
    let file = tempfile::Builder::new()
        .prefix(".reins-")
        .make_in(folder, |path| fs::File::create_new(path))
        .map_err(failed)?;
    if let Some(earlier) = earlier {
        file.as_file()
            .set_permissions(earlier.permissions())
            .map_err(failed)?;
    }
    to(BufWriter::new(file.as_file()), tables, options)?;
    file.persist(target)
        .map(|_| ())
        .map_err(|error| failed(error.error))
}

/// A table as CSV text, with no cell guarded.
pub fn csv(table: &Table) -> String {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    let _ = delimited::write(
        &mut bytes,
        table,
        &WriteOptions {
            exact: true,
            ..WriteOptions::default()
        },
    );
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A table's name as the stem of a file that any system can hold.
pub fn safe_name(name: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let plain = name.replace(|c: char| c.is_control() || "/\\:*?\"<>|".contains(c), "_");
    let plain = plain[..plain.floor_char_boundary(150)].trim_matches(['.', ' ']);
    let first_word = plain
        .split('.')
        .next()
        .unwrap_or(plain)
        .trim_end_matches(|c: char| c.is_ascii_digit());
    match plain {
        "" => "table".to_owned(),
        _ if DEVICES
            .iter()
            .any(|device| device.eq_ignore_ascii_case(first_word)) =>
        {
            format!("_{plain}")
        }
        _ => plain.to_owned(),
    }
}

/// The values for a format that has types. A spelling in doubt stays text, rather than be guessed.
fn typed(column: &Column) -> Values {
    column.keys().into_owned()
}

fn parquet(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let columns = table.columns().par_iter().map(|column| {
        typed(column)
            .series()
            .with_name(column.name().into())
            .into_column()
    });
    let mut frame = DataFrame::new(table.height(), columns.collect()).map_err(io::Error::other)?;
    ParquetWriter::new(out)
        .finish(&mut frame)
        .map(|_| ())
        .map_err(io::Error::other)
}
