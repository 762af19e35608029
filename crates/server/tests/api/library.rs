use serde_json::{Value, json};

use crate::app::{App, each};

/// A saved script of two runs, and the path that runs it.
fn saved() -> (App, String) {
    let app = App::with(&[("may.csv", "item,Amount\na,5\nb,0\nc,2\n")]);
    app.run(&["Keep the rows of may where Amount > 0"]);
    app.run(&["Sort may by Amount"]);
    let script = app
        .post(
            "/script/save",
            json!({"name": "Monthly", "from_files": true}),
        )
        .ok();
    let path = format!("/api/scripts/{}", script["id"].as_str().unwrap());
    (app, path)
}

fn drop_on(app: &mut App, script: &str, file: (&str, &str)) -> Value {
    let state = app.upload(&format!("{script}/run"), &[file]).ok();
    app.enter(&state);
    state
}

#[test]
fn next_months_file_goes_through_every_step() {
    let (mut app, script) = saved();
    let state = drop_on(
        &mut app,
        &script,
        ("june.csv", "Amount,item\n9,x\n0,y\n1,z\n"),
    );
    assert_eq!(state["name"], "Monthly: june");
    assert_eq!(app.csv("may"), "Amount,item\n1,z\n9,x\n");
}

#[test]
fn a_renamed_column_stops_it_with_a_mapping() {
    let (mut app, script) = saved();
    let state = drop_on(&mut app, &script, ("june.csv", "item,amount_usd\nx,9\n"));
    assert_eq!(state["messages"][0]["body"]["type"], "replay");
    let mut request =
        json!({"subject": {"kind": "saved", "script": script.rsplit('/').next()}, "keep": true});
    app.post("/replay", request.clone()).refused(409);
    let question = app.post("/replay/trial", request.clone()).ok()["questions"][1].clone();
    assert_eq!(question["choices"][0]["text"], "Use amount_usd as Amount");
    request["answers"] = json!({question["key"].as_str().unwrap(): "amount_usd"});
    app.post("/replay", request).ok();
    assert_eq!(app.csv("may"), "item,Amount\nx,9\n");
    drop_on(&mut app, &script, ("july.csv", "item,amount_usd\ny,4\n"));
    assert_eq!(app.csv("may"), "item,Amount\ny,4\n");
}

fn gathered() -> App {
    let app = App::with(&[
        ("a.csv", "name,n\nAdalbert,1\n"),
        ("b.csv", "n,name\n2,Boudicca\n"),
    ]);
    let subject = json!({"kind": "gather", "name": "all", "tables": ["a", "b"]});
    app.post("/replay", json!({"subject": subject})).ok();
    app
}

#[test]
fn a_further_file_joins_its_table_and_the_steps_run_again() {
    let app = gathered();
    app.run(&["Summarise all: the sum of n as s, as a new table total"]);
    app.upload("/files", &[("c.csv", "name,n\nCy,4\n")]).ok();
    let state = app
        .post("/replay", json!({"subject": {"kind": "steps"}}))
        .ok();
    assert_eq!(each(&state["tables"], "table"), ["all", "total"]);
    assert_eq!(
        app.csv("all"),
        "source,name,n\na,Adalbert,1\nb,Boudicca,2\nc,Cy,4\n"
    );
    assert_eq!(app.restart().csv("total"), "s\n7\n");
}

#[test]
fn an_edited_part_of_a_gathered_table_outlasts_running_the_steps_again() {
    let app = App::with(&[("a.csv", "k,n\nx,1\nw,2\n"), ("b.csv", "k,n\ny,10\nz,20\n")]);
    app.set("b", 0, "n", "50");
    let subject = json!({"kind": "gather", "name": "all", "tables": ["a", "b"]});
    app.post("/replay", json!({"subject": subject})).ok();
    app.run(&["Summarise all: the sum of n as s, as a new table total"]);
    app.post("/replay", json!({"subject": {"kind": "steps"}}));
    assert_eq!(app.csv("total"), "s\n73\n");
}

#[test]
fn a_purge_reaches_every_file_of_a_table() {
    let app = gathered();
    app.post("/purge", json!({"column": "name"})).ok();
    let folder = app.stop();
    for path in crate::app::files_under(folder.path()) {
        // SQLite may still be removing its journal.
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        assert!(
            !text.contains("Adalbert") && !text.contains("Boudicca"),
            "{path:?}"
        );
    }
}

#[test]
fn a_script_travels_as_a_file_and_replaces_no_other() {
    let (app, script) = saved();
    let file = app.get(&format!("{script}/download")).bytes;
    let imported = app
        .upload("/api/scripts/import", &[("Monthly.toml", file)])
        .ok();
    assert_eq!(imported["name"], "Monthly_2");
    app.delete(&script);
    assert_eq!(
        each(&app.get("/api/scripts").ok(), "id"),
        [imported["id"].clone()]
    );
    let state = app
        .post("/script/load", json!({"script": imported["id"]}))
        .ok();
    assert_eq!(each(&state["script"]["steps"], "off"), [false, false]);
    app.upload("/api/scripts/import", &[("table.csv", "a,b\n1,2\n")])
        .refused(422);
}
