//! SQLite. A project's ledger is read whole, and written as its difference in one transaction.
//! Everything but `open` blocks, and so belongs on a thread of the queue.

use std::path::Path;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::migrate::MigrateError;
use sqlx::sqlite::{
    SqliteConnectOptions, SqliteJournalMode, SqliteLockingMode, SqlitePoolOptions,
    SqliteSynchronous,
};
use sqlx::{SqliteConnection, SqlitePool};
use tokio::runtime::Handle;
use uuid::Uuid;

use super::copy::DatabaseCopy;
use crate::ledger::{Ledger, ProjectRecord};
use crate::{Error, Result};

/// Changes queue for the one connection, and compacting a large database holds it for a while.
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);

pub(crate) struct Database {
    pool: SqlitePool,
    runtime: Handle,
    copy: DatabaseCopy,
}

#[derive(sqlx::FromRow)]
pub(crate) struct ScriptRow {
    pub id: String,
    pub name: String,
    pub source: String,
    pub saved_at: String,
}

impl Database {
    pub(crate) async fn open(path: &Path) -> Result<Arc<Self>> {
        let copy = DatabaseCopy::beside(path);
        if path.metadata()?.len() == 0 && copy.exists() {
            return Err(Error::DamagedDatabase);
        }
        let options = SqliteConnectOptions::new()
            .filename(path)
            // Needs no shared-memory file, so the folder opens on a full disk too.
            .locking_mode(SqliteLockingMode::Exclusive)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .pragma("secure_delete", "ON");
        // SQLite has one writer anyway, and open projects are read from memory.
        let pool = SqlitePoolOptions::new()
            .max_connections(1)
            .acquire_timeout(LONGEST_WAIT)
            .acquire_slow_threshold(LONGEST_WAIT / 10);
        let pool = pool.connect_with(options).await?;
        let migrated = sqlx::migrate!("../../migrations").run(&pool).await;
        migrated.map_err(|error| match error {
            MigrateError::VersionMissing(format) => Error::Conflict(format!(
                "This data folder has format {format}, from a newer Reins. Update Reins to open it."
            )),
            MigrateError::Execute(error) => error.into(),
            error => Error::Storage(error.to_string()),
        })?;
        // A purge that was cut short leaves old text in the log. On a full disk this has to wait.
        let _ = sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            .execute(&pool)
            .await;
        let runtime = Handle::current();
        let database = Arc::new(Self {
            pool,
            runtime,
            copy,
        });
        database
            .runtime
            .spawn(Self::keep_copy_recent(Arc::downgrade(&database)));
        Ok(database)
    }

    /// However large the database, copying it takes a fiftieth of the time at most.
    async fn keep_copy_recent(this: Weak<Self>) {
        let mut pause = SHORTEST_PAUSE;
        loop {
            tokio::time::sleep(pause).await;
            let Some(database) = this.upgrade() else {
                return;
            };
            let start = Instant::now();
            // On a full disk, the last copy has to do.
            let _ = database.copy.refresh(&database.pool).await;
            pause = SHORTEST_PAUSE.max(start.elapsed() * 50);
        }
    }

    /// Whether SQLite finds its pages in order.
    pub(crate) fn is_whole(&self) -> bool {
        let query = sqlx::query_scalar::<_, String>("PRAGMA integrity_check(1)");
        self.runtime
            .block_on(query.fetch_one(&self.pool))
            .is_ok_and(|found| found == "ok")
    }

    /// Replaces the records that are not whole with the copy's, and gives how many they were.
    pub(crate) fn mend_records(&self) -> Result<u64> {
        self.runtime.block_on(self.copy.mend_records(&self.pool))
    }

    pub(crate) fn close(&self) {
        self.runtime.block_on(self.pool.close());
    }

    /// A damaged one is left out, so that the others open.
    pub(crate) fn project_records(&self) -> Result<Vec<(Uuid, ProjectRecord)>> {
        let query = sqlx::query_as("SELECT id, body FROM projects");
        let rows: Vec<(String, String)> = self.runtime.block_on(query.fetch_all(&self.pool))?;
        let read = |(id, body): (String, String)| Some((id.parse().ok()?, parse(&body).ok()?));
        Ok(rows.into_iter().filter_map(read).collect())
    }

