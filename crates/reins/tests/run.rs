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
fn files_that_the_script_would_pass_over_are_refused() {
    let (status, report) = months().reins(&["run", "s.toml", "jan.csv", "feb.csv"]);
    assert_eq!(status, 1);
    assert!(
        report["message"].as_str().unwrap().contains("--each"),
        "{report}"
    );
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
