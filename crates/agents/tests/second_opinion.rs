//! With a model chosen, a reading of which the built-in reader is not certain is read twice.

use std::sync::Mutex;

use reins_agents::{Answer, Context, Conversation};
use reins_script::Script;
use reins_table::Tables;
use serde_json::json;

use crate::endpoint::{Endpoint, error, plan, says, steps};
use crate::pipeline::{SORTED, sales, sort};
use crate::{proposal, question, result};

/// A request that the reader takes for a sort by price, with neither certainty nor much doubt.
fn unsure_request(tables: &Tables) -> &'static str {
    let wanted = Script::parse("Sort sales by price").unwrap().steps;
    let is_unsure = |text: &&str| {
        reins_reader::read_if_sure(text, &reins_reader::Context::new(tables), 0.99).is_err_and(
            |unsure| {
                unsure.confidence >= 0.5
                    && matches!(&unsure.nearest[0][..], [only] if only.script.steps == wanted)
            },
        )
    };
    let wordings = [
        "line them up by price",
        "cheapest at the top",
        "arrange things by prices would you",
        "put it in prise order",
        "ordr by price",
        "by price, going up",
        "price low to high",
    ];
    wordings
        .into_iter()
        .find(is_unsure)
        .expect("the parser is certain of them all")
}

fn context<'a>(endpoint: &'a Endpoint, tables: &'a Tables) -> Context<'a> {
    Context {
        model_only: false,
        ..endpoint.context(tables)
    }
}

#[test]
fn readings_that_agree_go_ahead_and_the_readers_is_shown_meanwhile() {
    let (endpoint, tables) = (
        Endpoint::new([plan("sort"), steps(json!([sort("price")]))]),
        sales(),
    );
    let drafts = Mutex::new(Vec::new());
    let on_draft = |script: &Script, _: &_| {
        drafts
            .lock()
            .unwrap()
            .push((script.sentences(), endpoint.requests().len()))
    };
    let cx = Context {
        on_draft: &on_draft,
        ..context(&endpoint, &tables)
    };
    assert_eq!(
        result(Conversation::default().send(&cx, unsure_request(&tables), &[])),
        SORTED
    );
    assert_eq!(endpoint.requests().len(), 2);
    assert_eq!(
        *drafts.lock().unwrap(),
        [(vec!["Sort sales by price ascending.".to_owned()], 0)]
    );
}

#[test]
fn readings_that_differ_are_a_question() {
    let (endpoint, tables) = (
        Endpoint::new([plan("sort"), steps(json!([sort("town")]))]),
        sales(),
    );
    let (cx, mut conversation) = (context(&endpoint, &tables), Conversation::default());
    let asked = question(conversation.send(&cx, unsure_request(&tables), &[]));
    let choices: Vec<&str> = asked
        .choices
        .iter()
        .map(|choice| choice.text.as_str())
        .collect();
    assert_eq!(
        choices,
        [
            "Sort sales by town ascending.",
            "Sort sales by price ascending."
        ]
    );
    assert_eq!(
        result(conversation.clone().answer(&cx, Answer::Choice(1))),
        SORTED
    );
    let by_town = proposal(conversation.answer(&cx, Answer::Choice(0))).script;
    assert_eq!(
        (by_town.sentences(), by_town.checks),
        (vec![choices[0].to_owned()], vec![])
    );
}

#[test]
fn the_readers_steps_are_a_choice_in_the_models_question() {
    let asks =
        says(json!({ "verdict": "question", "text": "Which way?", "choices": ["Up", "Down"] }));
    let (endpoint, tables) = (Endpoint::new([asks]), sales());
    let (cx, mut conversation) = (context(&endpoint, &tables), Conversation::default());
    assert_eq!(
        question(conversation.send(&cx, unsure_request(&tables), &[]))
            .choices
            .len(),
        3
    );
    assert_eq!(result(conversation.answer(&cx, Answer::Choice(2))), SORTED);
}

#[test]
fn if_the_model_fails_or_declines_the_reading_is_only_offered() {
    let declines = says(json!({ "verdict": "decline", "text": "There is no such thing." }));
    for (reply, reason) in [
        (declines, "no such thing"),
        (error(401, "No"), "did not accept the key"),
    ] {
        let (endpoint, tables) = (Endpoint::new([reply]), sales());
        let (cx, mut conversation) = (context(&endpoint, &tables), Conversation::default());
        let asked = question(conversation.send(&cx, unsure_request(&tables), &[]));
        assert!(asked.text.contains(reason) && conversation.is_guessing());
        assert_eq!(result(conversation.answer(&cx, Answer::Choice(0))), SORTED);
    }
}

#[test]
fn a_reading_that_combines_tables_is_read_twice_unless_it_is_a_sentence() {
    let tables = crate::tables(&[
        ("sales", "town|price / Quimper|30 / Utrecht|10"),
        ("towns", "town|land / Quimper|FR / Utrecht|NL"),
    ]);
    let declines = says(json!({ "verdict": "decline", "text": "Which way round?" }));
    let endpoint = Endpoint::new([declines]);
    let send = |text| Conversation::default().send(&context(&endpoint, &tables), text, &[]);
    assert_eq!(
        result(send("Join sales with towns on town, as a new table both.")),
        "Quimper|30|FR / Utrecht|10|NL"
    );
    assert_eq!(endpoint.requests().len(), 0);
    let asked = question(send("please merge sales and towns on town"));
    assert!(asked.text.contains("Which way round?"));
}
