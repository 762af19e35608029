//! Looks for models that are served on this computer. It is done only when the person asks.

use std::time::Duration;

use reins_script::{Code, Problem};
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::connection::{list_models, wait_for};
use super::{Key, PRESETS, Provider, Settings};

const TIMEOUT: Duration = Duration::from_secs(3);

/// A server on this computer, and the models that it offers.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct LocalServer {
    pub provider: Provider,
    pub base_url: String,
    pub models: Vec<String>,
}

/// Where to look: the local presets, or the pairs of `PROVIDER=ADDRESS` in `REINS_LOCAL_SERVERS`.
pub fn local_addresses() -> Result<Vec<(Provider, String)>, Problem> {
    let Ok(pairs) = std::env::var("REINS_LOCAL_SERVERS") else {
        let local = PRESETS.iter().filter(|preset| !preset.needs_key);
        return Ok(local
            .map(|preset| (preset.provider, preset.base_url.to_owned()))
            .collect());
    };
    let read = |pair: &str| {
        let (name, address) = pair.split_once('=')?;
        Some((Provider::named(name)?, address.to_owned()))
    };
    let advice = "REINS_LOCAL_SERVERS should look like ollama=http://localhost:11434/v1, with spaces between servers.";
    let addresses: Option<_> = pairs.split_whitespace().map(read).collect();
    addresses.ok_or_else(|| Problem::new(Code::Model, advice))
}

/// Those of the addresses that are on this computer and list a model. No key or data is sent.
pub fn find_local_servers(addresses: &[(Provider, String)]) -> Result<Vec<LocalServer>, Problem> {
    let mut found = Vec::new();
    for (provider, address) in addresses {
        let settings = Settings {
            provider: *provider,
            timeout: TIMEOUT,
            ..Settings::new(address, "", Key::default())?
        };
        if !settings.is_local() {
            let message = format!("{} is not on this computer.", settings.base_url());
            return Err(Problem::new(Code::Model, message));
        }
        let listed = wait_for(&CancellationToken::new(), list_models(&settings))?;
        let mut models = listed.unwrap_or_default();
        // These servers list the models that make embeddings too, which cannot chat.
        models.retain(|name| !name.contains("embed"));
        found.extend((!models.is_empty()).then(|| LocalServer {
            provider: *provider,
            base_url: settings.base_url().to_owned(),
            models,
        }));
    }
    Ok(found)
}
