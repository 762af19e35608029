//! Calls to the endpoint, and a record of each.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use reins_script::Problem;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::Settings;
use super::connection::{connect, explain_failure, wait_for, with_timeout};
use super::failure::Failure;

const MOST_REPLY_TOKENS: usize = 8_000;
/// The library's own retries last under a second, unless the server says how long to wait.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];
/// No tokeniser packs this many characters into a token, on average, in prompts like ours.
const MOST_LETTERS_A_TOKEN: usize = 6;

#[derive(Serialize)]
pub(crate) struct Message {
    pub role: String,
    pub content: String,
}

/// One request exactly as it was sent, but for the key, and what came back.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Exchange {
    pub stage: String,
    pub url: String,
    #[schema(value_type = Object)]
    pub request: Json,
    pub reply: Option<String>,
    pub error: Option<String>,
    /// As the endpoint counted them.
    pub prompt_tokens: Option<u64>,
    pub reply_tokens: Option<u64>,
    pub milliseconds: u64,
}

/// A client for one model. It learns which parameters the endpoint refuses, and records each call.
#[derive(Debug)]
pub struct Model {
    pub(super) settings: Settings,
    /// The parameters that this endpoint has turned down.
    refused: Mutex<Vec<&'static str>>,
    exchanges: Mutex<Vec<Exchange>>,
}

/// Parameters that some endpoints refuse, each with the words that such a refusal has.
const OPTIONAL: &[(&str, &[&str])] = &[
    ("max_tokens", &["max_tokens"]),
    ("max_completion_tokens", &["max_completion_tokens"]),
    ("temperature", &["temperature"]),
    ("json_schema", &["response_format", "schema", "grammar"]),
    ("json_object", &["response_format", "json_object"]),
];

impl Message {
    pub(crate) fn new(role: &str, content: impl Into<String>) -> Message {
        Message {
            role: role.to_owned(),
            content: content.into(),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Model {
    /// Connects to nothing until it is first asked.
    pub fn new(settings: Settings) -> Model {
        Model {
            settings,
            refused: Mutex::default(),
            exchanges: Mutex::default(),
        }
    }

    /// Everything that was sent since the last call of this, failed requests included.
    pub fn take_exchanges(&self) -> Vec<Exchange> {
        std::mem::take(&mut lock(&self.exchanges))
    }

    pub(crate) fn sends_values(&self) -> bool {
        self.settings.send_values
    }

    pub(crate) fn malformed_reply(&self) -> Problem {
        Failure::Malformed.problem(&self.settings)
    }

    /// The text of the model's reply.
    pub(crate) fn ask(
        &self,
        cancel: &CancellationToken,
        stage: &str,
        messages: &[Message],
        schema: &Json,
    ) -> Result<String, Problem> {
        wait_for(cancel, async {
            match self.ask_with_retries(stage, messages, schema).await {
                Ok(text) => Ok(text),
                Err(failure) => Err(explain_failure(&self.settings, &failure).await),
            }
        })?
    }

    /// Asks until the endpoint answers, adapting to it, and waiting while it is busy.
    pub(super) async fn ask_with_retries(
        &self,
        stage: &str,
        messages: &[Message],
        schema: &Json,
    ) -> Result<String, Failure> {
        let mut pauses = PAUSES.iter();
        loop {
            let failure = match self.exchange(stage, self.request(messages, schema)).await {
                Ok(text) => return Ok(text),
                Err(failure) => failure,
            };
            match &failure {
                Failure::Status {
                    status: Some(429 | 503),
                    message,
                } if !message.contains("quota") => match pauses.next() {
                    Some(pause) => tokio::time::sleep(*pause).await,
                    None => return Err(failure),
                },
                Failure::Status {
                    status: None | Some(400 | 422 | 500),
                    message,
                } if self.drop_refused_parameter(message) => {}
                _ => return Err(failure),
            }
        }
    }

    /// Gives up the parameter that an error names, if it names one that is still in use.
    fn drop_refused_parameter(&self, error: &str) -> bool {
        let mut refused = lock(&self.refused);
        let named = OPTIONAL.iter().find(|(name, signs)| {
            !refused.contains(name) && signs.iter().any(|sign| error.contains(sign))
        });
        refused.extend(named.map(|(name, _)| name));
        named.is_some()
    }

    fn request(&self, messages: &[Message], schema: &Json) -> Json {
        let refused = lock(&self.refused);
        let takes = |name: &str| !refused.contains(&name);
        let mut request = json!({ "model": self.settings.model, "messages": messages });
        if takes("max_tokens") {
            request["max_tokens"] = json!(MOST_REPLY_TOKENS);
        } else if takes("max_completion_tokens") {
            // Models that want this name count their reasoning against it.
            request["max_completion_tokens"] = json!(4 * MOST_REPLY_TOKENS);
        }
        if takes("temperature") {
            request["temperature"] = json!(0);
        }
        if takes("json_schema") {
            request["response_format"] = json!({ "type": "json_schema", "json_schema": { "name": "reply", "schema": schema } });
        } else if takes("json_object") {
            request["response_format"] = json!({ "type": "json_object" });
        }
        request
    }

    async fn exchange(&self, stage: &str, request: Json) -> Result<String, Failure> {
        let started = Instant::now();
        // It is recorded first, because a cancelled request has been sent all the same.
        lock(&self.exchanges).push(Exchange {
            stage: stage.to_owned(),
            url: format!("{}/chat/completions", self.settings.base_url()),
            request: request.clone(),
            reply: None,
            error: None,
            prompt_tokens: None,
            reply_tokens: None,
            milliseconds: 0,
        });
        let client = connect(&self.settings, self.settings.base_url())?;
        let response: Result<Json, Failure> =
            with_timeout(&self.settings, client.chat().create_byot(&request)).await;
        let text = response
            .clone()
            .and_then(|response| reply_text(&response, &request))
            .map(|text| self.settings.key.redact_from(&text));
        if let Some(exchange) = lock(&self.exchanges).last_mut() {
            let usage = |name: &str| response.as_ref().ok()?["usage"][name].as_u64();
            (exchange.prompt_tokens, exchange.reply_tokens) =
                (usage("prompt_tokens"), usage("completion_tokens"));
            exchange.reply = text.clone().ok();
            exchange.error = text
                .as_ref()
                .err()
                .map(|failure| failure.problem(&self.settings).message);
            exchange.milliseconds = started.elapsed().as_millis() as u64;
        }
        text
    }
}

/// Replies are read leniently, because servers leave out fields that OpenAI's types require.
fn reply_text(response: &Json, request: &Json) -> Result<String, Failure> {
    let Some(choice) = response["choices"].get(0) else {
        return Err(Failure::from_body(&response.to_string()));
    };
    let contents = request["messages"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|message| message["content"].as_str());
    let letters: usize = contents.map(|content| content.chars().count()).sum();
    let counted = response["usage"]["prompt_tokens"].as_u64().unwrap_or(0) as usize;
    if counted > 0 && counted.saturating_mul(MOST_LETTERS_A_TOKEN) < letters {
        return Err(Failure::PromptCut {
            counted,
            sent: letters / 400 * 100,
        });
    }
    match (
        choice["finish_reason"].as_str(),
        choice["message"]["refusal"].as_str(),
    ) {
        (_, Some(why)) if !why.is_empty() => Err(Failure::Refused(why.to_owned())),
        (Some("content_filter" | "refusal"), _) => Err(Failure::Refused(String::new())),
        (Some("length"), _) => Err(Failure::CutOff),
        _ => Ok(choice["message"]["content"]
            .as_str()
            .unwrap_or_default()
            .to_owned()),
    }
}
