//! Ollama's own API. Its OpenAI-compatible one cannot set the context, and cuts a longer prompt.

use serde_json::{Value as Json, json};

use super::{Completion, Failure, Parameter, Prompt, Request, Settings};
use crate::model::estimate_tokens;

const REPLY_TOKENS: usize = 4_096;
const LEAST_CONTEXT: usize = 8_192;

pub(super) fn root(settings: &Settings) -> &str {
    settings.base_url().trim_end_matches("/v1")
}

pub(super) fn write(request: &mut Request, settings: &Settings, prompt: &Prompt) {
    // Ollama loads the model again for each new size, so there are few sizes.
    let context = (prompt.count(estimate_tokens) + REPLY_TOKENS)
        .next_power_of_two()
        .max(LEAST_CONTEXT);
    request.url = format!("{}/api/chat", root(settings));
    request.body["messages"] = json!(prompt.messages);
    request.body["options"] =
        json!({ "num_ctx": context, "num_predict": REPLY_TOKENS, "temperature": 0 });
    for switch in ["stream", "truncate", "shift"] {
        request.body[switch] = json!(false);
    }
    let offer_schema = |schema: &Json| request.offer(Parameter::Schema, "format", schema.clone());
    if !prompt.schema.is_some_and(offer_schema) {
        request.offer(Parameter::JsonMode, "format", "json");
    }
}

pub(super) fn read(response: &Json) -> Completion {
    let text = match response["message"]["content"].as_str() {
        None => Err(Failure::in_body(response)),
        // It also breaks off a reply that repeats one token, and then is not done.
        Some(_) if response["done_reason"] == "length" || response["done"] == false => {
            Err(Failure::CutOff)
        }
        Some(text) => Ok(text.to_owned()),
    };
    Completion {
        text,
        prompt_tokens: response["prompt_eval_count"].as_u64(),
        reply_tokens: response["eval_count"].as_u64(),
    }
}
