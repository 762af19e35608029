//! The script's checks: their results, edits, repairs, test data and saved sets.

use axum::Json;
use axum::extract::{Path, Query, State};
use reins_checks::Trace;
use reins_workspace::{
    CheckEdit, CheckQuery, CheckReport, CheckSet, CheckedRows, CheckedRowsQuery, OpenProject,
    ProjectState, RepairRequest, TestData, TestSource, TraceQuery,
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply};
use crate::App;
use crate::error::ApiResult;
use crate::transfer::{Files, FilesForm};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(check_report))
        .routes(routes!(edit_checks))
        .routes(routes!(checked_rows))
        .routes(routes!(trace_cell))
        .routes(routes!(ask_for_repairs))
        .routes(routes!(take_repair))
        .routes(routes!(make_test_data))
        .routes(routes!(upload_test_data))
        .routes(routes!(check_sets))
        .routes(routes!(delete_check_set))
        .routes(routes!(save_check_set))
        .routes(routes!(load_check_set))
}

#[utoipa::path(get, path = "/api/projects/{project}/checks", params(CheckQuery), responses((status = OK, body = CheckReport)))]
async fn check_report(
    project: OpenProject,
    Query(query): Query<CheckQuery>,
) -> ApiResult<Json<CheckReport>> {
    Ok(Json(
        project.heavy(move |p| p.checks().report(&query)).await?,
    ))
}

#[utoipa::path(post, path = "/api/projects/{project}/checks/edits", responses((status = OK, body = ProjectState)))]
async fn edit_checks(project: OpenProject, Json(edit): Json<CheckEdit>) -> StateReply {
    Ok(Json(project.heavy_change(|p| p.checks().edit(edit)).await?))
}

#[utoipa::path(get, path = "/api/projects/{project}/checks/rows", params(CheckedRowsQuery), responses((status = OK, body = CheckedRows)))]
async fn checked_rows(
    project: OpenProject,
    Query(query): Query<CheckedRowsQuery>,
) -> ApiResult<Json<CheckedRows>> {
    Ok(Json(project.heavy(move |p| p.checks().rows(&query)).await?))
}

/// A cell's source rows, and its value after each step.
#[utoipa::path(get, path = "/api/projects/{project}/checks/trace", params(TraceQuery), responses((status = OK, body = Trace)))]
async fn trace_cell(
    project: OpenProject,
    Query(query): Query<TraceQuery>,
) -> ApiResult<Json<Trace>> {
    Ok(Json(
        project
            .heavy(move |p| p.checks().trace_cell(&query))
            .await?,
    ))
}

/// Puts a failed check's report in the chat, and answers it with repairs.
#[utoipa::path(post, path = "/api/projects/{project}/checks/repairs", responses((status = OK, body = ProjectState)))]
async fn ask_for_repairs(project: OpenProject, Json(request): Json<RepairRequest>) -> StateReply {
    Ok(Json(project.ask_for_repairs(request).await?))
}

#[derive(Deserialize, ToSchema)]
struct RepairChoice {
    message: usize,
    repair: usize,
}

#[utoipa::path(post, path = "/api/projects/{project}/checks/repairs/take", responses((status = OK, body = ProjectState)))]
async fn take_repair(project: OpenProject, Json(choice): Json<RepairChoice>) -> StateReply {
    Ok(Json(
        project
            .quick_change(move |p| {
                p.checks()
                    .take_repair(&p.script(), choice.message, choice.repair)
            })
            .await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct TestDataRequest {
    source: TestSource,
}

#[utoipa::path(post, path = "/api/projects/{project}/checks/data", responses((status = OK, body = TestData)))]
async fn make_test_data(
    project: OpenProject,
    Json(request): Json<TestDataRequest>,
) -> ApiResult<Json<TestData>> {
    Ok(Json(
        project
            .heavy(move |p| p.checks().make_test_data(request.source))
            .await?,
    ))
}

#[utoipa::path(
    post,
    path = "/api/projects/{project}/checks/data/files",
    request_body(content = FilesForm, content_type = "multipart/form-data"),
    responses((status = OK, body = TestData))
)]
async fn upload_test_data(project: OpenProject, Files(files): Files) -> ApiResult<Json<TestData>> {
    Ok(Json(
        project
            .with_files(files, |p, files| p.checks().upload_test_data(files))
            .await?,
    ))
}

type Sets = ApiResult<Json<Vec<CheckSet>>>;

#[utoipa::path(get, path = "/api/check-sets", responses((status = OK, body = Vec<CheckSet>)))]
async fn check_sets(State(app): State<App>) -> Sets {
    Ok(Json(
        app.workspace
            .quick(|workspace| workspace.library().check_sets())
            .await?,
    ))
}

#[utoipa::path(delete, path = "/api/check-sets/{name}", responses((status = OK, body = Vec<CheckSet>)))]
async fn delete_check_set(State(app): State<App>, Path(name): Path<String>) -> Sets {
    Ok(Json(
        app.workspace
            .quick(move |workspace| workspace.library().delete_check_set(&name))
            .await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct CheckSetName {
    name: String,
    /// When loading: the table to check as it is now.
    table: Option<String>,
}

#[utoipa::path(post, path = "/api/projects/{project}/checks/save", responses((status = OK, body = Vec<CheckSet>)))]
async fn save_check_set(project: OpenProject, Json(set): Json<CheckSetName>) -> Sets {
    Ok(Json(
        project
            .quick(move |p| p.checks().save_set(p.library(), &set.name))
            .await?,
    ))
}

#[utoipa::path(post, path = "/api/projects/{project}/checks/load", responses((status = OK, body = ProjectState)))]
async fn load_check_set(project: OpenProject, Json(set): Json<CheckSetName>) -> StateReply {
    Ok(Json(
        project
            .heavy_change(move |p| {
                p.checks()
                    .load_set(p.library(), &set.name, set.table.as_deref())
            })
            .await?,
    ))
}
