//! Taking a whole project elsewhere, and leaving personal data out of it.

use axum::Json;
use axum::extract::{Query, State};
use axum::response::Response;
use reins_workspace::{ArchiveContents, OpenProject, ProjectState, Purge, PurgePlan, Workspace};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{FileId, Routes, StateReply};
use crate::App;
use crate::error::ApiResult;
use crate::transfer::{Binary, Files, FilesForm, attachment};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(archive_contents))
        .routes(routes!(export_project))
        .routes(routes!(import_project))
        .routes(routes!(download_original))
        .routes(routes!(plan_purge, purge))
        .routes(routes!(mend_project))
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/archive/contents",
    responses((status = OK, body = ArchiveContents))
)]
async fn archive_contents(project: OpenProject) -> ApiResult<Json<ArchiveContents>> {
    Ok(Json(
        project
            .quick(|p| Ok(p.exporter().archive_contents()))
            .await?,
    ))
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/archive",
    responses((status = OK, body = Binary, content_type = "application/octet-stream"))
)]
async fn export_project(project: OpenProject) -> ApiResult<Response> {
    attachment(project.heavy(|p| p.exporter().archive()).await?)
}

#[utoipa::path(
    post,
    path = "/api/projects/import",
    request_body(content = FilesForm, content_type = "multipart/form-data"),
    responses((status = OK, body = ProjectState))
)]
async fn import_project(State(app): State<App>, files: Files) -> StateReply {
    let import = |workspace: &Workspace, files: Vec<_>| workspace.create_from_archive(&files[0]);
    Ok(Json(
        app.workspace
            .with_files(vec![files.only()?], import)
            .await?,
    ))
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/files/{file}",
    responses((status = OK, body = Binary, content_type = "application/octet-stream"))
)]
async fn download_original(project: OpenProject, FileId(id): FileId) -> ApiResult<Response> {
    attachment(project.quick(move |p| p.exporter().original(id)).await?)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct PurgeQuery {
    column: String,
}

/// What else purging a column would reach. Nothing changes.
#[utoipa::path(get, path = "/api/projects/{project}/purge", params(PurgeQuery), responses((status = OK, body = PurgePlan)))]
async fn plan_purge(
    project: OpenProject,
    Query(PurgeQuery { column }): Query<PurgeQuery>,
) -> ApiResult<Json<PurgePlan>> {
    Ok(Json(
        project.heavy(move |p| p.purger().plan(&column)).await?,
    ))
}

/// Erases a column from every version, upload and message. This cannot be undone.
#[utoipa::path(post, path = "/api/projects/{project}/purge", responses((status = OK, body = ProjectState)))]
async fn purge(project: OpenProject, Json(purge): Json<Purge>) -> StateReply {
    Ok(Json(project.purge(purge).await?))
}

/// Checks every version's stored cells, and computes the damaged ones again.
#[utoipa::path(post, path = "/api/projects/{project}/mend", responses((status = OK, body = ProjectState)))]
async fn mend_project(project: OpenProject) -> StateReply {
    Ok(Json(project.mend().await?))
}
