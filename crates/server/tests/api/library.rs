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
    assert_eq!(
        state["script"]["problems"][0]["fixes"][0]["text"],
        "Use amount_usd as Amount"
    );
    assert_eq!(app.names(), ["may_v1"]);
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
