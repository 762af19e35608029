//! The request or run in hand, which every tab sees and may cancel. A project has one at a time.

use reins_script::{Code, Problem};
use reins_table::interrupt;
use tokio_util::sync::CancellationToken;

use crate::workspace::locked;
use crate::{Error, Event, Project, ProjectState, Result};

/// The project is busy until this is dropped.
pub struct Busy {
    project: Project,
    pub cancel: CancellationToken,
}

pub fn cancelled() -> Problem {
    Problem::new(Code::Stopped, "Cancelled. Nothing has changed.")
}

/// Does work that changes nothing, and stops in the middle of it if it is cancelled.
pub fn cancellable<T: Send>(
    cancel: &CancellationToken,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Problem> {
    let cancel = cancel.clone();
    interrupt::unless(move || cancel.is_cancelled(), work).ok_or_else(cancelled)
}

impl Project {
    /// Shows every tab that work is going on, or refuses if some already is.
    pub(crate) fn busy(&self, text: &str) -> Result<Busy> {
        let cancel = CancellationToken::new();
        match &mut locked(&self.open.live).busy {
            idle @ None => *idle = Some((text.to_owned(), cancel.clone())),
            Some(_) => {
                let message = "Reins is still working on this project. Wait, or cancel that work.";
                return Err(Error::Conflict(message.into()));
            }
        }
        self.publish(|_| ());
        let project = self.clone();
        Ok(Busy { project, cancel })
    }

    /// Does a heavy job as the work in hand. It can be cancelled while it waits its turn, too.
    pub(crate) async fn work(
        &self,
        text: &str,
        job: impl FnOnce(&Self, Busy) -> Result<()> + Send + 'static,
    ) -> Result<ProjectState> {
        let busy = self.busy(text)?;
        let mut turn = std::pin::pin!(self.workspace.place(self.ledger().weight()));
        let place = tokio::select! {
            biased;
            place = &mut turn => place?,
            () = async {} => {
                self.stage("Waiting for other work to finish");
                let place = busy.cancel.run_until_cancelled(turn).await;
                self.stage(text);
                place.ok_or_else(cancelled)??
            }
        };
        let this = self.clone();
        place
            .run(move || job(&this, busy).and_then(|()| this.state()))
            .await
    }

    /// Says how far the work has come, also to a tab that is opened later.
    pub(crate) fn stage(&self, text: &str) {
        if let Some((stage, _)) = &mut locked(&self.open.live).busy {
            text.clone_into(stage);
        }
        self.tell(Event::Stage { text: text.into() });
    }

    pub fn cancel(&self) -> Result<ProjectState> {
        if let Some((_, cancel)) = self.live().busy {
            cancel.cancel();
        }
        self.state()
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.live()
            .busy
            .is_some_and(|(_, cancel)| cancel.is_cancelled())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.project.publish(|live| live.busy = None);
    }
}
