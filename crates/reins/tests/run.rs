use std::fs::File;

use crate::Folder;

/// With `s.toml`, made on January's file, which keeps the amounts above 10.
fn months() -> Folder {
    let folder = Folder::with(&[
        ("jan.csv", "town,amount\nUlm,5\nGraz,20\n"),
        ("feb.csv", "town,amount\nUlm,30\nGraz,1\n"),
        ("mar.csv", "town,amount_usd\nUlm,40\n"),
        ("towns.csv", "town,land\nUlm,DE\nGraz,AT\n"),
    ]);
    folder.done(&[
        "ask",
        "Keep the rows of jan where amount is above 10.",
        "jan.csv",
        "--save",
        "s.toml",
        "--parameter",
        "least=10",
    ]);
    folder
}

#[test]
fn standard_input_goes_to_standard_output_with_a_parameter() {
    let folder = months();
    let input = File::open(folder.0.path().join("feb.csv")).unwrap();
    let output = folder
        .command(&["run", "s.toml", "-", "--set", "least=0"])
        .stdin(input)
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8(output.stdout).ok(),
        folder.read("feb.csv")
    );
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let folder = months();
    let (status, report) = folder.reins(&[
        "run", "s.toml", "jan.csv", "mar.csv", "feb.csv", "--each", "-o", "out/",
    ]);
    assert_eq!(
        (status, report["files"][1]["status"].as_str()),
        (1, Some("question"))
    );
    assert_eq!(
        folder.read("out/jan.csv").unwrap(),
        "town,amount\nGraz,20\n"
    );
    assert_eq!(folder.read("out/feb.csv").unwrap(), "town,amount\nUlm,30\n");
    assert_eq!(folder.read("out/mar.csv"), None);
    assert_eq!(
        folder
            .reins(&["run", "s.toml", "jan.csv", "feb.csv", "--each", "-o", "./"])
            .0,
        1
    );
    assert!(folder.read("jan.csv").unwrap().contains("Ulm"));
}

#[test]
fn a_shared_table_goes_with_each_file() {
    let folder = months();
    folder.done(&[
        "ask",
        "Join jan with towns on town, keeping every row of the first.",
        "jan.csv",
        "towns.csv",
        "--yes",
        "--save",
        "j.toml",
    ]);
    folder.done(&[
        "run",
        "j.toml",
        "feb.csv",
        "towns.csv",
        "--each",
        "-o",
        "out/",
    ]);
    assert_eq!(
        folder.read("out/feb.csv").unwrap(),
        "town,amount,land\nUlm,30,DE\nGraz,1,AT\n"
    );
}

#[test]
fn files_run_as_one_table() {
    let folder = months();
    folder.done(&[
        "run", "s.toml", "jan.csv", "feb.csv", "--stack", "-o", "out.csv",
    ]);
    let out = folder.read("out.csv").unwrap();
    assert!(
        out.lines().count() == 3 && out.contains("Graz,20") && out.contains("Ulm,30"),
        "{out}"
    );
}

#[test]
fn a_second_file_for_one_input_is_a_question_whose_answer_can_be_kept() {
    let folder = months();
    let run = ["run", "s.toml", "jan.csv", "feb.csv", "-o", "out.csv"];
    let (status, report) = folder.reins(&run);
    assert_eq!(status, 3);
    assert_eq!(
        report["question"]["choices"][0]["effect"],
        "gives 2 rows, and amount adds up to 50"
    );
    folder.done(&[&run[..], &["--answer", "1", "--save", "s.toml"]].concat());
    folder.done(&run);
    assert_eq!(
        folder.read("out.csv").unwrap(),
        "town,amount\nGraz,20\nUlm,30\n"
    );
}

#[test]
fn files_are_stacked_beside_a_table_to_look_up() {
    let folder = months();
    folder.done(&[
        "ask",
        "Join jan with towns on town",
        "jan.csv",
        "towns.csv",
        "--yes",
        "--save",
        "j.toml",
    ]);
    folder.done(&[
        "run",
        "j.toml",
        "jan.csv",
        "feb.csv",
        "towns.csv",
        "--stack",
        "-o",
        "out.csv",
    ]);
    assert!(
        folder
            .read("out.csv")
            .unwrap()
            .ends_with("jan,Graz,20,AT\nfeb,Ulm,30,DE\nfeb,Graz,1,AT\n")
    );
}

#[test]
fn a_script_that_appends_two_files_takes_a_third() {
    let folder = months();
    folder.done(&[
        "ask",
        "Append jan and feb, naming each row's table in month",
        "jan.csv",
        "feb.csv",
        "--save",
        "a.toml",
    ]);
    std::fs::write(folder.0.path().join("apr.csv"), "town,amount\nLinz,7\n").unwrap();
    let run = [
        "run", "a.toml", "jan.csv", "feb.csv", "apr.csv", "-o", "out.csv",
    ];
    assert_eq!(folder.reins(&run).0, 3);
    folder.done(&[&run[..], &["--answer", "1"]].concat());
    assert!(
        folder
            .read("out.csv")
            .unwrap()
            .ends_with("Graz,1,feb\nLinz,7,apr\n")
    );
}

