use serde_json::json;

use crate::app::{App, each};

const TREES: (&str, &str) = ("trees.csv", "name,age\noak,30\nash,10\nelm,20\n");

#[test]
fn what_was_undone_stays_reachable() {
    let app = App::with(&[TREES]);
    let a = app.run(&["Sort trees by age"]);
    app.run(&["Keep the rows of trees where age > 10"]);
    let c = app.run(&["Remove the column age from trees"]);
    app.post("/goto", json!({"change": a["head"]})).ok();
    app.run(&["Sort trees by age descending"]);

    let app = app.restart();
    assert_eq!(
        app.edges(),
        [
            "trees_v1 > trees_v2",
            "trees_v2 > trees_v3",
            "trees_v2 > trees_v5",
            "trees_v3 > trees_v4"
        ]
    );
    assert_eq!(app.download(&c["tables"][0]["id"]), "name\nelm\noak\n");
    app.post("/goto", json!({"change": c["head"]})).ok();
    assert_eq!(app.names(), ["trees_v4"]);
}

#[test]
fn edits_in_a_row_are_one_version_and_are_undone_one_by_one() {
    let app = App::with(&[TREES]);
    app.set("trees", 0, "age", "31");
    app.set("trees", 1, "age", "11");
    assert_eq!(app.edges(), ["trees_v1 > trees_v2"]);
    let undone = app.post("/undo", json!({})).ok();
    assert_eq!(undone["redo"], "Set age to “11” in row 2 of trees");
    assert_eq!(app.csv("trees"), "name,age\noak,31\nash,10\nelm,20\n");
    app.post("/redo", json!({})).ok();
    assert_eq!(app.csv("trees"), "name,age\noak,31\nash,11\nelm,20\n");
}

#[test]
fn a_preview_changes_nothing() {
    let app = App::with(&[TREES]);
    app.add("Keep the rows of trees where age > 10");
    let table = &app.post("/script/preview", json!({})).ok()["tables"][0];
    let (id, against) = (
        table["version"]["id"].as_str().unwrap(),
        table["against"].as_str().unwrap(),
    );
    let diff = app
        .get(&format!("/versions/{id}/diff?against={against}"))
        .ok();
    assert_eq!(each(&diff["rows"], "status"), ["same", "removed", "same"]);
    assert_eq!(app.names(), ["trees_v1"]);
}

