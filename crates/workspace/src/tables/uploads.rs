//! Files joining a project.

use std::fs::File;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;

use reins_formats::read::{self, FoundTable, ReadOptions};
use reins_replay::FittedTable;
use reins_script::wording::listed;
use uuid::Uuid;

use super::{TableEditor, add_tables};
use crate::ledger::{Action, FileReading, Ledger, StoredVersion, Upload};
use crate::project::Snapshot;
use crate::replay::{Origin, save_fitted_table};
use crate::storage::archive::is_archive;
use crate::storage::{IncomingFile, Storage, read_contents};
use crate::{Error, Result};

impl TableEditor<'_> {
    /// Opens every file, or none.
    pub fn upload(&self, files: Vec<IncomingFile>) -> Result<Snapshot> {
        self.project.ledger().refuse_while_recording()?;
        let new_files = NewFiles::read(self.storage, files)?;
        self.project.commit(|ledger| new_files.add_to(ledger))
    }
}

/// Files that have been read and stored, and that no change names yet.
#[derive(Default)]
pub(crate) struct NewFiles {
    uploads: Vec<Upload>,
    versions: Vec<StoredVersion>,
}

impl NewFiles {
    pub(crate) fn read(storage: &Storage, files: Vec<IncomingFile>) -> Result<NewFiles> {
        // The upload is kept whole, so JSON Lines can open with a notice about its broken lines.
        let options = ReadOptions {
            skip_broken: true,
            ..ReadOptions::default()
        };
        // All are read before any is stored, so that a bad one leaves nothing behind.
        let mut opened = Vec::new();
        for file in files {
            if is_archive(&file) {
                let message = format!(
                    "{} is a whole project. Drop it by itself on the first page.",
                    file.name
                );
                return Err(Error::Refused(message));
            }
            let (bytes, _room) = read_contents(&file.name, &file.path)?;
            let (upload, tables) = thread::scope(|scope| {
                // The disk works meanwhile, so that keeping the upload has little left to wait for.
                let synced =
                    scope.spawn(|| File::options().write(true).open(&file.path)?.sync_data());
                let upload = Upload::new(file.name.clone(), &bytes);
                let tables = read::bytes(&file.name, bytes, &options)?;
                synced.join().unwrap_or_else(|panic| resume_unwind(panic))?;
                Ok::<_, Error>((upload, tables))
            })?;
            if tables.iter().all(|found| found.table.width() == 0) {
                let message = format!("{} is empty. Choose a file that holds a table.", file.name);
                return Err(Error::Refused(message));
            }
            opened.push((file, upload, tables));
        }
        let mut new_files = NewFiles::default();
        for (file, upload, tables) in opened {
            for found in tables.into_iter().filter(|found| found.table.width() > 0) {
                new_files
                    .versions
                    .push(save_read_table(storage, upload.id, found)?);
            }
            storage.keep_upload(file, upload.id)?;
            new_files.uploads.push(upload);
        }
        Ok(new_files)
    }

    /// Stores files as a replay has read them.
    pub(crate) fn fitted(
        storage: &Storage,
        files: Vec<IncomingFile>,
        tables: &[FittedTable],
    ) -> Result<NewFiles> {
        let mut new_files = NewFiles::default();
        for file in files {
            let upload = Upload::new(file.name.clone(), &read::contents(&file.path)?);
            storage.keep_upload(file, upload.id)?;
            new_files.uploads.push(upload);
        }
        let origins: Vec<Origin> = new_files
            .uploads
            .iter()
            .map(|file| Origin::whole_file(file.id))
            .collect();
        for table in tables.iter().filter(|table| table.found.table.width() > 0) {
            new_files
                .versions
                .push(save_fitted_table(storage, &origins, table)?);
        }
        Ok(new_files)
    }

    pub(crate) fn add_to(self, ledger: &mut Ledger) -> Result<()> {
        let label = format!(
            "Add {}",
            listed(self.uploads.iter().map(|upload| &upload.name))
        );
        ledger
            .uploads
            .extend(self.uploads.into_iter().map(Arc::new));
        add_tables(ledger, label, Action::Upload, self.versions)
    }
}

pub(crate) fn save_read_table(
    storage: &Storage,
    upload: Uuid,
    found: FoundTable,
) -> Result<StoredVersion> {
    let reading = FileReading {
        upload,
        others: Vec::new(),
        parts: Vec::new(),
        input: Some(reins_replay::describe(&found)),
        options: found.options,
        notices: found.notices,
        labels: found.labels,
        totals: found.table.stated_totals.clone(),
    };
    Ok(StoredVersion {
        reading: Some(reading),
        ..storage.save_table(&found.name, &found.table)?
    })
}
