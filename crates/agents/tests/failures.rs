use std::time::{Duration, Instant};

use reins_agents::model::{Key, Settings, diagnose};
use reins_agents::{Answer, Context, Conversation, Model};
use reins_script::Code;
use serde_json::json;

use crate::endpoint::{Canned, Endpoint, KEY, body, error, plan, says, settings, steps};
use crate::pipeline::{SORTED, sales, sort};
use crate::{question, result};

pub fn failure(model: &Model) -> String {
    let tables = sales();
    let problem = Conversation::default()
        .send(
            &Context {
                model: Some(model),
                model_only: true,
                ..Context::new(&tables)
            },
            "sort it",
            &[],
        )
        .unwrap_err();
    assert_eq!(problem.code, Code::Model);
    problem.message
}

/// The endpoint, once a request has succeeded in spite of these first replies.
fn recovered(first: impl IntoIterator<Item = Canned>) -> Endpoint {
    let endpoint = Endpoint::new(
        first
            .into_iter()
            .chain([plan("sort"), steps(json!([sort("price")]))]),
    );
    assert_eq!(
        result(Conversation::default().send(&endpoint.context(&sales()), "sort it", &[])),
        SORTED
    );
    endpoint
}

fn busy(seconds: u32) -> Canned {
    Canned {
        header: Some(("retry-after", seconds.to_string())),
        ..error(429, "Slow down")
    }
}

#[test]
fn each_failure_has_its_message() {
    let choice = |choice| body(200, json!({ "choices": [choice] }));
    let cases = [
        (
            error(401, &format!("Bad key {KEY}")),
            "did not accept the key",
        ),
        (
            body(
                401,
                json!([{ "error": { "code": 401, "message": "Bad key" } }]),
            ),
            "did not accept the key",
        ),
        (
            body(
                429,
                json!({ "error": { "type": "insufficient_quota", "message": "No quota" } }),
            ),
            "quota is used up",
        ),
        (
            Canned {
                status: 401,
                body: "Unauthorized".into(),
                ..Canned::default()
            },
            "did not accept the key",
        ),
        (error(404, "No such model"), "has no model named large"),
        (
            choice(json!({ "message": { "refusal": "I will not." } })),
            "refused this request. I will not.",
        ),
        (
            choice(json!({ "message": { "content": "{\"verd" }, "finish_reason": "length" })),
            "cut off",
        ),
        (says("Happy to help!"), "did not reply in the form"),
        (
            body(
                200,
                json!({ "choices": [{ "message": { "content": "{}" } }], "usage": { "prompt_tokens": 256 } }),
            ),
            "read only 256 tokens",
        ),
        (
            Canned {
                status: 200,
                body: "<html>".into(),
                ..Canned::default()
            },
            "does not answer as a model's endpoint",
        ),
    ];
    for (reply, expected) in cases {
        let endpoint = Endpoint::new(vec![reply; 4]);
        let message = failure(&endpoint.model);
        assert!(message.contains(expected), "{message}");
        assert!(!format!("{message}{:?}", endpoint.model.take_exchanges()).contains(KEY));
    }
}

#[test]
fn a_failing_server_is_tried_again_and_its_page_is_not_quoted() {
    let page = Canned {
        status: 502,
        body: "<html><h1>502 Bad Gateway</h1></html>".into(),
        header: Some(("retry-after", "0".into())),
        ..Canned::default()
    };
    let endpoint = Endpoint::new(vec![page; 3]);
    assert_eq!(
        failure(&endpoint.model),
        "The model's server failed, with status 502. Try again later."
    );
    assert_eq!(endpoint.requests().len(), 3);
}

#[test]
fn steps_that_never_parse_give_no_script() {
    let endpoint = Endpoint::new([plan("sort")].into_iter().chain(vec![says("import os"); 4]));
    assert!(failure(&endpoint.model).contains("did not reply in the form"));
}

#[test]
fn a_dead_server_is_named() {
    let url = format!("{}/v1", Endpoint::new([]).origin);
    assert!(
        failure(&Model::new(settings(&url)))
            .starts_with(&format!("The model at {url} cannot be reached"))
    );
}

