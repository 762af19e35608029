//! Writes tables as files that people can use.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use reins_script::wording::counted;
use reins_script::{Code, Problem};
use reins_table::Table;

pub use crate::format::{OutputFormat, Sheet, WriteOptions};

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
    let failed = |error: io::Error| bad_file(format!("The table could not be written: {error}."));
    match (options.format.writer, tables) {
        (Writer::SeveralTables(write), _) => write(&mut out, tables)?,
        (Writer::OneTable(write), [Sheet { table, .. }]) => {
            write(&mut out, table, options).map_err(failed)?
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
    out.flush().map_err(failed)
}

/// The file appears whole or not at all: it is written beside its place, and then renamed.
pub fn path(path: &Path, tables: &[Sheet], options: &WriteOptions) -> Result<(), Problem> {
    let failed = |error: io::Error| {
        bad_file(format!(
            "{} cannot be written: {}.",
            path.display(),
            error.kind()
        ))
    };
    let earlier = fs::metadata(path).ok();
    if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
        // A pipe or a device is written to, never replaced.
        return sheets_to(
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
    // In a private folder, so that it has the usual permissions and yet nobody reads it half done.
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let private = {
        let mut known = unfinished();
        let private = builder
            .prefix(".reins-")
            .tempdir_in(folder)
            .map_err(failed)?;
        known.retain(|path| path.exists());
        known.push(private.path().to_owned());
        private
    };
    let partial = private.path().join("output");
    let file = fs::File::create_new(&partial).map_err(failed)?;
    if let Some(earlier) = earlier {
        file.set_permissions(earlier.permissions())
            .map_err(failed)?;
    }
    sheets_to(BufWriter::new(file), tables, options)?;
    let _not_ending = unfinished();
    fs::rename(partial, target).map_err(failed)
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the files that are still being written, and then lets `end` stop the process.
pub fn abandon_and(end: impl FnOnce()) {
    let folders = unfinished();
    folders
        .iter()
        .for_each(|folder| drop(fs::remove_dir_all(folder)));
    end();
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
