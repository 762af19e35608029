//! Tests a connection.

use std::time::Duration;

use reins_script::Problem;
use reins_script::wording::nearest;
use serde::Serialize;
use serde_json::json;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::connection::{describe_wrong_address, find_better_url, list_models, wait_for};
use super::failure::Failure;
use super::protocol::Prompt;
use super::{Message, Model, Provider, Settings};

/// Time for a local model to load.
const GREETING_TIMEOUT: Duration = Duration::from_secs(90);

/// What a test of the settings found.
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
        let listed = list_models(settings).await;
        let outcome = match (&listed, settings.model.as_str()) {
            (Ok(_), "") if settings.provider == Provider::Azure => Ok(
                "The endpoint answers. As the model, enter the name of your deployment.".to_owned(),
            ),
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
        let better_url = find_better_url(settings, &failure).await;
        let near = nearest(&settings.model, models.iter().map(String::as_str))
            .filter(|near| *near != settings.model);
        let hint = near
            .map(|near| format!(" Did you mean {near}?"))
            .unwrap_or_default();
        let message = better_url.as_deref().map_or_else(
            || failure.problem(settings).message + &hint,
            |url| describe_wrong_address(settings, url),
        );
        Diagnosis {
            ok: false,
            message,
            models,
            better_url,
        }
    })
}

async fn greet(settings: &Settings) -> Result<(), Failure> {
    let model = Model::new(Settings {
        timeout: settings.timeout.min(GREETING_TIMEOUT),
        ..settings.clone()
    });
    let schema = json!({
        "type": "object",
        "properties": { "ok": { "type": "boolean" } },
        "required": ["ok"],
        "additionalProperties": false,
    });
    let prompt = Prompt {
        messages: &[Message::new("user", r#"Reply with the JSON {"ok": true}."#)],
        schema: Some(&schema),
    };
    model.ask_with_retries("", &prompt).await.map(drop)
}
