//! What an earlier release stored must open, and what a later one stored must be refused.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use sqlx::{Connection, SqliteConnection};
use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::app::{App, each, files_under, open};
use crate::archive::{with_index, worked_on};

const RESULT: &str = "id,price,double\n01,2.25,4.50\n02,3.10,6.20\n";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

/// Once a format is released, its fixtures are never written again.
#[test]
#[ignore = "writes the fixtures"]
fn write_fixtures() {
    let app = worked_on();
    app.post(
        "/chat",
        json!({"text": "Add a column double to t, computed as price * 2"}),
    )
    .ok();
    app.run(&[]);
    app.post("/script/save", json!({"name": "Double"})).ok();
    fs::write(fixture("script-1.toml"), app.get("/script/download").bytes).unwrap();
    fs::write(fixture("archive-1.zip"), app.get("/archive").bytes).unwrap();
    let mut zip = ZipWriter::new(File::create(fixture("data-folder-1.zip")).unwrap());
    for file in files_under(app.folder.path()) {
        let name = file
            .strip_prefix(app.folder.path())
            .unwrap()
            .to_string_lossy();
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&fs::read(&file).unwrap()).unwrap();
    }
    zip.finish().unwrap();
}

fn assert_is_the_fixture(app: &App) {
    assert_eq!(app.csv("t"), RESULT);
    assert_eq!(app.edges(), ["t_v1 > t_v2", "t_v2 > t_v3", "t_v3 > t_v4"]);
    app.post("/history/open", json!({})).ok();
    app.run(&[]);
    assert_eq!(
        (app.names(), app.csv("t")),
        (vec![json!("t_v5")], RESULT.into())
    );
}

#[test]
fn a_data_folder_of_format_1_opens() {
    let folder = TempDir::new().unwrap();
    let mut zip = ZipArchive::new(File::open(fixture("data-folder-1.zip")).unwrap()).unwrap();
    zip.extract(folder.path()).unwrap();
    let mut app = App::on(folder, None);
    assert_eq!(each(&app.get("/api/scripts").ok(), "name"), ["Double"]);
    app.enter(&app.get("/api/projects").ok()[0]);
    assert_is_the_fixture(&app);
}

#[test]
fn an_archive_of_format_1_opens() {
    let (mut app, archive) = (App::empty(), fs::read(fixture("archive-1.zip")).unwrap());
    app.enter(
        &app.upload("/api/projects/import", &[("t.zip", archive)])
            .ok(),
    );
    assert_is_the_fixture(&app);
}

#[test]
fn a_script_of_format_1_runs() {
    let (mut app, script) = (App::empty(), fs::read(fixture("script-1.toml")).unwrap());
    let id = app
        .upload("/api/scripts/import", &[("s.toml", script)])
        .ok()["id"]
        .clone();
    let path = format!("/api/scripts/{}/run", id.as_str().unwrap());
    app.enter(
        &app.upload(&path, &[("t.csv", "id,price\n01,2.25\n02,3.10\n")])
            .ok(),
    );
    assert_eq!(app.csv("t"), RESULT);
}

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
