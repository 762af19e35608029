//! The built page: embedded in the binary, or read from a developer's folder.

use std::borrow::Cow;
use std::path::{Component, Path};

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;

use crate::App;
use crate::error::{ApiError, ApiResult};

#[derive(Embed)]
#[folder = "$OUT_DIR/page"]
struct EmbeddedPage;

const INDEX: &str = "index.html";

/// Answers whatever no route did. The page has addresses of its own, which all get its index.
pub(crate) async fn serve(State(app): State<App>, method: Method, uri: Uri) -> ApiResult<Response> {
    let path = uri.path().trim_start_matches('/');
    let missing = |message| ApiError::new(StatusCode::NOT_FOUND, "not_found", message);
    if path.starts_with("api/") || !matches!(method, Method::GET | Method::HEAD) {
        return Err(missing("The API has no such address."));
    }
    if let Some(file) = serve_file(&app, path).await {
        return Ok(file);
    }
    if path.starts_with("assets/") {
        return Err(missing("The page has no such file. Reload it."));
    }
    let unbuilt = "This build has no page. Build without REINS_SKIP_WEB, or set REINS_WEB_DIR.";
    serve_file(&app, INDEX)
        .await
        .ok_or_else(|| missing(unbuilt))
}

async fn serve_file(app: &App, path: &str) -> Option<Response> {
    let mut parts = Path::new(path).components();
    if !parts.all(|part| matches!(part, Component::Normal(_))) {
        return None;
    }
    let bytes = match &app.web_dir {
        Some(folder) => Cow::Owned(tokio::fs::read(folder.join(path)).await.ok()?),
        None => EmbeddedPage::get(path)?.data,
    };
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    // Vite puts a hash of the content in these names.
    let cache = if path.starts_with("assets/") {
        "private, max-age=31536000, immutable"
    } else {
        "no-cache"
    };
    let headers = [(CONTENT_TYPE, kind.as_ref()), (CACHE_CONTROL, cache)];
    Some((headers, bytes).into_response())
}
