//! The HTTP face of a workspace: thin handlers, their OpenAPI document, and the page.

mod address;
mod error;
mod guard;
mod page;
mod routes;
mod token;
mod transfer;

use std::io;
use std::path::PathBuf;

use axum::Router;
use axum::body::HttpBody;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use reins_workspace::Workspace;
use tokio::net::TcpListener;
use tower_http::trace::TraceLayer;

pub use crate::address::Address;
use crate::guard::Access;

/// Room for a paste of a few hundred thousand cells. Uploads have a limit of their own.
const MAX_JSON_BYTES: usize = 32 << 20;
const SMALL_BODY_BYTES: usize = 64 << 10;

/// Where a server keeps its projects, and who may reach it.
pub struct Settings {
    pub data_dir: PathBuf,
    /// Required of every request. The data folder's own is used if this is `None`.
    pub token: Option<String>,
    /// A built page to serve in place of the embedded one.
    pub web_dir: Option<PathBuf>,
}

/// What handlers share.
#[derive(Clone)]
struct App {
    workspace: Workspace,
    web_dir: Option<PathBuf>,
}

/// A workspace with its routes and a socket, which answers once it is run.
pub struct Server {
    listener: TcpListener,
    router: Router,
    address: Address,
    data_dir: PathBuf,
}

impl Server {
    /// Opens the data folder for a server that will answer on `listener`.
    pub async fn open(listener: TcpListener, settings: Settings) -> io::Result<Self> {
        let workspace = Workspace::open(&settings.data_dir).await;
        let workspace = workspace.map_err(io::Error::other)?;
        Address::remove_from(&settings.data_dir)?;
        let address = listener.local_addr()?;
        let token = match settings.token {
            Some(token) => token::validate(token)?,
            None => token::load_or_create(workspace.data_dir())?,
        };
        let access = Access {
            token: token.clone(),
            port: address.port(),
        };
        let address = Address::new(address, token);
        let web_dir = settings.web_dir;
        let router = Router::from(routes::all())
            .fallback(page::serve)
            .layer(DefaultBodyLimit::max(MAX_JSON_BYTES))
            .with_state(App { workspace, web_dir });
        // Around the whole router, so that its own replies (a wrong method) pass through too.
        let router = Router::new()
            .fallback_service(router)
            .layer(from_fn(error::isolate_request))
            .layer(from_fn_with_state(access, guard::guard))
            .layer(from_fn(read_small_body))
            .layer(TraceLayer::new_for_http().make_span_with(span));
        Ok(Self {
            listener,
            router,
            address,
            data_dir: settings.data_dir,
        })
    }

    /// Where it answers, and with what token.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Leaves its address in the data folder, where `reins mcp` looks.
    pub fn announce(&self) -> io::Result<()> {
        self.address.write_to(&self.data_dir)
    }

    /// Answers until it is dropped. Every change is on disk before its reply, so it can be at any time.
    pub async fn run(self) -> io::Result<()> {
        let listener = self
            .listener
            .tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, self.router).await
    }
}

/// A connection that closes on a body that nobody read is reset, and the reply may be lost.
async fn read_small_body(request: Request, next: Next) -> Response {
    let (parts, mut body) = request.into_parts();
    if body
        .size_hint()
        .exact()
        .is_some_and(|bytes| bytes <= SMALL_BODY_BYTES as u64)
    {
        match axum::body::to_bytes(body, SMALL_BODY_BYTES).await {
            Ok(bytes) => body = bytes.into(),
            Err(_) => {
                return error::reject_malformed(StatusCode::BAD_REQUEST, "It broke off.")
                    .into_response();
            }
        }
    }
    next.run(Request::from_parts(parts, body)).await
}

/// Names a request in the log. Its query is left out, since that may hold the token.
fn span(request: &Request) -> tracing::Span {
    tracing::info_span!("request", method = %request.method(), path = ?request.uri().path())
}

/// The OpenAPI document, from which the page's client is generated.
pub fn openapi_json() -> String {
    routes::openapi::document()
        .to_pretty_json()
        .unwrap_or_default()
}
