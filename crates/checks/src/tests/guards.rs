//! The checks that need no words, and what counts as evidence.

use super::*;

const PEOPLE: &str = "name,town,paid / Ann,Leeds,5 / Bo,York,5 / Cy,leeds,7 / Di,Hull,9";

fn warnings(cells: &str, steps: &str) -> Vec<(String, Option<usize>)> {
    let findings = trial(&[("t", cells)], steps, &[]).findings().into_iter();
    let broken = findings.filter(|finding| finding.status == Status::Warn);
    broken
        .map(|finding| (finding.sentence.text, finding.step))
        .collect()
}

#[test]
fn a_column_overwritten_with_one_value_warns() {
    let steps = "Sort t by name.\nSet town of t to \"Leeds\".";
    let warning = "In t, town should keep more than one value.".to_owned();
    assert_eq!(warnings(PEOPLE, steps), [(warning, Some(2))]);
    assert_eq!(
        warnings(
            "town / Leeds / LEEDS / leeds",
            "Change town of t to title case."
        ),
        []
    );
}

#[test]
fn wiping_most_cells_warns_and_clearing_a_few_does_not() {
    let clear = |name| format!("Set town of t to \"\", only where {name}.");
    assert_eq!(warnings(PEOPLE, &clear("paid is 9")), []);
    let found = warnings(PEOPLE, &clear("paid is below 9"));
    assert!(
        found.contains(&("In t, town should lose no value.".to_owned(), Some(1))),
        "{found:?}"
    );
}

#[test]
fn a_pivot_that_picks_one_of_several_values_warns_and_is_repaired() {
    let steps = "Pivot t with a row for each k, a column for each m, holding the first v.";
    assert_eq!(warnings("k,m,v / a,x,1 / a,y,2", steps), []);
    let trial = trial(&[("t", "k,m,v / a,x,1 / a,x,1 / b,y,2")], steps, &[]);
    let finding = &trial.findings()[0];
    assert_eq!((finding.status, finding.step), (Status::Warn, Some(1)));
    assert!(finding.detail.starts_with("It leaves out 1 value of v"));
    assert_eq!(trial.repairs(0)[0].0, "Add the values up");
}

#[test]
fn only_a_claim_that_could_have_failed_passes() {
    let mut trial = trial(
        &[("t", PEOPLE)],
        "Keep the rows of t where paid is above 5.",
        &[
            "In t, paid must be above 5.",
            "In t, name must be unique.",
            "In t, you must see for yourself whether \"it is tidy\".",
        ],
    );
    trial.script.checks[0].restates = true;
    let statuses = trial.findings().into_iter().map(|finding| finding.status);
    assert_eq!(
        statuses.collect_vec(),
        [
            Status::Guard,
            Status::Pass,
            Status::Unchecked,
            Status::Guard
        ]
    );
}

#[test]
fn the_top_rows_are_compared_with_those_at_the_start() {
    let status = |steps| {
        let check = "In t, paid must have the 3 highest values that it had in t at the start.";
        trial(&[("t", PEOPLE)], steps, &[check]).findings()[0].status
    };
    assert_eq!(status("Keep the last 3 rows of t."), Status::Pass);
    assert_eq!(
        status("Keep the first 3 rows of t.\nSort t by paid descending."),
        Status::Fail
    );
}
