//! The tables' files in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use reins_formats::read::names_of_tables;
use reins_script::{Code, Order, Problem};

#[derive(Default)]
pub(crate) struct Listing {
    /// In the order of their names.
    pub tables: Vec<PathBuf>,
    /// The names of its other files and of its folders.
    pub others: Vec<String>,
}

/// Hidden files, and those that a spreadsheet keeps beside an open one, are not listed at all.
/// Nor are `own`: what the command itself writes or runs.
pub(crate) fn list(folder: &Path, own: &[PathBuf]) -> Result<Listing, Problem> {
    let failed = |error: std::io::Error| {
        let message = format!("The folder {} cannot be read: {error}.", folder.display());
        Problem::new(Code::BadFile, message)
    };
    let own: Vec<PathBuf> = own.iter().flat_map(fs::canonicalize).collect();
    let entries = fs::read_dir(folder).map_err(failed)?;
    let paths: Result<Vec<PathBuf>, _> = entries.map(|entry| Ok(entry?.path())).collect();
    let mut paths = paths.map_err(failed)?;
    paths.sort();
    // `2.csv` comes before `10.csv`.
    paths.sort_by_cached_key(|path| Order::Natural.key(&path.file_name()?.to_string_lossy()));
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    paths.retain(|path| {
        !name(path).starts_with(['.', '~'])
            && !fs::canonicalize(path).is_ok_and(|path| own.contains(&path))
    });
    let files: Vec<String> = paths
        .iter()
        .filter(|path| path.is_file())
        .map(|path| name(path))
        .collect();
    let tables = names_of_tables(files.iter().map(String::as_str), &["gz", "zip"]);
    let mut listing = Listing::default();
    for path in paths {
        match tables.contains(&name(&path)) {
            true => listing.tables.push(path),
            false => listing.others.push(name(&path)),
        }
    }
    Ok(listing)
}
