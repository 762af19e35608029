//! Anthropic's Messages API. Its OpenAI-compatible one does not take these schemas.

use serde_json::{Value as Json, json};

use super::{Completion, Failure, Parameter, Prompt, Request, Settings};

/// Thinking counts against it.
const MOST_REPLY_TOKENS: usize = 16_000;
/// Anthropic refuses a schema with more optional properties, or more unions.
const MOST_OPTIONAL: usize = 24;
const MOST_UNIONS: usize = 16;

pub(super) fn write(request: &mut Request, settings: &Settings, prompt: &Prompt) {
    request.url = format!("{}/messages", settings.base_url());
    let (system, turns): (Vec<_>, Vec<_>) = prompt
        .messages
        .iter()
        .partition(|message| message.role == "system");
    if let Some(system) = system.first() {
        request.body["system"] = json!(system.content);
    }
    request.body["messages"] = json!(turns);
    request.body["max_tokens"] = json!(MOST_REPLY_TOKENS);
    if let Some(schema) = prompt.schema.filter(|schema| is_within_limits(schema)) {
        let config = json!({ "format": { "type": "json_schema", "schema": schema } });
        request.offer(Parameter::Schema, "output_config", config);
    }
}

fn is_within_limits(schema: &Json) -> bool {
    let (mut optional, mut unions, mut waiting) = (0, 0, vec![schema]);
    while let Some(schema) = waiting.pop() {
        if let Some(properties) = schema["properties"].as_object() {
            optional += properties.len() - schema["required"].as_array().map_or(0, Vec::len);
            waiting.extend(properties.values());
        }
        if let Some(alternatives) = schema["anyOf"].as_array() {
            unions += 1;
            waiting.extend(alternatives);
        }
        waiting.extend(schema.get("items"));
    }
    optional <= MOST_OPTIONAL && unions <= MOST_UNIONS
}

pub(super) fn read(response: &Json) -> Completion {
    let text = match (
        response["content"].as_array(),
        response["stop_reason"].as_str(),
    ) {
        (None, _) => Err(Failure::in_body(response)),
        (_, Some("refusal")) => Err(Failure::Refused(String::new())),
        (_, Some("max_tokens" | "model_context_window_exceeded")) => Err(Failure::CutOff),
        (Some(blocks), _) => Ok(blocks
            .iter()
            .filter_map(|block| block["text"].as_str())
            .collect()),
    };
    Completion {
        text,
        prompt_tokens: response["usage"]["input_tokens"].as_u64(),
        reply_tokens: response["usage"]["output_tokens"].as_u64(),
    }
}
