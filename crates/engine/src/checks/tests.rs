use itertools::Itertools;
use reins_script::{Check, Script};

use super::*;
use crate::{Table, run};

/// Rows are separated by ` / `, and cells by commas.
fn table(text: &str) -> Table {
    let rows = text
        .split(" / ")
        .map(|row| row.split(',').collect_vec())
        .collect_vec();
    Table::from_rows(&rows[0], &rows[1..])
}

struct Trial {
    script: Script,
    start: Tables,
    run: Run,
}

fn trial(tables: &[(&str, &str)], steps: &str, checks: &[&str]) -> Trial {
    let start: Tables = tables
        .iter()
        .map(|(name, text)| (*name, table(text)))
        .collect();
    let checks = checks
        .iter()
        .map(|text| Check::parse(text).unwrap())
        .collect();
    let script = Script {
        checks,
        ..Script::parse(steps).unwrap()
    };
    let run = run(&script, &start).unwrap();
    Trial { script, start, run }
}

impl Trial {
    fn history(&self) -> History<'_> {
        History::new(&self.script, &self.start, &self.run)
    }

    fn findings(&self) -> Vec<Finding> {
        self.history().examine(Depth::EveryStep, None)
    }

    fn repairs(&self, index: usize) -> Vec<(String, Option<String>)> {
        let repairs = repairs(&self.history(), &self.findings(), index, &|| true);
        assert!(
            repairs
                .iter()
                .all(|repair| repair.script.checks == self.script.checks)
        );
        repairs
            .into_iter()
            .map(|repair| (repair.text, repair.loss))
            .collect()
    }
}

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
fn a_check_that_saw_no_rows_points_at_the_step_that_emptied_the_table() {
    let steps = "Sort t by amount.\nKeep the rows of t where amount > 9.\nSort t by amount.";
    let findings = trial(
        &[("t", "amount / 2 / 1")],
        steps,
        &["In t, amount must be above 0."],
    )
    .findings();
    let found = findings
        .iter()
        .map(|finding| (finding.status, finding.step))
        .collect_vec();
    assert_eq!(
        found,
        [(Status::Unchecked, Some(2)), (Status::Warn, Some(2))]
    );
    assert_eq!(
        findings[0].detail,
        "Nothing was checked: step 2 left nothing to check."
    );
}

fn approximate_amounts() -> Trial {
    let steps = "Sort t by qty descending.\n\
        Convert amount of t to numbers, leaving blank those that do not convert.\n\
        Add a column price to t, computed as amount / qty.\nSort t by qty.";
    trial(
        &[("t", "amount,qty / 10,2 / ~50,5 / 30,3")],
        steps,
        &["In t, price must never be blank."],
    )
}

#[test]
fn a_failure_is_told_from_those_that_inherit_it() {
    let trial = approximate_amounts();
    let findings = trial.findings();
    assert_eq!(
        findings[0].account(),
        "1 of 3 rows breaks it: row 3 (blank). It is inherited from step 2."
    );
    let cause = &findings[findings[0].cause.unwrap()];
    assert_eq!(cause.sentence.text, "In t, amount should lose no value.");
    let chart = trial.history().chart(&findings);
    let marks = chart
        .marks
        .iter()
        .filter(|mark| mark.writes && mark.state.is_some());
    let marks = marks.map(|mark| {
        (
            mark.step,
            chart.columns[mark.column].name.as_deref().unwrap(),
            mark.state.unwrap(),
        )
    });
    assert_eq!(
        marks.collect_vec(),
        [(2, "amount", State::Arises), (3, "price", State::Inherits)]
    );
    assert_eq!(
        trial.repairs(0)[0],
        (
            "Strip the signs and units around the numbers".to_owned(),
            None
        )
    );
}

#[test]
fn a_row_is_traced_through_an_append_that_leaves_some_out() {
    let trial = trial(
        &[("a", "n / 1 / 2"), ("b", "n / 3 / 4")],
        "Append a and b, only where n > 2, as a new table both",
        &[],
    );
    assert_eq!(
        traced(&trial, "both", 1, "n"),
        ["0 b:1 n=4", "1 both:1 n=4"]
    );
}

#[test]
fn a_failure_is_followed_into_the_reference_of_a_fuzzy_join() {
    let tables = [("a", "name / Acme Ltd"), ("b", "firm,staff / Acme,-3")];
    let steps = "Match a to the most similar row of b on name matching firm, as a new table both";
    let trial = trial(&tables, steps, &["In both, staff must be above 0."]);
    let first = &trial.findings()[0].stages[0];
    assert_eq!((first.step, first.table.as_str()), (0, "b"));
}

fn traced(trial: &Trial, table: &str, row: usize, column: &str) -> Vec<String> {
    let trace = trial
        .history()
        .trace(usize::MAX, table, row, &[column.to_owned()])
        .unwrap();
    let line = |row: &trace::TracedRow| {
        let cells = row
            .cells
            .iter()
            .filter(|cell| cell.used)
            .map(|cell| format!("{}={}", cell.column, cell.value));
        format!(
            "{} {}:{} {}",
            row.step,
            row.table,
            row.row,
            cells.format(" ")
        )
    };
    trace.rows.iter().map(line).collect()
}

#[test]
fn a_cell_is_followed_back_through_sorts_and_formulas() {
    assert_eq!(
        traced(&approximate_amounts(), "t", 2, "price"),
        [
            "0 t:1 amount=~50 qty=5",
            "1 t:0 amount=~50 qty=5",
            "2 t:0 amount= qty=5",
            "3 t:0 price=",
            "4 t:2 price="
        ]
    );
}

