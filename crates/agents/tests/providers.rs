//! Each preset, against replies in the forms that its provider gives.

use std::time::Duration;

use reins_agents::model::{
    Key, LocalServer, PRESETS, Provider, Refusals, Settings, diagnose, find_local_servers,
};
use reins_agents::{Context, Conversation, Model};
use serde_json::{Value, json};

use crate::endpoint::{Canned, Endpoint, KEY, body, error, plan, says, settings, steps};
use crate::failures::failure;
use crate::pipeline::{SORTED, sales, sort};
use crate::result;

fn at(provider: Provider, replies: impl IntoIterator<Item = Canned>) -> Endpoint {
    Endpoint::new(replies).with(|settings| settings.provider = provider)
}

/// A plan and its steps, in the provider's own form.
fn sorting(provider: Provider) -> [Canned; 2] {
    [plan("sort"), steps(json!([sort("price")]))].map(|reply| {
        let text = &serde_json::from_str::<Value>(&reply.body).unwrap()["choices"][0]["message"]["content"];
        match provider {
            Provider::Anthropic => body(200, json!({
                "type": "message", "role": "assistant", "stop_reason": "end_turn",
                "content": [{ "type": "thinking", "thinking": "{}" }, { "type": "text", "text": text }],
                "usage": { "input_tokens": 1500, "output_tokens": 40 },
            })),
            Provider::Ollama => body(200, json!({
                "message": { "role": "assistant", "content": text },
                "done": true, "done_reason": "stop", "prompt_eval_count": 9000, "eval_count": 40,
            })),
            _ => reply,
        }
    })
}

#[track_caller]
fn assert_sorts(model: &Model) {
    let tables = sales();
    let cx = Context {
        model: Some(model),
        model_only: true,
        ..Context::new(&tables)
    };
    assert_eq!(
        result(Conversation::default().send(&cx, "sort it", &[])),
        SORTED
    );
}

/// The requests of a sort that succeeds in spite of a first reply.
fn recover(provider: Provider, first: Canned) -> Vec<Value> {
    let endpoint = at(provider, [first].into_iter().chain(sorting(provider)));
    assert_sorts(&endpoint.model);
    endpoint.requests()
}

#[test]
fn each_preset_gets_only_the_fields_that_its_provider_takes() {
    for preset in PRESETS {
        let address = preset.base_url.replace("YOUR-RESOURCE", "mine");
        assert_eq!(
            Settings::new(&address, "m", Key::default())
                .unwrap()
                .provider,
            preset.provider
        );
        let (path, fields) = match preset.provider {
            Provider::Anthropic => (
                "/v1/messages",
                "model system messages max_tokens output_config",
            ),
            Provider::Ollama => (
                "/api/chat",
                "model messages options stream truncate shift format",
            ),
            Provider::OpenRouter => (
                "/v1/chat/completions",
                "model messages max_tokens response_format",
            ),
            Provider::LmStudio | Provider::LlamaCpp => (
                "/v1/chat/completions",
                "model messages max_tokens temperature response_format",
            ),
            _ => ("/v1/chat/completions", "model messages response_format"),
        };
        let endpoint = at(preset.provider, sorting(preset.provider));
        assert_sorts(&endpoint.model);
        assert_eq!(endpoint.requests().len(), 2);
        for sent in &endpoint.model.take_exchanges()[..2] {
            assert_eq!(sent.url, format!("{}{path}", endpoint.origin));
            assert!(
                sent.request
                    .as_object()
                    .unwrap()
                    .keys()
                    .eq(fields.split(' ')),
                "{}",
                sent.request
            );
        }
    }
}

#[test]
fn anthropic_gets_its_headers_and_no_schema_past_its_limits() {
    let ops = ["join", "summarise", "convert", "fill"].map(|op| json!({ "op": op, "what": "" }));
    let text = json!({ "verdict": "plan", "text": "", "plan": ops }).to_string();
    let plan = body(
        200,
        json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn" }),
    );
    let [_, steps] = sorting(Provider::Anthropic);
    let endpoint = at(Provider::Anthropic, [plan, steps]);
    assert_sorts(&endpoint.model);
    let (headers, requests) = (endpoint.headers(), endpoint.requests());
    assert!(headers["x-api-key"] == KEY && headers["anthropic-version"] == "2023-06-01");
    assert_eq!(requests[0]["messages"][0]["role"], "user");
    assert_eq!(
        requests[0]["output_config"]["format"]["type"],
        "json_schema"
    );
    assert!(requests[1]["output_config"].is_null());
}

