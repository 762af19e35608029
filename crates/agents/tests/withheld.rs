//! With cells off, no cell's value is sent, wherever it has got to.

use reins_agents::{Answer, Context, Conversation, GivenNames, Model, Place, checks, reword};
use reins_checks::{Depth, History};
use reins_execution::run;
use reins_script::{Check, Script};
use reins_table::Tables;
use serde_json::json;

use crate::endpoint::{Canned, Endpoint, plan, says, settings, steps};
use crate::pipeline::{SORTED, sales, set, sort};
use crate::{proposal, question, result, tables};

const CELLS: [&str; 5] = ["Quimper", "Utrecht", "Zagreb", "7431", "9087"];

fn visits() -> Tables {
    tables(&[(
        "sales",
        "town|kind|price / Quimper|a|7431 / Utrecht|a|9087 / Zagreb|b|9087",
    )])
}

/// As the app makes it for a project that started from `visits` and ran a script.
fn private(ran: &Script, replies: impl IntoIterator<Item = Canned>) -> Endpoint {
    let mut endpoint = Endpoint::new(replies);
    let mut names = GivenNames::new("a secret");
    ["sales", "town", "kind", "price"]
        .iter()
        .for_each(|name| names.add(name));
    names.add_script(ran);
    let mut settings = settings(&format!("{}/v1", endpoint.origin));
    settings.send_values = false;
    endpoint.model = Model::new(settings).with_given_names(names);
    endpoint
}

#[track_caller]
fn take_clean(endpoint: &Endpoint) -> String {
    let sent = endpoint.take_sent();
    let stand_ins = stand_ins(&sent);
    let rest = stand_ins
        .iter()
        .fold(sent.to_lowercase(), |text, one| text.replace(one, ""));
    for cell in CELLS {
        assert!(!rest.contains(&cell.to_lowercase()), "{cell} is in {sent}");
    }
    assert!(sent.contains("## Tables") || sent.contains("## Columns"));
    sent
}

fn stand_ins(text: &str) -> Vec<String> {
    let all = text
        .match_indices("hidden_")
        .map(|(start, _)| &text[start..start + 18]);
    all.filter(|one| !one.contains(' '))
        .map(str::to_owned)
        .collect()
}

fn decline() -> Canned {
    says(json!({ "verdict": "decline", "text": "No." }))
}

#[test]
fn no_cell_is_sent_when_values_are_withheld() {
    let recode = json!({ "op": "recode", "tables": ["sales"], "columns": ["town"], "pairs": [{ "from": "a", "to": "b" }], "unlisted": "stop" });
    let pivot = json!({ "op": "pivot", "tables": ["sales"], "column": "town", "of": "rows" });
    let ambiguous_row = json!({ "op": "delete_row", "tables": ["sales"], "row": "price > 0" });
    let replies = [
        plan("sort"),
        steps(json!([recode, ambiguous_row])),
        steps(json!([pivot, sort("age")])),
        steps(json!([sort("price")])),
    ];
    let (endpoint, tables) = (
        Endpoint::new(replies).with(|settings| settings.send_values = false),
        sales(),
    );
    assert_eq!(
        result(Conversation::default().send(
            &endpoint.context(&tables),
            "sort it",
            &[set(0, "Quimper!")]
        )),
        SORTED
    );
    let sent = json!(endpoint.requests()).to_string();
    assert!(
        ["Quimper", "Utrecht", "Zagreb"]
            .iter()
            .all(|cell| !sent.contains(cell))
            && sent.contains("price")
    );
}

#[test]
fn cells_that_became_names_or_stand_in_sentences_are_not_sent() {
    for sentences in [
        "Pivot sales with a row for each kind, a column for each town, holding the sum of price",
        "Pivot sales with a row for each kind, a column for each price, holding the number of rows",
        "Transpose sales",
        "Use row 1 of sales as the header",
        "Divide sales by town into the family of tables area",
        "Turn the answers in town of sales, separated by \";\", into yes-or-no columns",
        "Transpose sales\nAdd a column Quimper_upper to sales, computed as UPPER(Quimper)",
        "Keep the rows of sales where town is \"Zagreb\" or price is 7431",
        "Recode the column town of sales: \"Quimper\" to \"Utrecht\"",
        "Set price to \"9087\" in the one row of sales where town is \"Quimper\"",
        "Summarise sales: the number of rows where town is \"Zagreb\" as Zagreb",
    ] {
        let (start, script) = (visits(), Script::parse(sentences).expect(sentences));
        let after = run(&script, &start).expect(sentences);
        let (name, table) = after.final_table().unwrap();
        let endpoint = private(&script, [decline(), decline(), decline()]);
        let has_run = Context {
            previous: Some(&script),
            current: Some(name),
            ..endpoint.context(&after.tables)
        };
        let is_waiting = Context {
            script: Some(&script),
            ..endpoint.context(&start)
        };
        for cx in [&has_run, &is_waiting] {
            Conversation::default().send(cx, "tidy it", &[]).unwrap();
        }
        checks::test_data(&has_run, "tidy it", table).unwrap_err();
        assert!(!stand_ins(&take_clean(&endpoint)).is_empty(), "{sentences}");
    }
}

