//! The language model: its settings, a test of them, and what was sent to it.

use axum::Json;
use axum::extract::State;
use reins_workspace::{Diagnosis, LocalServer, ModelChoice, ModelSettings, OpenProject, Sent};
use utoipa_axum::routes;

use super::Routes;
use crate::App;
use crate::error::ApiResult;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(model_settings, choose_model))
        .routes(routes!(test_model))
        .routes(routes!(find_local_models))
        .routes(routes!(sent_to_model))
}

#[utoipa::path(get, path = "/api/model", responses((status = OK, body = ModelSettings)))]
async fn model_settings(State(app): State<App>) -> ApiResult<Json<ModelSettings>> {
    Ok(Json(
        app.workspace
            .quick(|workspace| Ok(workspace.model().describe()))
            .await?,
    ))
}

/// An empty address turns the model off, and forgets the key.
#[utoipa::path(put, path = "/api/model", responses((status = OK, body = ModelSettings)))]
async fn choose_model(
    State(app): State<App>,
    Json(choice): Json<ModelChoice>,
) -> ApiResult<Json<ModelSettings>> {
    Ok(Json(
        app.workspace
            .quick(|workspace| workspace.model().choose(choice))
            .await?,
    ))
}

/// Lists the endpoint's models, and greets the one that is named. Nothing is saved.
#[utoipa::path(post, path = "/api/model/test", responses((status = OK, body = Diagnosis)))]
async fn test_model(
    State(app): State<App>,
    Json(choice): Json<ModelChoice>,
) -> ApiResult<Json<Diagnosis>> {
    Ok(Json(
        app.workspace
            .quick(|workspace| workspace.model().test(choice))
            .await?,
    ))
}

/// Asks Ollama, LM Studio and llama.cpp on the server's computer for their models.
#[utoipa::path(post, path = "/api/model/local", responses((status = OK, body = Vec<LocalServer>)))]
async fn find_local_models(State(app): State<App>) -> ApiResult<Json<Vec<LocalServer>>> {
    Ok(Json(
        app.workspace
            .quick(|workspace| workspace.model().find_local())
            .await?,
    ))
}

#[utoipa::path(get, path = "/api/projects/{project}/sent", responses((status = OK, body = Vec<Sent>)))]
async fn sent_to_model(project: OpenProject) -> Json<Vec<Sent>> {
    Json(project.sent_to_model())
}
