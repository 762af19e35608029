//! The three APIs that Reins speaks. Replies are read leniently, because servers leave out fields.

mod anthropic;
mod ollama;
mod openai;

use serde::Serialize;
use serde_json::Value as Json;

use super::failure::Failure;
use super::refusals::{Parameter, Refused};
use super::{Provider, Settings};

#[derive(Serialize)]
pub(crate) struct Message {
    pub role: &'static str,
    pub content: String,
}

/// What is asked, in no API's form.
pub(super) struct Prompt<'a> {
    pub messages: &'a [Message],
    /// Without one, any JSON object is asked for.
    pub schema: Option<&'a Json>,
}

pub(super) struct Request<'a> {
    pub url: String,
    pub body: Json,
    /// The optional parameters that the body has.
    pub sent: Vec<Parameter>,
    refused: &'a Refused,
}

pub(super) struct Completion {
    pub text: Result<String, Failure>,
    pub prompt_tokens: Option<u64>,
    pub reply_tokens: Option<u64>,
}

impl Message {
    pub(crate) fn new(role: &'static str, content: impl Into<String>) -> Message {
        Message {
            role,
            content: content.into(),
        }
    }
}

impl Prompt<'_> {
    pub(super) fn count(&self, tokens: fn(&str) -> usize) -> usize {
        let texts = self.messages.iter().map(|message| message.content.as_str());
        texts.map(tokens).sum()
    }

    pub(super) fn schema_bytes(&self) -> usize {
        self.schema.map_or(0, |schema| schema.to_string().len())
    }
}

impl<'a> Request<'a> {
    pub(super) fn new(settings: &Settings, prompt: &Prompt, refused: &'a Refused) -> Request<'a> {
        let mut request = Request {
            url: String::new(),
            body: serde_json::json!({ "model": settings.model }),
            sent: Vec::new(),
            refused,
        };
        let prompt = &Prompt {
            schema: prompt
                .schema
                .filter(|_| refused.allows_schema_of(prompt.schema_bytes())),
            ..*prompt
        };
        match settings.provider {
            Provider::Anthropic => anthropic::write(&mut request, settings, prompt),
            Provider::Ollama => ollama::write(&mut request, settings, prompt),
            _ => openai::write(&mut request, settings, prompt),
        }
        request
    }

    /// Sets a field unless the endpoint has refused that parameter, and says whether it did.
    fn offer(&mut self, parameter: Parameter, field: &str, value: impl Into<Json>) -> bool {
        let is_allowed = self.refused.allows(parameter);
        if is_allowed {
            self.body[field] = value.into();
            self.sent.push(parameter);
        }
        is_allowed
    }
}

pub(super) fn read_completion(provider: Provider, response: &Json) -> Completion {
    match provider {
        Provider::Anthropic => anthropic::read(response),
        Provider::Ollama => ollama::read(response),
        _ => openai::read(response),
    }
}

/// All three list their models in OpenAI's form.
pub(super) fn models_url(settings: &Settings) -> String {
    match settings.provider {
        Provider::Anthropic => format!("{}/models?limit=1000", settings.base_url()),
        Provider::Ollama => format!("{}/v1/models", ollama::root(settings)),
        _ => format!("{}/models", settings.base_url()),
    }
}
