//! A demonstration: edits that are made as usual, and then taken back and learnt from.

use serde::Deserialize;
use utoipa::ToSchema;

use super::Chat;
use crate::project::Snapshot;
use crate::{Error, Result};

/// What becomes of the edits when recording stops.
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

impl Chat<'_> {
    /// Makes the edits from now on a demonstration.
    pub fn start_recording(&self) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            if self
                .resolver
                .waiting_script(ledger)?
                .is_some_and(|working| !ledger.changes_redone_by(&working).is_empty())
            {
                let message =
                    "The script changes earlier steps. Run or remove it before recording.";
                return Err(Error::Conflict(message.into()));
            }
            ledger.project.recording = Some(ledger.project.head);
            ledger.project.redo.clear();
            Ok(())
        })
    }

    /// Stops recording, and leaves the edits as ordinary ones.
    pub(crate) fn keep_recording(&self) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            ledger.project.recording = None;
            Ok(())
        })
    }

    /// Stops recording, and puts the tables back.
    pub(crate) fn discard_recording(&self) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            ledger.rewind_recording();
            Ok(())
        })
    }
}
