//! Reads a file: detects the format, finds the tables, and says what it did.

mod batches;
mod cells;
mod decode;
mod detect;
mod stack;
mod unsupported;

use std::path::Path;

use polars_buffer::Buffer;
use reins_script::{Code, Problem};
use reins_table::memory::{self, Claim};
use reins_table::{Column, Reading, Table};

pub use crate::budget::{TEXT_FACTOR, estimate_text_memory};
pub use crate::formats::names_of_tables;
pub use crate::found::{FileSource, FormatName, FoundTable, LineRole, Notice, Offer, RawLine};
pub use crate::limits::MOST_BYTES;
pub use crate::options::ReadOptions;
pub use crate::portion::needs_whole_file;
pub use crate::request::table_name;
pub use batches::{Batch, Batches};
pub use stack::stack;

use crate::message::{bad_file, in_file};
use crate::portion::Portion;
use crate::request::ReadRequest;
use crate::{file, limits};
use stack::can_stack;

/// The least memory for each byte of a file that is read whole. Its cells' places and values take
/// about as much as its text.
pub const WHOLE_FACTOR: usize = 2;

/// Like [`bytes`], for a file on disk.
pub fn path(path: &Path, options: &ReadOptions) -> Result<Vec<FoundTable>, Problem> {
    bytes(
        &path.file_name().unwrap_or_default().to_string_lossy(),
        contents(path)?,
        options,
    )
}

/// A file's bytes, unless there are too many.
pub fn contents(path: &Path) -> Result<Vec<u8>, Problem> {
    let failed = |error| cannot_open(path, &error);
    let about = path.metadata().map_err(failed)?;
    let _room = claim_room(path)?;
    let bytes = file::read(path, &about).map_err(failed)?;
    bytes.ok_or_else(|| has_changed(path))
}

/// Refuses a file that is past the limit, or that would not fit in memory.
pub fn claim_room(path: &Path) -> Result<Claim, Problem> {
    let size = (path.metadata().map_err(|error| cannot_open(path, &error))?).len();
    limits::check_bytes(size).map_err(|problem| in_file(&path.to_string_lossy(), problem))?;
    memory::claim(WHOLE_FACTOR * size as usize, || path.display().to_string())
}

fn cannot_open(path: &Path, error: &std::io::Error) -> Problem {
    bad_file(format!("{} cannot be opened: {error}.", path.display()))
}

fn has_changed(path: &Path) -> Problem {
    bad_file(format!(
        "{} changed while it was being read. Try again once the file is complete.",
        path.display()
    ))
}

/// Reads a file of any format, which its content shows. Its name gives the tables theirs.
/// There is at least one table, and the main one comes first.
pub fn bytes(
    file_name: &str,
    bytes: Vec<u8>,
    options: &ReadOptions,
) -> Result<Vec<FoundTable>, Problem> {
    read_portion(file_name, bytes.into(), options, None)
}

fn read_portion(
    file_name: &str,
    bytes: Buffer<u8>,
    options: &ReadOptions,
    portion: Option<&Portion>,
) -> Result<Vec<FoundTable>, Problem> {
    let skips_broken = options.skip_broken;
    // It is remembered only for a table that needed it.
    let options = &options.with(|options| options.skip_broken = false);
    let request = ReadRequest {
        file_name,
        name: table_name(file_name),
        options,
        depth: 0,
        skips_broken,
        portion,
    };
    let name_file = |problem: Problem| match portion.is_some() && problem.code == Code::TooLarge {
        true => problem,
        false => in_file(file_name, problem),
    };
    let mut tables = detect::read_tables(bytes, &request).map_err(name_file)?;
    for found in &mut tables {
        cells::apply_options(found);
        if options.all_text {
            let as_text = |column: &Column| {
                Column::with_reading(column.name(), column.text().clone(), Reading::TEXT)
            };
            found.table = found
                .table
                .with_columns(found.table.columns().iter().map(as_text).collect());
        } else if found.has_declared_types {
            cells::find_amounts(found);
        } else {
            cells::review_types(found);
            // These go by the first rows of a file.
            if portion.is_none_or(|portion| portion.head.is_none()) {
                cells::point_out_doubts(found);
            }
            cells::doubt_formulas(found);
        }
        if !found.is_laid_out {
            crate::layout::totals::mark_totals(found);
        }
    }
    if options.stack {
        tables = vec![FoundTable {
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
    Ok(tables)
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
        .swap_remove(0)
        .table)
}
