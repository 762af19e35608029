//! Twelve bank statements, keyword rules and a ledger become a workbook that keeps itself up to date.

use std::fs;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use reins_formats::read::{self, ReadOptions};

use crate::Folder;

const STEPS: &str = r#"Join bank with rules where text contains keyword, keeping every row of the first, with the first match alone, as a new table booked
Join booked with ledger on reference, keeping the rows of the first that have no match, as a new table unbooked
Summarise booked for each category: the sum of amount as total, as a new table totals"#;

fn statement(month: u32) -> String {
    let (year, own) = (2024 + (month - 1) / 12, (month - 1) % 12 + 1);
    format!(
        "date;reference;text;amount\n01.{own:02}.{year};R{month};Rent for the shop;-1.000\n\
        15.{own:02}.{year};T{month};TESCO 442;-20,50\n"
    )
}

fn bank() -> Folder {
    let ledger: String = (1..=12).map(|month| format!("R{month},rent\n")).collect();
    let folder = Folder::with(&[
        ("rules.csv", "keyword,category\nrent,Premises\ntesco,Food\n"),
        ("ledger.csv", &format!("reference,account\n{ledger}")),
    ]);
    fs::create_dir(folder.0.path().join("bank")).unwrap();
    (1..=12).for_each(|month| arrive(&folder, &format!("{month:02}.csv"), &statement(month)));
    folder.done(&[
        "ask",
        STEPS,
        "bank",
        "rules.csv",
        "ledger.csv",
        "--yes",
        "--save",
        "s.toml",
        "--to-sheet",
        "totals=Totals",
        "--to-sheet",
        "unbooked=To book",
        "--highlight",
        "unbooked=amount < -100",
    ]);
    folder
}

fn arrive(folder: &Folder, name: &str, text: &str) {
    fs::write(folder.0.path().join("bank").join(name), text).unwrap();
}

fn sheets(folder: &Folder) -> Vec<(String, Vec<Vec<String>>)> {
    let tables = read::path(&folder.0.path().join("year.xlsx"), &ReadOptions::default()).unwrap();
    tables
        .into_iter()
        .map(|found| (found.name, found.table.to_rows()))
        .collect()
}

/// The log's latest entry, once it has so many.
fn entry(folder: &Folder, count: usize) -> String {
    for _ in 0..600 {
        let log = folder.read("year.xlsx.log").unwrap_or_default();
        if let Some(entry) = log.split_inclusive("\n\n").nth(count - 1) {
            return entry.to_owned();
        }
        sleep(Duration::from_millis(100));
    }
    panic!("The log has no entry {count}.")
}

struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

const WATCH: [&str; 7] = [
    "watch",
    "s.toml",
    "bank",
    "rules.csv",
    "ledger.csv",
    "-o",
    "year.xlsx",
];

#[test]
fn a_new_file_updates_the_workbook_and_a_copy_does_not() {
    let folder = bank();
    let mut command = folder.command(&[&WATCH[..], &["--settle", "1"]].concat());
    let _watcher = Watcher(command.stderr(Stdio::null()).spawn().unwrap());
    assert!(entry(&folder, 1).contains("Wrote the result."));
    let first = sheets(&folder);
    assert_eq!(
        first[0],
        (
            "Totals".into(),
            vec![
                vec!["Premises".into(), "-12000.00".into()],
                vec!["Food".into(), "-246.00".into()]
            ]
        )
    );
    assert_eq!((first[1].0.as_str(), first[1].1.len()), ("To book", 12));

    arrive(&folder, "13.csv", &statement(13));
    assert!(entry(&folder, 2).contains("Read 13 tables as one"));
    let second = sheets(&folder);
    assert_eq!(
        (second[0].1[0][1].as_str(), second[1].1.len()),
        ("-13000.00", 14)
    );

    arrive(&folder, "13 (1).csv", &statement(13));
    assert!(entry(&folder, 3).contains("Every row of 13.csv is also in 13 (1).csv."));
    assert_eq!(sheets(&folder), second);
}

#[test]
fn a_failed_check_leaves_the_last_result() {
    let folder = bank();
    let once = [&WATCH[..], &["--settle", "0", "--once"]].concat();
    let check = "\n[[checks]]\ntable = 'booked'\nkind = 'present'\ncolumn = 'amount'\n";
    fs::write(
        folder.0.path().join("s.toml"),
        folder.read("s.toml").unwrap() + check,
    )
    .unwrap();
    folder.done(&once);
    let good = sheets(&folder);
    arrive(&folder, "13.csv", &statement(13).replace("-1.000", ""));
    assert_eq!(folder.reins(&once).0, 4);
    assert!(entry(&folder, 2).contains("A check failed"));
    assert_eq!(sheets(&folder), good);
}

#[test]
fn a_period_that_came_twice_is_asked_about_and_the_answer_kept() {
    let folder = bank();
    arrive(
        &folder,
        "again.csv",
        &statement(3).replace("R3", "X3").replace("T3", "Y3"),
    );
    let run = [
        "run",
        "s.toml",
        "bank",
        "rules.csv",
        "ledger.csv",
        "-o",
        "out.csv",
    ];
    let (status, report) = folder.reins(&run);
    assert_eq!(
        (status, report["question"]["text"].as_str()),
        (
            3,
            Some("03.csv and again.csv both cover 2024-03-01 to 2024-03-15.")
        )
    );
    folder.done(
        &[
            &run[..],
            &["--answer", "Use only 03.csv", "--save", "s.toml"],
        ]
        .concat(),
    );
    folder.done(&run);
    assert!(folder.read("out.csv").unwrap().contains("Premises,-12000"));
}

#[test]
fn a_script_that_remembers_no_files_asks_about_a_folder() {
    let folder = bank();
    let script =
        "format = 2\n[[steps]]\nop = 'sort'\ntables = ['bank']\nby = [{ column = 'text' }]";
    fs::write(folder.0.path().join("bare.toml"), script).unwrap();
    let (status, report) = folder.reins(&["run", "bare.toml", "bank"]);
    assert_eq!(status, 3);
    assert_eq!(
        report["question"]["choices"][0]["text"],
        "Use all 12 tables as one"
    );
}
