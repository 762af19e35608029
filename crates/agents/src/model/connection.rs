//! Reaching an endpoint, waiting for it, and finding the address that was meant.

use std::time::Duration;

use reins_script::{Code, Problem};
use reqwest::header::RETRY_AFTER;
use reqwest::{Client, RequestBuilder};
use serde_json::Value as Json;
use tokio_util::sync::CancellationToken;

use super::failure::Failure;
use super::protocol::models_url;
use super::{Provider, Settings};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LIST_TIMEOUT: Duration = Duration::from_secs(15);
const MOST_REPLY_BYTES: usize = 32 << 20;

fn connect(settings: &Settings) -> reqwest::Result<Client> {
    // A redirect would take the data, and perhaps the key, to an address that nobody chose.
    let mut http = Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(settings.timeout);
    if settings.is_local() {
        http = http.no_proxy();
    }
    // A system with no certificates, such as a bare container, can still reach a local model.
    if settings.is_local() && settings.url.scheme() == "http" {
        http = http.tls_certs_only([]);
    }
    http.build()
}

fn sign(request: RequestBuilder, settings: &Settings) -> RequestBuilder {
    match (settings.provider, settings.key.reveal()) {
        (Provider::Anthropic, key) => request
            .header("x-api-key", key)
            .header("anthropic-version", "2023-06-01"),
        (_, "") => request,
        (_, key) => request.bearer_auth(key),
    }
}

/// Posts the body, or with none gets the address.
pub(super) async fn send(
    settings: &Settings,
    url: &str,
    body: Option<&Json>,
) -> Result<Json, Failure> {
    let client = connect(settings)?;
    let request = body.map_or_else(|| client.get(url), |body| client.post(url).json(body));
    let mut response = sign(request, settings).send().await?;
    let mut bytes = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        bytes.extend(chunk);
        if bytes.len() > MOST_REPLY_BYTES {
            return Err(Failure::Malformed);
        }
    }
    let body = serde_json::from_slice(&bytes)
        .unwrap_or_else(|_| Json::from(String::from_utf8_lossy(&bytes)));
    if response.status().is_success() {
        return Ok(body);
    }
    let retry_after = response.headers().get(RETRY_AFTER);
    Err(Failure::of_response(
        Some(response.status().as_u16()),
        retry_after.and_then(|value| value.to_str().ok()),
        &body,
    ))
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

pub(super) async fn list_models(settings: &Settings) -> Result<Vec<String>, Failure> {
    let settings = Settings {
        timeout: settings.timeout.min(LIST_TIMEOUT),
        ..settings.clone()
    };
    let list = send(&settings, &models_url(&settings), None).await?;
    let entries = list.get("data").ok_or_else(|| Failure::in_body(&list))?;
    let name = |entry: &Json| match (settings.provider, entry["id"].as_str()?) {
        // It lists its whole catalogue, but a request must name one of the person's deployments.
        (Provider::Azure, _) => None,
        (Provider::Gemini, id) => Some(id.trim_start_matches("models/").to_owned()),
        (_, id) => Some(id.to_owned()),
    };
    let mut names: Vec<String> = entries
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(name)
        .collect();
    names.sort();
    Ok(names)
}

pub(super) async fn find_better_url(settings: &Settings, failure: &Failure) -> Option<String> {
    let other = Settings {
        url: settings.url.join("/v1").ok()?,
        ..settings.clone()
    };
    (failure.may_be_wrong_address()
        && models_url(&other) != models_url(settings)
        && list_models(&other).await.is_ok())
    .then(|| other.base_url().to_owned())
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
