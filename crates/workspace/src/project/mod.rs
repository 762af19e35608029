//! A project's ledger, and the one way in which it changes.

mod status;

use std::io;
use std::sync::{Arc, Mutex};

use uuid::Uuid;

use crate::ledger::{Ledger, validate_name};
use crate::lock::lock;
use crate::storage::{Database, Storage};
use crate::{Error, Result};
pub(crate) use status::{Busy, Draft, Status, run_cancellable};
pub use status::{Event, Snapshot};

/// The right to change a project. A part that only reads is given its [`Status`] instead.
pub(crate) struct Project {
    id: Uuid,
    status: Status,
    database: Arc<Database>,
    storage: Arc<Storage>,
    /// Held for the length of a change. It holds whether the project has been erased.
    writer: Mutex<bool>,
}

impl Project {
    pub(crate) fn new(
        id: Uuid,
        ledger: Ledger,
        database: Arc<Database>,
        storage: Arc<Storage>,
    ) -> Self {
        Self {
            id,
            status: Status::new(ledger),
            database,
            storage,
            writer: Mutex::default(),
        }
    }

    pub(crate) fn id(&self) -> Uuid {
        self.id
    }

    pub(crate) fn status(&self) -> &Status {
        &self.status
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        self.status.snapshot()
    }

    pub(crate) fn ledger(&self) -> Arc<Ledger> {
        self.status.ledger()
    }

    /// Makes a change on a copy of the ledger, stores it, and only then lets it be seen. Any file
    /// that it names must already be on disk.
    pub(crate) fn commit(
        &self,
        change: impl FnOnce(&mut Ledger) -> Result<()>,
    ) -> Result<Snapshot> {
        let erased = lock(&self.writer);
        if *erased {
            return Err(Error::NotFound("project"));
        }
        let old = self.ledger();
        let mut new = Ledger::clone(&old);
        change(&mut new)?;
        if old.project.deleted && new.project.deleted {
            return Err(Error::Conflict(
                "This project is in the bin. Restore it first.".into(),
            ));
        }
        new.keep_typed_checks(&old);
        new.finish_change()?;
        if !self.storage.has_files(&old, &new) {
            return Err(Error::Stale);
        }
        self.database.write_difference(self.id, &old, &new)?;
        Ok(self.status.publish(|now| now.ledger = Arc::new(new)))
    }

    pub(crate) fn rename(&self, name: &str) -> Result<Snapshot> {
        self.commit(|ledger| validate_name(name).map(|name| ledger.project.name = name))
    }

    pub(crate) fn set_deleted(&self, deleted: bool) -> Result<Snapshot> {
        self.commit(|ledger| {
            ledger.project.deleted = deleted;
            Ok(())
        })
    }

    /// Takes the files away, and refuses all later changes, unless it was restored meanwhile.
    pub(crate) fn erase(&self, remove: impl FnOnce() -> io::Result<()>) -> Result<()> {
        let mut erased = lock(&self.writer);
        if !*erased && self.ledger().project.deleted {
            remove()?;
            *erased = true;
        }
        Ok(())
    }

    /// Deletes the files that no record names. A job that was about to name them is then refused.
    pub(crate) fn delete_unused_files(&self) -> Result<()> {
        let _writer = lock(&self.writer);
        self.storage.delete_unused_files(&self.ledger())
    }

    /// Leaves nothing in the database's files of records that have been overwritten.
    pub(crate) fn compact_database(&self) -> Result<()> {
        self.database.compact()
    }
}
