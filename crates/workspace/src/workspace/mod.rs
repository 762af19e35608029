//! The projects in one data folder.

mod bin;
mod create;
mod doctor;
mod samples;

use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex};

use reins_table::memory;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::library::Library;
use crate::lock::lock;
use crate::model::ModelConfig;
use crate::open_project::{OpenProject, Shared};
use crate::queue::Queue;
use crate::storage::{
    Cache, DataFolder, Database, IncomingFile, bytes_under, estimate_files_bytes,
};
use crate::{Error, Result};
pub use doctor::Checkup;
pub use samples::Sample;

/// Beyond so many, projects that no request or tab is using are closed.
const MOST_OPEN: usize = 32;

/// An open data folder. Methods that are not `async` block, so they are called inside `quick` or
/// `with_files`.
#[derive(Clone)]
pub struct Workspace {
    shared: Arc<Shared>,
    /// The least recently used comes first.
    open: Arc<Mutex<Vec<OpenProject>>>,
}

/// A project as the list of projects shows it.
#[derive(Serialize, ToSchema)]
pub struct ProjectSummary {
    pub(crate) id: Uuid,
    pub(crate) name: String,
    pub(crate) tables: Vec<String>,
    pub(crate) updated_at: String,
    /// It is in the bin.
    pub(crate) deleted: bool,
    /// What its uploads and versions take on disk.
    pub(crate) bytes: u64,
}

impl Workspace {
    /// Locks the folder against other processes, and makes it if it is missing.
    pub async fn open(data_dir: &Path) -> Result<Self> {
        let folder = Arc::new(DataFolder::open(data_dir)?);
        if folder.has_lost_database()? {
            return Err(Error::DamagedDatabase);
        }
        Self::on(folder).await
    }

    async fn on(folder: Arc<DataFolder>) -> Result<Self> {
        let database = Database::open(&folder.database()).await?;
        let cache = Arc::<Cache>::default();
        let shared = Shared {
            queue: Queue::new(memory::budget(), cache.clone()),
            library: Library::new(folder.clone(), database.clone()),
            model: ModelConfig::new(folder.clone()),
            folder,
            database,
            cache,
        };
        let workspace = Self {
            shared: Arc::new(shared),
            open: Arc::default(),
        };
        workspace.quick(Self::finish_emptying).await?;
        Ok(workspace)
    }

    /// The folder that it was opened on.
    pub fn data_dir(&self) -> &Path {
        self.shared.folder.root()
    }

    /// The saved scripts and sets of checks.
    pub fn library(&self) -> &Library {
        &self.shared.library
    }

    /// The choice of a language model, which holds for every project.
    pub fn model(&self) -> &ModelConfig {
        &self.shared.model
    }

    /// A place in the data folder for an upload to arrive in.
    pub fn create_incoming(&self, name: &str) -> Result<(IncomingFile, File)> {
        self.shared.folder.create_incoming(name)
    }

    /// Runs a short job at once, on a blocking thread.
    pub async fn quick<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let this = self.clone();
        Queue::quick(move || job(&this)).await
    }

    /// Runs a job that reads files, when its turn comes.
    pub async fn with_files<T: Send + 'static>(
        &self,
        files: Vec<IncomingFile>,
        job: impl FnOnce(&Self, Vec<IncomingFile>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (this, place) = (
            self.clone(),
            self.shared
                .queue
                .enter(estimate_files_bytes(&files))
                .await?,
        );
        place.run(move || job(&this, files)).await
    }

    /// The latest changed comes first.
    pub fn projects(&self) -> Result<Vec<ProjectSummary>> {
        let records = self.shared.database.project_records()?.into_iter();
        let mut projects: Vec<_> = records
            .filter(|(id, record)| !self.is_erased(*id, record))
            .map(|(id, record)| ProjectSummary {
                id,
                name: record.name,
                tables: record.tables,
                updated_at: record.updated_at,
                deleted: record.deleted,
                bytes: bytes_under(&self.shared.folder.project(id)),
            })
            .collect();
        projects.sort_by(|a, b| b.updated_at.cmp(&a.updated_at));
        Ok(projects)
    }

    /// Opens a project, or shares it if it is open already.
    pub fn open_project(&self, id: Uuid) -> Result<OpenProject> {
        let mut open = lock(&self.open);
        let project = match open.iter().position(|known| known.project().id() == id) {
            Some(position) => open.remove(position),
            None => self.load(id)?,
        };
        open.push(project.clone());
        if open.len() > MOST_OPEN
            && let Some(idle) = open.iter().position(OpenProject::is_idle)
        {
            open.remove(idle).clear_cache();
        }
        Ok(project)
    }

    fn load(&self, id: Uuid) -> Result<OpenProject> {
        let ledger = self.shared.database.load(id)?;
        if self.is_erased(id, &ledger.project) {
            return Err(Error::NotFound("project"));
        }
        let open = OpenProject::new(self.shared.clone(), id, ledger)?;
        // Nothing else is using it yet, so a file that no record names was left by a crash.
        if !crate::storage::was_restored(&self.shared.folder) {
            open.project().delete_unused_files()?;
        }
        Ok(open)
    }
}