#[test]
fn anthropics_errors_are_read() {
    let error = |status, kind: &str, message: &str| Canned {
        header: Some(("retry-after", "0".into())),
        ..body(
            status,
            json!({ "type": "error", "error": { "type": kind, "message": message } }),
        )
    };
    assert_eq!(
        recover(
            Provider::Anthropic,
            error(529, "overloaded_error", "Overloaded")
        )
        .len(),
        3
    );
    let too_old = error(
        400,
        "invalid_request_error",
        "'large' does not support output format.",
    );
    assert!(recover(Provider::Anthropic, too_old)[2]["output_config"].is_null());
    let broke = error(
        400,
        "invalid_request_error",
        "Your credit balance is too low to access the Anthropic API.",
    );
    assert!(failure(&at(Provider::Anthropic, [broke]).model).contains("credit or daily quota"));
}

#[test]
fn ollama_gets_a_context_that_holds_the_prompt() {
    let endpoint = at(Provider::Ollama, sorting(Provider::Ollama));
    let request = "sort it by the price. ".repeat(1000);
    assert_eq!(
        result(Conversation::default().send(&endpoint.context(&sales()), &request, &[])),
        SORTED
    );
    assert_eq!(endpoint.requests()[0]["options"]["num_ctx"], 16_384);
}

#[test]
fn ollama_under_another_name_is_caught_cutting_the_prompt() {
    let cut = json!({ "system_fingerprint": "fp_ollama", "usage": { "prompt_tokens": 2048 }, "choices": [{ "message": { "content": "{}" } }] });
    let (endpoint, request) = (
        Endpoint::new([body(200, cut)]),
        "1.2.3.4.5.6.7.8.9.".repeat(20),
    );
    let problem = Conversation::default()
        .send(&endpoint.context(&sales()), &request, &[])
        .unwrap_err();
    assert!(problem.message.contains("If its server is Ollama"));
    let missing = body(404, json!({ "error": "model 'large' not found" }));
    assert!(failure(&at(Provider::Ollama, [missing]).model).contains("no model named large"));
}

fn gemini_error(code: u16, message: &str, details: Value) -> Canned {
    body(
        code,
        json!([{ "error": { "code": code, "message": message, "details": details } }]),
    )
}

