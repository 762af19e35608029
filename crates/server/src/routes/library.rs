//! Scripts saved for use in any project.

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use reins_workspace::{OpenProject, ProjectState, SavedScript};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Routes, StateReply};
use crate::App;
use crate::error::ApiResult;
use crate::transfer::{Binary, Files, FilesForm, attachment};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_scripts))
        .routes(routes!(import_script))
        .routes(routes!(delete_saved_script))
        .routes(routes!(download_saved_script))
        .routes(routes!(run_saved_script))
        .routes(routes!(save_script))
        .routes(routes!(download_script))
        .routes(routes!(load_script))
}

#[utoipa::path(get, path = "/api/scripts", responses((status = OK, body = Vec<SavedScript>)))]
async fn list_scripts(State(app): State<App>) -> ApiResult<Json<Vec<SavedScript>>> {
    Ok(Json(app.workspace.quick(|w| w.library().scripts()).await?))
}

#[utoipa::path(
    post,
    path = "/api/scripts/import",
    request_body(content = FilesForm, content_type = "multipart/form-data"),
    responses((status = OK, body = SavedScript))
)]
async fn import_script(State(app): State<App>, files: Files) -> ApiResult<Json<SavedScript>> {
    let file = files.only()?;
    Ok(Json(
        app.workspace
            .quick(move |w| w.library().import_script(&file))
            .await?,
    ))
}

#[utoipa::path(delete, path = "/api/scripts/{script}", responses((status = NO_CONTENT)))]
async fn delete_saved_script(
    State(app): State<App>,
    Path(script): Path<String>,
) -> ApiResult<StatusCode> {
    app.workspace
        .quick(move |w| w.library().delete_script(&script))
        .await?;
    Ok(StatusCode::NO_CONTENT)
}

#[utoipa::path(
    get,
    path = "/api/scripts/{script}/download",
    responses((status = OK, body = Binary, content_type = "application/octet-stream"))
)]
async fn download_saved_script(
    State(app): State<App>,
    Path(script): Path<String>,
) -> ApiResult<Response> {
    attachment(
        app.workspace
            .quick(move |w| w.library().export_script(&script))
            .await?,
    )
}

/// Makes a project of the files, and runs the script on them unless it has problems there.
#[utoipa::path(
    post,
    path = "/api/scripts/{script}/run",
    request_body(content = FilesForm, content_type = "multipart/form-data"),
    responses((status = OK, body = ProjectState))
)]
async fn run_saved_script(
    State(app): State<App>,
    Path(script): Path<String>,
    Files(files): Files,
) -> StateReply {
    Ok(Json(
        app.workspace
            .with_files(files, move |w, files| w.create_from_script(&script, files))
            .await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct SaveScript {
    name: String,
    /// Start from the uploaded files, with the steps taken before this script.
    #[serde(default)]
    from_files: bool,
}

#[utoipa::path(post, path = "/api/projects/{project}/script/save", responses((status = OK, body = SavedScript)))]
async fn save_script(
    project: OpenProject,
    Json(save): Json<SaveScript>,
) -> ApiResult<Json<SavedScript>> {
    Ok(Json(
        project
            .heavy(move |p| {
                p.exporter()
                    .save_script(p.library(), &save.name, save.from_files)
            })
            .await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ScriptExtent {
    /// Start from the uploaded files, with the steps taken before this script.
    #[serde(default)]
    from_files: bool,
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/script/download",
    params(ScriptExtent),
    responses((status = OK, body = Binary, content_type = "application/octet-stream"))
)]
async fn download_script(
    project: OpenProject,
    Query(extent): Query<ScriptExtent>,
) -> ApiResult<Response> {
    attachment(
        project
            .heavy(move |p| p.exporter().script_file(extent.from_files))
            .await?,
    )
}

#[derive(Deserialize, ToSchema)]
struct LoadScript {
    script: String,
}

#[utoipa::path(post, path = "/api/projects/{project}/script/load", responses((status = OK, body = ProjectState)))]
async fn load_script(project: OpenProject, Json(load): Json<LoadScript>) -> StateReply {
    Ok(Json(
        project
            .quick_change(move |p| p.script().load(p.library(), &load.script))
            .await?,
    ))
}
