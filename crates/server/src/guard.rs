//! Who may talk to the server, and what a browser may do with its replies.

use axum::extract::{Request, State};
use axum::http::header::{self, AsHeaderName};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

use crate::error::{ApiError, ApiResult};

/// The grid and the dialogs set styles inline. Scripts come only from the server's own files.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data: blob:; font-src 'self' data:; connect-src 'self'; manifest-src 'self'; \
    base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

const PROTECTIONS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    // A purged column must not live on in the browser's cache.
    ("cache-control", "no-store"),
];

const COOKIE: &str = "reins_token";
/// The longest that browsers keep a cookie. Each visit starts it again.
const COOKIE_SECONDS: u32 = 400 * 24 * 60 * 60;
/// They say nothing of anybody's data.
const OPEN_TO_ALL: [&str; 2] = ["/api/health", "/api/openapi.json"];

/// The token that every request needs, since other users of a computer can reach its loopback too.
#[derive(Clone)]
pub(crate) struct Access {
    pub token: String,
    /// A browser shares cookies among a host's ports, so each port names its own.
    pub port: u16,
}

pub(crate) async fn guard(State(access): State<Access>, request: Request, next: Next) -> Response {
    let opens_page = request.method() == Method::GET && !request.uri().path().starts_with("/api/");
    let signs_in = opens_page && link_token(&request).is_some_and(equals(&access.token));
    let mut response = match admit(&access, &request, opens_page) {
        // Moves the token out of the address bar.
        _ if signs_in => (access.cookie(), Redirect::to("/")).into_response(),
        Ok(()) if opens_page => (access.cookie(), next.run(request).await).into_response(),
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in PROTECTIONS {
        let header = response.headers_mut().entry(name);
        header.or_insert(HeaderValue::from_static(value));
    }
    response
}

impl Access {
    /// One that scripts cannot read.
    fn cookie(&self) -> [(header::HeaderName, String); 1] {
        let Access { token, port } = self;
        let cookie = format!(
            "{COOKIE}_{port}={token}; Path=/; HttpOnly; SameSite=Lax; Max-Age={COOKIE_SECONDS}"
        );
        [(header::SET_COOKIE, cookie)]
    }
}

fn admit(access: &Access, request: &Request, opens_page: bool) -> ApiResult<()> {
    let headers = request.headers();
    // A link on another site may open the page, and do nothing more.
    if !opens_page && is_from_another_site(headers) {
        let message = "Reins answers only its own page, and this request came from another.";
        return Err(ApiError::new(StatusCode::FORBIDDEN, "forbidden", message));
    }
    if OPEN_TO_ALL.contains(&request.uri().path())
        || sent_tokens(headers).any(equals(&access.token))
    {
        return Ok(());
    }
    Err(ApiError::new(
        StatusCode::UNAUTHORIZED,
        "unauthorized",
        "You are not signed in. Run reins again, or open the address that it printed, with its ?token= part.",
    ))
}

fn header_text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    let value = headers.get(name)?;
    Some(value.to_str().unwrap_or_default())
}

fn is_from_another_site(headers: &HeaderMap) -> bool {
    if let Some(site) = header_text(headers, "sec-fetch-site") {
        return !matches!(site, "same-origin" | "none");
    }
    header_text(headers, header::ORIGIN).is_some_and(|origin| {
        let authority = origin.split_once("://").map(|(_, authority)| authority);
        authority.is_none() || authority != header_text(headers, header::HOST)
    })
}

fn equals(token: &str) -> impl Fn(&str) -> bool {
    move |sent| sent.as_bytes().ct_eq(token.as_bytes()).into()
}

fn link_token(request: &Request) -> Option<&str> {
    let mut pairs = request.uri().query()?.split('&');
    pairs.find_map(|pair| pair.strip_prefix("token="))
}

fn sent_tokens(headers: &HeaderMap) -> impl Iterator<Item = &str> {
    let bearer =
        header_text(headers, header::AUTHORIZATION).and_then(|text| text.strip_prefix("Bearer "));
    let cookies = header_text(headers, header::COOKIE)
        .unwrap_or_default()
        .split(';');
    cookies
        .filter_map(|cookie| Some(cookie.trim().strip_prefix(COOKIE)?.split_once('=')?.1))
        .chain(bearer)
}
