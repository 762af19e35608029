//! What an earlier release stored must open, and what a later one stored must be refused.

use std::fs::{self, File};
use std::io::{self, Cursor, Write};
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

fn open_data_folder(name: &str) -> App {
    let folder = TempDir::new().unwrap();
    let mut zip = ZipArchive::new(File::open(fixture(name)).unwrap()).unwrap();
    zip.extract(folder.path()).unwrap();
    App::on(folder, None)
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
    let mut app = open_data_folder("data-folder-1.zip");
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

/// Reins 0.1.0 wrote the “unfinished” fixtures, of one project. It has an edit, a run, an edit that
/// was undone, a waiting step, a failing check with its repairs, and an open question.
fn assert_goes_on_from_unfinished_work(app: &App) {
    let state = app.state();
    let bodies = json!(each(&state["messages"], "body"));
    assert_eq!(
        each(&bodies, "type"),
        ["ran", "text", "repairs", "text", "question"]
    );
    assert_eq!(bodies[2]["repairs"][0]["text"], "Remove those rows");
    assert_eq!(bodies[4]["open"], true);
    assert_eq!(state["script"]["ran"], false);
    assert_eq!(state["redo"], "Delete row 5 of trees");
    assert_eq!(
        app.edges(),
        [
            "trees_v1 > trees_v2",
            "trees_v2 > trees_v3",
            "trees_v3 > trees_v4"
        ]
    );
    let check = &app.get("/checks").ok()["findings"][0];
    assert_eq!(
        check["sentence"]["text"],
        "In trees, age must never be blank."
    );
    assert_eq!(check["status"], "fail");

    let kept = "id,name,age,town\n2,ash,,York\n3,elm,,\n4,fir,5,Bath\n1,oak,31,Bath\n";
    app.post("/redo", json!({})).ok();
    assert_eq!(app.csv("trees"), kept);
    app.post("/undo", json!({})).ok();

    app.post("/chat/answer", json!({"choice": 0})).ok();
    app.run(&[]);
    assert_eq!(
        app.csv("trees"),
        "id,name,age,town\n2,ash,,York\n4,fir,5,Bath\n5,yew,90,York\n"
    );
}

/// The records in an archive, as text.
fn read_records(archive: &[u8]) -> String {
    let mut zip = ZipArchive::new(Cursor::new(archive)).unwrap();
    io::read_to_string(zip.by_name("project.json").unwrap()).unwrap()
}

#[test]
fn unfinished_work_in_a_data_folder_of_format_1_goes_on() {
    let mut app = open_data_folder("data-folder-1-unfinished.zip");
    assert_eq!(each(&app.get("/api/check-sets").ok(), "name"), ["Ages"]);
    app.enter(&app.get("/api/projects").ok()[0]);
    // Every stored field was read, and is written again as that release wrote it.
    let archive = fs::read(fixture("archive-1-unfinished.zip")).unwrap();
    assert_eq!(
        read_records(&app.get("/archive").bytes),
        read_records(&archive)
    );
    assert_goes_on_from_unfinished_work(&app);
}

#[test]
fn unfinished_work_in_an_archive_of_format_1_goes_on() {
    let archive = fs::read(fixture("archive-1-unfinished.zip")).unwrap();
    let mut app = App::empty();
    app.enter(
        &app.upload("/api/projects/import", &[("trees.zip", archive)])
            .ok(),
    );
    assert_goes_on_from_unfinished_work(&app);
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
