//! Profiles, views, suggestions, clusters, charts and the review of joins.

use axum::extract::Query;
use axum::{Extension, Json};
use reins_explore::{
    ChartSpec, ClusterMethod, Clusters, ColumnDetails, Profile, QuickChart, Suggestion, ViewSpec,
};
use reins_script::Script;
use reins_workspace::{
    DetailsQuery, OpenProject, OpenView, ProjectState, StepReview, ViewAction, ViewRequest,
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::{Routes, StateReply, VersionId};
use crate::error::{Abandoned, ApiResult};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(profiles))
        .routes(routes!(column_details))
        .routes(routes!(open_view))
        .routes(routes!(use_view))
        .routes(routes!(suggestions))
        .routes(routes!(clusters))
        .routes(routes!(quick_chart))
        .routes(routes!(add_steps))
        .routes(routes!(reviews))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ColumnWindow {
    first: usize,
    count: usize,
}

#[utoipa::path(get, path = "/api/projects/{project}/versions/{version}/profiles", params(ColumnWindow), responses((status = OK, body = Vec<Profile>)))]
async fn profiles(
    project: OpenProject,
    VersionId(id): VersionId,
    Query(window): Query<ColumnWindow>,
) -> ApiResult<Json<Vec<Profile>>> {
    Ok(Json(
        project
            .heavy(move |p| p.explorer().profiles(id, window.first, window.count))
            .await?,
    ))
}

#[utoipa::path(post, path = "/api/projects/{project}/versions/{version}/details", responses((status = OK, body = ColumnDetails)))]
async fn column_details(
    project: OpenProject,
    VersionId(id): VersionId,
    Json(query): Json<DetailsQuery>,
) -> ApiResult<Json<ColumnDetails>> {
    Ok(Json(
        project
            .quick(move |p| p.explorer().column_details(id, &query))
            .await?,
    ))
}

#[utoipa::path(post, path = "/api/projects/{project}/versions/{version}/view", responses((status = OK, body = OpenView)))]
async fn open_view(
    project: OpenProject,
    VersionId(id): VersionId,
    Json(request): Json<ViewRequest>,
) -> ApiResult<Json<OpenView>> {
    Ok(Json(
        project
            .quick(move |p| p.explorer().open_view(id, request))
            .await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct ViewUse {
    view: ViewSpec,
    then: ViewAction,
}

/// Turns a view into steps of the waiting script.
#[utoipa::path(post, path = "/api/projects/{project}/versions/{version}/view/steps", responses((status = OK, body = ProjectState)))]
async fn use_view(
    project: OpenProject,
    VersionId(id): VersionId,
    Json(ask): Json<ViewUse>,
) -> StateReply {
    Ok(Json(
        project
            .quick_change(move |p| p.explorer().use_view(&p.script(), id, &ask.view, &ask.then))
            .await?,
    ))
}

#[utoipa::path(get, path = "/api/projects/{project}/versions/{version}/suggestions", responses((status = OK, body = Vec<Suggestion>)))]
async fn suggestions(
    project: OpenProject,
    VersionId(id): VersionId,
) -> ApiResult<Json<Vec<Suggestion>>> {
    Ok(Json(
        project.heavy(move |p| p.explorer().suggestions(id)).await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct ClusterQuery {
    column: String,
    method: ClusterMethod,
}

#[utoipa::path(post, path = "/api/projects/{project}/versions/{version}/clusters", responses((status = OK, body = Clusters)))]
async fn clusters(
    project: OpenProject,
    VersionId(id): VersionId,
    Extension(Abandoned(cancel)): Extension<Abandoned>,
    Json(query): Json<ClusterQuery>,
) -> ApiResult<Json<Clusters>> {
    Ok(Json(
        project
            .heavy(move |p| {
                p.explorer()
                    .clusters(id, &query.column, query.method, &cancel)
            })
            .await?,
    ))
}

#[utoipa::path(post, path = "/api/projects/{project}/versions/{version}/chart", responses((status = OK, body = QuickChart)))]
async fn quick_chart(
    project: OpenProject,
    VersionId(id): VersionId,
    Json(spec): Json<ChartSpec>,
) -> ApiResult<Json<QuickChart>> {
    Ok(Json(
        project
            .heavy(move |p| p.explorer().chart(id, &spec))
            .await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct MoreSteps {
    #[schema(value_type = Value)]
    source: Script,
}

/// Adds a script's steps and lists to the waiting script, or starts one.
#[utoipa::path(post, path = "/api/projects/{project}/script/steps", responses((status = OK, body = ProjectState)))]
async fn add_steps(project: OpenProject, Json(more): Json<MoreSteps>) -> StateReply {
    Ok(Json(
        project
            .quick_change(|p| p.script().add_steps(more.source))
            .await?,
    ))
}

/// What the script's joins, appends and fuzzy steps would do.
#[utoipa::path(get, path = "/api/projects/{project}/script/reviews", responses((status = OK, body = Vec<StepReview>)))]
async fn reviews(project: OpenProject) -> ApiResult<Json<Vec<StepReview>>> {
    Ok(Json(project.heavy(|p| p.script().reviews()).await?))
}
