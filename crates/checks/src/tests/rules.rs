//! Which rows each kind of check finds.

use super::*;

#[test]
fn each_rule_finds_its_rows() {
    let cases: &[(&str, &str, &[u32])] = &[
        ("a / 1 / ~50 /  / N/A", "a must hold numbers", &[1, 3]),
        ("a / 1 / N/A", "a must hold numbers", &[1]),
        ("a / 1 / 2.5 / 3.0", "a must hold whole numbers", &[1]),
        (
            "a / 2019-02-28 / 2019-02-30 / 25/06/2024",
            "a must hold dates",
            &[1],
        ),
        ("a / 03/04/2024 / 05/06/2024", "a must hold dates", &[]),
        ("a / ab / aB / 12", "a must be in lower case", &[1]),
        (
            "a / Ann McCoy / ann Lee / BO LI / Al",
            "a must start each word with a capital",
            &[1, 2],
        ),
        (
            "a / Oslo / Oslo / OSLO / Rome",
            "a must spell each value one way",
            &[2],
        ),
        (
            "a / 00123 / 123 / ",
            "a must have exactly 5 characters",
            &[1],
        ),
        (
            "a / 1.50 / 1.5 / 2",
            "a must show exactly 2 decimal places",
            &[1, 2],
        ),
        (
            "a / 1.50 / 1.505 / 2",
            "a must have at most 2 decimal places",
            &[1],
        ),
        (
            "a / 2024-01-05 / 2024-1-5 / 05/01/2024",
            r#"a must be written as "YYYY-MM-DD""#,
            &[1, 2],
        ),
        ("a / 09:00 / 9:00", r#"a must be written as "HH:MM""#, &[1]),
        (
            "a / AB-12 / ab-12 / AB-123",
            r###"a must have the shape "AA-##""###,
            &[1, 2],
        ),
        (
            "a / 1 / 7 /  / $9 / x",
            "a must be at least 1, and at most 5",
            &[1, 3],
        ),
        (
            "a / 2024-01-05 / soon / 2025-01-01",
            r#"a must be below "2025-01-01""#,
            &[2],
        ),
        ("a / 1 /  / 3 / 2", "the rows must be in order of a", &[3]),
        (
            "a,b / x,2 / x,3 / y,1",
            "the rows must be in order of a, then b descending",
            &[1],
        ),
        ("a / 1 /  / N/A", "a must never be blank", &[1, 2]),
        ("a / 1 / 2 / 1 /  / ", "a must be unique", &[0, 2]),
        ("a,b / 1,x / 1,y / 1,x", "the rows must all differ", &[0, 2]),
        ("a / 9999.0 / 3", r#"a must never be "9999""#, &[0]),
        (
            "a / Void  / ok",
            r#"a must never be "void", in any letter case"#,
            &[0],
        ),
        ("a / $1 / 2", r#"a must never contain "$""#, &[0]),
        ("a / S / s / ", r#"a must be one of "S", "M""#, &[1]),
        (
            "a,b / 1,2 / 3,2 / ,2",
            "it must always hold that a < b",
            &[1],
        ),
        (
            "a,b / x, / y,",
            r#"b must never be blank, only where a is "y""#,
            &[1],
        ),
        (
            "a,b / 1,2 / 2,3 / ,4",
            "every a must be found in b of t",
            &[0],
        ),
    ];
    for (cells, rule, rows) in cases {
        let finding = &trial(&[("t", cells)], "", &[&format!("In t, {rule}")]).findings()[0];
        let stage = finding
            .stages
            .last()
            .unwrap_or_else(|| panic!("{rule}: {}", finding.detail));
        assert_eq!(&*stage.rows, *rows, "{rule} on {cells}");
        assert_eq!(
            finding.status,
            if rows.is_empty() {
                Status::Pass
            } else {
                Status::Fail
            },
            "{rule}"
        );
    }
}

#[test]
fn a_missing_column_fails_and_a_stored_twin_switches_an_automatic_check_off() {
    let mut trial = approximate_amounts();
    trial.script.checks = vec![
        Check {
            off: true,
            ..Check::parse("In t, amount should lose no value.").unwrap()
        },
        Check::parse("In t, cost must be above 0.").unwrap(),
    ];
    let statuses = trial
        .findings()
        .iter()
        .map(|finding| finding.status)
        .collect_vec();
    assert_eq!(statuses, [Status::Unchecked, Status::Fail, Status::Warn]);
}

#[test]
fn free_words_are_judged_over_different_values_and_only_with_a_model() {
    let trial = trial(
        &[("t", "city / Oslo / Blue / Oslo / Blue / ")],
        "",
        &[r#"In t, city must fit the words "is a city"."#],
    );
    assert_eq!(trial.findings()[0].status, Status::Unchecked);
    let judge = |_: &str, _: &[String], rows: &[Vec<String>]| {
        Ok(rows.iter().map(|row| row[0] == "Oslo").collect())
    };
    let finding = &trial.history().examine(Depth::Result, Some(&judge))[0];
    assert!(
        finding
            .detail
            .starts_with("The model judged 2 of 2 different values. 2 of 5 rows"),
        "{}",
        finding.detail
    );
}

#[test]
fn edge_cases_find_a_gap_that_the_real_rows_miss() {
    let trial = trial(
        &[("t", "age / 20 / 50")],
        r#"Band age of t as g: "young" below 30; "old" above 30."#,
        &[],
    );
    assert_eq!(trial.findings()[0].status, Status::Guard);
    let tables = edge_cases(&trial.script, &trial.start, &trial.run);
    let tried = run(&trial.script, &tables).unwrap();
    let finding = &examine(&trial.script, &tables, &tried, None)[0];
    let cases = tables.get("t").unwrap().column("test_case").unwrap();
    let failing = finding
        .stages
        .last()
        .unwrap()
        .rows
        .iter()
        .map(|row| cases.cell(*row as usize))
        .collect_vec();
    assert_eq!(failing, ["age: exactly 30"]);
}

#[test]
fn a_decimal_comma_shows_decimal_places() {
    let start = Tables::from_iter([("t", Table::from_rows(&["a"], &[["12,5"], ["1,200"], ["7"]]))]);
    let mut script = Script::default();
    script
        .checks
        .push(Check::parse("In t, a must show exactly 0 decimal places").unwrap());
    let run = run(&script, &start).unwrap();
    let findings = Trial { script, start, run }.findings();
    assert_eq!(findings[0].stages.last().unwrap().failing, 1);
}
