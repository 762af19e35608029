//! Gives each part of a project what it needs, and takes calls to them off the async threads.

use reins_formats::read::ReadOptions;
use reins_script::Problem;
use std::sync::Arc;

use tokio::sync::broadcast;
use uuid::Uuid;

use crate::Result;
use crate::assistant::Assistant;
use crate::chat::{Chat, Ending, Turn};
use crate::checks::{Checks, RepairRequest};
use crate::explore::Explorer;
use crate::export::Exporter;
use crate::history::History;
use crate::ledger::{Ledger, MessageBody};
use crate::library::Library;
use crate::model::{ModelAccess, ModelConfig, Sent};
use crate::project::{Busy, Event, Project, Snapshot};
use crate::purge::{Purge, Purger};
use crate::queue::Queue;
use crate::replay::{ReplayRequest, Replayer};
use crate::script::{ScriptEditor, Trials};
use crate::state::ProjectState;
use crate::storage::{
    Cache, DataFolder, Database, IncomingFile, ProjectCache, Storage, estimate_files_bytes,
};
use crate::tables::TableEditor;

/// What all the projects of a workspace use.
pub(crate) struct Shared {
    pub folder: Arc<DataFolder>,
    pub database: Arc<Database>,
    pub cache: Arc<Cache>,
    pub queue: Queue,
    pub library: Library,
    pub model: ModelConfig,
}

/// A project in use, and the way to its parts. Their methods block, so they are called inside
/// `quick`, `heavy` or `with_files`.
#[derive(Clone)]
pub struct OpenProject(Arc<Inner>);

struct Inner {
    project: Project,
    storage: Arc<Storage>,
    cache: ProjectCache,
    trials: Trials,
    model: ModelAccess,
    shared: Arc<Shared>,
}

/// The parts.
impl OpenProject {
    pub(crate) fn new(shared: Arc<Shared>, id: Uuid, ledger: Ledger) -> Result<Self> {
        let cache = ProjectCache::new(shared.cache.clone(), id);
        let storage = Arc::new(Storage::open(shared.folder.clone(), id, cache.clone())?);
        let project = Project::new(id, ledger, shared.database.clone(), storage.clone());
        Ok(Self(Arc::new(Inner {
            trials: Trials::new(project.status().clone(), storage.clone(), cache.clone()),
            model: ModelAccess::new(shared.model.clone(), project.status().clone()),
            project,
            storage,
            cache,
            shared,
        })))
    }

    pub(crate) fn project(&self) -> &Project {
        &self.0.project
    }

    pub(crate) fn storage(&self) -> &Storage {
        &self.0.storage
    }

    /// Undo, redo and the provenance graph.
    pub fn history(&self) -> History<'_> {
        History::new(self.project())
    }

    /// Uploads, readings and edits made by hand.
    pub fn tables(&self) -> TableEditor<'_> {
        TableEditor::new(self.project(), self.storage())
    }

    /// The steps that are waiting, or that last ran.
    pub fn script(&self) -> ScriptEditor<'_> {
        ScriptEditor::new(
            self.project(),
            self.storage(),
            &self.0.trials,
            &self.0.model,
        )
    }

    /// The conversation, and recording for it.
    pub fn chat(&self) -> Chat<'_> {
        Chat::new(
            self.project(),
            self.storage(),
            &self.0.trials,
            &self.0.model,
        )
    }

    /// The script's checks, their repairs and their test data.
    pub fn checks(&self) -> Checks<'_> {
        let Inner {
            cache,
            trials,
            model,
            ..
        } = &*self.0;
        Checks::new(self.project(), self.storage(), cache, trials, model)
    }

    /// Rows, views, profiles and suggestions.
    pub fn explorer(&self) -> Explorer<'_> {
        let Inner { cache, trials, .. } = &*self.0;
        Explorer::new(self.project().status(), self.storage(), cache, trials)
    }

    /// Downloads of every kind.
    pub fn exporter(&self) -> Exporter<'_> {
        Exporter::new(
            self.project().status(),
            self.storage(),
            &self.0.trials,
            self.explorer(),
        )
    }

    /// Fitting the files to a script.
    pub fn replayer(&self) -> Replayer<'_> {
        Replayer {
            project: self.project(),
            storage: self.storage(),
            library: self.library(),
            editor: self.script(),
            exporter: self.exporter(),
        }
    }

    /// Erasing a column from the whole history.
    pub fn purger(&self) -> Purger<'_> {
        let Inner { cache, model, .. } = &*self.0;
        Purger::new(self.project(), self.storage(), cache, model, self.library())
    }

    /// The project in words, for an assistant.
    pub(crate) fn assistant(&self, values: bool) -> Assistant<'_> {
        Assistant::new(
            self.project().status(),
            self.storage(),
            &self.0.trials,
            values,
        )
    }

    /// What is saved for all projects.
    pub fn library(&self) -> &Library {
        &self.0.shared.library
    }
}

/// The project as a whole.
impl OpenProject {
    /// The project as it is now.
    pub fn state(&self) -> Result<ProjectState> {
        self.describe(self.project().snapshot())
    }

    /// The project as a change left it, whatever has happened since.
    pub fn describe(&self, snapshot: Snapshot) -> Result<ProjectState> {
        ProjectState::new(self.project().id(), snapshot, self.storage())
    }

