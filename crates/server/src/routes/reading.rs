//! How a file was read, reading it another way, and all tables as one workbook.

use axum::Json;
use axum::response::Response;
use reins_formats::read::ReadOptions;
use reins_workspace::{OpenProject, ProjectState, ReadingTrial, ReadingView};
use utoipa_axum::routes;

use super::{Routes, StateReply, VersionId};
use crate::error::ApiResult;
use crate::transfer::{Binary, attachment};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_reading, reread))
        .routes(routes!(try_reading))
        .routes(routes!(download_workbook))
}

/// Null for a table that came from no file.
#[utoipa::path(get, path = "/api/projects/{project}/versions/{version}/reading", responses((status = OK, body = Option<ReadingView>)))]
async fn get_reading(
    project: OpenProject,
    VersionId(id): VersionId,
) -> ApiResult<Json<Option<ReadingView>>> {
    Ok(Json(project.quick(move |p| p.tables().reading(id)).await?))
}

/// Reads the table's file again, as a new version, and redoes the steps that were taken on it.
#[utoipa::path(post, path = "/api/projects/{project}/versions/{version}/reading", responses((status = OK, body = ProjectState)))]
async fn reread(
    project: OpenProject,
    VersionId(id): VersionId,
    Json(options): Json<ReadOptions>,
) -> StateReply {
    Ok(Json(project.reread(id, options).await?))
}

/// What reading the file with these options would give. Nothing changes.
#[utoipa::path(post, path = "/api/projects/{project}/versions/{version}/reading/trial", responses((status = OK, body = ReadingTrial)))]
async fn try_reading(
    project: OpenProject,
    VersionId(id): VersionId,
    Json(options): Json<ReadOptions>,
) -> ApiResult<Json<ReadingTrial>> {
    Ok(Json(
        project
            .heavy(move |p| p.tables().try_reading(id, &options))
            .await?,
    ))
}

/// The outputs, or else the current tables, each on a sheet.
#[utoipa::path(get, path = "/api/projects/{project}/workbook", responses((status = OK, body = Binary, content_type = "application/octet-stream")))]
async fn download_workbook(project: OpenProject) -> ApiResult<Response> {
    attachment(project.heavy(|p| p.exporter().workbook()).await?)
}
