//! The repairs that are offered.

use super::*;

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

#[test]
fn a_repair_names_the_check_in_its_way() {
    let trial = trial(
        &[("t", "a,n / 5,1 / 6,2")],
        "Add a column b to t, computed as a + n.",
        &[
            "In t, it must always hold that b = a * n.",
            "In t, b must be at most 10.",
        ],
    );
    let findings = trial.findings();
    let repair = &repairs(&trial.history(), &findings, 0, &|| true)[0];
    assert_eq!(repair.text, "Compute it as the check says");
    let in_way = repair.breaks(&findings);
    assert_eq!(in_way[0].sentence.text, "In t, b must be at most 10.");
}

#[test]
fn the_check_can_be_changed_or_dropped() {
    let trial = trial(
        &[("t", "qty / 2 / 4 / 9")],
        "Keep the rows of t where qty is above 3.",
        &["In t, qty must be above 5."],
    );
    let offers = concessions(&trial.history(), &trial.findings()[0]);
    let checks = |repair: &Repair| {
        repair
            .script
            .checks
            .iter()
            .map(|check| check.sentence().text)
            .collect_vec()
    };
    assert_eq!(
        offers.iter().map(checks).collect_vec(),
        [vec!["In t, qty must be above 3."], vec![]]
    );
    assert!(
        offers
            .iter()
            .all(|repair| repair.script.steps == trial.script.steps)
    );
}
