use serde_json::json;

use crate::app::{App, each, files_under};

const PEOPLE: (&str, &str) = (
    "people.csv",
    "id,email,age\n1,first.secret@mail.example,12\n2,second.secret@mail.example,40\n3,secret3,51\n",
);

fn holders(app: &App, text: &str) -> Vec<std::path::PathBuf> {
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
    assert_eq!(holders(&app, "secret"), Vec::<std::path::PathBuf>::new());
    assert_eq!(app.csv("people"), "id,age\n1,12\n2,40\n");
    assert_eq!(app.csv("other"), "contact\nkept\n");
    let app = app.restart();
    let first = &each(&app.get("/graph").ok()["nodes"], "version")[1];
    assert_eq!(app.download(first), "id,age\n1,12\n2,40\n3,51\n");
    assert_eq!(
        app.get("/archive/contents").ok()["files"],
        json!(["other.csv"])
    );
    assert_eq!(app.get("/archive").status, 200);
}

#[test]
fn steps_on_other_columns_are_untouched_and_what_was_derived_is_named() {
    let app = App::with(&[PEOPLE]);
    app.run(&[
        "Keep the rows of people where id < 12",
        "Add a column months to people, computed as age * 12",
    ]);
    let state = app.post("/purge", json!({"column": "age"})).ok();
    assert_eq!(
        state["script"]["steps"][0]["step"]["condition"],
        "id is below 12"
    );
    let report = each(&state["messages"], "body").pop().unwrap();
    assert!(
        report["text"]
            .as_str()
            .unwrap()
            .ends_with("also made months; purge any that repeats it.")
    );
    app.post("/purge", json!({"column": "age"})).refused(422);
}
