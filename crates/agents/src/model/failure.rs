//! What went wrong with a call, in words that say what to do.

use std::time::Duration;

use reins_script::{Code, Problem};
use serde_json::Value as Json;

use super::{Provider, Settings};

const MOST_QUOTED_LETTERS: usize = 300;

/// Words of a reply that show its cause where its status does not, with the status that would.
const CAUSES: &[(&str, u16)] = &[
    ("API key not valid", 401),
    ("API_KEY_INVALID", 401),
    ("valid API key", 401),
    ("insufficient_quota", 402),
    ("credit balance", 402),
    ("PerDay", 402),
    ("context length", 413),
    ("context size", 413),
    ("context_length_exceeded", 413),
    ("prompt is too long", 413),
];

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Failure {
    Unreachable(String),
    TimedOut,
    /// The wait that it asks for outlasts the time-out.
    KeptWaiting,
    /// The status is unknown where the reply is neither an answer nor an error in any known form.
    Status {
        status: Option<u16>,
        message: String,
        wait: Option<Duration>,
    },
    Refused(String),
    CutOff,
    PromptCut {
        counted: usize,
    },
    Malformed,
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Failure {
        if error.is_timeout() && !error.is_connect() {
            return Failure::TimedOut;
        }
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |error| {
            error.source()
        });
        Failure::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default())
    }
}

/// Gemini puts its error in an array, and Ollama's is a bare text.
fn find_error(body: &Json) -> &Json {
    let body = body.get(0).unwrap_or(body);
    body.get("error").unwrap_or(body)
}

/// The words of an error, without the JSON or the page around them.
fn find_message(error: &Json) -> String {
    // OpenRouter passes on its provider's whole reply as a text.
    if let Some(raw) = error["metadata"]["raw"].as_str() {
        return find_message(find_error(&serde_json::from_str(raw).unwrap_or(raw.into())));
    }
    let message = error["message"].as_str().or(error["detail"].as_str());
    let message = message.or(error.as_str().filter(|text| !text.contains('<')));
    let parameter = error["param"].as_str().map(|name| format!(" ({name})"));
    message.unwrap_or_default().to_owned() + &parameter.unwrap_or_default()
}

impl Failure {
    /// An error that came with the status 200.
    pub(super) fn in_body(body: &Json) -> Failure {
        let code = find_error(body)["code"].as_u64();
        Failure::of_response(code.and_then(|code| code.try_into().ok()), None, body)
    }

    pub(super) fn of_response(
        status: Option<u16>,
        retry_after: Option<&str>,
        body: &Json,
    ) -> Failure {
        let (error, whole) = (find_error(body), body.to_string());
        let cause = CAUSES.iter().find(|(sign, _)| whole.contains(sign));
        // Gemini has no header for it.
        let mut details = error["details"].as_array().into_iter().flatten();
        let wait = retry_after.or_else(|| details.find_map(|detail| detail["retryDelay"].as_str()));
        let seconds = wait.and_then(|wait| wait.trim_end_matches('s').parse().ok());
        Failure::Status {
            status: cause.map(|(_, status)| *status).or(status),
            message: find_message(error),
            wait: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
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
            Failure::Status { status, message, .. } => {
                let said = if message.trim().is_empty() { String::new() } else { format!(" It said: {}", quoted(message)) };
                format!("{}{said}", advice(*status, settings))
            }
            Failure::Refused(why) => format!("The model refused this request. {}", quoted(why)).trim_end().to_owned(),
            Failure::CutOff => "The model's reply was cut off before its end. Ask for less at once, or choose another model.".to_owned(),
            Failure::PromptCut { counted } => format!(
                "The model read only {counted} tokens of the request, so its reply was not used. Raise its context. If its server is Ollama, choose that as the provider, or set REINS_PROVIDER to ollama."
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
        Some(402) => "The model's credit or daily quota is used up. Check your plan.".to_owned(),
        Some(429) => "The model's rate limit is used up. Wait a little, or check your plan.".to_owned(),
        Some(413) => "The request is too long for the model's context. Raise that, ask for less at once, or choose another model.".to_owned(),
        Some(404) if settings.provider == Provider::Azure => {
            format!("{url} has no deployment named {model}. Enter the name that you gave the deployment, which may not be the model's.")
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