#[test]
fn a_faulty_step_spoils_neither_the_others_nor_the_tables() {
    let app = App::with(&[TREES]);
    app.add("Sort trees by age");
    app.add("Remove the column age from trees");
    let script = app.add(r#"Keep the rows of trees where REGEXMATCH(name, "(oak")"#);
    assert_eq!(each(&script["problems"], "step"), [3]);
    assert_eq!(
        each(
            &app.post("/script/preview", json!({})).ok()["steps"],
            "text"
        )
        .len(),
        2
    );
    app.post("/script/run", json!({})).refused(422);
    assert_eq!(app.names(), ["trees_v1"]);

    app.change_script(json!({"action": "switch", "index": 2, "off": true}));
    app.run(&[]);
    assert_eq!(app.csv("trees"), "name\nash\nelm\noak\n");
}

#[test]
fn changing_an_earlier_step_runs_the_later_ones_again() {
    let app = App::with(&[TREES]);
    app.run(&["Keep the rows of trees where age > 20"]);
    app.upload("/files", &[("soil.csv", "kind\nclay\n")]).ok();
    app.run(&["Sort trees by name"]);
    app.post("/history/open", json!({})).ok();
    app.change_script(
        json!({"action": "replace", "index": 0, "text": "Keep the rows of trees where age > 10"}),
    );
    app.run(&[]);
    assert_eq!(app.csv("trees"), "name,age\nelm,20\noak,30\n");
    assert_eq!(app.names(), ["trees_v4", "soil_v1"]);
    assert!(app.edges().contains(&"trees_v1 > trees_v4".to_owned()));

    app.post("/undo", json!({})).ok();
    assert_eq!(app.names(), ["trees_v3", "soil_v1"]);
    assert!(app.state()["script"].is_null());
    assert_eq!(app.post("/redo", json!({})).ok()["script"]["ran"], true);
}

#[test]
fn a_reordering_that_cannot_run_says_why() {
    let app = App::with(&[TREES]);
    app.run(&["Sort trees by age", "Remove the column age from trees"]);
    let script = app.change_script(json!({"action": "move", "index": 1, "to": 0}));
    assert_eq!(each(&script["problems"], "step"), [2]);
    assert_eq!(each(&script["problems"], "code"), ["unknown_column"]);
}

#[test]
fn removing_the_step_that_made_a_table_takes_the_table_away() {
    let app = App::with(&[TREES]);
    app.run(&["Copy trees to a new table spare"]);
    app.change_script(json!({"action": "remove", "index": 0}));
    app.run(&[]);
    assert_eq!(app.names(), ["trees_v1"]);
}

#[test]
fn a_step_on_two_tables_does_not_link_them() {
    let app = App::with(&[TREES, ("more.csv", TREES.1)]);
    app.run(&[
        "Sort trees and more by age",
        "Copy more to a new table spare",
    ]);
    assert_eq!(
        app.edges(),
        [
            "more_v1 > more_v2",
            "more_v2 > spare_v1",
            "trees_v1 > trees_v2"
        ]
    );
}

#[test]
fn a_demonstration_takes_a_number_only_if_it_is_kept() {
    let app = App::with(&[TREES]);
    for (then, name) in [("discard", "trees_v1"), ("keep", "trees_v2")] {
        app.post("/recording/start", json!({})).ok();
        app.post("/undo", json!({})).refused(409);
        app.set("trees", 0, "age", "31");
        app.set("trees", 1, "age", "11");
        app.post("/recording/stop", json!({"then": then})).ok();
        assert_eq!(app.names(), [name]);
    }
    assert_eq!(app.edges(), ["trees_v1 > trees_v2"]);
}

#[test]
fn a_request_that_is_not_understood_is_kept_and_changes_nothing() {
    let app = App::with(&[TREES]);
    let state = app.post("/chat", json!({"text": "make it sing"})).ok();
    assert_eq!(
        each(&json!(each(&state["messages"], "body")), "type"),
        ["text", "unsupported"]
    );
    assert!(state["script"].is_null() && state["busy"].is_null());
}

#[test]
fn a_reply_has_only_the_latest_messages() {
    let app = App::with(&[TREES]);
    for _ in 0..30 {
        app.post("/chat", json!({"text": "Sort trees by age."}))
            .ok();
    }
    let (latest, all) = (app.state(), app.get("/messages").ok());
    let [latest, all] = [&latest, &all].map(|own| own["messages"].as_array().unwrap());
    assert_eq!((latest.len(), all.len()), (50, 60));
    assert_eq!(latest[..], all[10..]);
}

#[test]
fn a_hand_edit_follows_its_row_when_an_earlier_step_changes() {
    let app = App::with(&[TREES]);
    app.run(&["Sort trees by age"]);
    app.set("trees", 0, "age", "11");
    app.change_script(
        json!({"action": "replace", "index": 0, "text": "Sort trees by age descending"}),
    );
    app.run(&[]);
    assert_eq!(app.csv("trees"), "name,age\noak,30\nelm,20\nash,11\n");
}

#[test]
fn a_hand_edit_never_passes_to_another_partner_or_piece() {
    let people = ("people.csv", "who,tags,n\nbo,a;b,1\nal,c,2\n");
    let orders = ("orders.csv", "who,id,amount\nbo,A1,900\nbo,A2,12\n");
    let joining = [
        "Keep the rows of orders where amount > 100",
        "Join people with orders on who, keeping only rows that match",
    ];
    let splitting = [
        r#"Split tags of people into rows at ";""#,
        r#"Keep the rows of people where tags = "a""#,
        "Rename tags to tag in people.",
    ];
    for (steps, index, other) in [
        (
            &joining[..],
            0,
            "Keep the rows of orders where amount < 100",
        ),
        (&splitting, 1, r#"Keep the rows of people where tags = "b""#),
    ] {
        let app = App::with(&[people, orders]);
        app.run(steps);
        app.set("people", 0, "n", "77");
        app.change_script(json!({"action": "replace", "index": index, "text": other}));
        app.run(&[]);
        let table = app.csv("people");
        assert!(table.contains("bo,") && !table.contains("77"), "{table}");
    }
}

#[test]
fn a_demonstration_becomes_a_script_for_the_tables_as_they_were() {
    let app = App::with(&[TREES, ("more.csv", "name,age\nfir,5\n")]);
    app.post("/recording/start", json!({})).ok();
    app.edit(json!({"edit": "delete_column", "table": "trees", "column": "age"}));
    let state = app.post("/recording/stop", json!({"then": "learn"})).ok();
    assert_eq!(app.names(), ["trees_v1", "more_v1"]);
    assert_eq!(
        each(&state["messages"], "body").pop().unwrap()["open"],
        true
    );

    let app = app.restart();
    app.post("/chat/answer", json!({"choice": 0})).ok();
    app.post("/chat/answer", json!({"choice": 0})).refused(409);
    assert_eq!(app.run(&[])["tables"][0]["name"], "trees_v2");
    assert_eq!(app.csv("trees"), "name\noak\nash\nelm\n");
}

#[test]
fn a_reshaped_table_is_previewed_as_it_would_be_and_not_as_a_difference() {
    let app = App::with(&[("t.csv", "id,a,b\n1,2,3\n")]);
    let against = || app.post("/script/preview", json!({})).ok()["tables"][0]["against"].clone();
    app.add("Sort t by a");
    assert_eq!(against(), app.state()["tables"][0]["id"]);
    app.add("Turn the columns a and b of t into rows, with their names in name and their values in value");
    assert!(against().is_null());
}
