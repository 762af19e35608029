//! What every tab sees of a project: its latest ledger, and the request or run in hand, of which
//! there is one at a time.

use std::sync::{Arc, Mutex};

use reins_script::Problem;
use reins_table::interrupt;
use serde::Serialize;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::ledger::{Ledger, StepReport};
use crate::lock::lock;
use crate::{Error, Result};

/// Reads a project, and reports on work. Only a commit can give it another ledger.
#[derive(Clone)]
pub(crate) struct Status {
    /// Locked only for an instant, so that readers never wait for a change.
    latest: Arc<Mutex<Snapshot>>,
    events: broadcast::Sender<Event>,
}

/// A project at one moment, such as a change left it. `OpenProject::describe` makes a reply of it.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) ledger: Arc<Ledger>,
    pub(crate) revision: u64,
    pub(crate) work: Option<Work>,
}

/// The request or run in hand.
#[derive(Clone)]
pub(crate) struct Work {
    pub stage: String,
    pub draft: Option<Draft>,
    cancel: CancellationToken,
}

/// The built-in reader's reading of a request, while the model reads it too.
#[derive(Clone, Serialize, ToSchema)]
pub(crate) struct Draft {
    pub steps: Vec<StepReport>,
    /// The last table that it writes, as a preview's.
    pub result: Option<Uuid>,
}

/// What the tabs that show a project are told.
#[derive(Clone, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Changed { revision: u64 },
    Stage { text: String },
}

/// The project is busy until this is dropped.
pub(crate) struct Busy {
    status: Status,
    pub cancel: CancellationToken,
}

impl Status {
    pub(super) fn new(ledger: Ledger) -> Self {
        let snapshot = Snapshot {
            ledger: Arc::new(ledger),
            // From the clock, so that it goes on rising after a restart.
            revision: chrono::Utc::now().timestamp_millis().unsigned_abs(),
            work: None,
        };
        Self {
            latest: Arc::new(Mutex::new(snapshot)),
            events: broadcast::Sender::new(64),
        }
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        lock(&self.latest).clone()
    }

    pub(crate) fn ledger(&self) -> Arc<Ledger> {
        self.snapshot().ledger
    }

    pub(super) fn publish(&self, change: impl FnOnce(&mut Snapshot)) -> Snapshot {
        let mut latest = lock(&self.latest);
        change(&mut latest);
        latest.revision += 1;
        let revision = latest.revision;
        self.send(Event::Changed { revision });
        latest.clone()
    }

    fn send(&self, event: Event) {
        // It fails only when no tab is listening.
        let _ = self.events.send(event);
    }

    pub(crate) fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    /// Shows every tab that work is going on, or refuses if some already is.
    pub(crate) fn begin_work(&self, stage: &str) -> Result<Busy> {
        let cancel = CancellationToken::new();
        match &mut lock(&self.latest).work {
            idle @ None => {
                *idle = Some(Work {
                    stage: stage.to_owned(),
                    draft: None,
                    cancel: cancel.clone(),
                })
            }
            Some(_) => {
                let message = "Reins is still working on this project. Wait, or cancel that work.";
                return Err(Error::Conflict(message.into()));
            }
        }
        self.publish(|_| ());
        let status = self.clone();
        Ok(Busy { status, cancel })
    }

    /// Says how far the work has come, also to a tab that is opened later.
    pub(crate) fn report_stage(&self, text: &str) {
        if let Some(work) = &mut lock(&self.latest).work {
            text.clone_into(&mut work.stage);
        }
        self.send(Event::Stage { text: text.into() });
    }

    pub(crate) fn report_draft(&self, draft: Draft) {
        self.publish(|now| {
            if let Some(work) = &mut now.work {
                work.draft = Some(draft);
            }
        });
    }

    pub(crate) fn cancel_work(&self) {
        if let Some(work) = self.snapshot().work {
            work.cancel.cancel();
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.snapshot()
            .work
            .is_some_and(|work| work.cancel.is_cancelled())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.status.publish(|now| now.work = None);
    }
}

/// Does work that changes nothing, and stops in the middle of it if it is cancelled.
pub(crate) fn run_cancellable<T: Send>(
    cancel: &CancellationToken,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Problem> {
    let cancel = cancel.clone();
    interrupt::run_unless(move || cancel.is_cancelled(), work).ok_or_else(Problem::cancelled)
}
