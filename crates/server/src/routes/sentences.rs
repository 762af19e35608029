//! Help with writing a step, as a sentence or in a form.

use axum::Json;
use axum::extract::State;
use reins_script::sentence::{self, Completion, Form};
use reins_script::{Function, Step};
use reins_workspace::{OpenProject, StepView};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::App;
use crate::error::ApiResult;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(parse_sentence))
        .routes(routes!(complete_sentence))
        .routes(routes!(list_forms))
        .routes(routes!(list_functions))
}

#[derive(Deserialize, ToSchema)]
struct Typed {
    text: String,
    /// The step's position in the script, if it is not being added at the end.
    at: Option<usize>,
}

#[utoipa::path(post, path = "/api/sentences/parse", responses((status = OK, body = StepView)))]
async fn parse_sentence(
    State(app): State<App>,
    Json(typed): Json<Typed>,
) -> ApiResult<Json<StepView>> {
    let step = app.workspace.quick(move |_| Ok(Step::parse(&typed.text)?));
    Ok(Json(step.await?.into()))
}

#[utoipa::path(
    post,
    path = "/api/projects/{project}/sentences/complete",
    responses((status = OK, body = Vec<Completion>))
)]
async fn complete_sentence(
    project: OpenProject,
    Json(typed): Json<Typed>,
) -> ApiResult<Json<Vec<Completion>>> {
    Ok(Json(
        project
            .quick(move |p| p.script().complete(&typed.text, typed.at))
            .await?,
    ))
}

#[utoipa::path(get, path = "/api/forms", responses((status = OK, body = Vec<Form>)))]
async fn list_forms() -> Json<Vec<Form>> {
    Json(sentence::forms())
}

#[derive(Serialize, ToSchema)]
struct FunctionView {
    name: &'static str,
    /// Such as `LEFT(text, [count])`.
    usage: String,
}

/// The functions of formulas, without the operators.
#[utoipa::path(get, path = "/api/functions", responses((status = OK, body = Vec<FunctionView>)))]
async fn list_functions() -> Json<Vec<FunctionView>> {
    let named = Function::all().filter(|function| !function.is_operator());
    let view = |function: Function| FunctionView {
        name: function.name(),
        usage: function.usage(),
    };
    Json(named.map(view).collect())
}
