//! What went wrong with a call, in words that say what to do.

use async_openai::error::OpenAIError;
use reins_script::{Code, Problem};
use serde_json::Value as Json;

use super::Settings;

const MOST_QUOTED_LETTERS: usize = 300;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Failure {
    Unreachable(String),
    TimedOut,
    /// Its `Retry-After` outlasts the time-out.
    KeptWaiting,
    /// The status is unknown where the body is not an error in any known form.
    Status {
        status: Option<u16>,
        message: String,
    },
    Refused(String),
    CutOff,
    PromptCut {
        counted: usize,
        sent: usize,
    },
    Malformed,
}

impl From<OpenAIError> for Failure {
    fn from(error: OpenAIError) -> Failure {
        match error {
            OpenAIError::Reqwest(error) if error.is_timeout() && !error.is_connect() => {
                Failure::TimedOut
            }
            OpenAIError::Reqwest(error) => {
                let causes =
                    std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
                        error.source()
                    });
                Failure::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default())
            }
            OpenAIError::ApiError(error) => {
                let parameter = error
                    .api_error
                    .param
                    .map(|name| format!(" ({name})"))
                    .unwrap_or_default();
                Failure::Status {
                    status: Some(error.status_code.as_u16()),
                    message: error.api_error.message + &parameter,
                }
            }
            OpenAIError::JSONDeserialize(_, body) => Failure::from_body(&body),
            other => Failure::Status {
                status: None,
                message: other.to_string(),
            },
        }
    }
}

impl Failure {
    /// llama.cpp, Gemini and OpenRouter put the status in `code`, which the library cannot read.
    pub(crate) fn from_body(body: &str) -> Failure {
        let json: Json = serde_json::from_str(body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let error = json.get("error").unwrap_or(json);
        let status = error["code"]
            .as_u64()
            .and_then(|code| u16::try_from(code).ok());
        let message = error["message"].as_str().or(error.as_str()).unwrap_or(body);
        Failure::Status {
            status,
            message: message.to_owned(),
        }
    }

    pub(crate) fn may_be_wrong_address(&self) -> bool {
        matches!(
            self,
            Failure::Status {
                status: None | Some(404 | 405),
                ..
            }
        )
    }

    pub(crate) fn problem(&self, settings: &Settings) -> Problem {
        let (url, seconds) = (settings.base_url(), settings.timeout.as_secs());
        let quoted = |text: &str| -> String {
            settings
                .key
                .redact_from(text.trim())
                .chars()
                .take(MOST_QUOTED_LETTERS)
                .collect()
        };
        let message = match self {
            Failure::Unreachable(cause) => format!("The model at {url} cannot be reached: {}. Check the address, and that its server is running.", quoted(cause)),
            Failure::TimedOut => format!("The model did not answer within {seconds} seconds. Try again, or choose a faster model."),
            Failure::KeptWaiting => "The model's server is busy, and asks for a long wait. Try again later.".to_owned(),
            Failure::Status { status, message } => {
                let said = if message.trim().is_empty() { String::new() } else { format!(" It said: {}", quoted(message)) };
                format!("{}{said}", advice(*status, settings))
            }
            Failure::Refused(why) => format!("The model refused this request. {}", quoted(why)).trim_end().to_owned(),
            Failure::CutOff => "The model's reply was cut off before its end. Ask for less at once, or choose another model.".to_owned(),
            Failure::PromptCut { counted, sent } => format!(
                "The model read only {counted} tokens of about {sent}, so its reply was not used. Raise its context to 16,384 tokens; for Ollama, set OLLAMA_CONTEXT_LENGTH."
            ),
            Failure::Malformed => "The model did not reply in the form that Reins asked for. Try again, or choose a more capable model.".to_owned(),
        };
        Problem::new(Code::Model, message)
    }
}

fn advice(status: Option<u16>, settings: &Settings) -> String {
    let (url, model) = (settings.base_url(), &settings.model);
    match status {
        Some(401 | 403) if settings.key.reveal().is_empty() => format!("{url} needs a key."),
        Some(401 | 403) => format!(
            "{url} did not accept the key. Check that it is whole, and belongs to this provider."
        ),
        Some(402 | 429) => {
            "The model's rate limit or credit is used up. Wait a little, or check your plan."
                .to_owned()
        }
        Some(404) => format!("{url} has no model named {model}, or that address is wrong."),
        Some(status @ 500..) => {
            format!("The model's server failed, with status {status}. Try again later.")
        }
        Some(status) => {
            format!("The model's server turned the request down, with status {status}.")
        }
        None => format!("{url} does not answer as a model's endpoint does. Check the address."),
    }
}
