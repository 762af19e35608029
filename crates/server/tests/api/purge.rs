use std::path::PathBuf;

use serde_json::{Value, json};

use crate::app::{App, each, files_under};

const PEOPLE: (&str, &str) = (
    "people.csv",
    "id,email,age\n1,first.secret@mail.example,12\n2,second.secret@mail.example,40\n3,secret3,51\n",
);

fn holders(app: &App, text: &str) -> Vec<PathBuf> {
    let holds = |file: &_| {
        String::from_utf8_lossy(&std::fs::read(file).unwrap())
            .to_lowercase()
            .contains(text)
    };
    files_under(app.folder.path())
        .into_iter()
        .filter(holds)
        .collect()
}

#[test]
fn no_byte_of_a_purged_column_is_left_in_the_data_folder() {
    let app = App::with(&[PEOPLE, ("other.csv", "contact\nkept\n")]);
    app.set("people", 0, "email", "typed.secret@mail.example");
    app.run(&[r#"Remove the rows of people where email = "secret3""#]);

    app.edit(
        json!({"edit": "rename_column", "table": "people", "column": "email", "name": "contact"}),
    );
    app.run(&["Set contact of people to UPPER(contact)"]);
    app.post(
        "/chat",
        json!({"text": "who is Second.Secret@mail.example?"}),
    )
    .ok();
    assert!(holders(&app, "secret").len() > 3);

    app.post("/purge", json!({"column": "email"})).ok();
    assert_eq!(holders(&app, "secret"), NOWHERE);
    assert_eq!(app.csv("people"), "id,age\n1,12\n2,40\n");
    assert_eq!(app.csv("other"), "contact\nkept\n");
    let app = app.restart();
    let first = &each(&app.get("/graph").ok()["nodes"], "version")[1];
    assert_eq!(app.download(first), "id,age\n1,12\n2,40\n3,51\n");
    assert_eq!(
        app.get("/archive/contents").ok()["files"],
        json!(["other.csv", "people.csv"])
    );
    assert_eq!(app.get("/archive").status, 200);
}

const NOWHERE: [PathBuf; 0] = [];

fn last_text(state: &Value) -> String {
    each(&state["messages"], "body").pop().unwrap()["text"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn what_was_computed_from_it_goes_unless_it_is_kept() {
    let app = App::with(&[PEOPLE]);
    app.run(&[
        "Keep the rows of people where id < 12",
        "Add a column months to people, computed as age * 12",
        "Add a column days to people, computed as months * 30",
        "Add a column next to people, computed as id + 1",
    ]);
    assert_eq!(
        app.get("/purge?column=age").ok()["derived"],
        json!(["days", "months"])
    );
    let state = app
        .post("/purge", json!({"column": "age", "keep_columns": ["days"]}))
        .ok();
    assert_eq!(
        state["script"]["steps"][0]["step"]["condition"],
        "id is below 12"
    );
    assert!(app.csv("people").starts_with("id,email,days,next\n"));
    assert_eq!(
        last_text(&state),
        "Purged age and months from every version and message. Took it out of people.csv."
    );
    app.post("/purge", json!({"column": "age"})).refused(422);
}

#[test]
fn no_step_carries_a_value_past_a_purge() {
    for steps in [
        &["Add a column user to people, computed as LEFT(email, 13)"][..],
        &["Set age of people to CONCAT(age, email)"],
        &[
            "Pivot people with a row for each id, a column for each email, holding the number of rows",
        ],
        &["Divide people by email into the family of tables part"],
        &["Transpose people"],
        &[
            "Add a column a to people, computed as UPPER(email)",
            "Rename the table people to staff",
            "Add a column b to staff, computed as LOWER(a)",
        ],
    ] {
        let app = App::with(&[PEOPLE]);
        app.run(steps);
        app.post("/script/save", json!({"name": "Saved"})).ok();
        app.post("/purge", json!({"column": "email"})).ok();
        assert_eq!(holders(&app, "secret"), NOWHERE, "{steps:?}");
        let app = app.restart();
        assert_eq!(app.get("/archive").status, 200, "{steps:?}");
        let first = &each(&app.get("/graph").ok()["nodes"], "version")[0];
        assert_eq!(app.download(first), "id,age\n1,12\n2,40\n3,51\n");
    }
}

#[test]
fn a_range_that_a_purged_column_bounded_goes_with_it() {
    let app = App::with(&[PEOPLE]);
    app.run(&["Repeat each row of people for every n from age to age"]);
    app.post("/purge", json!({"column": "age"})).ok();
    let last = each(&app.get("/graph").ok()["nodes"], "version")
        .pop()
        .unwrap();
    assert_eq!(app.download(&last).lines().next(), Some("id,email"));
}

#[test]
fn another_reading_of_the_file_loses_the_values_too() {
    let app = App::with(&[PEOPLE]);
    let reading = |app: &App| {
        format!(
            "/versions/{}/reading",
            app.state()["tables"][0]["id"].as_str().unwrap()
        )
    };
    app.post(&reading(&app), json!({"header_row": 0})).ok();
    app.post("/purge", json!({"column": "email"})).ok();
    assert_eq!(holders(&app, "secret"), NOWHERE);
    app.post(&reading(&app), json!({})).ok();
    assert_eq!(app.csv("people"), "id,age\n1,12\n2,40\n3,51\n");
}

#[test]
fn a_file_keeps_its_title_but_goes_if_that_holds_a_value() {
    for (title, fate) in [
        ("Members", "Took it out of"),
        ("Ask secret3", "Erased the original"),
    ] {
        let file = format!("{title}\n{}", PEOPLE.1.replace(',', "\t"));
        let app = App::with(&[("people.tsv", &file)]);
        let plan = app.get("/purge?column=email").ok();
        assert_eq!(plan["files"][0]["erased"], fate.starts_with("Erased"));
        let state = app.post("/purge", json!({"column": "email"})).ok();
        assert!(
            last_text(&state).ends_with(&format!("{fate} people.tsv.")),
            "{}",
            last_text(&state)
        );
        assert_eq!(holders(&app, "secret"), NOWHERE);
        assert_eq!(app.csv("people"), "id,age\n1,12\n2,40\n3,51\n");
    }
}

#[test]
fn saved_scripts_and_checks_lose_the_values_and_others_are_untouched() {
    let app = App::with(&[PEOPLE]);
    let save = |name: &str| app.post("/script/save", json!({"name": name})).ok();
    app.run(&["Sort people by email"]);
    save("Sorted");
    app.run(&[r#"Remove the rows of people where email = "secret3""#]);
    let check = json!({"action": "add", "text": r#"email must never be "secret3""#});
    app.post("/checks/edits", check).ok();
    app.post("/checks/save", json!({"name": "Banned"})).ok();
    save("Filtered");
    assert_eq!(
        app.get("/purge?column=email").ok()["saved"],
        json!(["Filtered", "Banned"])
    );
    app.post("/purge", json!({"column": "email"})).ok();
    assert_eq!(holders(&app, "secret"), NOWHERE);
    assert_eq!(
        each(&app.get("/api/scripts").ok(), "name"),
        ["Filtered (purged)", "Sorted"]
    );
}

#[test]
fn a_file_that_must_go_whole_is_named_and_offered_first() {
    for format in ["xlsx", "json", "parquet"] {
        let source = App::with(&[PEOPLE]);
        let version = source.state()["tables"][0]["id"].clone();
        let version = version.as_str().unwrap();
        let file = source.get(&format!("/versions/{version}/download?format={format}"));
        let name = format!("people.{format}");
        let app = App::with(&[("firms.csv", "email,firm\nsecret@firm.example,Acme\n")]);
        app.upload("/files", &[(&name, &file.bytes)]).ok();
        app.run(&[r#"Add a column tag to people, computed as CONCAT("member number ", id)"#]);

        let plan = app.get("/purge?column=email").ok();
        assert_eq!(plan["tables"], json!(["firms", "people"]));
        assert_eq!(each(&plan["files"], "erased"), [false, true]);
        let original = format!("/files/{}", plan["files"][1]["id"].as_str().unwrap());
        assert_eq!(app.get(&original).bytes, file.bytes);

        app.post("/purge", json!({"column": "email"})).ok();
        app.get(&original).refused(404);
        assert_eq!(holders(&app, "secret"), NOWHERE, "{format}");
        let is_copy = |path: &PathBuf| std::fs::read(path).unwrap() == file.bytes;
        assert!(!files_under(app.folder.path()).iter().any(is_copy));
        assert!(app.csv("people").ends_with("3,51,member number 3\n"));
    }
}

#[test]
fn a_rewritten_file_keeps_its_offers() {
    let file = "shop,email,sold\nNorth,secret1@x.example,5\nSouth,secret2@x.example,7\nTotal,,12\n";
    let app = App::with(&[("sales.csv", file)]);
    let state = app.post("/purge", json!({"column": "email"})).ok();
    let version = state["tables"][0]["id"].as_str().unwrap();
    let reading = app.get(&format!("/versions/{version}/reading")).ok();
    assert_eq!(
        reading["notices"][0]["offer"]["options"]["drop_totals"],
        true
    );
    assert_eq!(holders(&app, "secret"), NOWHERE);
}

#[test]
fn parts_of_values_go_and_the_rest_still_works() {
    let names = "id,name\n1,Åsa Ödman\n2,Bo Lindqvist\n3,name\n4,contains\n";
    let app = App::with(&[("people.csv", names)]);
    app.run(&[
        r#"Remove the rows of people where name contains "ÖDMAN""#,
        "Add a column next to people, computed as id + 1",
    ]);
    app.post("/chat", json!({"text": "is anybody's name lindqvist?"}))
        .ok();
    app.post("/purge", json!({"column": "name"})).ok();
    for part in ["ödman", "lindqvist"] {
        assert_eq!(holders(&app, part), NOWHERE, "{part}");
    }
    assert_eq!(app.csv("people"), "id,next\n2,3\n3,4\n4,5\n");
    let report = String::from_utf8(app.get("/report").bytes).unwrap();
    assert!(report.contains("where name contains"), "{report}");
    assert_eq!(app.get("/script/export?to=pandas").status, 200);
}

#[test]
fn values_inside_a_pattern_go() {
    let app = App::with(&[("people.csv", "id,name\n1,Åsa Ödman\n2,Bo Berg\n3,Al\n")]);
    app.run(&[r#"Remove the rows of people where REGEXMATCH(name, "Ödman|Berg")"#]);
    app.post("/purge", json!({"column": "name"})).ok();
    assert_eq!(holders(&app, "ödman"), NOWHERE);
}
