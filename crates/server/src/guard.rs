//! Who may talk to the server, and what a browser may do with its replies.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::header::{self, AsHeaderName};
use axum::http::uri::Authority;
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

#[derive(Clone)]
pub(crate) enum Access {
    /// Anything on this computer that addresses the server by a loopback name.
    Loopback,
    /// Whoever has this token.
    Token(String),
}

pub(crate) async fn guard(State(access): State<Access>, request: Request, next: Next) -> Response {
    let mut response = match admit(&access, &request) {
        Ok(None) => next.run(request).await,
        Ok(Some(sign_in)) => sign_in,
        Err(refusal) => refusal.into_response(),
    };
    for (name, value) in PROTECTIONS {
        let header = response.headers_mut().entry(name);
        header.or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Lets a request through, refuses it, or answers a link that holds the token.
fn admit(access: &Access, request: &Request) -> ApiResult<Option<Response>> {
    let (headers, path) = (request.headers(), request.uri().path());
    let forbidden = |message| Err(ApiError::new(StatusCode::FORBIDDEN, "forbidden", message));
    // A link on another site may open the page, and do nothing more.
    let opens_page = request.method() == Method::GET && !path.starts_with("/api/");
    if !opens_page && is_from_another_site(headers) {
        return forbidden("Reins answers only its own page, and this request came from another.");
    }
    match access {
        Access::Loopback if names_loopback(headers) => Ok(None),
        Access::Loopback => forbidden(
            "Reins answers only at localhost. To reach it by another name, start it with a token.",
        ),
        Access::Token(token) if opens_page && link_token(request).is_some_and(equals(token)) => {
            Ok(Some(sign_in(token)))
        }
        Access::Token(token)
            if path == "/api/health" || sent_tokens(headers).any(equals(token)) =>
        {
            Ok(None)
        }
        Access::Token(_) => Err(ApiError::new(
            StatusCode::UNAUTHORIZED,
            "unauthorized",
            "Open the address that Reins printed when it started, with its ?token= part.",
        )),
    }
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

/// A site can point its own name at 127.0.0.1, but cannot make the browser hide that name.
fn names_loopback(headers: &HeaderMap) -> bool {
    let authority =
        header_text(headers, header::HOST).and_then(|host| host.parse::<Authority>().ok());
    authority.is_some_and(|authority| {
        let host = authority.host();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|ip| ip.is_loopback())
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
        .filter_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='))
        .chain(bearer)
}

/// Moves the token from the address bar into a cookie that scripts cannot read.
fn sign_in(token: &str) -> Response {
    let cookie = format!("{COOKIE}={token}; Path=/; HttpOnly; SameSite=Lax; Max-Age=2592000");
    ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
}