    pub(crate) fn load(&self, project: Uuid) -> Result<Ledger> {
        let id = project.to_string();
        let query = sqlx::query_scalar("SELECT body FROM projects WHERE id = ?").bind(&id);
        let body: Option<String> = self.runtime.block_on(query.fetch_optional(&self.pool))?;
        Ok(Ledger {
            project: parse(&body.ok_or(Error::NotFound("project"))?)?,
            changes: self.load_records(&id, "change")?,
            versions: self.load_records(&id, "version")?,
            messages: self.load_records(&id, "message")?,
            uploads: self.load_records(&id, "upload")?,
        })
    }

    fn load_records<T: DeserializeOwned>(&self, project: &str, kind: &str) -> Result<Vec<T>> {
        let sql = "SELECT body FROM records WHERE project = ? AND kind = ? ORDER BY position";
        let query = sqlx::query_scalar(sql).bind(project).bind(kind);
        let bodies: Vec<String> = self.runtime.block_on(query.fetch_all(&self.pool))?;
        bodies.iter().map(|body| parse(body)).collect()
    }

    pub(crate) fn write_difference(&self, project: Uuid, old: &Ledger, new: &Ledger) -> Result<()> {
        let id = project.to_string();
        self.runtime.block_on(async {
            let mut transaction = self.pool.begin().await?;
            sqlx::query(
                "INSERT INTO projects VALUES (?, ?) ON CONFLICT DO UPDATE SET body = excluded.body",
            )
            .bind(&id)
            .bind(serde_json::to_string(&new.project)?)
            .execute(&mut *transaction)
            .await?;
            write_records(&mut transaction, &id, "change", &old.changes, &new.changes).await?;
            write_records(
                &mut transaction,
                &id,
                "version",
                &old.versions,
                &new.versions,
            )
            .await?;
            write_records(
                &mut transaction,
                &id,
                "message",
                &old.messages,
                &new.messages,
            )
            .await?;
            write_records(&mut transaction, &id, "upload", &old.uploads, &new.uploads).await?;
            Ok(transaction.commit().await?)
        })
    }

    pub(crate) fn delete(&self, project: Uuid) -> Result<()> {
        let query = sqlx::query("DELETE FROM projects WHERE id = ?").bind(project.to_string());
        self.runtime.block_on(query.execute(&self.pool))?;
        Ok(())
    }

    /// Gives freed pages back to the disk, and empties the log and the copies, which hold their old text.
    pub(crate) fn compact(&self) -> Result<()> {
        self.runtime.block_on(self.copy.replace(&self.pool))?;
        let query = sqlx::raw_sql("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);");
        self.runtime.block_on(query.execute(&self.pool))?;
        Ok(())
    }

    pub(crate) fn scripts(&self) -> Result<Vec<ScriptRow>> {
        let query = sqlx::query_as("SELECT * FROM scripts ORDER BY saved_at DESC, rowid DESC");
        Ok(self.runtime.block_on(query.fetch_all(&self.pool))?)
    }

    pub(crate) fn script(&self, id: &str) -> Result<ScriptRow> {
        let query = sqlx::query_as("SELECT * FROM scripts WHERE id = ?").bind(id);
        let row = self.runtime.block_on(query.fetch_optional(&self.pool))?;
        row.ok_or(Error::NotFound("saved script"))
    }

    pub(crate) fn save_script(&self, script: &ScriptRow) -> Result<()> {
        let query = sqlx::query("INSERT OR REPLACE INTO scripts VALUES (?, ?, ?, ?)")
            .bind(&script.id)
            .bind(&script.name)
            .bind(&script.source)
            .bind(&script.saved_at);
        self.runtime.block_on(query.execute(&self.pool))?;
        Ok(())
    }

    pub(crate) fn delete_script(&self, id: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM scripts WHERE id = ?").bind(id);
        self.runtime.block_on(query.execute(&self.pool))?;
        Ok(())
    }
}

fn parse<T: DeserializeOwned>(body: &str) -> Result<T> {
    serde_json::from_str(body).map_err(|_| Error::DamagedDatabase)
}

/// Writes the records that are new or were replaced. A ledger never loses one.
async fn write_records<T: Serialize>(
    connection: &mut SqliteConnection,
    project: &str,
    kind: &str,
    old: &[Arc<T>],
    new: &[Arc<T>],
) -> Result<()> {
    for (position, record) in new.iter().enumerate() {
        if !old
            .get(position)
            .is_some_and(|old| Arc::ptr_eq(old, record))
        {
            sqlx::query("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)")
                .bind(project)
                .bind(kind)
                .bind(position as i64)
                .bind(serde_json::to_string(record)?)
                .execute(&mut *connection)
                .await?;
        }
    }
    Ok(())
}
