//! OpenAI's chat completions, which most providers and servers copy.

use serde_json::{Value as Json, json};

use super::{Completion, Failure, Parameter, Prompt, Provider, Request, Settings};

const MOST_REPLY_TOKENS: usize = 8_000;

pub(super) fn write(request: &mut Request, settings: &Settings, prompt: &Prompt) {
    request.url = format!("{}/chat/completions", settings.base_url());
    request.body["messages"] = json!(prompt.messages);
    match settings.provider {
        // Their reasoning models refuse or loop at a set temperature, and count thinking as reply.
        Provider::OpenAi | Provider::Azure | Provider::Gemini => {}
        // With no limit, it wants credit for the longest reply that the model could give.
        Provider::OpenRouter => {
            request.offer(Parameter::MaxTokens, "max_tokens", 2 * MOST_REPLY_TOKENS);
        }
        _ => {
            if !request.offer(Parameter::MaxTokens, "max_tokens", MOST_REPLY_TOKENS) {
                let field = "max_completion_tokens";
                request.offer(Parameter::MaxCompletionTokens, field, 4 * MOST_REPLY_TOKENS);
            }
            request.offer(Parameter::Temperature, "temperature", 0);
        }
    }
    let has_schema = prompt.schema.is_some_and(|schema| {
        let format =
            json!({ "type": "json_schema", "json_schema": { "name": "reply", "schema": schema } });
        request.offer(Parameter::Schema, "response_format", format)
    });
    // LM Studio takes a schema or plain text, and nothing between.
    if !has_schema && settings.provider != Provider::LmStudio {
        let format = json!({ "type": "json_object" });
        request.offer(Parameter::JsonMode, "response_format", format);
    }
}

pub(super) fn read(response: &Json) -> Completion {
    let choice = &response["choices"][0];
    let message = &choice["message"];
    let text = match (
        choice["finish_reason"].as_str(),
        message["refusal"].as_str(),
    ) {
        // OpenRouter has sent the status 200 by the time that its provider fails.
        _ if choice.is_null() => Err(Failure::in_body(response)),
        _ if choice["error"].is_object() => Err(Failure::in_body(choice)),
        (_, Some(why)) if !why.is_empty() => Err(Failure::Refused(why.to_owned())),
        (Some("content_filter" | "refusal"), _) => Err(Failure::Refused(String::new())),
        (Some("length"), _) => Err(Failure::CutOff),
        _ => Ok(message["content"].as_str().unwrap_or_default().to_owned()),
    };
    Completion {
        text,
        prompt_tokens: response["usage"]["prompt_tokens"].as_u64(),
        reply_tokens: response["usage"]["completion_tokens"].as_u64(),
    }
}
