//! Reads the files that people have: finds the format, then the tables, and says what it did.

mod archive;
mod cells;
mod contents;
mod decode;
mod delimited;
mod found;
mod grid;
mod json;
mod layout;
mod limits;
mod options;
mod parquet;
mod room;
mod shape;

mod sheet;
mod stack;
mod workbook;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use polars_buffer::Buffer;
use reins_script::{Code, Problem};
use reins_table::{Column, Reading, Table};

pub use contents::Mapped;
pub use found::{FileFormat, Found, LineRole, Notice, Offer, Opened, RawLine, Source};
pub use limits::MOST_BYTES;
pub use options::ReadOptions;
pub use room::{TEXT_FACTOR, text_weight};
pub use stack::{can_stack, stack};

/// How files that hold no table begin, and what to say of them.
const OTHER_FILES: &[(&[u8], &str)] = &[
    (
        b"%PDF-",
        "It is a PDF, not a table. Copy the table out of it, and paste that.",
    ),
    (
        b"\x89PNG",
        "It is a picture. Choose a table, such as a CSV file or a workbook.",
    ),
    (
        b"\xff\xd8\xff",
        "It is a picture. Choose a table, such as a CSV file or a workbook.",
    ),
    (
        b"SQLite format 3",
        "It is a database. Export one of its tables as CSV.",
    ),
    (
        b"7z\xbc\xaf",
        "It is a 7z archive. Unpack it first, or use zip or gzip.",
    ),
    (
        b"Rar!\x1a",
        "It is a RAR archive. Unpack it first, or use zip or gzip.",
    ),
    (
        b"\xfd7zXZ",
        "It is an xz archive. Unpack it first, or use zip or gzip.",
    ),
    (
        b"\x28\xb5\x2f\xfd",
        "It is a Zstandard archive. Unpack it first, or use zip or gzip.",
    ),
];
const MARKUP: &[&str] = &["<!doctype html", "<html", "<?xml", "<table"];
const MOST_ARCHIVES: usize = 2;

/// What is asked of one file.
#[derive(Clone, Copy)]
struct Request<'a> {
    file_name: &'a str,
    /// For its table.
    name: &'a str,
    options: &'a ReadOptions,

    /// How many archives it lies in.
    depth: usize,
    skips_broken: bool,
}

impl Request<'_> {
    fn has_extension(&self, extensions: &[&str]) -> bool {
        let name = self.file_name.to_lowercase();
        name.trim_end_matches(".gz")
            .rsplit_once('.')
            .is_some_and(|(_, extension)| extensions.contains(&extension))
    }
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
    let length = path.metadata().map_err(failed)?.len();
    limits::allow_bytes(length).map_err(|problem| about(&path.to_string_lossy(), problem))?;
    contents::read(path, length as usize).map_err(failed)
}

/// Reads a file of any format, which its content shows. Its name gives the tables theirs.
pub fn bytes(file_name: &str, bytes: Vec<u8>, options: &ReadOptions) -> Result<Opened, Problem> {
    open(file_name, bytes.into(), options)
}

/// Like `bytes`. Whatever is written from its tables must have `file` among its `sources`.
pub fn mapped(file_name: &str, file: &Mapped, options: &ReadOptions) -> Result<Opened, Problem> {
    open(file_name, file.bytes.clone(), options)
}

