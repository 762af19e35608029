//! The script as code, and the report of its run.

use axum::Json;
use axum::extract::Query;
use axum::response::Response;
use reins_export::Target;
use reins_workspace::OpenProject;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::error::ApiResult;
use crate::transfer::{Binary, attachment};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(export_code))
        .routes(routes!(run_report))
        .routes(routes!(report_contents))
}

#[derive(Deserialize, IntoParams)]
struct ExportTo {
    #[param(inline)]
    to: Target,
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/script/export",
    params(ExportTo),
    responses((status = OK, body = Binary, content_type = "application/octet-stream"))
)]
async fn export_code(project: OpenProject, Query(query): Query<ExportTo>) -> ApiResult<Response> {
    attachment(project.heavy(move |p| p.exporter().code(query.to)).await?)
}

#[utoipa::path(
    get,
    path = "/api/projects/{project}/report",
    responses((status = OK, body = Binary, content_type = "application/octet-stream"))
)]
async fn run_report(project: OpenProject) -> ApiResult<Response> {
    attachment(project.heavy(|p| p.exporter().report()).await?)
}

#[utoipa::path(get, path = "/api/projects/{project}/report/contents", responses((status = OK, body = Vec<String>)))]
async fn report_contents(project: OpenProject) -> ApiResult<Json<Vec<String>>> {
    Ok(Json(
        project.heavy(|p| p.exporter().report_contents()).await?,
    ))
}
