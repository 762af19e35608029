//! Undo, redo, provenance, and going back to an earlier step.

use axum::Json;
use reins_workspace::{ChangeView, Graph, OpenProject, ProjectState, Transcript};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply};
use crate::error::ApiResult;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(undo))
        .routes(routes!(redo))
        .routes(routes!(goto))
        .routes(routes!(graph))
        .routes(routes!(history))
        .routes(routes!(messages))
        .routes(routes!(open_history))
}

#[utoipa::path(post, path = "/api/projects/{project}/undo", responses((status = OK, body = ProjectState)))]
async fn undo(project: OpenProject) -> StateReply {
    Ok(Json(project.quick_change(|p| p.history().undo()).await?))
}

#[utoipa::path(post, path = "/api/projects/{project}/redo", responses((status = OK, body = ProjectState)))]
async fn redo(project: OpenProject) -> StateReply {
    Ok(Json(project.quick_change(|p| p.history().redo()).await?))
}

#[derive(Deserialize, ToSchema)]
struct Goto {
    change: usize,
}

/// Makes any point of the history current.
#[utoipa::path(post, path = "/api/projects/{project}/goto", responses((status = OK, body = ProjectState)))]
async fn goto(project: OpenProject, Json(Goto { change }): Json<Goto>) -> StateReply {
    Ok(Json(
        project
            .quick_change(move |p| p.history().goto(change))
            .await?,
    ))
}

#[utoipa::path(get, path = "/api/projects/{project}/graph", responses((status = OK, body = Graph)))]
async fn graph(project: OpenProject) -> ApiResult<Json<Graph>> {
    Ok(Json(project.quick(|p| Ok(p.history().graph())).await?))
}

#[utoipa::path(get, path = "/api/projects/{project}/history", responses((status = OK, body = Vec<ChangeView>)))]
async fn history(project: OpenProject) -> ApiResult<Json<Vec<ChangeView>>> {
    Ok(Json(project.quick(|p| Ok(p.history().changes())).await?))
}

#[utoipa::path(get, path = "/api/projects/{project}/messages", responses((status = OK, body = Transcript)))]
async fn messages(project: OpenProject) -> ApiResult<Json<Transcript>> {
    Ok(Json(project.quick(|p| Ok(p.history().transcript())).await?))
}

#[derive(Deserialize, ToSchema)]
struct OpenHistory {
    /// Where to begin. Without it, at the start.
    change: Option<usize>,
}

/// Makes the steps from a change up to now the current script.
#[utoipa::path(post, path = "/api/projects/{project}/history/open", responses((status = OK, body = ProjectState)))]
async fn open_history(project: OpenProject, Json(from): Json<OpenHistory>) -> StateReply {
    Ok(Json(
        project
            .heavy_change(move |p| p.script().open_history(from.change))
            .await?,
    ))
}
