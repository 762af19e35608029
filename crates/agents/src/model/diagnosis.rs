//! Tests a connection, and finds the address that was meant.

use std::time::Duration;

use reins_script::wording::nearest;
use reins_script::{Code, Problem};
use serde::Serialize;
use serde_json::{Value as Json, json};
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::client::{connect, in_time, wait_for};
use super::failure::Failure;
use super::{Message, Model, Settings};

const LIST_TIMEOUT: Duration = Duration::from_secs(15);
/// Time for a local model to load.
const GREETING_TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Diagnosis {
    /// The model answered; or, if none was named, the endpoint listed its models.
    pub ok: bool,
    pub message: String,
    pub models: Vec<String>,
    /// An address on the same server that does answer.
    pub better_url: Option<String>,
}

/// Lists the endpoint's models, and greets the chosen one. None of the person's data is sent.
pub fn diagnose(settings: &Settings) -> Result<Diagnosis, Problem> {
    wait_for(&CancellationToken::new(), async {
        let listed = models(settings, settings.base_url()).await;
        let outcome = match (&listed, settings.model.as_str()) {
            (Ok(_), "") => Ok("The endpoint answers. Choose a model.".to_owned()),
            (Err(failure), "") | (Err(failure @ Failure::Unreachable(_)), _) => {
                Err(failure.clone())
            }
            (_, model) => greet(settings).await.map(|()| format!("{model} answers.")),
        };
        let models = listed.unwrap_or_default();
        let failure = match outcome {
            Ok(message) => {
                return Diagnosis {
                    ok: true,
                    message,
                    models,
                    better_url: None,
                };
            }
            Err(failure) => failure,
        };
        let better_url = better_url(settings, &failure).await;
        let near = nearest(&settings.model, models.iter().map(String::as_str))
            .filter(|near| *near != settings.model);
        let hint = near
            .map(|near| format!(" Did you mean {near}?"))
            .unwrap_or_default();
        let message = better_url.as_deref().map_or_else(
            || failure.problem(settings).message + &hint,
            |url| misplaced(settings, url),
        );
        Diagnosis {
            ok: false,
            message,
            models,
            better_url,
        }
    })
}

pub(super) async fn explained(settings: &Settings, failure: &Failure) -> Problem {
    match better_url(settings, failure).await {
        Some(url) => Problem::new(Code::Model, misplaced(settings, &url)),
        None => failure.problem(settings),
    }
}

fn misplaced(settings: &Settings, better_url: &str) -> String {
    format!(
        "No model answers at {}, but one does at {better_url}. Use that address.",
        settings.base_url()
    )
}

async fn better_url(settings: &Settings, failure: &Failure) -> Option<String> {
    let url = format!("{}/v1", settings.url.origin().ascii_serialization());
    (failure.may_be_wrong_address()
        && url != settings.base_url()
        && models(settings, &url).await.is_ok())
    .then_some(url)
}

async fn models(settings: &Settings, base_url: &str) -> Result<Vec<String>, Failure> {
    let settings = Settings {
        timeout: settings.timeout.min(LIST_TIMEOUT),
        ..settings.clone()
    };
    let list: Json = in_time(
        &settings,
        connect(&settings, base_url)?.models().list_byot(),
    )
    .await?;
    let entries = list
        .get("data")
        .ok_or_else(|| Failure::in_body(&list.to_string()))?;
    let mut names: Vec<String> = entries
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry["id"].as_str()?.to_owned()))
        .collect();
    names.sort();
    Ok(names)
}

async fn greet(settings: &Settings) -> Result<(), Failure> {
    let model = Model::new(Settings {
        timeout: settings.timeout.min(GREETING_TIMEOUT),
        ..settings.clone()
    });
    let schema = super::schema::object(json!({ "ok": { "type": "boolean" } }), &["ok"]);
    model
        .persist(
            "",
            &[Message::new("user", r#"Reply with the JSON {"ok": true}."#)],
            &schema,
        )
        .await
        .map(drop)
}
