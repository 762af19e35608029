//! Erasing the projects in the bin.

use std::path::Path;
use std::{fs, io};

use uuid::Uuid;

use super::Workspace;
use crate::ledger::ProjectRecord;
use crate::lock::lock;
use crate::open_project::Shared;
use crate::{Error, Result};

impl Workspace {
    /// Files go before records, because a full disk has no room to record anything.
    pub fn empty_bin(&self) -> Result<()> {
        let Shared {
            folder, database, ..
        } = &*self.shared;
        let records = database.project_records()?.into_iter();
        for (id, _) in records.filter(|(_, record)| record.deleted) {
            let Ok(open) = self.open_project(id) else {
                continue;
            };
            let moved = folder.scratch().join(id.to_string());
            open.project()
                .erase(|| fs::rename(folder.project(id), &moved))?;
            open.clear_cache();
            remove_folder(&moved)?;
        }
        self.finish_emptying()
    }

    pub(super) fn is_erased(&self, id: Uuid, record: &ProjectRecord) -> bool {
        record.deleted && !self.shared.folder.project(id).exists()
    }

    /// Drops the records of projects whose files are gone. On a full disk they wait for next time.
    pub(super) fn finish_emptying(&self) -> Result<()> {
        let Shared {
            folder, database, ..
        } = &*self.shared;
        let mut erased = database.project_records()?;
        erased.retain(|(id, record)| self.is_erased(*id, record));
        if erased.is_empty() {
            return Ok(());
        }
        lock(&self.open).retain(|known| erased.iter().all(|(id, _)| *id != known.project().id()));
        let dropped = erased
            .iter()
            .try_for_each(|(id, _)| folder.retry_with_reserve(|| database.delete(*id)));
        match dropped.and_then(|()| database.compact()) {
            Ok(()) | Err(Error::DiskFull) => folder.keep_reserve(),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

pub(super) fn remove_folder(path: &Path) -> io::Result<()> {
    crate::storage::unless_missing(fs::remove_dir_all(path))
}
