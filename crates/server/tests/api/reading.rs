//! What a file said reaches the page, and stays through edits, runs and restarts.

use serde_json::{Value, json};

use crate::app::{App, each};

fn version(app: &App, table: usize) -> String {
    format!(
        "/versions/{}",
        app.state()["tables"][table]["id"].as_str().unwrap()
    )
}

fn cells(app: &App, table: usize) -> Value {
    app.get(&format!("{}/rows?start=0&count=10", version(app, table)))
        .ok()["cells"]
        .clone()
}

#[test]
fn long_numbers_keep_every_digit_in_the_grid_and_a_join() {
    let app = App::with(&[
        (
            "orders.csv",
            "id,n\n9007199254740993,1\n,2\n400000000000000000001,3\n",
        ),
        (
            "stock.csv",
            "id,m\n9007199254740992,4\n9007199254740993,5\n400000000000000000000,6\n400000000000000000001,7\n",
        ),
    ]);
    assert_eq!(
        cells(&app, 0),
        json!([
            ["9007199254740993", "1"],
            [null, "2"],
            ["400000000000000000001", "3"]
        ])
    );
    app.post(
        "/chat",
        json!({"text": "Inner join orders with stock on id"}),
    )
    .ok();
    app.run(&[]);
    assert_eq!(
        cells(&app, 2),
        json!([
            ["9007199254740993", "1", "5"],
            ["400000000000000000001", "3", "7"]
        ])
    );
}

#[test]
fn question_texts_stay_the_labels_of_their_columns() {
    let app = App::with(&[(
        "t.csv",
        "Q1,Q2\nHow old are you?,How many rooms?\n31,2\n45,4\n",
    )]);
    app.run(&["Keep the rows of t where Q1 > 40"]);
    assert_eq!(
        each(&app.restart().state()["tables"][0]["columns"], "label"),
        ["How old are you?", "How many rooms?"]
    );
}

#[test]
fn leaving_out_a_total_puts_a_check_in_the_script() {
    let app = App::with(&[("t.csv", "region,sold\nNorth,5\nSouth,7\nTotal,12\n")]);
    let reading = format!("{}/reading", version(&app, 0));
    let offer = app.get(&reading).ok()["notices"][0]["offer"].clone();
    app.post(&reading, offer["options"].clone()).ok();
    let app = app.restart();
    let finding = || app.get("/checks").ok()["findings"][0].clone();
    assert_eq!(finding()["status"], "pass");
    app.set("t", 0, "sold", "6");
    assert_eq!(
        finding()["detail"],
        "The rows add up to 13, but the file states 12."
    );
    app.set("t", 0, "sold", "5");
    app.post(
        "/chat",
        json!({"text": "Keep the rows of t where sold > 6"}),
    )
    .ok();
    app.run(&[]);
    assert_eq!(
        finding()["sentence"]["text"],
        "In t, sold must add up to the total in its file."
    );
    assert_eq!(finding()["status"], "pass");
    let script = String::from_utf8(app.get("/script/download").bytes).unwrap();
    assert!(
        script.contains("stated_total") && script.contains("drop_totals"),
        "{script}"
    );
}

#[test]
fn reading_again_redoes_the_steps() {
    let app = App::with(&[("t.csv", "shop,note,n\nA ,x,5\nA,y,7\n")]);
    app.run(&["Remove the column note from t"]);
    app.run(&["Summarise t for each shop: the sum of n as s, as a new table sums"]);
    let state = app
        .post(
            &format!("{}/reading", version(&app, 0)),
            json!({"trim": true}),
        )
        .ok();
    assert_eq!(
        (app.csv("t"), app.csv("sums")),
        ("shop,n\nA,5\nA,7\n".into(), "shop,s\nA,12\n".into())
    );
    assert_eq!(state["script"]["ran"], true);
    let script = String::from_utf8(app.get("/script/download?from_files=true").bytes).unwrap();
    assert_eq!(script.matches("[[steps]]").count(), 2, "{script}");
}
