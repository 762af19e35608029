//! What an earlier release stored must open, and what a later one stored must be refused.

use serde_json::json;
use sqlx::{Connection, SqliteConnection};

use crate::app::{App, open};
use crate::archive::{with_index, worked_on};

#[test]
fn a_newer_data_folder_is_refused() {
    let folder = App::empty().stop();
    let error = tokio::runtime::Runtime::new().unwrap().block_on(async {
        let url = format!("sqlite:{}", folder.path().join("reins.db").display());
        let mut database = SqliteConnection::connect(&url).await.unwrap();
        let later = "INSERT INTO _sqlx_migrations VALUES (99, 'later', '', TRUE, x'00', 0)";
        sqlx::query(later).execute(&mut database).await.unwrap();
        database.close().await.unwrap();
        open(folder.path(), None).await.err().unwrap()
    });
    assert_eq!(
        error.to_string(),
        "This data folder has format 99, from a newer Reins. Update Reins to open it."
    );
}

#[test]
fn a_newer_archive_or_script_is_refused() {
    let app = worked_on();
    let archive = with_index(&app.get("/archive").bytes, "/format", json!(99));
    let message = app
        .upload("/api/projects/import", &[("t.zip", archive)])
        .refused(422);
    assert_eq!(
        message,
        "This archive has format 99, from a newer Reins. Update Reins to open it."
    );
    let message = app
        .upload("/api/scripts/import", &[("s.toml", "format = 99")])
        .refused(422);
    assert!(message.ends_with("Update Reins to open it."));
}
