//! Checking a whole data folder, and mending what can be mended.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use reins_script::wording::counted;

use super::Workspace;
use crate::ledger::Upload;
use crate::queue::Queue;
use crate::storage::{DataFolder, Database, restore_database};
use crate::{Error, OpenProject, Result};

/// What was wrong with a data folder, in sentences.
#[derive(Default)]
pub struct Checkup {
    pub mended: Vec<String>,
    /// What is wrong still.
    pub left: Vec<String>,
}

impl Checkup {
    /// Locks the folder, as a server does.
    pub async fn of(data_dir: &Path) -> Result<Checkup> {
        let (folder, mut checkup) = (Arc::new(DataFolder::open(data_dir)?), Checkup::default());
        if !has_whole_database(&folder).await? {
            let mut has_copy = restore_database(&folder, true)?;
            if has_copy && !has_whole_database(&folder).await? {
                has_copy = restore_database(&folder, false)?;
            }
            checkup.mended.push(match has_copy {
                true => "The database was damaged or missing. Its copy has taken its place, so the last changes may be gone. Their uploads are still in the folder projects.",
                false => "The database was damaged or missing, and had no whole copy. An empty one has taken its place.",
            }.to_owned());
        }
        let workspace = Workspace::on(folder).await?;
        workspace
            .quick(|workspace| checkup.examine(workspace))
            .await
    }

    fn examine(mut self, workspace: &Workspace) -> Result<Checkup> {
        let records = workspace.shared.database.mend_records()? as usize;
        if records > 0 {
            self.mended.push(format!(
                "Took {} from the database's copy.",
                counted(records, "damaged record")
            ));
        }
        for id in workspace.shared.folder.projects()? {
            let Ok(open) = workspace.open_project(id) else {
                let uploads = workspace.shared.folder.project(id).join("uploads");
                self.left.push(format!(
                    "The records of one project are lost. The files that were uploaded to it are in {}.",
                    uploads.display()
                ));
                continue;
            };
            if let Err(error) = self.examine_project(&open) {
                let name = &open.project().ledger().project.name;
                self.left.push(format!("{name}: {error}"));
            }
        }
        Ok(self)
    }

    fn examine_project(&mut self, open: &OpenProject) -> Result<()> {
        let (ledger, mending) = (open.project().ledger(), open.tables().mend_all()?);
        let name = &ledger.project.name;
        if !mending.lost.is_empty() {
            self.left.push(format!("{name}: {mending}"));
        } else if !mending.mended.is_empty() {
            self.mended.push(format!("{name}: {mending}"));
        }
        for upload in ledger.kept_uploads() {
            let bytes = fs::read(open.storage().upload_path(upload.id)).unwrap_or_default();
            if Upload::new(String::new(), &bytes).sha256 != upload.sha256 {
                self.left.push(format!(
                    "{name}: the upload {} is damaged or missing.",
                    upload.name
                ));
            }
        }
        open.clear_cache();
        Ok(())
    }
}

async fn has_whole_database(folder: &DataFolder) -> Result<bool> {
    if folder.has_lost_database()? {
        return Ok(false);
    }
    let database = match Database::open(&folder.database()).await {
        Err(Error::DamagedDatabase) => return Ok(false),
        database => database?,
    };
    Queue::quick(move || {
        let is_whole = database.is_whole();
        database.close();
        Ok(is_whole)
    })
    .await
}