#[test]
fn last_month_counts_from_the_day_of_the_run() {
    let folder = Folder::with(&[(
        "t.csv",
        "sent,n\n2024-01-31,1\n2024-02-29,2\n2024-03-01,3\n",
    )]);
    folder.done(&[
        "ask",
        "keep rows where sent is in last month",
        "t.csv",
        "--answer=1",
        "--save",
        "s.toml",
    ]);
    let (_, report) = folder.reins(&[
        "run",
        "s.toml",
        "t.csv",
        "--today",
        "2024-03-31",
        "-o",
        "out.csv",
    ]);
    assert_eq!(
        report["steps"][0],
        r#"Keep the rows of t where sent is between "2024-02-01" (start of last month) and "2024-02-29" (end of last month)."#
    );
    assert_eq!(report["notices"][0], "Dates count from 2024-03-31.");
    assert_eq!(folder.read("out.csv").unwrap(), "sent,n\n2024-02-29,2\n");
}

#[test]
fn the_parts_of_a_table_each_get_a_sheet() {
    let folder = months();
    folder.done(&[
        "ask",
        "Divide jan by town into the family of tables parts",
        "jan.csv",
        "--yes",
        "-o",
        "out.xlsx",
    ]);
    let tables = reins_formats::read::path(&folder.0.path().join("out.xlsx"), &Default::default());
    assert_eq!(tables.unwrap().len(), 2);
}

#[test]
fn a_renamed_column_is_mapped_only_when_told() {
    let folder = months();
    let (status, report) = folder.reins(&["run", "s.toml", "mar.csv"]);
    assert_eq!(
        (status, report["question"]["choices"][0]["text"].as_str()),
        (3, Some("Use amount_usd as amount"))
    );
    folder.done(&[
        "run",
        "s.toml",
        "mar.csv",
        "--answer",
        "amount_usd",
        "-o",
        "out.csv",
    ]);
    assert_eq!(folder.read("out.csv").unwrap(), "town,amount\nUlm,40\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_would_outgrow_memory_is_refused_with_its_size() {
    let folder = Folder::with(&[("t.csv", "a\n1\n")]);
    let request = "Create the table huge with every n from 1 to 150000000";
    let output = std::process::Command::new("sh")
        .args([
            "-c",
            r#"ulimit -d 4000000; "$@""#,
            "sh",
            env!("CARGO_BIN_EXE_reins"),
            "ask",
            request,
            "t.csv",
        ])
        .current_dir(folder.0.path())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        said.contains("150,000,000 rows and 1 column, would need about 6.0 GB of memory"),
        "{said}"
    );
}

#[test]
fn a_header_on_a_file_that_had_none_is_not_counted() {
    let folder = Folder::with(&[
        ("a.csv", "1,Ann,5\n2,Bo,6\n3,Cy,7\n"),
        ("b.csv", "id,name,sum\n1,Ann,5\n2,Bo,6\n"),
    ]);
    folder.done(&[
        "ask",
        "Summarise a: the number of rows as n",
        "a.csv",
        "--save",
        "s.toml",
    ]);
    assert_eq!(folder.reins(&["run", "s.toml", "b.csv"]).0, 3);
    folder.done(&[
        "run", "s.toml", "b.csv", "--answer", "header", "-o", "out.csv",
    ]);
    assert_eq!(folder.read("out.csv").unwrap(), "n\n2\n");
}

#[test]
fn a_real_total_is_not_counted_like_a_customer_called_total() {
    let rows = "name,n\nAna,5\nTotal,1\nBo,6\nCy,7\n";
    let folder = Folder::with(&[
        ("a.csv", rows),
        ("b.csv", &format!("{rows}Grand Total,19\n")),
    ]);
    let steps = "Treat the rows of totals in a as ordinary rows\nSummarise a: the sum of n as s";
    folder.done(&["ask", steps, "a.csv", "--save", "s.toml"]);
    folder.done(&["run", "s.toml", "a.csv"]);
    assert_eq!(folder.reins(&["run", "s.toml", "b.csv"]).0, 3);
}

#[test]
fn numbered_files_of_a_folder_come_in_their_order() {
    let folder = Folder::with(&[("s 10.csv", "a,n\nz,10\n"), ("s 2.csv", "a,n\ny,2\n")]);
    folder.done(&["convert", ".", "-o", "out.txt", "--format", "csv"]);
    assert_eq!(
        folder.read("out.txt").unwrap(),
        "source,a,n\ns 2,y,2\ns 10,z,10\n"
    );
}

#[test]
fn a_key_that_a_table_to_look_up_now_has_twice_is_a_question() {
    let folder = months();
    let join = "Join jan with towns on town";
    folder.done(&[
        "ask",
        join,
        "jan.csv",
        "towns.csv",
        "--yes",
        "--save",
        "j.toml",
    ]);
    let towns = folder.read("towns.csv").unwrap() + "Ulm,DE\n";
    std::fs::write(folder.0.path().join("towns.csv"), towns).unwrap();
    let (status, report) = folder.reins(&["run", "j.toml", "feb.csv", "towns.csv"]);
    assert_eq!(status, 3, "{report}");
    assert!(
        report["question"]["text"]
            .as_str()
            .unwrap()
            .contains("repeats 1 row")
    );
}
