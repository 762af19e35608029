//! The one shape in which every failure reaches the page.

use axum::Json;
use axum::extract::Request;
use axum::extract::multipart::MultipartError;
use axum::http::StatusCode;
use axum::http::header::{ALLOW, CONTENT_TYPE};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use reins_script::Problem;
use reins_workspace::Error;
use serde::Serialize;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

pub(crate) type ApiResult<T> = Result<T, ApiError>;

#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    code: &'static str,
    /// Written for the person: what happened, and what to do.
    message: String,
    problems: Vec<Problem>,
}

impl ApiError {
    pub(crate) fn new(status: StatusCode, code: &'static str, message: impl Into<String>) -> Self {
        Self {
            status,
            code,
            message: message.into(),
            problems: Vec::new(),
        }
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        let (status, code) = match &error {
            Error::NotFound(_) => (StatusCode::NOT_FOUND, "not_found"),
            Error::Stale => (StatusCode::CONFLICT, "stale"),
            Error::Damaged(_) | Error::DamagedDatabase => (StatusCode::CONFLICT, "damaged"),
            Error::Conflict(_) | Error::InUse(_) => (StatusCode::CONFLICT, "conflict"),
            Error::Superseded => (StatusCode::CONFLICT, "superseded"),
            Error::Refused(_) => (StatusCode::UNPROCESSABLE_ENTITY, "refused"),
            Error::Problems(_) => (StatusCode::UNPROCESSABLE_ENTITY, "problems"),
            Error::DiskFull => (StatusCode::INSUFFICIENT_STORAGE, "disk_full"),
            Error::Storage(_) | Error::Fault => {
                tracing::error!(?error);
                (StatusCode::INTERNAL_SERVER_ERROR, "fault")
            }
        };
        let mut reply = Self::new(status, code, error.to_string());
        if let Error::Problems(problems) = error {
            reply.problems = problems;
        }
        reply
    }
}

impl From<Problem> for ApiError {
    fn from(problem: Problem) -> Self {
        Error::from(problem).into()
    }
}

impl From<MultipartError> for ApiError {
    fn from(error: MultipartError) -> Self {
        reject_malformed(error.status(), &error.body_text())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}

pub(crate) fn reject_malformed(status: StatusCode, reason: &str) -> ApiError {
    if status == StatusCode::PAYLOAD_TOO_LARGE {
        let message = "That is more than Reins takes at once: 2 GB of files, or 32 MB of edits.";
        return ApiError::new(status, "too_large", message);
    }
    let message = format!("The request is not one that Reins understands. {reason}");
    ApiError::new(status, "malformed", message.trim_end())
}

/// Cancelled once nobody waits for the reply, for long work that changes nothing.
#[derive(Clone)]
pub(crate) struct Abandoned(pub CancellationToken);

/// Runs the request as a task of its own, so that closing the tab cannot stop a change half-way
/// and a panic fails this request alone. Gives axum's plain-text rejections the common shape.
pub(crate) async fn isolate_request(mut request: Request, next: Next) -> Response {
    let abandoned = CancellationToken::new();
    let _waiting = abandoned.clone().drop_guard();
    request.extensions_mut().insert(Abandoned(abandoned));
    let Ok(response) = tokio::spawn(next.run(request)).await else {
        return ApiError::from(Error::Fault).into_response();
    };
    let kind = response.headers().get(CONTENT_TYPE);
    if !response.status().is_client_error() || kind.is_some_and(|kind| kind == "application/json") {
        return response;
    }
    let (parts, body) = response.into_parts();
    let reason = axum::body::to_bytes(body, 4096).await.unwrap_or_default();
    let allow = parts
        .headers
        .get(ALLOW)
        .map(|allow| [(ALLOW, allow.clone())]);
    let error = reject_malformed(parts.status, &String::from_utf8_lossy(&reason));
    (allow, error).into_response()
}

#[cfg(test)]
mod tests {
    use axum::Router;
    use axum::routing::get;

    async fn panics() {
        panic!("on purpose");
    }

    #[tokio::test]
    async fn a_panic_fails_one_request() {
        let router = Router::new()
            .route("/panic", get(panics))
            .route("/fine", get(async || "fine"))
            .layer(axum::middleware::from_fn(super::isolate_request));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, router).into_future());
        let client = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap();
        let text = async |path| {
            client
                .get(format!("{url}{path}"))
                .send()
                .await?
                .text()
                .await
        };
        assert!(
            text("/panic")
                .await
                .unwrap()
                .starts_with(r#"{"code":"fault""#)
        );
        assert_eq!(text("/fine").await.unwrap(), "fine");
    }
}