#[test]
fn a_model_works_with_stand_ins_and_the_person_reads_the_real_names() {
    let pivot = "Pivot sales with a row for each kind, a column for each town, holding the sum of price, as a new table wide";
    let script = Script::parse(pivot).unwrap();
    let after = run(&script, &visits()).unwrap().tables;
    let look = private(&script, [decline()]);
    Conversation::default()
        .send(&look.context(&after), "go", &[])
        .unwrap();
    let hidden = stand_ins(&look.said(0, 1));
    let double = |column: &str| {
        steps(
            json!([{ "op": "add_column", "tables": ["wide"], "name": "twice", "formula": format!("{column} * 2") }]),
        )
    };
    let asks =
        json!({ "verdict": "question", "text": "Which?", "choices": [hidden[0], hidden[1]] });
    let endpoint = private(
        &script,
        [
            says(asks),
            plan("add_column"),
            double("nothing"),
            double(&hidden[1]),
        ],
    );
    let (cx, mut conversation) = (endpoint.context(&after), Conversation::default());
    assert_eq!(
        question(conversation.send(&cx, "double one", &[])).choices[1].text,
        "“Utrecht”"
    );
    assert_eq!(
        proposal(conversation.answer(&cx, Answer::Choice(1)))
            .script
            .sentences(),
        ["Add a column twice to wide, computed as Utrecht * 2, at the end."]
    );
    let sent = take_clean(&endpoint);
    assert!(
        sent.contains(&format!("Answer: {}", hidden[1])) && sent.contains("has no column nothing")
    );
}

#[test]
fn the_checks_of_a_pivot_are_asked_for_without_its_columns() {
    let pivot = json!({ "op": "pivot", "tables": ["sales"], "rows": ["kind"], "column": "town", "of": "rows", "into": "wide" });
    let endpoint = Endpoint::new([plan("pivot"), steps(json!([pivot]))])
        .with(|settings| settings.send_values = false);
    proposal(Conversation::default().send(&endpoint.context(&visits()), "spread it", &[]));
    assert!(take_clean(&endpoint).contains("You write checks"));
}

#[test]
fn a_failing_check_is_reported_without_its_values() {
    let start = visits();
    let script = Script {
        checks: vec![
            Check::parse(r#"In sales, town must be one of "Quimper", "Utrecht"."#).unwrap(),
        ],
        ..Script::parse("Keep the rows of sales where price > 7431").unwrap()
    };
    let done = run(&script, &start).unwrap();
    let history = History::new(&script, &start, &done);
    let endpoint = private(&script, [decline()]);
    let cx = Context {
        script: Some(&script),
        ..endpoint.context(&start)
    };
    checks::repairs(
        &cx,
        &history,
        &history.examine(Depth::Result, None),
        0,
        "mend it",
    )
    .unwrap();
    assert!(take_clean(&endpoint).contains("town must be one of"));
}

#[test]
fn earlier_requests_and_the_questions_of_reins_are_not_sent() {
    let start = tables(&[("sales", "town|price / Quimper|7431 / Utrecht|Zagreb")]);
    let endpoint = private(&Script::default(), [decline()]);
    let cx = Context {
        model_only: false,
        ..endpoint.context(&start)
    };
    let mut conversation = Conversation::default();
    proposal(conversation.send(
        &cx,
        r#"Keep the rows of sales where town is "Quimper""#,
        &[],
    ));
    let asked =
        question(conversation.send(&cx, "Convert the column price of sales to numbers", &[]));
    assert!(asked.text.contains("Zagreb"));
    conversation
        .answer(&cx, Answer::Text("use a zero there".into()))
        .unwrap();
    assert!(take_clean(&endpoint).contains("use a zero there"));
}

#[test]
fn a_value_that_is_left_in_an_edited_sentence_is_not_sent() {
    let script =
        Script::parse(r#"Keep the rows of sales where town is "Zagreb" or price is 7431"#).unwrap();
    let (endpoint, start) = (private(&script, [decline()]), visits());
    let words = r#"do what hagglers like where town is "Zagreb" or price is 7431, but not 74310"#;
    reword(&endpoint.context(&start), &script, Place::Replace(0), words).unwrap_err();
    let said = endpoint.said(0, 1);
    assert!(said.contains("but not 74310") && !said.contains("Zagreb") && !said.contains("7431,"));
    assert_eq!(stand_ins(&said)[..2], stand_ins(&said)[2..]);
}
