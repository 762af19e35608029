use reqwest::Method;
use serde_json::json;

use crate::app::{App, each, files_under, open};

const PETS: (&str, &str) = ("pets.csv", "id,name\n01,Rex\n02,Ada\n");

#[test]
fn a_restart_keeps_tables_script_recording_and_undo() {
    let app = App::with(&[PETS]);
    app.run(&["Sort pets by name"]);
    app.add("Sort pets by id");
    app.post("/recording/start", json!({})).ok();
    let mut before = app.set("pets", 0, "name", "Eve");

    let app = app.restart();
    let after = app.state();
    assert!(after["revision"].as_u64() > before["revision"].as_u64());
    before["revision"] = after["revision"].clone();
    assert_eq!(after, before);
    assert_eq!(app.csv("pets"), "id,name\n02,Eve\n01,Rex\n");
}

#[test]
fn an_upload_is_kept_byte_for_byte_and_its_name_chooses_no_path() {
    let bytes = "\u{feff}a;b\r\n1;2\r\n";
    let app = App::with(&[("../../up <b>.csv", bytes)]);
    assert_eq!(app.names(), ["up <b>_v1"]);
    let files = files_under(app.folder.path());
    assert!(
        files
            .iter()
            .any(|file| std::fs::read(file).unwrap() == bytes.as_bytes())
    );
    assert!(
        files
            .iter()
            .all(|file| !file.to_string_lossy().contains("<b>"))
    );
    let version = app.state()["tables"][0]["id"].clone();
    let reply = app.get(&format!("/versions/{}/download", version.as_str().unwrap()));
    let disposition = reply.headers["content-disposition"].to_str().unwrap();
    assert!(disposition.starts_with("attachment; filename=\"up _b__v1.csv\";"));
}

#[test]
fn one_bad_file_refuses_the_whole_upload() {
    let app = App::with(&[PETS]);
    let message = app
        .upload("/files", &[("good.csv", "a\n1\n"), ("none.csv", "")])
        .refused(422);
    assert_eq!(
        message,
        "none.csv is empty. Choose a file that holds a table."
    );
    app.upload(
        "/api/projects/upload",
        &[("cat.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")],
    )
    .refused(422);
    assert_eq!(app.names(), ["pets_v1"]);
    assert_eq!(each(&app.get("/api/projects").ok(), "name"), ["pets"]);
    assert_eq!(
        std::fs::read_dir(app.folder.path().join("projects"))
            .unwrap()
            .count(),
        1
    );
}

#[test]
fn a_file_of_the_same_name_replaces_nothing() {
    let app = App::with(&[PETS]);
    app.upload("/files", &[PETS]).ok();
    assert_eq!(app.names(), ["pets_v1", "pets_2_v1"]);
}

#[test]
fn a_stale_edit_is_refused_unless_it_is_to_another_table() {
    let app = App::with(&[PETS, ("toys.csv", "toy\nball\nrope\n")]);
    let head = app.state()["head"].clone();
    let delete = |table| {
        let edits = json!([{"edit": "delete_row", "table": table, "row": 0}]);
        app.post("/edits", json!({"head": head, "edits": edits}))
    };
    delete("pets").ok();
    assert_eq!(delete("pets").json()["code"], "stale");
    delete("toys").ok();
    assert_eq!(app.csv("pets"), "id,name\n02,Ada\n");
}

#[test]
fn another_tab_hears_of_a_change() {
    let app = App::with(&[PETS]);
    let client = reqwest::Client::builder()
        .no_proxy()
        .tls_certs_only([])
        .build()
        .unwrap();
    let events = async {
        client
            .get(format!("{}{}/events", app.url, app.project))
            .bearer_auth(app.token.as_ref().unwrap())
            .send()
            .await
    };
    let mut events = app.runtime.block_on(events).unwrap();
    let revision = app.set("pets", 0, "name", "Eve")["revision"].to_string();
    let mut heard = String::new();
    while !heard.contains(&revision) {
        let next = async {
            tokio::time::timeout(std::time::Duration::from_secs(60), events.chunk()).await
        };
        heard += &String::from_utf8_lossy(&app.runtime.block_on(next).unwrap().unwrap().unwrap());
    }
    assert!(heard.contains(&format!(
        r#"data: {{"type":"changed","revision":{revision}}}"#
    )));
}

#[test]
fn the_bin_keeps_a_project_until_it_is_emptied() {
    let app = App::with(&[PETS]);
    app.delete("");
    app.post("/restore", json!({})).ok();
    app.delete("/api/bin");
    assert!(app.get("/api/projects").ok()[0]["bytes"].as_u64() > Some(0));

    app.delete("");
    assert_eq!(app.delete("/api/bin").status, 204);
    app.get("").refused(404);
    assert_eq!(app.get("/api/projects").ok(), json!([]));
    assert!(files_under(&app.folder.path().join("projects")).is_empty());
}

#[test]
fn a_second_server_on_the_same_folder_is_refused() {
    let app = App::empty();
    let error = app
        .runtime
        .block_on(open(app.folder.path(), None))
        .err()
        .unwrap();
    assert!(error.to_string().starts_with("Another Reins is using"));
}

#[test]
fn every_sample_opens() {
    let app = App::empty();
    let samples = app.get("/api/samples").ok();
    assert!(!each(&samples, "id").is_empty());
    for sample in samples.as_array().unwrap() {
        let state = app
            .post("/api/projects", json!({"sample": sample["id"]}))
            .ok();
        assert_eq!(
            each(&state["tables"], "id").len(),
            sample["files"].as_array().unwrap().len()
        );
    }
}

#[test]
fn every_failure_has_the_same_shape() {
    let app = App::with(&[PETS]);
    app.post("/edits", json!({"head": "x"})).refused(422);
    app.get("/versions/nonsense/rows").refused(404);
    app.get("/api/nowhere").refused(404);
    app.get("/undo").refused(405);
    app.send(Method::POST, "/edits", |request| request.body("{}"))
        .refused(415);
}

#[test]
fn operations_and_schemas_are_named_without_clashes() {
    let text = reins_server::openapi_json();
    let mut ids: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("\"operationId\""))
        .collect();
    ids.sort();
    assert_eq!(ids.windows(2).find(|pair| pair[0] == pair[1]), None);
    let document: serde_json::Value = serde_json::from_str(&text).unwrap();
    for reference in text.split("\"#/").skip(1) {
        let pointer = format!("/{}", reference.split('"').next().unwrap());
        assert!(
            document.pointer(&pointer).is_some(),
            "{pointer} is not described"
        );
    }
}
