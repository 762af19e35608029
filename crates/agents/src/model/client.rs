//! Calls to the endpoint, and a record of each.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use reins_script::Problem;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::connection::{explain_failure, send, wait_for};
use super::failure::Failure;
use super::protocol::{Message, Prompt, Request, read_completion};
use super::tokens::{estimate_tokens, fewest_tokens};
use super::{Refusals, Settings};
use crate::GivenNames;

/// Between attempts, unless the server says how long to wait.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];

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
    refusals: Refusals,
    /// Without them, the tables of a request count as read from files.
    pub(crate) given_names: Option<GivenNames>,
    exchanges: Mutex<Vec<Exchange>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Model {
    /// Connects to nothing until it is first asked.
    pub fn new(settings: Settings) -> Model {
        Model {
            settings,
            refusals: Refusals::default(),
            given_names: None,
            exchanges: Mutex::default(),
        }
    }

    /// Shares what the endpoint has refused with other clients of the same model.
    pub fn with_refusals(self, refusals: Refusals) -> Model {
        Model { refusals, ..self }
    }

    /// For tables that steps have made, some of whose names may have come from cells.
    pub fn with_given_names(self, names: GivenNames) -> Model {
        Model {
            given_names: Some(names),
            ..self
        }
    }

    /// Everything that was sent since the last call of this, failed requests included.
    pub fn take_exchanges(&self) -> Vec<Exchange> {
        std::mem::take(&mut lock(&self.exchanges))
    }

    /// Whether the model may see cells.
    pub fn sends_values(&self) -> bool {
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
        schema: Option<&Json>,
    ) -> Result<String, Problem> {
        wait_for(cancel, async {
            match self
                .ask_with_retries(stage, &Prompt { messages, schema })
                .await
            {
                Ok(text) => Ok(text),
                Err(failure) => Err(explain_failure(&self.settings, &failure).await),
            }
        })?
    }

    /// Asks until the endpoint answers, adapting to it, and waiting while it is busy.
    pub(super) async fn ask_with_retries(
        &self,
        stage: &str,
        prompt: &Prompt<'_>,
    ) -> Result<String, Failure> {
        let (mut pauses, mut refused) = (PAUSES.iter(), self.refusals.recall());
        loop {
            let request = Request::new(&self.settings, prompt, &refused);
            let failure = match self.exchange(stage, prompt, &request).await {
                Ok(text) => {
                    self.refusals.remember(refused);
                    return Ok(text);
                }
                Err(failure) => failure,
            };
            let sent = request.sent;
            let Failure::Status {
                status,
                message,
                wait,
            } = &failure
            else {
                return Err(failure);
            };
            if matches!(status, None | Some(400 | 413 | 422 | 500))
                && refused.learn(message, &sent, prompt.schema_bytes())
            {
                continue;
            }
            let pause = match (status, pauses.next()) {
                (Some(408 | 429 | 500..), Some(usual)) => wait.unwrap_or(*usual),
                _ => return Err(failure),
            };
            if pause > self.settings.timeout {
                return Err(Failure::KeptWaiting);
            }
            tokio::time::sleep(pause).await;
        }
    }

    async fn exchange(
        &self,
        stage: &str,
        prompt: &Prompt<'_>,
        request: &Request<'_>,
    ) -> Result<String, Failure> {
        let started = Instant::now();
        // It is recorded first, because a cancelled request has been sent all the same.
        lock(&self.exchanges).push(Exchange {
            stage: stage.to_owned(),
            url: request.url.clone(),
            request: request.body.clone(),
            reply: None,
            error: None,
            prompt_tokens: None,
            reply_tokens: None,
            milliseconds: 0,
        });
        let mut tokens = (None, None);
        let response = send(&self.settings, &request.url, Some(&request.body)).await;
        let text = response.and_then(|response| {
            let completion = read_completion(self.settings.provider, &response);
            tokens = (completion.prompt_tokens, completion.reply_tokens);
            match completion.prompt_tokens.unwrap_or(0) as usize {
                counted if was_cut(prompt, counted, &response) => {
                    Err(Failure::PromptCut { counted })
                }
                _ => Ok(self.settings.key.redact_from(&completion.text?)),
            }
        });
        if let Some(exchange) = lock(&self.exchanges).last_mut() {
            (exchange.prompt_tokens, exchange.reply_tokens) = tokens;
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

/// Ollama, when it is not known as such, cuts a prompt to the size of its context and says nothing.
fn was_cut(prompt: &Prompt, counted: usize, response: &Json) -> bool {
    let fills_context = response["system_fingerprint"] == "fp_ollama"
        && (counted.saturating_sub(2)..=counted.saturating_add(2)).any(usize::is_power_of_two)
        && counted < prompt.count(estimate_tokens);
    counted > 0 && (counted < prompt.count(fewest_tokens) || fills_context)
}
