//! Following a failure or a cell back through the steps.

use super::*;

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
