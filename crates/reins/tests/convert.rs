use std::io::Write;
use std::process::Stdio;

use crate::Folder;

const TWO_TABLES: &str = "item,qty\npen,1\nink,2\n\ncity,people\nOslo,7\n";

#[test]
fn a_notice_gives_the_flags_that_take_up_its_offer() {
    let folder = Folder::with(&[("sales [1].csv", "region;sold\nNorth;5,5\nTotal;5,5\n")]);
    let (_, report) = folder.reins(&["convert", "sales [1].csv"]);
    assert!(
        report["notices"][0]
            .as_str()
            .unwrap()
            .ends_with(": --drop-totals"),
        "{report}"
    );
    folder.done(&[
        "convert",
        "sales [1].csv",
        "--drop-totals",
        "-o",
        "out.jsonl",
    ]);
    assert_eq!(
        folder.read("out.jsonl").unwrap(),
        "{\"region\":\"North\",\"sold\":5.5}\n"
    );
}

#[test]
fn tables_that_are_not_written_are_named() {
    let folder = Folder::with(&[("a.csv", TWO_TABLES)]);
    let (_, report) = folder.reins(&["convert", "a.csv", "-o", "out.csv"]);
    assert!(
        report["notices"]
            .to_string()
            .contains("a_2 has 1 row and 2 columns, and is not written. --table-number 2"),
        "{report}"
    );
    folder.done(&["convert", "..:x=a.csv", "-o", "all/"]);
    assert_eq!(folder.read("all/_x.csv"), folder.read("out.csv"));
    assert_eq!(folder.read("all/a_2.csv").unwrap(), "city,people\nOslo,7\n");
}

#[test]
fn an_input_is_replaced_only_when_asked() {
    let folder = Folder::with(&[("a.csv", "x;y\n1;2\n")]);
    for output in ["./a.csv", "./"] {
        assert_eq!(folder.reins(&["convert", "a.csv", "-o", output]).0, 1);
    }
    assert_eq!(folder.read("a.csv").unwrap(), "x;y\n1;2\n");
    folder.done(&["convert", "a.csv", "-o", "a.csv", "--overwrite-input"]);
    assert_eq!(folder.read("a.csv").unwrap(), "x,y\n1,2\n");
}

#[test]
fn standard_input_and_files_can_be_stacked() {
    let folder = Folder::with(&[("jan.csv", "a,b\n1,2\n")]);
    let mut child = folder
        .command(&["convert", "jan.csv", "-", "--stack"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(b"b\ta\n4\t3\n")
        .unwrap();
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        b"source,a,b\njan,1,2\ninput,3,4\n"
    );
}

#[test]
fn an_exact_copy_keeps_the_header_and_an_empty_file_stays_empty() {
    let folder = Folder::with(&[("a.csv", "x,x,\n=1,2,\n"), ("empty.csv", "")]);
    for file in ["a.csv", "empty.csv"] {
        folder.done(&["convert", file, "--all-text", "--exact", "-o", "out.csv"]);
        assert_eq!(folder.read("out.csv"), folder.read(file));
    }
}

#[test]
fn a_script_remembers_how_its_file_was_read() {
    let folder = Folder::with(&[
        ("a.csv", TWO_TABLES),
        ("next.csv", &format!("{TWO_TABLES}Rome,3\n")),
    ]);
    folder.done(&[
        "ask",
        "Sort a_2 by people.",
        "a.csv",
        "--table-number",
        "2",
        "--save",
        "s.toml",
    ]);
    folder.done(&["run", "s.toml", "next.csv", "-o", "out.csv"]);
    assert_eq!(
        folder.read("out.csv").unwrap(),
        "city,people\nRome,3\nOslo,7\n"
    );
}
