//! Tables joining and leaving a project.

use std::fs::File;
use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;

use reins_formats::read::{self, Found, ReadOptions};
use reins_script::wording::{listed, unused};
use reins_table::{Column, Table};
use sha2::{Digest, Sha256};
use uuid::Uuid;

use crate::ledger::{Action, FileReading, Ledger, StoredVersion, Upload};
use crate::store::sync_folder;
use crate::transfer::contents;
use crate::workspace::checked_name;
use crate::{Error, Incoming, Outgoing, Project, ProjectState, Result, Workspace};

const BLANK_COLUMNS: [&str; 3] = ["Column 1", "Column 2", "Column 3"];
const BLANK_ROWS: usize = 5;
const MOST_TABLES: usize = 1000;

/// Files that have been read and stored, and that no change names yet.
#[derive(Default)]
pub(crate) struct Arrived {
    uploads: Vec<Upload>,
    versions: Vec<StoredVersion>,
}

impl Arrived {
    pub fn land(self, ledger: &mut Ledger) -> Result<()> {
        let label = format!(
            "Add {}",
            listed(self.uploads.iter().map(|upload| &upload.name))
        );
        ledger
            .uploads
            .extend(self.uploads.into_iter().map(Arc::new));
        ledger.add_tables(label, Action::Upload, self.versions)
    }
}

impl Ledger {
    /// A table whose name is taken gets another, so that nothing is replaced.
    fn add_tables(
        &mut self,
        label: String,
        action: Action,
        mut versions: Vec<StoredVersion>,
    ) -> Result<()> {
        self.refuse_while_recording()?;
        let mut names = self.desk.tables.clone();
        if names.len() + versions.len() > MOST_TABLES {
            let message =
                format!("A project can hold {MOST_TABLES} tables. Start another for these.");
            return Err(Error::Refused(message));
        }
        for version in &mut versions {
            version.table = unused(&version.table, |name| {
                names.iter().any(|known| known == name)
            });
            names.push(version.table.clone());
        }
        self.push_change(label, action, &self.head().tables.clone(), versions);
        Ok(())
    }
}

impl Workspace {
    /// A new project, named after the first of its files.
    pub fn create_from_files(&self, files: Vec<Incoming>) -> Result<ProjectState> {
        let stem = files.first().map(|file| read::table_name(&file.name));
        self.create(stem.and_then(|stem| checked_name(stem).ok()), files)?
            .state()
    }
}

impl Project {
    /// Opens every file, or none.
    pub fn upload(&self, files: Vec<Incoming>) -> Result<ProjectState> {
        self.ledger().refuse_while_recording()?;
        let arrived = self.read_files(files)?;
        self.update(|ledger| arrived.land(ledger))
    }

    pub(crate) fn read_files(&self, files: Vec<Incoming>) -> Result<Arrived> {
        self.read_files_with(files, |name, bytes| {
            // The upload is kept whole, so JSON Lines can open with a notice about its broken lines.
            let options = ReadOptions {
                skip_broken: true,
                ..ReadOptions::default()
            };
            Ok(read::bytes(name, bytes, &options)?.tables)
        })
    }

    pub(crate) fn read_files_with(
        &self,
        files: Vec<Incoming>,
        read: impl Fn(&str, Vec<u8>) -> Result<Vec<Found>>,
    ) -> Result<Arrived> {
        // All are read before any is stored, so that a bad one leaves nothing behind.
        let mut opened = Vec::new();
        for file in files {
            let (bytes, _room) = contents(&file.name, &file.path)?;
            let (upload, tables) = thread::scope(|scope| {
                // The disk works meanwhile, so that keeping the upload has little left to wait for.
                let synced =
                    scope.spawn(|| File::options().write(true).open(&file.path)?.sync_data());
                let upload = Upload::new(file.name.clone(), &bytes);
                let tables = read(&file.name, bytes)?;
                synced.join().unwrap_or_else(|panic| resume_unwind(panic))?;
                Ok::<_, Error>((upload, tables))
            })?;
            if tables.iter().all(|found| found.table.width() == 0) {
                let message = format!("{} is empty. Choose a file that holds a table.", file.name);
                return Err(Error::Refused(message));
            }
            opened.push((file, upload, tables));
        }
        let mut arrived = Arrived::default();
        for (file, upload, tables) in opened {
            for found in tables.into_iter().filter(|found| found.table.width() > 0) {
                arrived.versions.push(self.save_found(upload.id, found)?);
            }
            self.keep_upload(file, upload.id)?;
            arrived.uploads.push(upload);
        }
        Ok(arrived)
    }

    pub(crate) fn keep_upload(&self, file: Incoming, id: Uuid) -> Result<()> {
        File::options().write(true).open(&file.path)?.sync_all()?;
        file.path
            .persist(self.upload_path(id))
            .map_err(|failed| failed.error)?;
        Ok(sync_folder(&self.open.uploads)?)
    }

    /// An uploaded file, as it is kept.
    pub fn original(&self, id: Uuid) -> Result<Outgoing> {
        let ledger = self.ledger();
        let upload = ledger.kept_uploads().find(|upload| upload.id == id);
        Ok(Outgoing {
            name: upload.ok_or(Error::NotFound("file"))?.name.clone(),
            file: File::open(self.upload_path(id))?,
        })
    }

    pub(crate) fn save_found(&self, upload: Uuid, found: Found) -> Result<StoredVersion> {
        let reading = FileReading {
            upload,
            options: found.options,
            notices: found.notices,
            labels: found.labels,
            totals: found.table.stated_totals.clone(),
        };
        Ok(StoredVersion {
            reading: Some(reading),
            ..self.save(&found.name, &found.table)?
        })
    }

    pub fn add_blank(&self, name: Option<String>) -> Result<ProjectState> {
        let name = checked_name(name.as_deref().unwrap_or("table"))?;
        let columns = BLANK_COLUMNS.map(|name| Column::blank(name, BLANK_ROWS));
        let version = self.save(&name, &Table::new(columns.into()))?;
        self.update(|ledger| {
            ledger.add_tables("Add a blank table".into(), Action::Blank, vec![version])
        })
    }

    pub fn remove_table(&self, name: &str) -> Result<ProjectState> {
        self.update(|ledger| {
            ledger.refuse_while_recording()?;
            let mut tables = ledger.head().tables.clone();
            let removed = ledger
                .named(&tables, name)
                .ok_or(Error::NotFound("table"))?
                .id;
            tables.retain(|id| *id != removed);
            ledger.push_change(
                format!("Remove the table {name}"),
                Action::Remove,
                &tables,
                Vec::new(),
            );
            Ok(())
        })
    }
}

impl Upload {
    pub fn new(name: String, bytes: &[u8]) -> Self {
        let digest = Sha256::digest(bytes);
        Self {
            id: Uuid::new_v4(),
            name,
            bytes: bytes.len() as u64,
            sha256: digest.iter().map(|byte| format!("{byte:02x}")).collect(),
            erased: false,
        }
    }
}
