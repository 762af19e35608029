//! What an assistant does through `reins mcp`.

use axum::Json;
use axum::extract::State;
use reins_workspace::{ToolCall, ToolReply};
use utoipa_axum::routes;

use super::Routes;
use crate::App;
use crate::error::ApiResult;

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(call_tool))
}

/// The reply is in words, and holds no cell unless the settings and the call allow that.
#[utoipa::path(post, path = "/api/tools", responses((status = OK, body = ToolReply)))]
async fn call_tool(
    State(app): State<App>,
    Json(call): Json<ToolCall>,
) -> ApiResult<Json<ToolReply>> {
    Ok(Json(call.answer(&app.workspace).await?))
}
