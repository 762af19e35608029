use reins_execution::{Effect, run};
use reins_script::Script;
use reins_table::{Table, Tables};

fn table(name: &str, cells: &[&str]) -> Table {
    Table::from_rows(
        &[name],
        &cells.iter().map(|cell| [*cell]).collect::<Vec<_>>(),
    )
}

fn last_column(script: &Script, own: &[&str], others: &[&str]) -> (Vec<String>, Effect) {
    let tables: Tables = [("a", table("x", own)), ("b", table("y", others))]
        .into_iter()
        .collect();
    let run = run(script, &tables).unwrap();
    let rows = run.final_table().unwrap().1.to_rows();
    (
        rows.into_iter().map(|mut row| row.pop().unwrap()).collect(),
        run.steps[0].effects[0].clone(),
    )
}

fn matched(own: &[&str], others: &[&str]) -> Vec<String> {
    last_column(
        &Script::parse("Match a to the most similar row of b on x matching y.").unwrap(),
        own,
        others,
    )
    .0
}

#[test]
fn copes_with_the_ways_names_differ() {
    for (typed, meant) in [
        ("Gideon Parkhrust", "Gideon Parkhurst"),
        ("ZOE  MULLER", "Zoë Müller"),
        ("Okafor, Marta", "Marta Okafor"),
        ("Bill Harris", "William Harris"),
        ("P. Raman", "Priya Raman"),
        ("Dept of Health", "Department of Health"),
        ("WHO", "World Health Organization"),
        ("Harbor View", "Harborview"),
        ("Acme", "Acme Inc."),
        ("12 Mill St", "12 Mill Street"),
        ("Иван Петровв", "Иван Петров"),
    ] {
        assert_eq!(matched(&[typed], &["Noor Haddad", meant]), [meant]);
    }
}

#[test]
fn prefers_no_match_to_a_wrong_one() {
    for (typed, other) in [
        ("Room 101", "Room 102"),
        (
            "Annual report of the harbour board 2019",
            "Annual report of the harbour board 2018",
        ),
        ("Version 1.5", "Version 5.1"),
        ("Henry VII", "Henry VIII"),
        ("North Korea", "South Korea"),
        ("Jane Smith", "John Smith"),
        ("Smith", "John Smith"),
        ("Austria", "Australia"),
        ("C++", "C#"),
        ("张伟", "章伟"),
        ("", ""),
        ("?", "!"),
    ] {
        assert_eq!(matched(&[typed], &[other]), [""], "{typed}");
    }
    assert_eq!(matched(&["J. Smith"], &["John Smith", "Jane Smith"]), [""]);
    assert_eq!(matched(&["Ann"], &[]), [""]);
}

#[test]
fn a_match_with_namesakes_is_reviewed() {
    let script = Script::parse("Match a to the most similar row of b on x matching y.").unwrap();
    let (_, effect) = last_column(
        &script,
        &["Sam Patel"],
        &["Sam Patel", "Bo Lind", "Sam Patel"],
    );
    assert!(
        effect.doubtful[0]
            .reason
            .as_ref()
            .unwrap()
            .contains("2 rows")
    );
}

#[test]
fn decisions_settle_doubtful_pairs() {
    let (own, others) = (["Berlim", "Ann Lee"], ["Berlin", "Anne Lee"]);
    let mut script = Script::parse("Match a to the most similar row of b on x matching y, accepting the pairs in same, rejecting the pairs in different.").unwrap();
    script
        .lists
        .extend([("same".into(), vec![]), ("different".into(), vec![])]);
    let (cells, effect) = last_column(&script, &own, &others);
    assert_eq!(
        (cells, effect.doubtful.len()),
        (vec![String::new(), "Anne Lee".into()], 2)
    );
    script
        .lists
        .insert("same".into(), vec![("Berlim".into(), "Berlin".into())]);
    script.lists.insert(
        "different".into(),
        vec![("Ann Lee".into(), "Anne Lee".into())],
    );
    let (cells, effect) = last_column(&script, &own, &others);
    assert_eq!(
        (cells, effect.doubtful.len()),
        (vec!["Berlin".into(), String::new()], 0)
    );
}

#[test]
fn dedupe_keeps_the_first_of_each_and_every_blank() {
    let script = Script::parse("Remove near duplicates from a, comparing the column x.").unwrap();
    let own = [
        "Marta Okafor",
        "",
        "Unit 1",
        "okafor, marta",
        "Unit 2",
        "",
        "Marta Okafr",
        "Unit 1",
    ];
    assert_eq!(
        last_column(&script, &own, &[]).0,
        ["Marta Okafor", "", "Unit 1", "Unit 2", ""]
    );
}
