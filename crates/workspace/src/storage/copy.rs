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
/// What a restored copy took the place of.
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
        remove(&self.path)?;
        remove(&self.path.with_file_name(SET_ASIDE))?;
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

/// Puts the copy in the place of a database that is closed, or else an empty one. Gives which.
pub(crate) fn restore_database(folder: &DataFolder) -> Result<bool> {
    let (database, copy) = (folder.database(), folder.root().join(COPY));
    fs::rename(&database, folder.root().join(SET_ASIDE))?;
    remove(&folder.root().join("reins.db-wal"))?;
    let mut file = File::create(&database)?;
    make_private(&database, 0o600)?;
    if copy.exists() {
        io::copy(&mut File::open(&copy)?, &mut file)?;
        file.sync_all()?;
    }
    Ok(copy.exists())
}

fn remove(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
