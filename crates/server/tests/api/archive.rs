use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::app::{App, files_under};

pub fn worked_on() -> App {
    let app = App::with(&[("t.csv", "id,price\n02,1.50\n01,2.25\n")]);
    app.set("t", 0, "price", "3.10");
    app.run(&["Sort t by id"]);
    app
}

/// The archive with each entry passed through `change`.
pub fn altered(archive: &[u8], change: impl Fn(&mut String, &mut Vec<u8>)) -> Vec<u8> {
    let mut old = ZipArchive::new(Cursor::new(archive)).unwrap();
    let mut new = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let mut entry = old.by_index(index).unwrap();
        let (mut name, mut bytes) = (
            String::from_utf8(entry.name_raw().into()).unwrap(),
            Vec::new(),
        );
        entry.read_to_end(&mut bytes).unwrap();
        change(&mut name, &mut bytes);
        new.start_file(name, SimpleFileOptions::default()).unwrap();
        new.write_all(&bytes).unwrap();
    }
    new.finish().unwrap().into_inner()
}

pub fn with_index(archive: &[u8], pointer: &str, value: Value) -> Vec<u8> {
    altered(archive, |name, bytes| {
        if name == "project.json" {
            let mut index: Value = serde_json::from_slice(bytes).unwrap();
            *index.pointer_mut(pointer).unwrap() = value.clone();
            *bytes = index.to_string().into();
        }
    })
}

#[test]
fn a_project_moves_whole() {
    let app = worked_on();
    assert_eq!(
        app.get("/archive/contents").ok(),
        json!({"files": ["t.csv"], "versions": 3, "messages": 1})
    );
    let mut other = App::empty();
    let state = other
        .upload(
            "/api/projects/import",
            &[("t.zip", app.get("/archive").bytes)],
        )
        .ok();
    other.enter(&state);
    let other = other.restart();
    assert_eq!(other.get("/graph").ok(), app.get("/graph").ok());
    assert_eq!(state["messages"], app.state()["messages"]);
    assert_eq!(other.csv("t"), "id,price\n01,2.25\n02,3.10\n");
    other.post("/undo", json!({})).ok();
    assert_eq!(other.csv("t"), "id,price\n02,3.10\n01,2.25\n");
}

#[test]
fn a_damaged_archive_leaves_nothing_behind() {
    let archive = worked_on().get("/archive").bytes;
    let app = App::empty();
    let damaged = [
        archive[..archive.len() / 2].to_vec(),
        altered(&archive, |name, bytes| {
            bytes.truncate(if name.starts_with("cells") {
                40
            } else {
                usize::MAX
            })
        }),
        altered(&archive, |name, _| *name = name.replace("uploads/", "../")),
        with_index(&archive, "/project/desk/head", json!(99)),
        with_index(&archive, "/project/changes/1/parent", json!(2)),
        with_index(&archive, "/project/versions/0/cells/height", json!(7)),
    ];
    for archive in damaged {
        let message = app
            .upload("/api/projects/import", &[("t.zip", archive)])
            .refused(422);
        assert_eq!(
            message,
            "This is not a whole Reins archive. Export the project again."
        );
    }
    assert_eq!(app.get("/api/projects").ok(), json!([]));
    assert!(files_under(&app.folder.path().join("projects")).is_empty());
}
