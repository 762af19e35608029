//! One file for each group of routes, each with a `routes` function that is merged here.

mod archive;
mod chat;
mod checks;
mod databases;
mod edits;
mod events;
mod explore;
mod export;
mod history;
mod learning;
mod library;
mod model;
pub(crate) mod openapi;
mod projects;
mod reading;
mod replay;
mod script;
mod sentences;
mod tables;
mod tools;

use axum::Json;
use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use reins_workspace::{Error, OpenProject, ProjectState};
use utoipa_axum::router::OpenApiRouter;
use uuid::Uuid;

use crate::App;
use crate::error::{ApiError, ApiResult};

type Routes = OpenApiRouter<App>;
/// What every route that changes a project replies.
type StateReply = ApiResult<Json<ProjectState>>;

pub(crate) fn all() -> Routes {
    Routes::new()
        .merge(archive::routes())
        .merge(chat::routes())
        .merge(checks::routes())
        .merge(databases::routes())
        .merge(edits::routes())
        .merge(events::routes())
        .merge(export::routes())
        .merge(history::routes())
        .merge(learning::routes())
        .merge(model::routes())
        .merge(library::routes())
        .merge(projects::routes())
        .merge(reading::routes())
        .merge(replay::routes())
        .merge(script::routes())
        .merge(sentences::routes())
        .merge(tables::routes())
        .merge(tools::routes())
        .merge(explore::routes())
}

/// The `{version}` of the path.
struct VersionId(Uuid);

impl FromRequestParts<App> for VersionId {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> ApiResult<Self> {
        Ok(Self(path_id(parts, "version").await?))
    }
}

/// The `{file}` of the path.
struct FileId(Uuid);

impl FromRequestParts<App> for FileId {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> ApiResult<Self> {
        Ok(Self(path_id(parts, "file").await?))
    }
}

impl FromRequestParts<App> for OpenProject {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let id = path_id(parts, "project").await?;
        Ok(app
            .workspace
            .quick(move |workspace| workspace.open_project(id))
            .await?)
    }
}

async fn path_id(parts: &mut Parts, name: &'static str) -> Result<Uuid, Error> {
    let parameters = RawPathParams::from_request_parts(parts, &()).await.ok();
    let found = parameters.iter().flatten().find(|(key, _)| *key == name);
    found
        .and_then(|(_, id)| id.parse().ok())
        .ok_or(Error::NotFound(name))
}
