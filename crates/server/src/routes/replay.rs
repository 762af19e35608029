//! Fitting a project's files to a script, and naming the sheets of its workbook.

use axum::Json;
use reins_script::Output;
use reins_workspace::{OpenProject, ProjectState, ReplayRequest, ReplayView};
use utoipa_axum::routes;

use super::{Routes, StateReply};
use crate::error::ApiResult;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(try_replay))
        .routes(routes!(replay))
        .routes(routes!(set_outputs))
}

/// How the files would be matched, and what is still to be asked. Nothing changes.
#[utoipa::path(post, path = "/api/projects/{project}/replay/trial", responses((status = OK, body = ReplayView)))]
async fn try_replay(
    project: OpenProject,
    Json(request): Json<ReplayRequest>,
) -> ApiResult<Json<ReplayView>> {
    Ok(Json(
        project.heavy(move |p| p.replayer().look(&request)).await?,
    ))
}

/// Reads the files as the script's inputs, and runs it. It is refused while a question is open.
#[utoipa::path(post, path = "/api/projects/{project}/replay", responses((status = OK, body = ProjectState)))]
async fn replay(project: OpenProject, Json(request): Json<ReplayRequest>) -> StateReply {
    Ok(Json(project.replay(request).await?))
}

/// Says which tables the workbook holds. A saved script takes them along.
#[utoipa::path(put, path = "/api/projects/{project}/outputs", responses((status = OK, body = ProjectState)))]
async fn set_outputs(project: OpenProject, Json(outputs): Json<Vec<Output>>) -> StateReply {
    Ok(Json(
        project
            .heavy_change(move |p| p.tables().set_outputs(outputs))
            .await?,
    ))
}
