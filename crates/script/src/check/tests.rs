use itertools::Itertools;

use super::*;
use crate::{Script, Step};

const WRITTEN: &[&str] = &[
    "In orders, amount must hold whole numbers.",
    "In orders, [zip code] should have exactly 5 characters.",
    "In orders, email must be in lower case.",
    r#"In orders, placed must be written as "YYYY-MM-DD"."#,
    "In orders, qty must be at least 1, and below 100.",
    r#"In orders, placed must be at most "2024-12-31", only where status is "paid"."#,
    "In orders, the rows must be in order of city ascending, then qty descending within each shop.",
    "In orders, id must never be blank.",
    "In orders, shop and id must be unique.",
    "In orders, the rows must all differ.",
    r#"In orders, status must never be "void" or "test", in any letter case."#,
    r#"In orders, amount must never contain "$"."#,
    r#"In orders, size must be one of "S", "M", "L"."#,
    "In orders, it must always hold that total is qty * price.",
    "In orders, the number of rows should be exactly 10.",
    "In joined, there must be as many rows as orders had at the start.",
    "In summary, the total of sales must be that of amount in orders at the start.",
    "In orders, amount must add up to the total in its file.",
    "In orders, every customer must be found in id of customers.",
    r#"In orders, city and country must fit the words "the city is in the country"."#,
    "In orders, amount should lose no value.",
    "In joined, a join should repeat no row.",
    "In best, score must have the 5 highest values that it had in results at the start.",
    "In orders, status should keep more than one value.",
    "In wide, a pivot should leave out no value.",
    r#"In orders, you must see for yourself whether "it looks right"."#,
];

fn checks() -> Vec<Check> {
    WRITTEN
        .iter()
        .map(|text| Check::parse(text).unwrap_or_else(|p| panic!("{text}: {p}")))
        .collect()
}

#[test]
fn every_kind_reads_and_writes_its_sentence() {
    let texts: Vec<String> = checks().iter().map(|check| check.sentence().text).collect();
    assert_eq!(texts, WRITTEN);
    let kinds = checks()
        .iter()
        .map(|check| std::mem::discriminant(&check.rule))
        .unique()
        .count();
    assert_eq!(kinds, kinds::DEFINITIONS.len());
}

#[test]
fn the_forms_for_a_model_are_sentences_of_their_kind() {
    for (kind, definition) in kinds::DEFINITIONS {
        for form in definition.forms {
            let sentence = form.split(" (").next().unwrap();
            let check = Check::parse(sentence).unwrap_or_else(|p| panic!("{sentence}: {p}"));
            assert_eq!(serde_json::to_value(check).unwrap()["kind"], *kind);
        }
    }
}

#[test]
fn checks_survive_the_script_file() {
    let mut script = Script {
        checks: checks(),
        ..Script::default()
    };
    script.checks[0].asked = Some("whole amounts".to_owned());
    script.checks[1].off = true;
    assert_eq!(
        Script::from_toml(&script.to_toml().unwrap()).unwrap(),
        script
    );
}

#[test]
fn a_misspelled_field_is_refused() {
    let file = "format = 1\n[[checks]]\ntable = 't'\nkind = 'present'\ncolumn = 'a'\nwran = true";
    assert!(
        Script::from_toml(file)
            .unwrap_err()
            .message
            .contains("wran")
    );
}

#[test]
fn a_half_sentence_says_what_comes_next() {
    let problem = Check::parse("In orders, amount must never").unwrap_err();
    assert!(problem.message.contains("“be”"), "{problem}");
}

#[test]
fn a_requests_checks_follow_an_edit_of_their_step_and_typed_ones_stay() {
    let follow = |steps: &str, new: Option<&str>| {
        let mut script = Script::parse(steps).unwrap();
        let asked = |text: &str| Check {
            asked: Some("the big ones, by name".to_owned()),
            ..Check::parse(text).unwrap()
        };
        script.checks = vec![
            asked("In t, qty must be above 5."),
            asked("In t, the rows must be in order of name ascending."),
            Check::parse("In t, qty must never be blank.").unwrap(),
        ];
        let old = script.steps.remove(0);
        script
            .steps
            .splice(..0, new.map(|text| Step::parse(text).unwrap()));
        script.follow_edit(&old, new.map(|_| 0));
        let sentences = script.checks.iter().map(|check| check.sentence().text);
        sentences.skip(1).collect_vec()
    };
    let steps = "Keep the rows of t where qty is above 5.\nSort t by name.";
    let typed = "In t, qty must never be blank.";
    let lower = Some("Keep the rows of t where qty is above 3.");
    assert_eq!(follow(steps, lower), [typed, "In t, qty must be above 3."]);
    assert_eq!(follow(steps, None), [typed]);
    let then_changed = format!("{steps}\nRound qty of t to 0 places.");
    assert_eq!(follow(&then_changed, lower), [typed]);
}
