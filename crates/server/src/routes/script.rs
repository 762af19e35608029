//! The project's current script: changing, previewing and running it.

use axum::Json;
use axum::extract::Query;
use reins_script::Script;
use reins_workspace::{OpenProject, Preview, ProjectState, ScriptEdit, Version};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Routes, StateReply};
use crate::error::ApiResult;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(replace_script, remove_script))
        .routes(routes!(edit_script))
        .routes(routes!(preview))
        .routes(routes!(tables_before))
        .routes(routes!(run))
}

#[derive(Deserialize, ToSchema)]
struct ScriptSource {
    #[schema(value_type = Value)]
    source: Script,
}

#[utoipa::path(put, path = "/api/projects/{project}/script", responses((status = OK, body = ProjectState)))]
async fn replace_script(project: OpenProject, Json(new): Json<ScriptSource>) -> StateReply {
    Ok(Json(
        project
            .quick_change(|p| p.script().replace(new.source))
            .await?,
    ))
}

#[utoipa::path(delete, path = "/api/projects/{project}/script", responses((status = OK, body = ProjectState)))]
async fn remove_script(project: OpenProject) -> StateReply {
    Ok(Json(project.quick_change(|p| p.script().remove()).await?))
}

#[utoipa::path(post, path = "/api/projects/{project}/script/edits", responses((status = OK, body = ProjectState)))]
async fn edit_script(project: OpenProject, Json(edit): Json<ScriptEdit>) -> StateReply {
    Ok(Json(project.quick_change(|p| p.script().edit(edit)).await?))
}

#[derive(Deserialize, ToSchema)]
struct PreviewRequest {
    /// The last step to run. Without it, all of them.
    through: Option<usize>,
}

/// Runs the script and keeps nothing. Its tables can be read until newer previews displace them.
#[utoipa::path(post, path = "/api/projects/{project}/script/preview", responses((status = OK, body = Preview)))]
async fn preview(
    project: OpenProject,
    Json(ask): Json<PreviewRequest>,
) -> ApiResult<Json<Preview>> {
    Ok(Json(
        project
            .heavy(move |p| p.script().preview(ask.through))
            .await?,
    ))
}

#[utoipa::path(post, path = "/api/projects/{project}/script/run", responses((status = OK, body = ProjectState)))]
async fn run(project: OpenProject) -> StateReply {
    Ok(Json(project.run_script().await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct StepQuery {
    /// Counted from 0.
    step: usize,
}

/// The tables as a step finds them.
#[utoipa::path(get, path = "/api/projects/{project}/script/tables", params(StepQuery), responses((status = OK, body = Vec<Version>)))]
async fn tables_before(
    project: OpenProject,
    Query(query): Query<StepQuery>,
) -> ApiResult<Json<Vec<Version>>> {
    Ok(Json(
        project
            .heavy(move |p| p.script().tables_before(query.step))
            .await?,
    ))
}
