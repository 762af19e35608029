//! Making, listing, naming and deleting projects.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use reins_workspace::{OpenProject, ProjectState, ProjectSummary, Sample, Workspace};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply};
use crate::App;
use crate::error::ApiResult;
use crate::transfer::{Files, FilesForm};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(health))
        .routes(routes!(openapi))
        .routes(routes!(list_samples))
        .routes(routes!(list_projects, create_project))
        .routes(routes!(get_project, rename_project, delete_project))
        .routes(routes!(create_project_from_files))
        .routes(routes!(restore_project))
        .routes(routes!(empty_bin))
}

#[derive(Serialize, ToSchema)]
struct Health {
    status: &'static str,
    version: &'static str,
}

#[utoipa::path(get, path = "/api/health", responses((status = OK, body = Health)))]
async fn health() -> Json<Health> {
    Json(Health {
        status: "ok",
        version: env!("CARGO_PKG_VERSION"),
    })
}

#[utoipa::path(get, path = "/api/openapi.json", responses((status = OK, body = Object)))]
async fn openapi() -> Json<utoipa::openapi::OpenApi> {
    Json(super::openapi::document())
}

#[utoipa::path(get, path = "/api/samples", responses((status = OK, body = Vec<Sample>)))]
async fn list_samples() -> Json<Vec<Sample>> {
    Json(Sample::all())
}

#[utoipa::path(get, path = "/api/projects", responses((status = OK, body = Vec<ProjectSummary>)))]
async fn list_projects(State(app): State<App>) -> ApiResult<Json<Vec<ProjectSummary>>> {
    Ok(Json(app.workspace.quick(Workspace::projects).await?))
}

#[derive(Deserialize, ToSchema)]
struct NewProject {
    name: Option<String>,
    /// The id of a sample to start from.
    sample: Option<String>,
}

#[utoipa::path(post, path = "/api/projects", responses((status = OK, body = ProjectState)))]
async fn create_project(State(app): State<App>, Json(new): Json<NewProject>) -> StateReply {
    let create = move |workspace: &Workspace| match new.sample {
        Some(sample) => workspace.create_from_sample(&sample, new.name),
        None => workspace.create(new.name, Vec::new()),
    };
    Ok(Json(app.workspace.quick(create).await?))
}

/// Makes no project unless every file opens.
#[utoipa::path(
    post,
    path = "/api/projects/upload",
    request_body(content = FilesForm, content_type = "multipart/form-data"),
    responses((status = OK, body = ProjectState))
)]
async fn create_project_from_files(State(app): State<App>, Files(files): Files) -> StateReply {
    Ok(Json(
        app.workspace
            .with_files(files, Workspace::create_from_files)
            .await?,
    ))
}

#[utoipa::path(get, path = "/api/projects/{project}", responses((status = OK, body = ProjectState)))]
async fn get_project(project: OpenProject) -> StateReply {
    Ok(Json(project.quick(OpenProject::state).await?))
}

#[derive(Deserialize, ToSchema)]
struct Naming {
    name: String,
}

#[utoipa::path(patch, path = "/api/projects/{project}", responses((status = OK, body = ProjectState)))]
async fn rename_project(project: OpenProject, Json(Naming { name }): Json<Naming>) -> StateReply {
    Ok(Json(project.quick_change(move |p| p.rename(&name)).await?))
}

/// Moves a project to the bin.
#[utoipa::path(delete, path = "/api/projects/{project}", responses((status = NO_CONTENT)))]
async fn delete_project(project: OpenProject) -> ApiResult<StatusCode> {
    project.quick(OpenProject::move_to_bin).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[utoipa::path(post, path = "/api/projects/{project}/restore", responses((status = OK, body = ProjectState)))]
async fn restore_project(project: OpenProject) -> StateReply {
    Ok(Json(project.quick_change(OpenProject::restore).await?))
}

/// Erases the projects in the bin for good.
#[utoipa::path(delete, path = "/api/bin", responses((status = NO_CONTENT)))]
async fn empty_bin(State(app): State<App>) -> ApiResult<StatusCode> {
    app.workspace.quick(Workspace::empty_bin).await?;
    Ok(StatusCode::NO_CONTENT)
}