    /// The events from now on.
    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.project().status().subscribe()
    }

    /// The event that brings a listener up to date.
    pub fn latest_event(&self) -> Event {
        let revision = self.project().snapshot().revision;
        Event::Changed { revision }
    }

    /// The latest requests to the model since Reins was started, oldest first.
    pub fn sent_to_model(&self) -> Vec<Sent> {
        self.0.model.sent()
    }

    /// Gives the project another name. This is no step of undo.
    pub fn rename(&self, name: &str) -> Result<Snapshot> {
        self.project().rename(name)
    }

    /// Keeps the project until the bin is emptied. It works on a full disk too.
    pub fn move_to_bin(&self) -> Result<()> {
        let delete = || self.project().set_deleted(true);
        self.0.shared.folder.retry_with_reserve(delete).map(drop)
    }

    /// Takes the project out of the bin.
    pub fn restore(&self) -> Result<Snapshot> {
        self.project().set_deleted(false)
    }

    /// Whether no request or tab holds the project.
    pub(crate) fn is_idle(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    pub(crate) fn clear_cache(&self) {
        self.0.cache.clear();
    }
}

/// Jobs.
impl OpenProject {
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
        self.enqueue(self.project().ledger().estimate_bytes(), job)
            .await
    }

    /// Runs a job that reads files, when its turn comes.
    pub async fn with_files<T: Send + 'static>(
        &self,
        files: Vec<IncomingFile>,
        job: impl FnOnce(&Self, Vec<IncomingFile>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.enqueue(estimate_files_bytes(&files), move |this| job(this, files))
            .await
    }

    /// Makes a change as a `quick` job, and describes the project as it left it.
    pub async fn quick_change(
        &self,
        change: impl FnOnce(&Self) -> Result<Snapshot> + Send + 'static,
    ) -> Result<ProjectState> {
        self.quick(|this| this.describe(change(this)?)).await
    }

    /// Makes a change as a `heavy` job, and describes the project as it left it.
    pub async fn heavy_change(
        &self,
        change: impl FnOnce(&Self) -> Result<Snapshot> + Send + 'static,
    ) -> Result<ProjectState> {
        self.heavy(|this| this.describe(change(this)?)).await
    }

    async fn enqueue<T: Send + 'static>(
        &self,
        bytes: usize,
        job: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (this, place) = (self.clone(), self.0.shared.queue.enter(bytes).await?);
        place.run(move || job(&this)).await
    }
}

/// The work in hand, which every tab sees and may cancel.
impl OpenProject {
    /// Runs the waiting script, and stores its tables as one change.
    pub async fn run_script(&self) -> Result<ProjectState> {
        self.work("Running the script", |this, busy| this.script().run(busy))
            .await
    }

    /// Reads the files as a script's inputs, and runs it.
    pub async fn replay(&self, request: ReplayRequest) -> Result<ProjectState> {
        self.work("Running the script", move |this, busy| {
            this.replayer().run(&request, busy)
        })
        .await
    }

    /// Reads a table's file in another way, and redoes the steps that were taken on it.
    pub async fn reread(&self, version: Uuid, options: ReadOptions) -> Result<ProjectState> {
        self.work("Reading the file", move |this, busy| {
            match this.tables().reread(version, &options)? {
                true => this.script().run_or_explain(busy),
                false => Ok(()),
            }
        })
        .await
    }

    /// Stores what the person said, and then Reins' reply.
    pub async fn take_turn(&self, turn: Turn) -> Result<ProjectState> {
        self.work("Working it out", move |this, busy| {
            this.chat().take_turn(&turn, busy)
        })
        .await
    }

    /// `text` is what the person says about the demonstration.
    pub async fn stop_recording(&self, then: Ending, text: Option<String>) -> Result<ProjectState> {
        let text = text.unwrap_or_default();
        match then {
            Ending::Learn => self.take_turn(Turn::Demonstration { text }).await,
            Ending::Keep => self.quick_change(|this| this.chat().keep_recording()).await,
            Ending::Discard => {
                self.quick_change(|this| this.chat().discard_recording())
                    .await
            }
        }
    }

    /// Puts a failed check's report in the chat, and answers it with repairs.
    pub async fn ask_for_repairs(&self, request: RepairRequest) -> Result<ProjectState> {
        self.work("Looking for a repair", move |this, busy| {
            this.checks().offer_repairs(&request, busy)
        })
        .await
    }

    /// Erases a column as the work in hand, so that no run is about to store what is being erased.
    pub async fn purge(&self, purge: Purge) -> Result<ProjectState> {
        self.work("Purging the column", move |this, _busy| {
            this.purger().purge(&purge)
        })
        .await
    }

    /// Computes again each version whose cells are damaged, and tells the outcome in the chat.
    pub async fn mend(&self) -> Result<ProjectState> {
        self.work("Checking the stored cells", |this, _busy| {
            let text = this.tables().mend_all()?.to_string();
            let tell = |ledger: &mut Ledger| {
                ledger.add_reply(MessageBody::Text { text });
                Ok(())
            };
            this.project().commit(tell).map(drop)
        })
        .await
    }

    /// Asks the work in hand to stop, and does not wait for it.
    pub fn cancel_work(&self) -> Result<Snapshot> {
        self.project().status().cancel_work();
        Ok(self.project().snapshot())
    }

    /// Does a heavy job as the work in hand. It can be cancelled while it waits its turn, too.
    async fn work(
        &self,
        text: &str,
        job: impl FnOnce(&Self, Busy) -> Result<()> + Send + 'static,
    ) -> Result<ProjectState> {
        let status = self.project().status();
        let busy = status.begin_work(text)?;
        let bytes = status.ledger().estimate_bytes();
        let mut turn = std::pin::pin!(self.0.shared.queue.enter(bytes));
        let place = tokio::select! {
            biased;
            place = &mut turn => place?,
            () = async {} => {
                status.report_stage("Waiting for other work to finish");
                let place = busy.cancel.run_until_cancelled(turn).await;
                status.report_stage(text);
                place.ok_or_else(Problem::cancelled)??
            }
        };
        let this = self.clone();
        place
            .run(move || job(&this, busy).and_then(|()| this.state()))
            .await
    }
}
