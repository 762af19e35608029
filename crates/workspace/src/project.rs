//! An open project, and the one way in which it changes.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::{fs, io};

use serde::Serialize;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::folder::Folder;
use crate::ledger::Ledger;
use crate::queue::Queue;
use crate::store::{Store, sync_folder};
use crate::workspace::{checked_name, locked};
use crate::{Error, Incoming, ProjectState, Result, Workspace};

/// Methods that are not `async` block, so they are called through `quick` or `heavy`.
#[derive(Clone)]
pub struct Project {
    pub(crate) workspace: Workspace,
    pub(crate) open: Arc<Open>,
}

pub(crate) struct Open {
    pub id: Uuid,
    pub store: Store,
    pub uploads: PathBuf,
    pub sent: Mutex<Vec<crate::Sent>>,
    /// Held while the script is tried, so that those who want the same trial share one.
    pub trying: Mutex<()>,
    pub live: Mutex<Live>,
    /// Held for the length of a change. It holds whether the project has been erased.
    writer: Mutex<bool>,
    events: broadcast::Sender<Event>,
}

/// What readers see. Locked only for an instant, so they never wait for a change.
#[derive(Clone)]
pub(crate) struct Live {
    pub ledger: Arc<Ledger>,
    pub revision: u64,
    pub busy: Option<(String, CancellationToken)>,
}

#[derive(Clone, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Changed { revision: u64 },
    Stage { text: String },
}

impl Open {
    pub fn new(folder: &Folder, id: Uuid, ledger: Ledger) -> Result<Arc<Self>> {
        let root = folder.project(id);
        let (cells, uploads) = (root.join("cells"), root.join("uploads"));
        if !uploads.exists() {
            fs::create_dir_all(&cells)?;
            fs::create_dir_all(&uploads)?;
            root.ancestors().take(2).try_for_each(sync_folder)?;
        }
        let live = Live {
            ledger: Arc::new(ledger),
            // From the clock, so that it goes on rising after a restart.
            revision: chrono::Utc::now().timestamp_millis().unsigned_abs(),
            busy: None,
        };
        Ok(Arc::new(Self {
            id,
            store: Store::new(cells),
            uploads,
            sent: Mutex::default(),
            trying: Mutex::default(),
            live: Mutex::new(live),
            writer: Mutex::default(),
            events: broadcast::Sender::new(64),
        }))
    }
}

impl Project {
    pub(crate) fn new(workspace: &Workspace, open: Arc<Open>) -> Self {
        let workspace = workspace.clone();
        Self { workspace, open }
    }

    pub fn id(&self) -> Uuid {
        self.open.id
    }

    /// Runs a short job at once, on a blocking thread.
    pub async fn quick<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let this = self.clone();
        Queue::quick(move || job(&this)).await
    }

    /// Runs a job that reads whole tables, when its turn comes.
    pub async fn heavy<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (this, place) = (
            self.clone(),
            self.workspace.place(self.ledger().weight()).await?,
        );
        place.run(move || job(&this)).await
    }

    /// Runs a job that reads files, when its turn comes.
    pub async fn with_files<T: Send + 'static>(
        &self,
        files: Vec<Incoming>,
        job: impl FnOnce(&Self, Vec<Incoming>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let this = self.clone();
        self.workspace
            .with_files(files, move |_, files| job(&this, files))
            .await
    }

    pub(crate) fn live(&self) -> Live {
        locked(&self.open.live).clone()
    }

    pub(crate) fn ledger(&self) -> Arc<Ledger> {
        self.live().ledger
    }

    /// Makes a change on a copy of the ledger, stores it, and only then lets it be seen. Any file
    /// that it names must already be on disk.
    pub(crate) fn commit(&self, change: impl FnOnce(&mut Ledger) -> Result<()>) -> Result<Live> {
        let erased = locked(&self.open.writer);
        if *erased {
            return Err(Error::NotFound("project"));
        }
        let old = self.ledger();
        let mut new = Ledger::clone(&old);
        change(&mut new)?;
        new.settle()?;
        if !self.has_files(&old, &new) {
            return Err(Error::Stale);
        }
        self.workspace.0.database.commit(self.id(), &old, &new)?;
        Ok(self.publish(|live| live.ledger = Arc::new(new)))
    }

    fn has_files(&self, old: &Ledger, new: &Ledger) -> bool {
        let versions = new.versions.iter().skip(old.versions.len());
        let cells = versions.flat_map(|version| version.cells.files());
        let uploads = new
            .uploads
            .iter()
            .skip(old.uploads.len())
            .filter(|upload| !upload.erased);
        let uploads = uploads.map(|upload| self.upload_path(upload.id));
        cells
            .map(|file| self.open.store.path(file))
            .chain(uploads)
            .all(|path| path.exists())
    }

    /// Commits, and describes the project as this very change left it.
    pub(crate) fn update(
        &self,
        change: impl FnOnce(&mut Ledger) -> Result<()>,
    ) -> Result<ProjectState> {
        self.describe(self.commit(change)?)
    }

    pub(crate) fn publish(&self, change: impl FnOnce(&mut Live)) -> Live {
        let mut live = locked(&self.open.live);
        change(&mut live);
        live.revision += 1;
        let revision = live.revision;
        self.tell(Event::Changed { revision });
        live.clone()
    }

    pub(crate) fn tell(&self, event: Event) {
        // It fails only when no tab is listening.
        let _ = self.open.events.send(event);
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.open.events.subscribe()
    }

    /// The event that brings a listener up to date.
    pub fn latest(&self) -> Event {
        let revision = self.live().revision;
        Event::Changed { revision }
    }

    pub fn rename(&self, name: &str) -> Result<ProjectState> {
        self.update(|ledger| checked_name(name).map(|name| ledger.desk.name = name))
    }

    pub fn delete(&self) -> Result<()> {
        self.workspace
            .0
            .folder
            .making_room(|| self.set_deleted(true))
            .map(drop)
    }

    pub fn restore(&self) -> Result<ProjectState> {
        self.describe(self.set_deleted(false)?)
    }

    fn set_deleted(&self, deleted: bool) -> Result<Live> {
        self.commit(|ledger| {
            ledger.desk.deleted = deleted;
            Ok(())
        })
    }

    /// Takes the files away, and refuses all later changes, unless it was restored meanwhile.
    pub(crate) fn erase(&self, remove: impl FnOnce() -> io::Result<()>) -> Result<()> {
        let mut erased = locked(&self.open.writer);
        if !*erased && self.ledger().desk.deleted {
            remove()?;
            *erased = true;
        }
        Ok(())
    }

    /// Deletes the files that no record names. A job that was about to name them is then refused.
    pub(crate) fn sweep(&self) -> Result<()> {
        let _writer = locked(&self.open.writer);
        let ledger = self.ledger();
        self.open
            .store
            .retain(ledger.versions.iter().map(|version| &version.cells))?;
        let kept: HashSet<_> = ledger
            .kept_uploads()
            .map(|u| self.upload_path(u.id))
            .collect();
        for entry in fs::read_dir(&self.open.uploads)? {
            let path = entry?.path();
            if !kept.contains(&path) {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }

    pub(crate) fn upload_path(&self, upload: Uuid) -> PathBuf {
        self.open.uploads.join(upload.to_string())
    }
}