#[test]
fn geminis_limit_for_a_minute_is_waited_out_and_that_for_a_day_is_not() {
    let limit = |quota: &str, delay: &str| {
        let details = json!([
            { "@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{ "quotaId": quota }] },
            { "@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay },
        ]);
        gemini_error(
            429,
            "You exceeded your current quota, please check your plan.",
            details,
        )
    };
    let minute = "GenerateRequestsPerMinutePerProjectPerModel-FreeTier";
    assert_eq!(recover(Provider::Gemini, limit(minute, "0.01s")).len(), 3);
    assert!(failure(&at(Provider::Gemini, [limit(minute, "4000s")]).model).contains("long wait"));
    let day = limit("GenerateRequestsPerDayPerProjectPerModel-FreeTier", "0.01s");
    assert!(failure(&at(Provider::Gemini, [day]).model).contains("daily quota"));
    let bad_key = gemini_error(
        400,
        "API key not valid. Please pass a valid API key.",
        json!([]),
    );
    assert!(failure(&at(Provider::Gemini, [bad_key]).model).contains("did not accept the key"));
}

#[test]
fn a_schema_that_is_refused_with_no_reason_is_left_out() {
    let invalid = gemini_error(400, "Request contains an invalid argument.", json!([]));
    let passed_on = json!({ "error": { "code": 400, "message": "Provider returned error", "metadata": { "raw": invalid.body } } });
    for (provider, refusal) in [
        (Provider::Gemini, invalid),
        (Provider::OpenRouter, body(400, passed_on)),
    ] {
        assert_eq!(
            recover(provider, refusal)[1]["response_format"]["type"],
            "json_object"
        );
    }
}

#[test]
fn openrouter_gives_its_providers_reason_and_its_wait_is_kept() {
    let raw = json!({ "error": { "message": "The region is closed." } }).to_string();
    let error = |code| json!({ "error": { "code": code, "message": "Provider returned error", "metadata": { "raw": raw } } });
    for reply in [
        body(400, error(400)),
        body(200, error(400)),
        body(200, json!({ "choices": [error(400)] })),
    ] {
        assert!(
            failure(&at(Provider::OpenRouter, [reply]).model)
                .ends_with("It said: The region is closed.")
        );
    }
    let busy = Canned {
        header: Some(("retry-after", "60".into())),
        ..body(429, error(429))
    };
    let endpoint =
        Endpoint::new([busy]).with(|settings| settings.timeout = Duration::from_secs(30));
    assert!(failure(&endpoint.model).contains("long wait"));
}

#[test]
fn azure_asks_for_a_resource_and_a_deployment() {
    let preset = PRESETS
        .iter()
        .find(|preset| preset.provider == Provider::Azure)
        .unwrap();
    assert!(Settings::new(preset.base_url, "m", Key::default()).is_err());
    let missing = json!({ "error": { "code": "DeploymentNotFound", "message": "The API deployment for this resource does not exist." } });
    let endpoint = at(Provider::Azure, [body(404, missing)]);
    assert!(failure(&endpoint.model).contains("no deployment named large"));
    let mut unnamed = settings(&format!("{}/v1", endpoint.origin));
    (unnamed.provider, unnamed.model) = (Provider::Azure, String::new());
    let diagnosis = diagnose(&unnamed).unwrap();
    assert!(diagnosis.models.is_empty() && diagnosis.message.contains("name of your deployment"));
}

#[test]
fn llama_cpp_says_when_its_context_is_too_small() {
    let message = "the request exceeds the available context size, try increasing it";
    let full = json!({ "error": { "code": 400, "message": message, "type": "exceed_context_size_error" } });
    assert!(
        failure(&at(Provider::LlamaCpp, [body(400, full)]).model)
            .contains("too long for the model's context")
    );
}

#[test]
fn a_refusal_is_remembered_once_a_request_has_passed_without_the_parameter() {
    let refusal = || error(400, "'temperature' does not support 0");
    let sorts = || sorting(Provider::Other);
    let endpoint = Endpoint::new(
        [refusal(), error(401, "No"), refusal()]
            .into_iter()
            .chain(sorts())
            .chain(sorts()),
    );
    let refusals = Refusals::default();
    let model =
        || Model::new(settings(&format!("{}/v1", endpoint.origin))).with_refusals(refusals.clone());
    failure(&model());
    assert_sorts(&model());
    assert_sorts(&model());
    let requests = endpoint.requests();
    let has_it: Vec<bool> = requests
        .iter()
        .map(|request| request["temperature"] == 0)
        .collect();
    assert_eq!(has_it, [true, false, true, false, false, false, false]);
}

#[test]
fn local_servers_are_found_at_the_addresses_given() {
    let (serving, other) = (Endpoint::new([says("")]), Endpoint::new([]));
    let base_url = format!("{}/v1", serving.origin);
    let addresses = [
        (Provider::LlamaCpp, format!("{}/shop", other.origin)),
        (Provider::Ollama, base_url.clone()),
    ];
    let models = vec!["large".to_owned(), "small".to_owned()];
    assert_eq!(
        find_local_servers(&addresses).unwrap(),
        [LocalServer {
            provider: Provider::Ollama,
            base_url,
            models
        }]
    );
    assert!(serving.requests().is_empty());
}

#[test]
fn a_limit_on_the_reply_that_outgrows_the_context_is_given_up() {
    let message =
        "'max_tokens' is too large: 8000. This model's maximum context length is 4096 tokens.";
    assert!(recover(Provider::Other, error(400, message))[1]["max_tokens"].is_null());
}
