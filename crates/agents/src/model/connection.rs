//! Reaching an endpoint, waiting for it, and finding the address that was meant.

use std::time::Duration;

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::error::OpenAIError;
use reins_script::{Code, Problem};
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;

use super::Settings;
use super::failure::Failure;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LIST_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) fn connect(
    settings: &Settings,
    base_url: &str,
) -> Result<Client<OpenAIConfig>, Failure> {
    // The HTTP client takes its cryptography from here. A second installation fails, harmlessly.
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is far quicker to build than aws-lc"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would take the data, and perhaps the key, to an address that nobody chose.
    let http = reqwest::Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(settings.timeout);
    let http = if settings.is_local() {
        http.no_proxy()
    } else {
        http
    };
    // Each of these would otherwise be filled from an OPENAI_ variable.
    let mut config = OpenAIConfig::new()
        .with_api_base(base_url)
        .with_api_key(settings.key.reveal())
        .with_org_id("")
        .with_project_id("");
    if settings.url.host_str() == Some("api.anthropic.com") {
        // Its list of models is not part of its compatibility layer.
        config = config
            .with_header("x-api-key", settings.key.reveal())?
            .with_header("anthropic-version", "2023-06-01")?;
    }
    Ok(Client::build(
        http.build().map_err(OpenAIError::Reqwest)?,
        config,
    ))
}

/// The library waits for as long as `Retry-After` says, which may be hours.
pub(super) async fn with_timeout<T>(
    settings: &Settings,
    call: impl Future<Output = Result<T, OpenAIError>>,
) -> Result<T, Failure> {
    let outcome = tokio::time::timeout(settings.timeout + Duration::from_secs(1), call).await;
    Ok(outcome.map_err(|_| Failure::KeptWaiting)??)
}

pub(super) fn wait_for<T>(
    cancel: &CancellationToken,
    work: impl Future<Output = T>,
) -> Result<T, Problem> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.map_err(|error| {
        Problem::new(
            Code::Internal,
            format!("The model cannot be called: {error}."),
        )
    })?;
    let outcome = runtime.block_on(cancel.run_until_cancelled(work));
    // A look-up of the host's name may still be under way.
    runtime.shutdown_background();
    outcome.ok_or_else(Problem::cancelled)
}

pub(super) async fn list_models(
    settings: &Settings,
    base_url: &str,
) -> Result<Vec<String>, Failure> {
    let settings = Settings {
        timeout: settings.timeout.min(LIST_TIMEOUT),
        ..settings.clone()
    };
    let list: Json = with_timeout(
        &settings,
        connect(&settings, base_url)?.models().list_byot(),
    )
    .await?;
    let entries = list
        .get("data")
        .ok_or_else(|| Failure::from_body(&list.to_string()))?;
    let mut names: Vec<String> = entries
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry["id"].as_str()?.to_owned()))
        .collect();
    names.sort();
    Ok(names)
}

pub(super) async fn find_better_url(settings: &Settings, failure: &Failure) -> Option<String> {
    let url = format!("{}/v1", settings.url.origin().ascii_serialization());
    (failure.may_be_wrong_address()
        && url != settings.base_url()
        && list_models(settings, &url).await.is_ok())
    .then_some(url)
}

pub(super) fn describe_wrong_address(settings: &Settings, better_url: &str) -> String {
    format!(
        "No model answers at {}, but one does at {better_url}. Use that address.",
        settings.base_url()
    )
}

pub(super) async fn explain_failure(settings: &Settings, failure: &Failure) -> Problem {
    match find_better_url(settings, failure).await {
        Some(url) => Problem::new(Code::Model, describe_wrong_address(settings, &url)),
        None => failure.problem(settings),
    }
}
