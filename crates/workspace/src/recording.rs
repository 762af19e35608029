//! A demonstration: edits that are made as usual, and then taken back and learnt from.

use reins_script::Edit;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::ledger::{Action, Ledger};
use crate::{Error, Project, ProjectState, Result, Turn};

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Put the tables back, and propose a script.
    Learn,
    /// Leave the edits as ordinary ones.
    Keep,
    /// Put the tables back. The edits stay in the history.
    Discard,
}

impl Ledger {
    /// The edits since recording started, less those that were undone.
    pub fn recorded(&self) -> Vec<Edit> {
        let start = self.desk.recording.unwrap_or(self.desk.head);
        let since = self.lineage().into_iter().filter(|change| *change > start);
        since
            .flat_map(|change| match &self.changes[change].action {
                Action::Edit { edits } => edits.clone(),
                _ => Vec::new(),
            })
            .collect()
    }

    /// Stops recording, and goes back to the tables from before it.
    pub fn rewind_recording(&mut self) {
        if let Some(start) = self.desk.recording.take() {
            self.desk.head = start;
            self.desk.redo.clear();
        }
    }
}

impl Project {
    pub fn start_recording(&self) -> Result<ProjectState> {
        self.update(|ledger| {
            ledger.refuse_while_recording()?;
            if self
                .waiting_draft(ledger)?
                .is_some_and(|draft| !ledger.redone_by(&draft).is_empty())
            {
                let message =
                    "The script changes earlier steps. Run or remove it before recording.";
                return Err(Error::Conflict(message.into()));
            }
            ledger.desk.recording = Some(ledger.desk.head);
            ledger.desk.redo.clear();
            Ok(())
        })
    }

    /// `text` is what the person says about the demonstration.
    pub async fn stop_recording(&self, then: Ending, text: Option<String>) -> Result<ProjectState> {
        if matches!(then, Ending::Learn) {
            return self
                .chat(Turn::Demonstration {
                    text: text.unwrap_or_default(),
                })
                .await;
        }
        self.quick(move |this| {
            this.update(|ledger| {
                match then {
                    Ending::Keep => ledger.desk.recording = None,
                    _ => ledger.rewind_recording(),
                }
                Ok(())
            })
        })
        .await
    }
}
