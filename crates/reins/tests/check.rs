use crate::Folder;

const WRONG: (&str, &str) = ("out.csv", "id,amount\n1,10\n1,~50\n3,7\n");

#[test]
fn a_file_is_checked_against_words_and_the_checks_run_again() {
    let folder = Folder::with(&[WRONG, ("next.csv", "id,amount\n1,10\n")]);
    let words = "Amount must be a number. The id is unique. It is for Tuesday.";
    let (status, report) = folder.reins(&[
        "check",
        "out.csv",
        "--expect",
        words,
        "--save",
        "checks.toml",
    ]);
    assert_eq!((status, &report["status"]), (4, &"done".into()));
    assert_eq!(
        report["checks"][0]["detail"],
        "1 of 3 rows breaks it: row 2 (“~50”)."
    );
    assert_eq!(report["checks"][1]["columns"][0], "id");
    assert_eq!(report["checks"][2]["status"], "unchecked");
    assert!(report["checks"][2].to_string().contains("for Tuesday"));
    folder.done(&["run", "checks.toml", "next.csv"]);
    assert_eq!(folder.reins(&["run", "checks.toml", "out.csv"]).0, 4);
}

#[test]
fn words_that_give_no_check_are_not_a_pass() {
    let (status, report) =
        Folder::with(&[WRONG]).reins(&["check", "out.csv", "--expect", "it looks good"]);
    assert_eq!((status, &report["status"]), (3, &"unsupported".into()));
}

#[test]
fn a_failed_check_names_its_step_and_the_output_is_still_written() {
    let script = "format = 1\n[[steps]]\nop = 'convert'\ntables = ['out']\ncolumns = ['amount']\nunconverted = 'blank'\n\
        [[checks]]\ntable = 'out'\nkind = 'present'\ncolumn = 'amount'\n";
    let folder = Folder::with(&[WRONG, ("s.toml", script)]);
    let (status, report) = folder.reins(&["run", "s.toml", "out.csv", "-o", "result.csv"]);
    assert_eq!(
        (
            status,
            &report["checks"][0]["step"],
            &report["checks"][1]["status"]
        ),
        (4, &1.into(), &"warn".into())
    );
    assert_eq!(
        folder.read("result.csv").unwrap(),
        "id,amount\n1,10\n1,\n3,7\n"
    );
}
