//! One file of the store: Arrow IPC, written whole or not at all, and never changed afterwards.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use polars_core::prelude::*;
use polars_io::prelude::{IpcReader, IpcWriter, SerReader, SerWriter};
use reins_table::{Table, Text};
use tempfile::NamedTempFile;

/// A smaller file is quicker to read than to map.
const MAPPED_FROM_BYTES: u64 = 1 << 20;
/// A selection is stored as runs of rows if they are this long on average.
const WORTHWHILE_RUN: usize = 8;
const CHECKED_AT_ONCE: usize = 256 << 10;

pub(crate) fn damaged_error(reason: impl Display) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("a stored table is damaged: {reason}"),
    )
}

/// Keeps the kind of a disk's own error, so that a full disk is known for what it is.
fn from_polars(error: PolarsError) -> io::Error {
    match error {
        PolarsError::IO { error, .. } => io::Error::new(error.kind(), error),
        error => damaged_error(error),
    }
}

/// Makes the names in a folder survive a power cut. Windows does so unasked.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}

pub(crate) fn write_whole(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    let mut out = BufWriter::new(file.as_file());
    write(&mut out)?;
    out.into_inner()?.sync_all()?;
    file.persist(path)?;
    Ok(())
}

pub(crate) fn write_series(out: &mut dyn Write, series: Vec<Series>) -> io::Result<()> {
    let named = series.into_iter().enumerate();
    let columns = named.map(|(index, series)| series.with_name(index.to_string().into()).into());
    let mut frame = DataFrame::new_infer_height(columns.collect()).map_err(from_polars)?;
    IpcWriter::new(out)
        .finish(frame.rechunk_mut())
        .map_err(from_polars)
}

pub(crate) fn write_text(out: &mut dyn Write, text: &Text) -> io::Result<()> {
    // Cells may point into a buffer that holds other columns too, and those must not come along.
    write_series(out, vec![text.copy_cells().into_series()])
}

pub(crate) fn write_rows(out: &mut dyn Write, rows: &IdxCa) -> io::Result<()> {
    let mut runs: Vec<(Option<u32>, u32)> = Vec::new();
    for row in rows.iter() {
        match runs.last_mut() {
            Some((start, length)) if start.map(|start| start + *length) == row => *length += 1,
            _ => runs.push((row, 1)),
        }
        if runs.len() > rows.len() / WORTHWHILE_RUN {
            return write_series(out, vec![rows.clone().into_series()]);
        }
    }
    let starts: IdxCa = runs.iter().map(|(start, _)| *start).collect();
    let lengths: IdxCa = runs.iter().map(|(_, length)| Some(*length)).collect();
    write_series(out, vec![starts.into_series(), lengths.into_series()])
}

pub(crate) fn read_rows(path: &Path, may_map: bool) -> io::Result<IdxCa> {
    let frame = read(path, may_map)?;
    let numbers = |index: usize| {
        let column = frame
            .select_at_idx(index)
            .ok_or_else(|| damaged_error("a file is empty"))?;
        column.idx().map_err(damaged_error)
    };
    if frame.width() == 1 {
        return numbers(0).cloned();
    }
    let runs = || Ok::<_, io::Error>(numbers(0)?.iter().zip(numbers(1)?.iter().flatten()));
    Table::check_size(runs()?.map(|(_, length)| length as usize).sum(), 1)
        .map_err(damaged_error)?;
    let rows =
        |(start, length): (Option<u32>, u32)| (0..length).map(move |row| start?.checked_add(row));
    Ok(runs()?.flat_map(rows).collect())
}

pub(crate) fn read_one(path: &Path, may_map: bool) -> io::Result<Series> {
    let frame = read(path, may_map)?;
    let column = frame
        .select_at_idx(0)
        .ok_or_else(|| damaged_error("a file is empty"))?;
    Ok(column.as_materialized_series().clone())
}

#[expect(
    unsafe_code,
    reason = "mapping lets a version of ten million rows open at once"
)]
fn read(path: &Path, may_map: bool) -> io::Result<DataFrame> {
    let file = File::open(path)?;
    let is_mapped = may_map && file.metadata()?.len() >= MAPPED_FROM_BYTES;
    // SAFETY: a mapped file was written by `write_whole`, in a private and locked folder, and is
    // never written again.
    let reader = unsafe { IpcReader::new(file).memory_mapped(is_mapped.then(|| path.to_owned())) };
    reader.finish().map_err(from_polars)
}

/// The CRC-32 of a file's bytes.
pub(crate) fn checksum(path: &Path) -> io::Result<u32> {
    let mut file = BufReader::with_capacity(CHECKED_AT_ONCE, File::open(path)?);
    let mut sum = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = file.fill_buf()? {
        sum.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(sum.finalize())
}
