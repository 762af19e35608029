//! Which model is used, and what it may see.

use std::fmt;
use std::time::Duration;

use reins_script::{Code, Problem};
use reqwest::Url;

use super::Provider;
use super::provider::AZURE_PLACEHOLDER;

/// Long enough for a reasoning model, or a local one on a laptop.
const USUAL_TIMEOUT: Duration = Duration::from_secs(300);

/// An API key.
/// It can be neither printed nor serialised by accident.
#[derive(Clone, Default, PartialEq)]
pub struct Key(String);

impl Key {
    /// Trims it, and refuses what could not go in a header.
    pub fn new(key: &str) -> Result<Key, Problem> {
        match key.trim().bytes().all(|byte| byte.is_ascii_graphic()) {
            true => Ok(Key(key.trim().to_owned())),
            false => Err(Problem::new(
                Code::Model,
                "The key holds a space or a character that no key has. Copy it again.",
            )),
        }
    }

    /// The secret itself; empty if there is none.
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Some endpoints repeat the key in their errors.
    pub(super) fn redact_from(&self, text: &str) -> String {
        // A placeholder such as "x" is no secret, and hiding it would garble the text.
        if self.0.len() < 8 {
            text.to_owned()
        } else {
            text.replace(&self.0, "[key]")
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Key(…)")
    }
}

/// Where a model is, how to sign in, and whether it may see cells.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub(super) url: Url,
    pub provider: Provider,
    pub model: String,
    pub key: Key,
    /// Whether cells may be sent. Names, types and counts always are.
    pub send_values: bool,
    /// For one reply.
    pub timeout: Duration,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

impl Settings {
    /// Refuses an address that is not plain HTTP or HTTPS.
    pub fn new(base_url: &str, model: &str, key: Key) -> Result<Settings, Problem> {
        let is_plain = |url: &Url| {
            ["http", "https"].contains(&url.scheme())
                && url.username().is_empty()
                && url.password().is_none()
                && url.query().is_none()
                && url.fragment().is_none()
        };
        let bad = || {
            Problem::new(
                Code::Model,
                "The model's address should look like https://api.openai.com/v1, with no password or query in it.",
            )
        };
        let url = Url::parse(base_url.trim())
            .ok()
            .filter(is_plain)
            .ok_or_else(bad)?;
        if url.host_str() == Some(AZURE_PLACEHOLDER) {
            let advice =
                "Put the name of your Azure resource in the address, in place of YOUR-RESOURCE.";
            return Err(Problem::new(Code::Model, advice));
        }
        Ok(Settings {
            provider: Provider::at(&url),
            url,
            model: model.trim().to_owned(),
            key,
            send_values: true,
            timeout: USUAL_TIMEOUT,
        })
    }

    /// `None` unless `REINS_MODEL` is set. No other program's key is ever picked up.
    pub fn from_env() -> Result<Option<Settings>, Problem> {
        let Some(model) = variable("REINS_MODEL") else {
            return Ok(None);
        };
        // A default address would send a local model's data, or another provider's key, to it.
        let unplaced = || {
            Problem::new(
                Code::Model,
                "REINS_MODEL is set, so set REINS_BASE_URL too, such as https://api.openai.com/v1 or http://localhost:11434/v1.",
            )
        };
        let key = Key::new(&variable("REINS_API_KEY").unwrap_or_default())?;
        let mut settings = Settings::new(
            &variable("REINS_BASE_URL").ok_or_else(unplaced)?,
            &model,
            key,
        )?;
        settings.send_values = Settings::env_allows_values();
        if let Some(name) = variable("REINS_PROVIDER") {
            let advice = "REINS_PROVIDER should be openai, azure, anthropic, gemini, openrouter, ollama, lmstudio, llamacpp or other.";
            settings.provider =
                Provider::named(&name).ok_or_else(|| Problem::new(Code::Model, advice))?;
        }
        if let Some(seconds) = variable("REINS_MODEL_TIMEOUT") {
            let seconds: u16 = seconds.parse().map_err(|_| {
                Problem::new(
                    Code::Model,
                    "REINS_MODEL_TIMEOUT should be a number of seconds.",
                )
            })?;
            settings.timeout = Duration::from_secs(seconds.into());
        }
        Ok(Some(settings))
    }

    /// What `REINS_SEND_VALUES` says. It holds for assistants too, which need no model.
    pub fn env_allows_values() -> bool {
        variable("REINS_SEND_VALUES")
            .is_none_or(|value| ["1", "true", "yes"].contains(&value.to_lowercase().as_str()))
    }

    /// The address without a final slash or `/chat/completions`.
    pub fn base_url(&self) -> &str {
        self.url
            .as_str()
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions")
    }

    /// A key may go only to the server that it was entered for.
    pub fn is_same_server(&self, other: &Settings) -> bool {
        self.url.origin() == other.url.origin()
    }

    pub(super) fn is_local(&self) -> bool {
        matches!(
            self.url.host_str(),
            Some("localhost" | "127.0.0.1" | "[::1]")
        )
    }
}
