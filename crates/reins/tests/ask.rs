use std::io::{BufRead, BufReader};
use std::net::TcpListener;

use crate::Folder;

const DAYS: &[(&str, &str)] = &[("t.csv", "day\n03/04/2024\n05/01/2024\n")];

#[test]
fn a_question_waits_for_its_answer_and_a_replay_does_not_ask() {
    let folder = Folder::with(DAYS);
    let ask = [
        "ask",
        "Sort t by day ascending.",
        "t.csv",
        "-o",
        "out.csv",
        "--save",
        "s.toml",
    ];
    let (status, report) = folder.reins(&ask);
    assert_eq!(
        (status, report["question"]["choices"][1]["text"].as_str()),
        (3, Some("Month first"))
    );
    assert_eq!(folder.read("out.csv"), None);

    folder.done(&[&ask[..], &["--answer", "2"]].concat());
    assert_eq!(folder.read("out.csv"), folder.read("t.csv"));
    folder.done(&[&ask[..], &["--yes"]].concat());
    folder.done(&["run", "s.toml", "t.csv", "-o", "again.csv"]);
    assert_eq!(
        folder.read("again.csv").unwrap(),
        "day\n05/01/2024\n03/04/2024\n"
    );
    let explained = folder
        .command(&["explain", "s.toml"])
        .output()
        .unwrap()
        .stdout;
    assert!(explained.starts_with(b"1. Read day of t as dates with the day first.\n2. Sort t"));
}

#[test]
fn each_outcome_has_its_exit_status() {
    let folder = Folder::with(DAYS);
    let (status, report) = folder.reins(&["ask", "Sort t by height ascending.", "t.csv", "--yes"]);
    assert_eq!(
        (status, report["status"].as_str()),
        (3, Some("unsupported"))
    );
    let (status, report) = folder.reins(&["ask", "Sort t by day", "absent.csv"]);
    assert_eq!((status, report["status"].as_str()), (1, Some("error")));
    assert_eq!(folder.reins(&["ask"]).0, 2);
}

#[test]
fn a_script_is_never_saved_over_data() {
    let folder = Folder::with(DAYS);
    assert_eq!(
        folder
            .reins(&[
                "ask",
                "Sort t by day ascending.",
                "t.csv",
                "--yes",
                "--save",
                "t.csv"
            ])
            .0,
        1
    );
    assert_eq!(folder.read("t.csv").unwrap(), DAYS[0].1);
}

#[test]
fn another_programs_key_is_not_sent() {
    let (folder, listener) = (
        Folder::with(DAYS),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let variables = [
        ("REINS_MODEL", "m"),
        ("REINS_BASE_URL", &url),
        ("OPENAI_API_KEY", "ambient"),
        ("OPENAI_ORG_ID", "ambient"),
    ];
    let mut reins = folder
        .command(&["ask", "tidy", "t.csv", "--model-only"])
        .envs(variables)
        .spawn()
        .unwrap();
    let lines = BufReader::new(listener.accept().unwrap().0)
        .lines()
        .map(Result::unwrap);
    let head: String = lines.take_while(|line| !line.is_empty()).collect();
    let _ = reins.kill();
    reins.wait().unwrap();
    assert!(
        head.starts_with("POST /v1/chat/completions") && !head.contains("ambient"),
        "{head}"
    );
}

#[test]
fn the_lines_of_a_cell_are_its_pieces_before_its_words_are() {
    let diets = "who,diet\nIda,\"Vegan\nNo nuts\"\nKai,\"No nuts\nNo gluten\"\n";
    let folder = Folder::with(&[("in.csv", diets)]);
    let mut command = folder.command(&["ask", "split diet into rows", "in.csv", "--yes"]);
    assert_eq!(
        String::from_utf8(command.output().unwrap().stdout).unwrap(),
        "who,diet\nIda,Vegan\nIda,No nuts\nKai,No nuts\nKai,No gluten\n"
    );
}

#[test]
fn the_smallest_of_numbers_with_an_odd_cell_is_never_found_by_the_alphabet() {
    for odd in ["#DIV/0!", "about 50"] {
        let text = format!("who,amount\na,100\nb,25\nc,{odd}\nd,9\ne,40\n");
        let folder = Folder::with(&[("t.csv", &text)]);
        let ask = ["ask", "Summarise t: the smallest amount as least.", "t.csv"];
        let output = folder.command(&ask).arg("--yes").output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), "least\n9\n");
    }
}
