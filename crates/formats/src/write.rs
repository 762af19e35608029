//! Writes tables as files that people can use.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use reins_script::wording::counted;
use reins_script::{Code, Problem};
use reins_table::Table;

pub use crate::format::{OutputFormat, Sheet, WriteOptions};
pub use crate::spool::{Spool, abandon_and};

use crate::format::Writer;
use crate::message::bad_file;

/// Writes to any stream. Several tables are refused unless the format holds them.
pub fn to(
    out: impl Write + Send,
    tables: &[(&str, &Table)],
    options: &WriteOptions,
) -> Result<(), Problem> {
    let sheets: Vec<Sheet> = tables
        .iter()
        .map(|(name, table)| Sheet::new(name, table))
        .collect();
    sheets_to(out, &sheets, options)
}

/// Like [`to`], with what a workbook shows beside the cells.
pub fn sheets_to(
    mut out: impl Write + Send,
    tables: &[Sheet],
    options: &WriteOptions,
) -> Result<(), Problem> {
    match (options.format.writer, tables) {
        (Writer::SeveralTables(write), _) => write(&mut out, tables)?,
        (Writer::OneTable(write), [Sheet { table, .. }]) => {
            write(&mut out, table, options).map_err(cannot_write)?
        }
        (Writer::OneTable(_), _) => {
            let message = format!(
                "A {} file holds one table, not {}. A workbook can hold several.",
                options.format.extension(),
                counted(tables.len(), "table")
            );
            return Err(Problem::new(Code::Unsupported, message));
        }
    }
    out.flush().map_err(cannot_write)
}

/// The problem of a table whose bytes could not go to their stream.
pub fn cannot_write(error: io::Error) -> Problem {
    bad_file(format!("The table could not be written: {error}."))
}

/// The file appears whole or not at all.
pub fn path(path: &Path, tables: &[Sheet], options: &WriteOptions) -> Result<(), Problem> {
    let mut spool = Spool::for_path(path)?;
    sheets_to(BufWriter::new(&mut spool), tables, options)?;
    spool.move_to(path)
}

/// A table as CSV text, with no formula escaped.
pub fn csv(table: &Table) -> String {
    let mut bytes = Vec::new();
    let options = WriteOptions {
        exact: true,
        ..WriteOptions::default()
    };
    // Writing to memory cannot fail.
    let _ = to(&mut bytes, &[("table", table)], &options);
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
