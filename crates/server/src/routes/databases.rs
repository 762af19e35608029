//! Tables from PostgreSQL and MySQL. The address and the password are used once, and never kept.

use std::io::{BufWriter, Write};

use axum::Json;
use axum::extract::State;
use reins_databases::Source;
use reins_workspace::{Error, OpenProject, ProjectState};
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, StateReply};
use crate::App;
use crate::error::ApiResult;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_database_tables))
        .routes(routes!(read_database))
}

#[derive(Deserialize, ToSchema)]
struct DatabaseRequest {
    /// Such as `postgres://ann@host/shop`.
    address: String,
    #[serde(default)]
    password: String,
    /// A table's name, or a query.
    #[serde(default)]
    wanted: String,
}

impl DatabaseRequest {
    fn source(&self) -> Result<Source, Error> {
        Ok(Source::parse(&format!("{}#{}", self.address, self.wanted))?
            .with_password(&self.password))
    }
}

#[utoipa::path(post, path = "/api/databases/tables", responses((status = OK, body = Vec<String>)))]
async fn list_database_tables(
    Json(request): Json<DatabaseRequest>,
) -> ApiResult<Json<Vec<String>>> {
    Ok(Json(request.source()?.tables().await.map_err(Error::from)?))
}

/// Adds the rows to the project, as if they had been uploaded.
#[utoipa::path(post, path = "/api/projects/{project}/database", responses((status = OK, body = ProjectState)))]
async fn read_database(
    State(app): State<App>,
    project: OpenProject,
    Json(request): Json<DatabaseRequest>,
) -> StateReply {
    let source = request.source()?;
    let (incoming, file) = app.workspace.create_incoming(&source.file_name())?;
    let mut file = BufWriter::new(file);
    source.fetch(&mut file).await.map_err(Error::from)?;
    file.flush().map_err(Error::from)?;
    Ok(Json(
        project
            .with_files(vec![incoming], |p, files| {
                p.describe(p.tables().upload(files)?)
            })
            .await?,
    ))
}