#[test]
fn a_failure_leaves_the_question_open() {
    let asks =
        says(json!({ "verdict": "question", "text": "By what?", "choices": ["Town", "Price"] }));
    let (endpoint, tables) = (
        Endpoint::new([
            asks,
            error(401, "No"),
            plan("sort"),
            steps(json!([sort("price")])),
        ]),
        sales(),
    );
    let (cx, mut conversation) = (endpoint.context(&tables), Conversation::default());
    question(conversation.send(&cx, "sort it", &[]));
    assert!(conversation.answer(&cx, Answer::Choice(1)).is_err());
    assert_eq!(result(conversation.answer(&cx, Answer::Choice(1))), SORTED);
    assert_eq!(endpoint.said(1, 1), endpoint.said(2, 1));
}

#[test]
fn retry_after_is_respected_up_to_the_time_out() {
    let started = Instant::now();
    assert_eq!(recovered([busy(2)]).requests().len(), 3);
    assert!(started.elapsed() >= Duration::from_secs(2));
    let endpoint =
        Endpoint::new([busy(3600)]).with(|settings| settings.timeout = Duration::from_secs(3));
    assert!(failure(&endpoint.model).contains("asks for a long wait"));
}

#[test]
fn a_rate_limit_with_a_numeric_code_is_retried() {
    assert_eq!(
        recovered([body(
            429,
            json!({ "error": { "code": 429, "message": "Busy" } })
        )])
        .requests()
        .len(),
        3
    );
}

#[test]
fn a_slow_reply_times_out_or_is_cancelled() {
    let slow = Canned {
        delay: Duration::from_secs(45),
        ..plan("sort")
    };
    let endpoint =
        Endpoint::new([slow.clone()]).with(|settings| settings.timeout = Duration::from_secs(1));
    assert!(failure(&endpoint.model).contains("did not answer within"));

    let (endpoint, tables) = (Endpoint::new([slow]), sales());
    let cx = endpoint.context(&tables);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| Conversation::default().send(&cx, "sort it", &[]));
        while endpoint.requests().is_empty() {
            std::thread::sleep(Duration::from_millis(20));
        }
        cx.cancel.cancel();
        assert_eq!(waiting.join().unwrap().unwrap_err().code, Code::Stopped);
    });
    assert!(matches!(&endpoint.model.take_exchanges()[..], [sent] if sent.reply.is_none()));
}

#[test]
fn the_request_adapts_to_refused_parameters_and_stays_adapted() {
    let refusals = [
        error(
            400,
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
        ),
        error(400, "'temperature' does not support 0"),
        error(
            400,
            "'response_format' of type 'json_schema' is not supported",
        ),
    ];
    let last = recovered(refusals).requests().pop().unwrap();
    assert_eq!(
        last.as_object().unwrap().keys().collect::<Vec<_>>(),
        [
            "model",
            "messages",
            "max_completion_tokens",
            "response_format"
        ]
    );
    assert_eq!(last["response_format"]["type"], "json_object");
}

#[test]
fn fences_and_reasoning_around_a_reply_are_passed_over() {
    let fenced = says(format!(
        "<think>{{\"steps\": []}}</think>Here {{you}} go:\n```json\n{}\n```",
        json!({ "steps": [sort("price")] })
    ));
    let endpoint = Endpoint::new([says("Sure!"), plan("sort"), fenced]);
    assert_eq!(
        result(Conversation::default().send(&endpoint.context(&sales()), "sort it", &[])),
        SORTED
    );
    assert!(endpoint.said(1, 1).contains("Reply again"));
}

#[test]
fn an_address_without_v1_is_diagnosed() {
    let endpoint = Endpoint::new([says("{}")]);
    let right = format!("{}/v1", endpoint.origin);
    assert!(
        failure(&Model::new(settings(&endpoint.origin))).contains(&format!("one does at {right}"))
    );
    assert_eq!(
        diagnose(&settings(&endpoint.origin)).unwrap().better_url,
        Some(right.clone())
    );
    let diagnosis = diagnose(&settings(&right)).unwrap();
    assert_eq!(
        (diagnosis.ok, diagnosis.models),
        (true, vec!["large".to_owned(), "small".to_owned()])
    );
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Endpoint::new([plan("sort")]);
    let moved = Canned {
        status: 307,
        header: Some((
            "location",
            format!("{}/v1/chat/completions", elsewhere.origin),
        )),
        ..Canned::default()
    };
    failure(&Endpoint::new([moved]).model);
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn bad_settings_are_refused() {
    assert!(Key::new("sk-\u{200b}abc").is_err());
    for url in [
        "localhost:11434",
        "file:///models",
        "http://me:secret@localhost/v1",
        "",
    ] {
        assert!(Settings::new(url, "m", Key::default()).is_err(), "{url}");
    }
}
