//! The edits of a demonstration that is being recorded.

use reins_script::Edit;

use super::{Action, Ledger};
use crate::{Error, Result};

impl Ledger {
    /// The edits since recording started, less those that were undone.
    pub(crate) fn recorded_edits(&self) -> Vec<Edit> {
        let start = self.project.recording.unwrap_or(self.project.head);
        let since = self.lineage().into_iter().filter(|change| *change > start);
        since
            .flat_map(|change| match &self.changes[change].action {
                Action::Edit { edits } => edits.clone(),
                _ => Vec::new(),
            })
            .collect()
    }

    /// Stops recording, and goes back to the tables from before it.
    pub(crate) fn rewind_recording(&mut self) {
        if let Some(start) = self.project.recording.take() {
            self.project.head = start;
            self.project.redo.clear();
        }
    }

    pub(crate) fn refuse_while_recording(&self) -> Result<()> {
        match self.project.recording {
            Some(_) => Err(Error::Conflict("Stop recording first.".into())),
            None => Ok(()),
        }
    }
}