fn open(file_name: &str, bytes: Buffer<u8>, options: &ReadOptions) -> Result<Opened, Problem> {
    let skips_broken = options.skip_broken;
    // It is remembered only for a table that needed it.
    let options = &options.with(|options| options.skip_broken = false);
    let request = Request {
        file_name,
        name: table_name(file_name),
        options,
        depth: 0,
        skips_broken,
    };
    let mut tables = tables(bytes, &request).map_err(|problem| about(file_name, problem))?;
    for found in &mut tables {
        cells::rewrite(found);
        if options.all_text {
            let as_text = |column: &Column| {
                Column::with_reading(column.name(), column.text().clone(), Reading::TEXT)
            };
            found.table = found
                .table
                .with_columns(found.table.columns().iter().map(as_text).collect());
        } else if found.source.format != FileFormat::Parquet {
            cells::examine(found);
        }
    }
    if options.stack {
        tables = vec![Found {
            options: options.with(|options| {
                options.skip_broken = tables.iter().any(|found| found.options.skip_broken)
            }),
            ..stack(request.name, tables)?
        }];
    } else if can_stack(&tables) {
        let notice = Notice::new(format!(
            "The {} tables in {file_name} have the same columns.",
            tables.len()
        ));
        tables[0].notices.push(notice.offering(
            "Open them as one table",
            options.with(|options| options.stack = true),
        ));
    }
    Ok(Opened { tables })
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

fn tables(bytes: Buffer<u8>, request: &Request) -> Result<Vec<Found>, Problem> {
    limits::allow_bytes(bytes.len() as u64)?;
    if let Some((_, message)) = OTHER_FILES
        .iter()
        .find(|(start, _)| bytes.starts_with(start))
    {
        return Err(bad_file(*message));
    }
    let nested = || limits::too_large("It is an archive inside others", "two archives deep");
    match bytes.as_slice() {
        [0x1f, 0x8b, ..] if request.depth >= MOST_ARCHIVES => Err(nested()),
        [0x1f, 0x8b, ..] => tables(
            archive::gunzip(&bytes)?.into(),
            &Request {
                depth: request.depth + 1,
                ..*request
            },
        ),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => match archive::open(&bytes)? {
            zip if archive::is_workbook(&zip) => {
                surviving(|| workbook::tables(&bytes, Some(zip), request))
            }
            _ if request.depth > 0 && request.options.member.is_some()
                || request.depth >= MOST_ARCHIVES =>
            {
                Err(nested())
            }
            zip => archive::tables(zip, request),
        },
        [0xd0, 0xcf, 0x11, 0xe0, ..] => surviving(|| workbook::tables(&bytes, None, request)),
        [b'P', b'A', b'R', b'1', 0..=0x1f, ..]
        | [b'P', b'A', b'R', b'1', .., b'P', b'A', b'R', b'1'] => {
            surviving(|| Ok(vec![parquet::table(bytes, request)?]))
        }
        _ => {
            // For a file that is not packed, its size is the caller's to weigh.
            let packed = (request.depth > 0).then(|| room::claim_text(&bytes));
            let _room = packed.transpose()?;
            text_tables(bytes, request)
        }
    }
}

/// The libraries for binary formats panic on some damaged files.
fn surviving(read: impl FnOnce() -> Result<Vec<Found>, Problem>) -> Result<Vec<Found>, Problem> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
        Err(bad_file(
            "It is damaged, or holds something that Reins does not read. Try saving it as CSV.",
        ))
    })
}

fn text_tables(bytes: Buffer<u8>, request: &Request) -> Result<Vec<Found>, Problem> {
    let decoded = decode::decode(&bytes, request.options)?;
    allow_text(&decoded.text, request)?;
    let (mut tables, notices) = if json::is_json(&decoded.text, request) {
        (json::tables(&decoded.text, request)?, Vec::new())
    } else {
        let (grid, notices) = delimited::grid(decoded.text, request.options)?;
        (
            if grid.height() == 0 {
                vec![empty(request, FileFormat::Delimited)]
            } else {
                layout::tables(&grid, request)?
            },
            notices,
        )
    };
    for found in &mut tables {
        found.source.encoding = Some(decoded.encoding.name().to_owned());
        found
            .notices
            .splice(0..0, decoded.notice.iter().chain(&notices).cloned());
    }
    Ok(tables)
}

/// Refuses text that is plainly no table, unless a separator was chosen for it.
fn allow_text(text: &str, request: &Request) -> Result<(), Problem> {
    let start = text[..text.floor_char_boundary(4096)]
        .trim_start_matches('\u{feff}')
        .trim_start()
        .to_ascii_lowercase();
    let controls = start
        .bytes()
        .filter(|byte| matches!(byte, 0 | 2..=8 | 14..=25))
        .count();
    match request.options.delimiter {
        None if MARKUP.iter().any(|markup| start.starts_with(markup)) => Err(bad_file(
            "It is a web page or XML, whatever its name says. Open it in a spreadsheet, and save it as CSV or xlsx.",
        )),
        None if controls > 2 && controls * 25 > start.len() => Err(bad_file(
            "It is not text. If it is UTF-16 with no byte-order mark, choose the encoding utf-16le.",
        )),
        _ => Ok(()),
    }
}

fn empty(request: &Request, format: FileFormat) -> Found {
    Found {
        notices: vec![Notice::new("The file is empty.")],
        ..Found::new(request.name, Table::default(), request.options, format)
    }
}
