//! The projects in one data folder.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use reins_table::memory;
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::cache::Cache;
use crate::database::Database;
use crate::folder::{self, Folder};
use crate::ledger::{Desk, Ledger};
use crate::project::Open;
use crate::queue::{Place, Queue};
use crate::transfer::weight;
use crate::{Error, Incoming, Project, Result};

const MAX_NAME_LETTERS: usize = 200;
/// Beyond so many, projects that no request or tab is using are closed.
const MOST_OPEN: usize = 32;

/// Methods that are not `async` block, so they are called through `quick` or `with_files`.
#[derive(Clone)]
pub struct Workspace(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub folder: Folder,
    pub database: Database,
    pub queue: Queue,
    pub cache: Cache,
    /// The least recently used comes first.
    open: Mutex<Vec<Arc<Open>>>,
}

#[derive(Serialize, ToSchema)]
pub struct ProjectSummary {
    pub id: Uuid,
    pub name: String,
    pub tables: Vec<String>,
    pub updated_at: String,
    /// It is in the bin.
    pub deleted: bool,
    /// What its uploads and versions take on disk.
    pub bytes: u64,
}

impl Workspace {
    pub async fn open(data_dir: &Path) -> Result<Self> {
        let folder = Folder::open(data_dir)?;
        let database = Database::open(&folder.database()).await?;
        let workspace = Self(Arc::new(Shared {
            folder,
            database,
            queue: Queue::default(),
            cache: Cache::default(),
            open: Mutex::default(),
        }));
        workspace.quick(Self::finish_emptying).await?;
        Ok(workspace)
    }

    pub fn data_dir(&self) -> &Path {
        self.0.folder.root()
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
        files: Vec<Incoming>,
        job: impl FnOnce(&Self, Vec<Incoming>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (this, place) = (self.clone(), self.place(weight(&files)).await?);
        place.run(move || job(&this, files)).await
    }

    /// Waits for a place in the queue, and makes room in memory if there is little.
    pub(crate) async fn place(&self, bytes: usize) -> Result<Place> {
        let place = self.0.queue.enter(bytes).await?;
        if memory::free() < (2 * bytes).max(memory::budget() / 4) {
            self.0.cache.shrink(0);
        }
        Ok(place)
    }

    /// The latest changed comes first.
    pub fn projects(&self) -> Result<Vec<ProjectSummary>> {
        let desks = self.0.database.desks()?.into_iter();
        let mut projects: Vec<_> = desks
            .filter(|(id, desk)| !self.is_erased(*id, desk))
            .map(|(id, desk)| ProjectSummary {
                id,
                name: desk.name,
                tables: desk.tables,
                updated_at: desk.updated_at,
                deleted: desk.deleted,
                bytes: folder::bytes_under(&self.0.folder.project(id)),
            })
            .collect();
        projects.sort_by(|a, b| b.updated_at.cmp(&a.updated_at));
        Ok(projects)
    }

    pub fn project(&self, id: Uuid) -> Result<Project> {
        let mut open = locked(&self.0.open);
        let project = match open.iter().position(|known| known.id == id) {
            Some(position) => Project::new(self, open.remove(position)),
            None => self.load(id)?,
        };
        open.push(project.open.clone());
        if open.len() > MOST_OPEN
            && let Some(idle) = open.iter().position(|known| Arc::strong_count(known) == 1)
        {
            self.0.cache.forget(open.remove(idle).id);
        }
        Ok(project)
    }

    fn load(&self, id: Uuid) -> Result<Project> {
        let ledger = self.0.database.load(id)?;
        if self.is_erased(id, &ledger.desk) {
            return Err(Error::NotFound("project"));
        }
        let project = Project::new(self, Open::new(&self.0.folder, id, ledger)?);
        // Nothing else is using it yet, so a file that no record names was left by a crash.
        project.sweep()?;
        Ok(project)
    }

    /// A new project holding `files`. If one cannot be read, no project is made.
    pub fn create(&self, name: Option<String>, files: Vec<Incoming>) -> Result<Project> {
        let name = checked_name(name.as_deref().unwrap_or("Untitled project"))?;
        self.create_with(|project| {
            let mut ledger = Ledger::new(name);
            if !files.is_empty() {
                project.read_files(files)?.land(&mut ledger)?;
            }
            Ok(ledger)
        })
    }

    /// `fill` writes the new project's files, and gives the ledger that names them.
    pub(crate) fn create_with(
        &self,
        fill: impl FnOnce(&Project) -> Result<Ledger>,
    ) -> Result<Project> {
        let id = Uuid::new_v4();
        let project = Project::new(self, Open::new(&self.0.folder, id, Ledger::default())?);
        let made = fill(&project).and_then(|filled| {
            project.commit(|ledger| {
                *ledger = filled;
                Ok(())
            })
        });
        if let Err(error) = made {
            remove_folder(&self.0.folder.project(id))?;
            return Err(error);
        }
        self.project(id)
    }

    /// Files go before records, because a full disk has no room to record anything.
    pub fn empty_bin(&self) -> Result<()> {
        let desks = self.0.database.desks()?.into_iter();
        for (id, _) in desks.filter(|(_, desk)| desk.deleted) {
            let Ok(project) = self.project(id) else {
                continue;
            };
            let doomed = self.0.folder.scratch().join(id.to_string());
            project.erase(|| fs::rename(self.0.folder.project(id), &doomed))?;
            self.0.cache.forget(id);
            remove_folder(&doomed)?;
        }
        self.finish_emptying()
    }

    fn is_erased(&self, id: Uuid, desk: &Desk) -> bool {
        desk.deleted && !self.0.folder.project(id).exists()
    }

    /// Drops the records of projects whose files are gone. On a full disk they wait for next time.
    fn finish_emptying(&self) -> Result<()> {
        let Shared {
            folder,
            database,
            open,
            ..
        } = &*self.0;
        let mut erased = database.desks()?;
        erased.retain(|(id, desk)| self.is_erased(*id, desk));
        if erased.is_empty() {
            return Ok(());
        }
        locked(open).retain(|known| erased.iter().all(|(id, _)| *id != known.id));
        let dropped = erased
            .iter()
            .try_for_each(|(id, _)| folder.making_room(|| database.delete(*id)));
        match dropped.and_then(|()| database.compact()) {
            Ok(()) | Err(Error::DiskFull) => folder.keep_reserve(),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

fn remove_folder(path: &Path) -> io::Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

pub(crate) fn checked_name(name: &str) -> Result<String> {
    let name = name.replace(char::is_control, " ").trim().to_owned();
    if name.is_empty() || name.chars().count() > MAX_NAME_LETTERS {
        let message = format!("A name needs from 1 to {MAX_NAME_LETTERS} characters.");
        return Err(Error::Refused(message));
    }
    Ok(name)
}

/// Nothing here is left half-changed under a lock, so a panic elsewhere does not spoil it.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
