//! A recent copy of the database, from which a damaged one is mended.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI64, Ordering};

use sqlx::{SqliteConnection, SqlitePool};

use super::DataFolder;
use super::folder::make_private;
use crate::Result;

const COPY: &str = "reins.db.copy";
/// A folder with whatever a restored copy has taken the place of.
const SET_ASIDE: &str = "reins.db.damaged";

const HAS_BROKEN_RECORDS: &str = "SELECT EXISTS (SELECT 1 FROM projects WHERE NOT json_valid(body))
    OR EXISTS (SELECT 1 FROM records WHERE NOT json_valid(body))";
const MEND_RECORDS: &str = "
    UPDATE projects SET body = old.body FROM copy.projects AS old
        WHERE old.id = projects.id AND NOT json_valid(projects.body);
    UPDATE records SET body = old.body FROM copy.records AS old
        WHERE (old.project, old.kind, old.position) = (records.project, records.kind, records.position)
        AND NOT json_valid(records.body);";

/// Its methods hold the database's one connection, so no change and no other copy comes between.
pub(super) struct DatabaseCopy {
    path: PathBuf,
    /// SQLite's count of changed rows when it was last made.
    changes: AtomicI64,
}

impl DatabaseCopy {
    pub(super) fn beside(database: &Path) -> DatabaseCopy {
        DatabaseCopy {
            path: database.with_file_name(COPY),
            changes: AtomicI64::new(-1),
        }
    }

    pub(super) fn exists(&self) -> bool {
        self.path.exists()
    }

    pub(super) async fn refresh(&self, pool: &SqlitePool) -> Result<()> {
        let mut connection = pool.acquire().await?;
        let changes = sqlx::query_scalar("SELECT total_changes()")
            .fetch_one(&mut *connection)
            .await?;
        if self.changes.load(Ordering::Relaxed) != changes {
            self.write(&mut connection).await?;
            self.changes.store(changes, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Leaves nothing of what the database has lost, even if no new copy can be made.
    pub(super) async fn replace(&self, pool: &SqlitePool) -> Result<()> {
        let mut connection = pool.acquire().await?;
        unless_missing(fs::remove_file(&self.path))?;
        unless_missing(fs::remove_dir_all(self.path.with_file_name(SET_ASIDE)))?;
        let _ = self.write(&mut connection).await;
        Ok(())
    }

    /// A database with broken records never takes the place of a copy that has them whole.
    async fn write(&self, connection: &mut SqliteConnection) -> Result<()> {
        if sqlx::query_scalar(HAS_BROKEN_RECORDS)
            .fetch_one(&mut *connection)
            .await?
        {
            return Ok(());
        }
        let scratch = self.path.with_file_name(DataFolder::SCRATCH);
        let partial = tempfile::NamedTempFile::new_in(scratch)?;
        let name = partial.path().to_string_lossy().into_owned();
        sqlx::query("VACUUM INTO ?")
            .bind(name)
            .execute(connection)
            .await?;
        partial.as_file().sync_all()?;
        partial.persist(&self.path).map_err(|failed| failed.error)?;
        Ok(())
    }

    pub(super) async fn mend_records(&self, pool: &SqlitePool) -> Result<u64> {
        if !self.exists() {
            return Ok(0);
        }
        let mut connection = pool.acquire().await?;
        let name = self.path.to_string_lossy().into_owned();
        sqlx::query("ATTACH ? AS copy")
            .bind(name)
            .execute(&mut *connection)
            .await?;
        let mended = sqlx::raw_sql(MEND_RECORDS).execute(&mut *connection).await;
        sqlx::raw_sql("DETACH copy")
            .execute(&mut *connection)
            .await?;
        Ok(mended?.rows_affected())
    }
}

/// Puts the copy in the place of a database that is closed, if it `may_use_copy`, or else an empty one.
/// Gives which. The old database is kept, with the log of its latest changes.
pub(crate) fn restore_database(folder: &DataFolder, may_use_copy: bool) -> Result<bool> {
    let (database, copy) = (folder.database(), folder.root().join(COPY));
    let aside = folder.root().join(SET_ASIDE);
    fs::create_dir_all(&aside)?;
    let aside = aside.join((fs::read_dir(&aside)?.count() + 1).to_string());
    fs::create_dir(&aside)?;
    for name in ["reins.db", "reins.db-wal"] {
        unless_missing(fs::rename(folder.root().join(name), aside.join(name)))?;
    }
    let mut file = File::create(&database)?;
    make_private(&database, 0o600)?;
    if !may_use_copy {
        unless_missing(fs::rename(&copy, aside.join(COPY)))?;
    }
    let has_copy = copy.exists();
    if has_copy {
        io::copy(&mut File::open(&copy)?, &mut file)?;
        file.sync_all()?;
    }
    Ok(has_copy)
}

/// Whether the database may lack changes whose files are still there.
pub(crate) fn was_restored(folder: &DataFolder) -> bool {
    folder.root().join(SET_ASIDE).exists()
}

/// A file that is not there needs no removing or moving.
pub(crate) fn unless_missing(outcome: io::Result<()>) -> io::Result<()> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
