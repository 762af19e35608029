//! Tables coming in, being looked at, and going out.

use axum::Json;
use axum::extract::{Path, Query};
use axum::response::Response;
use reins_table::diff::DiffWindow;
use reins_workspace::{
    DiffQuery, DownloadQuery, OpenProject, ProjectState, Rows, RowsQuery, Version,
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply, VersionId};
use crate::error::ApiResult;
use crate::transfer::{Binary, Files, FilesForm, attachment};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(upload))
        .routes(routes!(add_blank_table))
        .routes(routes!(remove_table))
        .routes(routes!(get_version))
        .routes(routes!(rows))
        .routes(routes!(diff))
        .routes(routes!(download))
}

/// Opens every file, or none.
#[utoipa::path(
    post,
    path = "/api/projects/{project}/files",
    request_body(content = FilesForm, content_type = "multipart/form-data"),
    responses((status = OK, body = ProjectState))
)]
async fn upload(project: OpenProject, Files(files): Files) -> StateReply {
    Ok(Json(
        project
            .with_files(files, |p, files| p.describe(p.tables().upload(files)?))
            .await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct BlankTable {
    name: Option<String>,
}

#[utoipa::path(post, path = "/api/projects/{project}/tables", responses((status = OK, body = ProjectState)))]
async fn add_blank_table(project: OpenProject, Json(blank): Json<BlankTable>) -> StateReply {
    Ok(Json(
        project
            .quick_change(|p| p.tables().add_blank(blank.name))
            .await?,
    ))
}

#[utoipa::path(delete, path = "/api/projects/{project}/tables/{name}", responses((status = OK, body = ProjectState)))]
async fn remove_table(project: OpenProject, Path(path): Path<(String, String)>) -> StateReply {
    Ok(Json(
        project
            .quick_change(move |p| p.tables().remove(&path.1))
            .await?,
    ))
}

#[utoipa::path(get, path = "/api/projects/{project}/versions/{version}", responses((status = OK, body = Version)))]
async fn get_version(project: OpenProject, VersionId(id): VersionId) -> ApiResult<Json<Version>> {
    Ok(Json(
        project.quick(move |p| p.explorer().version(id)).await?,
    ))
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/versions/{version}/rows",
    params(RowsQuery),
    responses((status = OK, body = Rows))
)]
async fn rows(
    project: OpenProject,
    VersionId(id): VersionId,
    Query(query): Query<RowsQuery>,
) -> ApiResult<Json<Rows>> {
    Ok(Json(
        project
            .quick(move |p| p.explorer().rows(id, &query))
            .await?,
    ))
}

/// The rows of a version beside those of another, matched by their hidden identity.
#[utoipa::path(
    get,
    path = "/api/projects/{project}/versions/{version}/diff",
    params(DiffQuery),
    responses((status = OK, body = DiffWindow))
)]
async fn diff(
    project: OpenProject,
    VersionId(id): VersionId,
    Query(query): Query<DiffQuery>,
) -> ApiResult<Json<DiffWindow>> {
    Ok(Json(
        project
            .quick(move |p| p.explorer().diff(id, &query))
            .await?,
    ))
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/versions/{version}/download",
    params(DownloadQuery),
    responses((status = OK, body = Binary, content_type = "application/octet-stream"))
)]
async fn download(
    project: OpenProject,
    VersionId(id): VersionId,
    Query(query): Query<DownloadQuery>,
) -> ApiResult<Response> {
    attachment(
        project
            .heavy(move |p| p.exporter().table(id, &query))
            .await?,
    )
}
