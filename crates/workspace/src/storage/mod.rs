//! What is on disk and in memory: the data folder, the database, the cache, and each project's cells
//! and uploads. Writing a file here changes no project until a commit names it.

pub(crate) mod archive;
mod cache;
mod columns;
mod copy;
mod database;
mod folder;
mod transfer;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use reins_table::{Table, Tables};
use uuid::Uuid;

use crate::ledger::{Ledger, StoredVersion};
use crate::{Error, Result};
pub(crate) use cache::{Cache, ProjectCache, estimate_table_bytes, estimate_tables_bytes};
use columns::{ColumnStore, sync_folder};
pub(crate) use copy::{restore_database, unless_missing, was_restored};
pub(crate) use database::{Database, ScriptRow};
pub(crate) use folder::{DataFolder, bytes_under};
pub use transfer::{IncomingFile, OutgoingFile};
pub(crate) use transfer::{estimate_files_bytes, read_contents};

/// One project's files: the cells of its versions, and its uploads.
pub(crate) struct Storage {
    folder: Arc<DataFolder>,
    columns: ColumnStore,
    uploads: PathBuf,
    cache: ProjectCache,
}

/// A purge narrows a version and keeps its id. Nothing else changes one.
fn cache_key(version: &StoredVersion) -> String {
    format!("table {} {}", version.id, version.cells.width())
}

impl Storage {
    /// Makes the project's folders if it has none yet.
    pub(crate) fn open(
        folder: Arc<DataFolder>,
        project: Uuid,
        cache: ProjectCache,
    ) -> Result<Self> {
        let root = folder.project(project);
        let (cells, uploads) = (root.join("cells"), root.join("uploads"));
        if !uploads.exists() {
            fs::create_dir_all(&cells)?;
            fs::create_dir_all(&uploads)?;
            root.ancestors().take(2).try_for_each(sync_folder)?;
        }
        Ok(Self {
            folder,
            columns: ColumnStore::new(cells),
            uploads,
            cache,
        })
    }

    pub(crate) fn load_table(&self, version: &StoredVersion) -> Result<Table> {
        let load = || {
            let table = self
                .columns
                .load(&version.cells)
                .map_err(|error| match error.kind() {
                    ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => {
                        Error::Damaged(version.name())
                    }
                    _ => error.into(),
                })?;
            let bytes = estimate_table_bytes(&table);
            Ok((table, bytes))
        };
        self.cache
            .get_or_make(&cache_key(version), load)
            .map(Arc::unwrap_or_clone)
    }

    pub(crate) fn load_tables(&self, ledger: &Ledger, versions: &[Uuid]) -> Result<Tables> {
        let named = |id: &Uuid| {
            let version = ledger.version(*id)?;
            let mut table = self.load_table(version)?;
            if let Some(reading) = ledger.reading_before_any_run(version) {
                table.stated_totals.clone_from(&reading.totals);
            }
            Ok((version.table.clone(), table))
        };
        versions.iter().map(named).collect()
    }

    /// Drops all that is in memory, so that what follows is read from the disk, and checked.
    pub(crate) fn forget(&self) {
        self.cache.clear();
        self.columns.forget();
    }

    /// Whether `table` was the damaged version's, whose files are then whole again.
    pub(crate) fn restore(&self, version: &StoredVersion, table: &Table) -> Result<bool> {
        Ok(self
            .columns
            .restore(&version.cells, table, &self.folder.scratch())?)
    }

    /// Tables that are slow to make, kept in memory while there is room.
    pub(crate) fn keep_tables(
        &self,
        key: &str,
        make: impl FnOnce() -> Tables,
    ) -> Result<Arc<Tables>> {
        self.cache.get_or_make(key, || {
            let tables = make();
            let bytes = estimate_tables_bytes(&tables);
            Ok((tables, bytes))
        })
    }

    /// Writes a table's cells. The version exists once a change that holds it is committed.
    pub(crate) fn save_table(&self, name: &str, table: &Table) -> Result<StoredVersion> {
        Ok(StoredVersion {
            id: Uuid::new_v4(),
            table: name.to_owned(),
            number: None,
            change: 0,
            sources: Vec::new(),
            steps: Vec::new(),
            reading: None,
            cells: self.columns.save(table)?,
        })
    }

    /// Puts a new version in memory in place of the one before, whose cells it takes over.
    pub(crate) fn replace_cached_table(
        &self,
        old: Option<&StoredVersion>,
        new: &StoredVersion,
    ) -> Result<()> {
        self.load_table(new)?;
        if let Some(old) = old {
            self.cache.remove(&cache_key(old));
        }
        Ok(())
    }

    pub(crate) fn upload_path(&self, upload: Uuid) -> PathBuf {
        self.uploads.join(upload.to_string())
    }

    pub(crate) fn keep_upload(&self, file: IncomingFile, id: Uuid) -> Result<()> {
        File::options().write(true).open(&file.path)?.sync_all()?;
        file.path
            .persist(self.upload_path(id))
            .map_err(|failed| failed.error)?;
        Ok(sync_folder(&self.uploads)?)
    }

    pub(crate) fn create_incoming(&self, name: &str) -> Result<(IncomingFile, File)> {
        self.folder.create_incoming(name)
    }

    pub(crate) fn create_outgoing(
        &self,
        name: String,
        write: impl FnOnce(&mut File) -> Result<()>,
    ) -> Result<OutgoingFile> {
        self.folder.create_outgoing(name, write)
    }

    /// Whether every file that `new` names, and `old` did not, is on disk.
    pub(crate) fn has_files(&self, old: &Ledger, new: &Ledger) -> bool {
        let versions = new.versions.iter().skip(old.versions.len());
        let cells = versions.flat_map(|version| version.cells.files());
        let uploads = new
            .uploads
            .iter()
            .skip(old.uploads.len())
            .filter(|upload| !upload.erased);
        let uploads = uploads.map(|upload| self.upload_path(upload.id));
        cells
            .map(|file| self.columns.path(file))
            .chain(uploads)
            .all(|path| path.exists())
    }

    /// Deletes the files that no record names.
    pub(crate) fn delete_unused_files(&self, ledger: &Ledger) -> Result<()> {
        self.columns
            .retain(ledger.versions.iter().map(|version| &version.cells))?;
        let kept: HashSet<_> = ledger
            .kept_uploads()
            .map(|u| self.upload_path(u.id))
            .collect();
        for entry in fs::read_dir(&self.uploads)? {
            let path = entry?.path();
            if !kept.contains(&path) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
