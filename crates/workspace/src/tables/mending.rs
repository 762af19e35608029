//! Computing again the versions whose stored cells are damaged.

use std::fmt;

use reins_formats::read;
use reins_script::wording::listed;
use reins_table::Table;
use reins_table::edit::apply_all;

use super::TableEditor;
use crate::ledger::{Action, FileReading, Ledger, StoredVersion};
use crate::storage::read_contents;
use crate::{Error, Result};

/// The names of the versions that were damaged.
#[derive(Default)]
pub(crate) struct Mending {
    pub mended: Vec<String>,
    pub lost: Vec<String>,
}

impl fmt::Display for Mending {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (listed(&self.mended).as_str(), listed(&self.lost).as_str()) {
            ("", "") => write!(out, "Every version is whole."),
            (mended, "") => write!(out, "Computed {mended} again."),
            (mended, lost) => {
                if !mended.is_empty() {
                    write!(out, "Computed {mended} again. ")?;
                }
                write!(
                    out,
                    "Reins cannot compute {lost} again to the same cells. Go back to another version in the history, or restore a backup."
                )
            }
        }
    }
}

impl TableEditor<'_> {
    /// Checks every version, oldest first, since each is computed from earlier ones.
    pub(crate) fn mend_all(&self) -> Result<Mending> {
        let (ledger, mut mending) = (self.project.ledger(), Mending::default());
        self.storage.forget();
        for version in &ledger.versions {
            match self.storage.load_table(version) {
                Err(Error::Damaged(_)) => {}
                outcome => {
                    outcome?;
                    continue;
                }
            }
            let again = self.compute_again(&ledger, version);
            let names =
                match again.map_or(Ok(false), |table| self.storage.restore(version, &table))? {
                    true => &mut mending.mended,
                    false => &mut mending.lost,
                };
            names.push(ledger.unique_name(version));
        }
        Ok(mending)
    }

    fn compute_again(&self, ledger: &Ledger, version: &StoredVersion) -> Option<Table> {
        if let Some(reading) = &version.reading {
            return self.read_as_before(ledger, reading, &version.table).ok();
        }
        let inputs = self
            .storage
            .load_tables(ledger, ledger.inputs_of(version.change))
            .ok()?;
        let tables = match &ledger.changes[version.change].action {
            Action::Edit { edits } => apply_all(&inputs, edits).ok()?,
            Action::Run { script, .. } => reins_execution::run(script, &inputs).ok()?.tables,
            _ => return None,
        };
        tables.get(&version.table).cloned()
    }

    fn read_as_before(&self, ledger: &Ledger, reading: &FileReading, table: &str) -> Result<Table> {
        if reading.is_folder() {
            return Ok(self
                .gather_again(ledger, reading, table, &reading.options)?
                .table);
        }
        let upload = ledger
            .kept_uploads()
            .find(|upload| upload.id == reading.upload);
        let name = &upload
            .ok_or(Error::NotFound("file behind this table"))?
            .name;
        let (bytes, _room) = read_contents(name, &self.storage.upload_path(reading.upload))?;
        Ok(read::bytes(name, bytes, &reading.options)?
            .swap_remove(0)
            .table)
    }
}
