//! A script goes on reading cells in the units and spellings that it was made on, or stops.

use crate::Folder;

const SUM: &str = "Summarise t: the sum of x as s";
const MONTHS: &str = "Add a column m to t, computed as MONTH(x)\nSummarise t: the sum of m as s";
const ABOVE: &str = "Keep the rows of t where x is above 3\nSummarise t: the number of rows as s";

/// The figure that the steps give for next month's cells, or the text of their question.
fn replay(steps: &str, [may, june]: [&str; 2], answers: &[&str]) -> String {
    let file = |cells: &str| {
        let row = |(at, cell)| format!("r{at};{cell}\n");
        let rows: String = cells.split('|').enumerate().map(row).collect();
        format!("id;x\n{rows}")
    };
    let folder = Folder::with(&[("t.csv", &file(may)), ("june.csv", &file(june))]);
    folder.done(&["ask", steps, "t.csv", "--yes", "--save", "s.toml"]);
    let run = ["run", "s.toml", "june.csv", "-o", "out.csv"];
    match folder.reins(&[&run, answers].concat()) {
        (0, _) => folder.read("out.csv").unwrap()[2..].trim().to_owned(),
        (3, report) => report["question"]["text"].as_str().unwrap().to_owned(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn what_converts_goes_through() {
    for (steps, cells, result) in [
        (SUM, ["5 kg|2 kg", "4 kg|500 g|3 kg"], "7.5"),
        (ABOVE, ["5 kg|2 kg", "4000 g|500 g"], "1"),
        (SUM, ["27:15|8:00", "7:30|8:15"], "15:45"),
        (SUM, ["7:30|8:15", "27:15|8:00"], "35:15"),
        (SUM, ["90 min|30 min", "1h 30m|2h 15m"], "225"),
        (SUM, ["£5.00|£2.50", "4.00|1.25"], "5.25"),
        (
            "Keep the rows of t where x is true\nSummarise t: the number of rows as s",
            ["Y|N", "Y|Y"],
            "2",
        ),
        (MONTHS, ["25/05/2024", "06/01/2024|07/01/2024"], "2"),
        (SUM, ["5.00|2.50", "£4.00|£1.25"], "5.25"),
    ] {
        assert_eq!(replay(steps, cells, &[]), result, "{cells:?}");
    }
}

#[test]
fn what_does_not_is_a_question() {
    for (cells, question, answered) in [
        (
            ["$5|$2", "€4|€1"],
            "x was in $, and in june.csv it is in €.",
            "5",
        ),
        (
            ["5 kg|2 kg", "4 l|1 l"],
            "x was in kg, and in june.csv it is in l.",
            "5",
        ),
        (["-800|-5", "-3.000|-5"], "“-3.000”", "-3005"),
        (["5|2", "400 g|1 g"], "x was plain", "401"),
        (["5 kg|2 kg", "400|1"], "holds “400” with no unit", "401"),
        (["5%|2%", "14|1"], "x was in percent", "15%"),
        (["5%|2%", "0.14|0.01"], "x was in percent", "15%"),
        (["5|2", "14%|1%"], "it is in percent", "15"),
        (
            ["5.00|2.00 CR", "4.00 CR|1.00 CR"],
            "“4.00 CR” in x",
            "-5.00",
        ),
    ] {
        let asked = replay(SUM, cells, &[]);
        assert!(asked.contains(question), "{cells:?}: {asked}");
        assert_eq!(replay(SUM, cells, &["--answer=1"]), answered, "{cells:?}");
    }
}

#[test]
fn a_percentage_says_nothing_of_the_decimal_mark() {
    let folder = Folder::with(&[
        ("t.csv", "id;vat;x\na;19%;800\nb;7%;5\n"),
        ("june.csv", "id;vat;x\na;19%;3.000\nb;7%;5\n"),
    ]);
    folder.done(&["ask", SUM, "t.csv", "--save", "s.toml"]);
    assert_eq!(folder.reins(&["run", "s.toml", "june.csv"]).0, 3);
}

#[test]
fn dates_that_have_turned_round_are_a_question() {
    let cells = ["25/05/2024", "06/01/2024|06/03/2024|06/11/2024"];
    assert!(replay(MONTHS, cells, &[]).contains("the same day of different months"));
    assert_eq!(replay(MONTHS, cells, &["--answer=1"]), "18");
    assert_eq!(replay(MONTHS, cells, &["--answer=2"]), "15");
}

#[test]
fn a_value_that_the_steps_look_for_is_missed_unless_it_was_rare() {
    let steps = "Remove the rows of t where x is \"void\"\nSummarise t: the number of rows as s";
    let june = "cancelled|paid|cancelled|paid|paid";
    assert!(replay(steps, ["void|void|paid", june], &[]).contains("no longer holds"));
    assert_eq!(replay(steps, ["void|paid|paid|paid|paid", june], &[]), "5");
}

#[test]
fn another_unit_under_the_name_or_a_second_column_of_that_name_is_a_question() {
    let folder = Folder::with(&[
        ("t.csv", "id,who,x\n,,(kg)\n1,Ana,1\n2,Bo,4\n3,Cy,5\n"),
        (
            "grams.csv",
            "id,who,x\n,,(g)\n1,Ana,1000\n2,Bo,4000\n3,Cy,500\n",
        ),
        ("twice.csv", "id,who,x,x\n1,Ana,1,100\n2,Bo,4,400\n"),
    ]);
    folder.done(&["ask", SUM, "t.csv", "--save", "s.toml"]);
    folder.done(&["run", "s.toml", "t.csv"]);
    assert_eq!(folder.reins(&["run", "s.toml", "grams.csv"]).0, 3);
    assert_eq!(folder.reins(&["run", "s.toml", "twice.csv"]).0, 3);
    folder.done(&[
        "run",
        "s.toml",
        "twice.csv",
        "--answer=second",
        "-o",
        "out.csv",
    ]);
    assert_eq!(folder.read("out.csv").unwrap(), "s\n500\n");
}
