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

#[test]
fn a_dropped_total_is_kept_as_a_check_on_each_later_file() {
    let folder = Folder::with(&[
        (
            "a.csv",
            "region,sold,share\nNorth,5,0.4\nSouth,7,0.5\nTotal,12,1\n",
        ),
        (
            "good.csv",
            "region,sold,share\nNorth,8,1\nSouth,1,1\nTotal,9,1\n",
        ),
        ("bad.csv", "region,sold,share\nNorth,8,1\nTotal,9,1\n"),
        ("none.csv", "region,sold,share\nNorth,8,1\n"),
    ]);
    let request = "Keep the rows of a where sold > 6";
    folder.done(&["ask", request, "a.csv", "--drop-totals", "--save", "s.toml"]);
    assert_eq!(
        folder
            .read("s.toml")
            .unwrap()
            .matches("stated_total")
            .count(),
        1
    );
    for (file, status, outcome, detail) in [
        ("good.csv", 0, "pass", "2 rows"),
        (
            "bad.csv",
            4,
            "fail",
            "The rows add up to 8, but the file states 9.",
        ),
        ("none.csv", 0, "unchecked", "No row of totals"),
    ] {
        let (exit, report) = folder.reins(&["run", "s.toml", file]);
        let sentence = "In a, sold must add up to the total in its file.";
        let mut checks = report["checks"].as_array().unwrap().iter();
        let check = checks.find(|check| check["text"] == sentence).unwrap();
        assert_eq!(
            (exit, &check["status"]),
            (status, &outcome.into()),
            "{report}"
        );
        assert!(
            check["detail"].as_str().unwrap().contains(detail),
            "{report}"
        );
    }
}

#[test]
fn a_process_that_is_killed_while_writing_leaves_the_earlier_output() {
    let table = format!("n,text\n{}", "1234567,some words\n".repeat(200_000));
    let folder = Folder::with(&[("a.csv", &table)]);
    let is_partial = |entry: std::io::Result<std::fs::DirEntry>| {
        let size =
            |entry: std::fs::DirEntry| Some((entry.file_name(), entry.metadata().ok()?.len()));
        (entry.ok().and_then(size)).is_some_and(|(name, size)| name != "a.csv" && size > 100)
    };
    // The process may win the race, and must then have written everything.
    let was_stopped = (0..20).any(|_| {
        std::fs::write(folder.0.path().join("out.jsonl"), "earlier").unwrap();
        let mut child = folder
            .command(&["convert", "a.csv", "-o", "out.jsonl"])
            .spawn()
            .unwrap();
        while child.try_wait().unwrap().is_none()
            && !std::fs::read_dir(&folder.0).unwrap().any(is_partial)
        {
            std::thread::sleep(std::time::Duration::from_micros(200));
        }
        child.kill().unwrap();
        let (status, left) = (child.wait().unwrap(), folder.read("out.jsonl").unwrap());
        assert!(left == "earlier" && !status.success() || left.lines().count() == 200_000);
        left == "earlier"
    });
    assert!(was_stopped);
}

#[test]
fn a_workbook_gives_the_same_date_and_time_in_any_zone() {
    let folder = Folder::with(&[("a.csv", "day,at\n2012-03-28,09:46:00\n")]);
    for (zone, from, to) in [
        ("America/Denver", "a.csv", "b.xlsx"),
        ("Europe/Berlin", "b.xlsx", "c.csv"),
    ] {
        let status = folder
            .command(&["convert", from, "-o", to])
            .env("TZ", zone)
            .status();
        assert!(status.unwrap().success());
    }
    assert_eq!(folder.read("c.csv"), folder.read("a.csv"));
}
