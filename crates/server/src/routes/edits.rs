//! Edits made by hand in the grid.

use axum::Json;
use reins_script::Edit;
use reins_workspace::{OpenProject, ProjectState};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(edit))
}

#[derive(Deserialize, ToSchema)]
struct Edits {
    /// The head that the grid showed. If its tables have changed since, the edits are refused.
    head: usize,
    edits: Vec<Edit>,
}

/// Applies edits in order, as one step of undo.
#[utoipa::path(post, path = "/api/projects/{project}/edits", responses((status = OK, body = ProjectState)))]
async fn edit(project: OpenProject, Json(Edits { head, edits }): Json<Edits>) -> StateReply {
    Ok(Json(
        project
            .quick_change(move |p| p.tables().edit(head, edits))
            .await?,
    ))
}
