//! Reads the files that people have: finds the format, then the tables, and says what it did.

mod decode;
mod delimited;
mod doubts;
mod found;
mod grid;
mod layout;
mod limits;
mod options;
mod shape;
mod stack;

use std::path::Path;

use reins_script::{Code, Problem};

pub use found::{FileFormat, Found, LineRole, Notice, Offer, Opened, RawLine, Source};
pub use limits::MOST_BYTES;
pub use options::ReadOptions;
pub use stack::{can_stack, stack};

use crate::{Column, Reading, Table};

/// What is asked of one file.
#[derive(Clone, Copy)]
struct Request<'a> {
    /// For its table.
    name: &'a str,
    options: &'a ReadOptions,
    /// The only columns that are needed, if that is known.
    columns: Option<&'a [String]>,
}

fn bad_file(message: impl Into<String>) -> Problem {
    Problem::new(Code::BadFile, message)
}

pub fn path(path: &Path, options: &ReadOptions) -> Result<Opened, Problem> {
    bytes(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        contents(path)?,
        options,
    )
}

/// A file's bytes, unless there are too many.
pub fn contents(path: &Path) -> Result<Vec<u8>, Problem> {
    let failed =
        |error: std::io::Error| bad_file(format!("{} cannot be opened: {error}.", path.display()));
    limits::allow_bytes(path.metadata().map_err(failed)?.len())
        .map_err(|problem| about(&path.to_string_lossy(), problem))?;
    std::fs::read(path).map_err(failed)
}

/// Reads a file of any format, which its content shows. Its name gives the tables theirs.
pub fn bytes(file_name: &str, bytes: Vec<u8>, options: &ReadOptions) -> Result<Opened, Problem> {
    open(file_name, bytes, options, None)
}

/// Like `bytes`, but may leave out the other columns.
pub fn only(
    file_name: &str,
    bytes: Vec<u8>,
    options: &ReadOptions,
    columns: &[String],
) -> Result<Opened, Problem> {
    open(file_name, bytes, options, Some(columns))
}

/// Comma-separated text with its header on the first line. No row is set aside.
pub fn csv(text: &str) -> Result<Table, Problem> {
    let options = ReadOptions {
        delimiter: Some(",".into()),
        header_row: Some(1),
        keep_empty_rows: true,
        ..ReadOptions::default()
    };
    Ok(bytes("table.csv", text.into(), &options)?
        .tables
        .swap_remove(0)
        .table)
}

/// The name of a file without its folders and extensions.
pub fn table_name(file_name: &str) -> &str {
    fn stem(name: &str) -> &str {
        name.rsplit_once('.')
            .map(|(stem, _)| stem)
            .filter(|stem| !stem.is_empty())
            .unwrap_or(name)
    }
    let name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
    let is_packed = name[stem(name).len()..].eq_ignore_ascii_case(".gz");
    Some(if is_packed {
        stem(stem(name))
    } else {
        stem(name)
    })
    .filter(|name| !name.trim().is_empty())
    .unwrap_or("table")
}

fn about(file_name: &str, problem: Problem) -> Problem {
    Problem {
        message: format!("{file_name} cannot be read. {}", problem.message),
        ..problem
    }
}

fn open(
    file_name: &str,
    bytes: Vec<u8>,
    options: &ReadOptions,
    columns: Option<&[String]>,
) -> Result<Opened, Problem> {
    let request = Request {
        name: table_name(file_name),
        options,
        columns,
    };
    let mut tables = tables(bytes, &request).map_err(|problem| about(file_name, problem))?;
    for found in &mut tables {
        if options.all_text {
            let as_text = |column: &Column| {
                Column::with_reading(column.name(), column.text().clone(), Reading::TEXT)
            };
            found.table = found
                .table
                .with_columns(found.table.columns().iter().map(as_text).collect());
        } else if found.source.format != FileFormat::Parquet {
            found.notices.extend(doubts::notices(&found.table));
        }
    }
    Ok(Opened { tables })
}

fn tables(bytes: Vec<u8>, request: &Request) -> Result<Vec<Found>, Problem> {
    limits::allow_bytes(bytes.len() as u64)?;
    let decoded = decode::decode(bytes, request.options)?;
    let (grid, notices) = delimited::grid(decoded.text, request.options)?;
    let mut tables = if grid.rows.is_empty() {
        vec![empty(request, FileFormat::Delimited)]
    } else {
        layout::tables(&grid, request)?
    };
    for found in &mut tables {
        found.source.encoding = Some(decoded.encoding.name().to_owned());
        found
            .notices
            .splice(0..0, decoded.notice.iter().chain(&notices).cloned());
    }
    Ok(tables)
}

fn empty(request: &Request, format: FileFormat) -> Found {
    Found {
        notices: vec![Notice::new("The file is empty.")],
        ..Found::new(request.name, Table::default(), request.options, format)
    }
}
