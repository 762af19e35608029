//! Saying and showing what is wanted. Each replies when Reins has, and sends stages meanwhile.

use axum::Json;
use reins_workspace::{Ending, OpenProject, ProjectState, Turn};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(request))
        .routes(routes!(answer))
        .routes(routes!(regenerate))
        .routes(routes!(cancel))
        .routes(routes!(start_recording))
        .routes(routes!(stop_recording))
}

#[derive(Deserialize, ToSchema)]
struct ChatRequest {
    text: String,
    /// The table in view, which a request that names none is about.
    table: Option<String>,
}

#[utoipa::path(post, path = "/api/projects/{project}/chat", responses((status = OK, body = ProjectState)))]
async fn request(
    project: OpenProject,
    Json(ChatRequest { text, table }): Json<ChatRequest>,
) -> StateReply {
    Ok(Json(
        project.take_turn(Turn::Request { text, table }).await?,
    ))
}

/// One of the choices, counted from 0, or else words.
#[derive(Deserialize, ToSchema)]
struct ChatAnswer {
    choice: Option<usize>,
    text: Option<String>,
}

#[utoipa::path(post, path = "/api/projects/{project}/chat/answer", responses((status = OK, body = ProjectState)))]
async fn answer(project: OpenProject, Json(answer): Json<ChatAnswer>) -> StateReply {
    let other = Turn::Other(answer.text.unwrap_or_default());
    Ok(Json(
        project
            .take_turn(answer.choice.map_or(other, Turn::Choice))
            .await?,
    ))
}

#[utoipa::path(post, path = "/api/projects/{project}/chat/regenerate", responses((status = OK, body = ProjectState)))]
async fn regenerate(project: OpenProject) -> StateReply {
    Ok(Json(project.take_turn(Turn::Regenerate).await?))
}

/// Calls off the request or run in hand.
#[utoipa::path(post, path = "/api/projects/{project}/chat/cancel", responses((status = OK, body = ProjectState)))]
async fn cancel(project: OpenProject) -> StateReply {
    Ok(Json(project.quick_change(OpenProject::cancel_work).await?))
}

#[utoipa::path(post, path = "/api/projects/{project}/recording/start", responses((status = OK, body = ProjectState)))]
async fn start_recording(project: OpenProject) -> StateReply {
    Ok(Json(
        project.quick_change(|p| p.chat().start_recording()).await?,
    ))
}

#[derive(Deserialize, ToSchema)]
struct StopRecording {
    then: Ending,
    text: Option<String>,
}

#[utoipa::path(post, path = "/api/projects/{project}/recording/stop", responses((status = OK, body = ProjectState)))]
async fn stop_recording(project: OpenProject, Json(stop): Json<StopRecording>) -> StateReply {
    Ok(Json(project.stop_recording(stop.then, stop.text).await?))
}
