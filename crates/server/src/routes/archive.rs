//! Taking a whole project elsewhere, and leaving personal data out of it.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use reins_workspace::{ArchiveContents, Project, ProjectState};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply};
use crate::App;
use crate::error::ApiResult;
use crate::transfer::{Binary, Files, FilesForm, attachment};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(archive_contents))
        .routes(routes!(export_project))
        .routes(routes!(import_project))
        .routes(routes!(purge))
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/archive/contents",
    responses((status = OK, body = ArchiveContents))
)]
async fn archive_contents(project: Project) -> ApiResult<Json<ArchiveContents>> {
    Ok(Json(project.quick(|p| Ok(p.archive_contents())).await?))
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/archive",
    responses((status = OK, body = Binary, content_type = "application/octet-stream"))
)]
async fn export_project(project: Project) -> ApiResult<Response> {
    attachment(project.heavy(Project::export).await?)
}

#[utoipa::path(
    post,
    path = "/api/projects/import",
    request_body(content = FilesForm, content_type = "multipart/form-data"),
    responses((status = OK, body = ProjectState))
)]
async fn import_project(State(app): State<App>, files: Files) -> StateReply {
    let file = files.only()?;
    Ok(Json(app.workspace.heavy(move |w| w.import(&file)).await?))
}

#[derive(Deserialize, ToSchema)]
struct Purge {
    column: String,
}

/// Erases a column from every version, upload and message. This cannot be undone.
#[utoipa::path(post, path = "/api/projects/{project}/purge", responses((status = OK, body = ProjectState)))]
async fn purge(project: Project, Json(Purge { column }): Json<Purge>) -> StateReply {
    Ok(Json(project.heavy(move |p| p.purge(&column)).await?))
}