#[test]
fn a_cell_is_followed_back_through_a_summary_a_join_and_an_append() {
    let tables = [
        ("a", "id / 1"),
        ("b", "id / 2 / 1"),
        ("c", "id,fee / 2,7 / 1,5"),
    ];
    let steps = "Append a and b, as a new table all.\nJoin all with c on id, as a new table j.\n\
        Summarise j for each id: the sum of fee as fees, as a new table s.";
    let lines = traced(&trial(&tables, steps, &[]), "s", 0, "fees");
    let sources = lines
        .iter()
        .filter(|line| line.starts_with('0'))
        .collect_vec();
    assert_eq!(sources, ["0 a:0 ", "0 b:1 ", "0 c:1 fee=5"]);
}

#[test]
fn a_join_that_repeats_rows_breaks_the_count_and_the_total() {
    let tables = [
        ("o", "key,sum / A,10 / ,5"),
        ("c", "key,tag / A,x / A,y / ,z"),
    ];
    let checks = [
        "In j, the total of sum must be that of sum in o at the start.",
        "In j, there must be as many rows as o had at the start.",
    ];
    let trial = trial(
        &tables,
        "Sort o by sum.\nJoin o with c on key, as a new table j.",
        &checks,
    );
    let accounts = trial.findings().iter().map(Finding::account).collect_vec();
    assert_eq!(
        accounts,
        [
            "The total is 25, not 15. It first arises at step 2.",
            "The number of rows is 3, not 2. It first arises at step 2.",
            "2 of 3 rows break it: row 2 and row 3. It first arises at step 2."
        ]
    );
    assert_eq!(
        trial.repairs(2),
        [(
            "Take the first match alone".to_owned(),
            Some("leaves out 1 matching row".to_owned())
        )]
    );
}

#[test]
fn common_faults_are_blamed_on_their_step_and_repaired_without_loss() {
    let cases = [
        (
            "a,n / 7,1 / 123,2",
            r#"Pad a of t to 4 characters with "0" on the left."#,
            "a must have exactly 5 characters",
            "Pad to 5 characters",
        ),
        (
            "a,n / 29,1 / 30,2",
            r#"Band a of t as g: "young" below 30; "old" above 30."#,
            "g must never be blank",
            "Count 30 as young",
        ),
        (
            "a,n / ab,1 / Cd,2",
            "Change a of t to title case.",
            "a must be in upper case",
            "Use upper case",
        ),
        (
            "a,n / 1.2345,1",
            "Round a of t to 3 places.",
            "a must have at most 2 decimal places",
            "Round to 2 places",
        ),
        (
            "a,n / 5,1 / 6,2",
            "Add a column b to t, computed as a + n.",
            "it must always hold that b = a * n",
            "Compute it as the check says",
        ),
    ];
    for (cells, step, rule, repair) in cases {
        let trial = trial(
            &[("t", cells)],
            &format!("Sort t by n descending.\n{step}\nSort t by n."),
            &[&format!("In t, {rule}")],
        );
        assert_eq!(trial.findings()[0].step, Some(2), "{rule}");
        assert_eq!(trial.repairs(0)[0], (repair.to_owned(), None));
    }
}

#[test]
fn banding_the_wrong_column_is_repaired_before_anything_lossy() {
    let steps = "Add a column share to t, computed as amount / MAX(amount).\n\
        Band amount of t as size: \"low\" from 0 below 0.5; \"high\" from 0.5 up to 1.";
    let repairs = trial(
        &[("t", "amount / 1 / 80 / 20")],
        steps,
        &["In t, size must never be blank."],
    )
    .repairs(0);
    assert_eq!(repairs[0], ("Band share, not amount".to_owned(), None));
    assert!(
        repairs.len() > 1 && repairs[1..].iter().all(|(_, loss)| loss.is_some()),
        "{repairs:?}"
    );
}

#[test]
fn repairs_that_drop_blank_or_clamp_say_so() {
    let repairs = trial(
        &[("t", "a / 1 / 9")],
        "Sort t by a.",
        &["In t, a must be at most 5."],
    )
    .repairs(0);
    let losses = repairs
        .iter()
        .map(|(_, loss)| loss.as_deref().unwrap())
        .collect_vec();
    assert_eq!(
        losses,
        [
            "removes 1 row",
            "blanks 1 cell",
            "changes values to make them fit"
        ]
    );
}

#[test]
fn a_fault_in_the_file_is_blamed_on_no_step() {
    let finding = &trial(
        &[("t", "a,b / 1,x / 1,y")],
        "Change b of t to upper case.",
        &["In t, a must be unique."],
    )
    .findings()[0];
    assert_eq!(
        (finding.step, finding.stages[0].state),
        (None, State::Arises)
    );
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
    assert_eq!(trial.findings()[0].status, Status::Pass);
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
fn a_check_with_two_causes_is_repaired_one_cause_at_a_time() {
    let steps = "Convert a of t to numbers, leaving blank those that do not convert.\n\
        Add a column share to t, computed as a / MAX(a).\n\
        Band a of t as size: \"low\" from 0 below 0.5; \"high\" from 0.5 up to 1.";
    let trial = trial(
        &[("t", "a / 80 / ~50 / 20")],
        steps,
        &["In t, size must never be blank."],
    );
    let findings = trial.findings();
    let blamed = findings.iter().map(|finding| {
        (
            finding.check.columns()[0],
            finding.step.unwrap(),
            finding.cause,
        )
    });
    assert_eq!(
        blamed.collect_vec(),
        [
            ("size", 3, None),
            ("a", 1, None),
            ("share", 1, Some(1)),
            ("size", 3, None)
        ]
    );
    let repair = &repairs(&trial.history(), &findings, 0, &|| true)[0];
    assert_eq!(
        (repair.text.as_str(), repair.rows_left(&findings[0])),
        ("Band share, not a", 1)
    );
}
