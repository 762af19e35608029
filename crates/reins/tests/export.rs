use std::path::Path;

use super::Folder;

const SCRIPT: &str = r#"format = 1

[[steps]]
op = "sort"
tables = ["t"]
by = [{ column = "n", descending = true }]

[[checks]]
table = "t"
kind = "present"
column = "code"
"#;

fn folder() -> Folder {
    Folder::with(&[("s.toml", SCRIPT), ("t.csv", "code,n\n007,9\n,10\n")])
}

#[test]
fn export_needs_to_know_the_columns() {
    let folder = folder();
    let (status, report) = folder.reins(&["export", "s.toml", "--to", "duckdb"]);
    assert_eq!(status, 3);
    assert!(
        report["message"]
            .as_str()
            .unwrap()
            .contains("reins run --save")
    );
    let (_, report) = folder.reins(&["export", "s.toml", "t.csv", "--to", "duckdb"]);
    assert!(
        report["output"]
            .as_str()
            .unwrap()
            .contains("-- 1. Sort t by n descending.")
    );
}

#[test]
fn a_report_names_its_inputs_by_hash() {
    let folder = Folder::with(&[("s.toml", "format = 1"), ("t.csv", "abc")]);
    folder.done(&["run", "s.toml", "t.csv", "--report", "june.html"]);
    assert!(
        folder
            .read("june.html")
            .unwrap()
            .contains("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")
    );
}

#[test]
fn spark_brings_back_the_table_and_its_checks() {
    let folder = folder();
    assert_eq!(
        folder
            .reins(&["run", "s.toml", "t.csv", "--save", "s.toml"])
            .0,
        4
    );
    let python =
        std::env::var_os("REINS_PYTHON").expect("REINS_PYTHON is not set: run scripts/test");
    let path = std::env::var_os("PATH").unwrap();
    let path = Path::new(&python)
        .parent()
        .map(Path::to_owned)
        .into_iter()
        .chain(std::env::split_paths(&path));
    let mut command = folder.command(&[
        "run", "s.toml", "t.csv", "--spark", "local[1]", "-o", "out.csv",
    ]);
    let output = command
        .env("PATH", std::env::join_paths(path).unwrap())
        .env("SPARK_LOCAL_IP", "127.0.0.1")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(4), "{said}");
    assert!(
        said.contains("[fail] In t, code must never be blank."),
        "{said}"
    );
    assert_eq!(folder.read("out.csv").unwrap(), "code,n\n,10\n007,9\n");
}
