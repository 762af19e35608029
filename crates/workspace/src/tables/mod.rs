//! Changing a project's tables without a script: uploads, readings and edits made by hand.

mod edits;
mod mending;
mod reading;
mod uploads;

use reins_script::Output;
use reins_script::wording::unused;
use reins_table::{Column, Table};

use crate::ledger::{Action, Ledger, StoredVersion, validate_name};
use crate::project::{Project, Snapshot};
use crate::storage::Storage;
use crate::{Error, Result};
pub(crate) use edits::describe_edit;
pub use reading::{ReadingTrial, ReadingView};
pub(crate) use uploads::{NewFiles, save_read_table};

const BLANK_COLUMNS: [&str; 3] = ["Column 1", "Column 2", "Column 3"];
const BLANK_ROWS: usize = 5;
const MOST_TABLES: usize = 1000;

/// Adds, removes, reads again and edits tables. Each change is one step of undo.
pub struct TableEditor<'a> {
    project: &'a Project,
    storage: &'a Storage,
}

impl<'a> TableEditor<'a> {
    pub(crate) fn new(project: &'a Project, storage: &'a Storage) -> Self {
        Self { project, storage }
    }

    /// Adds a small table to type in.
    pub fn add_blank(&self, name: Option<String>) -> Result<Snapshot> {
        let name = validate_name(name.as_deref().unwrap_or("table"))?;
        let columns = BLANK_COLUMNS.map(|name| Column::blank(name, BLANK_ROWS));
        let version = self
            .storage
            .save_table(&name, &Table::new(columns.into()))?;
        self.project.commit(|ledger| {
            add_tables(
                ledger,
                "Add a blank table".into(),
                Action::Blank,
                vec![version],
            )
        })
    }

    /// Says which tables the project's workbook holds, unless one cannot be made of them.
    pub fn set_outputs(&self, outputs: Vec<Output>) -> Result<Snapshot> {
        let ledger = self.project.ledger();
        reins_replay::sheets(
            &outputs,
            &self.storage.load_tables(&ledger, &ledger.head().tables)?,
        )?;
        self.project.commit(|ledger| {
            ledger.project.outputs = outputs;
            Ok(())
        })
    }

    /// Takes a table out of the current ones. Its versions stay in the history.
    pub fn remove(&self, name: &str) -> Result<Snapshot> {
        self.project.commit(|ledger| {
            ledger.refuse_while_recording()?;
            let mut tables = ledger.head().tables.clone();
            let removed = ledger
                .find_version(&tables, name)
                .ok_or(Error::NotFound("table"))?
                .id;
            tables.retain(|id| *id != removed);
            ledger.push_change(
                format!("Remove the table {name}"),
                Action::Remove,
                &tables,
                Vec::new(),
            );
            Ok(())
        })
    }
}

/// A table whose name is taken gets another, so that nothing is replaced.
fn add_tables(
    ledger: &mut Ledger,
    label: String,
    action: Action,
    mut versions: Vec<StoredVersion>,
) -> Result<()> {
    ledger.refuse_while_recording()?;
    let mut names = ledger.project.tables.clone();
    if names.len() + versions.len() > MOST_TABLES {
        let message = format!("A project can hold {MOST_TABLES} tables. Start another for these.");
        return Err(Error::Refused(message));
    }
    for version in &mut versions {
        version.table = unused(&version.table, |name| {
            names.iter().any(|known| known == name)
        });
        names.push(version.table.clone());
    }
    ledger.push_change(label, action, &ledger.head().tables.clone(), versions);
    Ok(())
}
