//! The providers that Reins knows, and their addresses.

use reqwest::Url;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Stands in Azure's address for the name of the person's own resource.
pub(super) const AZURE_PLACEHOLDER: &str = "your-resource.openai.azure.com";
const OLLAMA_PORT: u16 = 11434;

/// Who serves the model, which decides the API and its parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    OpenAi,
    Azure,
    Anthropic,
    Gemini,
    OpenRouter,
    Ollama,
    LmStudio,
    LlamaCpp,
    /// Any other endpoint that is compatible with OpenAI's.
    Other,
}

/// A well-known provider and its address.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct Preset {
    pub provider: Provider,
    pub name: &'static str,
    pub base_url: &'static str,
    /// Those that need none run on the person's own computer.
    pub needs_key: bool,
}

const fn hosted(provider: Provider, name: &'static str, base_url: &'static str) -> Preset {
    Preset {
        provider,
        name,
        base_url,
        needs_key: true,
    }
}

const fn local(provider: Provider, name: &'static str, base_url: &'static str) -> Preset {
    Preset {
        needs_key: false,
        ..hosted(provider, name, base_url)
    }
}

/// The providers that the settings offer.
pub const PRESETS: &[Preset] = &[
    hosted(Provider::OpenAi, "OpenAI", "https://api.openai.com/v1"),
    hosted(
        Provider::Azure,
        "Azure",
        "https://YOUR-RESOURCE.openai.azure.com/openai/v1",
    ),
    hosted(
        Provider::Anthropic,
        "Anthropic",
        "https://api.anthropic.com/v1",
    ),
    hosted(
        Provider::Gemini,
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
    ),
    hosted(
        Provider::OpenRouter,
        "OpenRouter",
        "https://openrouter.ai/api/v1",
    ),
    local(Provider::Ollama, "Ollama", "http://localhost:11434/v1"),
    local(Provider::LmStudio, "LM Studio", "http://localhost:1234/v1"),
    local(Provider::LlamaCpp, "llama.cpp", "http://localhost:8080/v1"),
];

impl Provider {
    /// From its name in the settings, such as `ollama`.
    pub(super) fn named(name: &str) -> Option<Provider> {
        serde_json::from_value(name.trim().to_lowercase().into()).ok()
    }

    /// The provider that an address shows, for settings that name none.
    pub(super) fn at(url: &Url) -> Provider {
        let is_at = |preset: &&Preset| {
            Url::parse(preset.base_url).is_ok_and(|known| known.origin() == url.origin())
        };
        let host = url.host_str().unwrap_or_default();
        match PRESETS.iter().find(is_at) {
            Some(preset) => preset.provider,
            None if host.ends_with(".azure.com") => Provider::Azure,
            None if url.port() == Some(OLLAMA_PORT) => Provider::Ollama,
            None => Provider::Other,
        }
    }
}
