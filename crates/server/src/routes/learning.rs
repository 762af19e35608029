//! Learning from a few cells of a column, and from a pasted result.

use axum::Json;
use axum::extract::Query;
use reins_workspace::{
    ColumnSuggestion, OpenProject, ProjectState, SuggestedQuery, SuggestionQuery, Turn,
};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply, VersionId};
use crate::error::ApiResult;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(column_suggestion))
        .routes(routes!(suggested_cells))
        .routes(routes!(learn_result))
}

/// The likeliest formula for the blanks of a column, given its filled cells.
#[utoipa::path(get, path = "/api/projects/{project}/versions/{version}/formula", params(SuggestionQuery), responses((status = OK, body = ColumnSuggestion)))]
async fn column_suggestion(
    project: OpenProject,
    VersionId(id): VersionId,
    Query(query): Query<SuggestionQuery>,
) -> ApiResult<Json<ColumnSuggestion>> {
    Ok(Json(
        project
            .heavy(move |p| p.explorer().suggest_formula(id, &query))
            .await?,
    ))
}

/// What a suggested formula gives on some rows; null where it does not fit.
#[utoipa::path(get, path = "/api/projects/{project}/versions/{version}/formula/cells", params(SuggestedQuery), responses((status = OK, body = Vec<Option<String>>)))]
async fn suggested_cells(
    project: OpenProject,
    VersionId(id): VersionId,
    Query(query): Query<SuggestedQuery>,
) -> ApiResult<Json<Vec<Option<String>>>> {
    Ok(Json(
        project
            .heavy(move |p| p.explorer().suggested_cells(id, &query))
            .await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct PastedResult {
    table: String,
    /// The first rows of what should come out, separated by tabs or commas.
    text: String,
    /// Whether its first line holds the column names.
    header: bool,
}

/// Looks for the steps that give a result, and replies in the chat.
#[utoipa::path(post, path = "/api/projects/{project}/chat/result", responses((status = OK, body = ProjectState)))]
async fn learn_result(
    project: OpenProject,
    Json(PastedResult {
        table,
        text,
        header,
    }): Json<PastedResult>,
) -> StateReply {
    Ok(Json(
        project
            .take_turn(Turn::PastedResult {
                table,
                text,
                header,
            })
            .await?,
    ))
}
