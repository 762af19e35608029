//! A whole project as one zip file: `project.json`, `cells/<id>` and `uploads/<id>`.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::columns::{ColumnStore, sync_folder};
use super::{DataFolder, IncomingFile, OutgoingFile, Storage};
use crate::ledger::{Ledger, StoredVersion};
use crate::{Error, Result};

/// The version of the archive that this release writes.
const FORMAT: u32 = 1;
const INDEX: &str = "project.json";
const MOST_INDEX_BYTES: u64 = 500_000_000;
const MOST_BYTES: u128 = 32_000_000_000;

type Zip = ZipArchive<BufReader<File>>;

#[derive(Serialize, Deserialize)]
struct Index<L> {
    format: u32,
    project: L,
}

pub(crate) fn write(storage: &Storage, ledger: &Ledger) -> Result<OutgoingFile> {
    let is_damaged = |version: &&Arc<StoredVersion>| storage.columns.is_damaged(&version.cells);
    if let Some(version) = ledger.versions.iter().find(is_damaged) {
        return Err(Error::Damaged(version.name()));
    }
    let cells = ledger
        .cell_files()
        .into_iter()
        .map(|id| (format!("cells/{id}"), storage.columns.path(id)));
    let uploads = ledger
        .kept_uploads()
        .map(|u| (format!("uploads/{}", u.id), storage.upload_path(u.id)));
    storage.create_outgoing(format!("{}.reins.zip", ledger.project.name), |file| {
        let options = SimpleFileOptions::default()
            .compression_level(Some(1))
            .large_file(true);
        let mut zip = ZipWriter::new(BufWriter::new(file));
        zip.start_file(INDEX, options).map_err(io::Error::from)?;
        zip.write_all(&serde_json::to_vec(&Index {
            format: FORMAT,
            project: ledger,
        })?)?;
        for (name, path) in cells.chain(uploads) {
            zip.start_file(name, options).map_err(io::Error::from)?;
            io::copy(&mut File::open(path)?, &mut zip)?;
        }
        Ok(zip.finish().map_err(io::Error::from)?.flush()?)
    })
}

/// An archive whose records have been checked, and whose cells wait in a temporary folder.
pub(crate) struct UnpackedArchive {
    zip: Zip,
    ledger: Ledger,
    cells: ColumnStore,
    _folder: TempDir,
}

impl UnpackedArchive {
    /// Entries are looked up by id, so their names never choose a path.
    pub(crate) fn open(file: &IncomingFile, folder: &DataFolder) -> Result<Self> {
        let mut zip = ZipArchive::new(BufReader::new(File::open(&file.path)?))
            .map_err(|_| damaged_error())?;
        if zip
            .decompressed_size()
            .is_none_or(|bytes| bytes > MOST_BYTES)
        {
            return Err(Error::Refused(
                "An archive may unpack to 32 GB, and this one is larger.".into(),
            ));
        }
        let mut ledger = read_index(&mut zip)?;
        ledger.project.deleted = false;
        let unpacked = tempfile::tempdir_in(folder.scratch())?;
        let cells = ColumnStore::foreign(unpacked.path().to_owned());
        for id in ledger.cell_files() {
            unpack(&mut zip, &format!("cells/{id}"), &cells.path(id))?;
        }
        Ok(Self {
            zip,
            ledger,
            cells,
            _folder: unpacked,
        })
    }

    /// Writes a new project's files, and gives the ledger that names them.
    pub(crate) fn copy_into(mut self, storage: &Storage) -> Result<Ledger> {
        self.copy_cells(storage)?;
        for upload in self.ledger.kept_uploads() {
            let name = format!("uploads/{}", upload.id);
            unpack(&mut self.zip, &name, &storage.upload_path(upload.id))?.sync_all()?;
        }
        sync_folder(&storage.uploads)?;
        Ok(self.ledger)
    }

    /// Reads each version with every check, and writes it anew, so that no file from outside is
    /// ever mapped into memory.
    fn copy_cells(&mut self, storage: &Storage) -> Result<()> {
        // Each table's latest version stays in memory, since the next shares most of it.
        let mut latest = HashMap::new();
        for version in &mut self.ledger.versions {
            let table = catch_unwind(AssertUnwindSafe(|| self.cells.load(&version.cells).ok()));
            let table = table.ok().flatten().ok_or_else(damaged_error)?;
            Arc::make_mut(version).cells = storage.columns.save(&table)?;
            latest.insert(version.table.clone(), table);
        }
        Ok(())
    }
}

fn damaged_error() -> Error {
    Error::Refused("This is not a whole Reins archive. Export the project again.".into())
}

/// Whether a file is an exported project, whatever its name.
pub(crate) fn is_archive(file: &IncomingFile) -> bool {
    let zip = File::open(&file.path)
        .ok()
        .and_then(|file| ZipArchive::new(BufReader::new(file)).ok());
    zip.is_some_and(|zip| zip.index_for_name(INDEX).is_some())
}

fn read_index(zip: &mut Zip) -> Result<Ledger> {
    let mut text = Vec::new();
    let entry = zip.by_name(INDEX).map_err(|_| damaged_error())?;
    entry
        .take(MOST_INDEX_BYTES)
        .read_to_end(&mut text)
        .map_err(|_| damaged_error())?;
    let index: Index<Box<serde_json::value::RawValue>> =
        serde_json::from_slice(&text).map_err(|_| damaged_error())?;
    if index.format > FORMAT {
        return Err(Error::Refused(format!(
            "This archive has format {}, from a newer Reins. Update Reins to open it.",
            index.format
        )));
    }
    let ledger = serde_json::from_str(index.project.get()).ok();
    ledger
        .filter(Ledger::is_consistent)
        .ok_or_else(damaged_error)
}

fn unpack(zip: &mut Zip, name: &str, path: &Path) -> Result<File> {
    let entry = zip.by_name(name).map_err(|_| damaged_error())?;
    let (size, mut file) = (entry.size(), File::create(path)?);
    // One byte more than it claims, so that the entry's end, and so its checksum, is reached.
    match io::copy(&mut entry.take(size + 1), &mut file).map_err(Error::from) {
        Ok(copied) if copied == size => Ok(file),
        Err(Error::DiskFull) => Err(Error::DiskFull),
        _ => Err(damaged_error()),
    }
}
