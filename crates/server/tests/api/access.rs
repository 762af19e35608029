use reqwest::Method;
use tempfile::TempDir;

use crate::app::{App, open};

const TOKEN: &str = "0123456789abcdef0123";

fn status(app: &App, headers: &[(&'static str, &str)]) -> u16 {
    let with = |request| {
        headers
            .iter()
            .fold(request, |r: reqwest::RequestBuilder, (k, v)| {
                r.header(*k, *v)
            })
    };
    app.send(Method::GET, "/api/projects", with).status
}

#[test]
fn another_site_cannot_reach_the_app() {
    let app = App::empty();
    assert_eq!(status(&app, &[("origin", &app.url)]), 200);
    for origin in ["http://site.example", "null", "http://127.0.0.1:1"] {
        assert_eq!(status(&app, &[("origin", origin)]), 403);
    }
    assert_eq!(status(&app, &[("sec-fetch-site", "same-site")]), 403);
}

#[test]
fn a_token_is_needed_for_all_but_the_health_check() {
    let app = App {
        token: None,
        ..App::on(TempDir::new().unwrap(), Some(TOKEN))
    };
    app.get("/api/health").ok();
    assert_eq!(status(&app, &[]), 401);
    assert_eq!(
        status(&app, &[("authorization", "Bearer 0123456789abcdef012")]),
        401
    );
    assert_eq!(
        status(&app, &[("authorization", &format!("Bearer {TOKEN}"))]),
        200
    );

    app.get("/?token=wrong").refused(401);
    let signed_in = app.get(&format!("/?token={TOKEN}"));
    let cookie = signed_in.headers["set-cookie"].to_str().unwrap();
    assert!(cookie.contains("HttpOnly"));
    let cookie = ("cookie", cookie.split(';').next().unwrap());
    assert_eq!(status(&app, &[cookie, ("host", "reins.example")]), 200);
    let bookmark = app.send(Method::GET, "/?", |request| {
        request.header(cookie.0, cookie.1)
    });
    assert_eq!(
        bookmark.headers["set-cookie"],
        signed_in.headers["set-cookie"]
    );
    assert_eq!(
        status(&app, &[cookie, ("origin", "http://site.example")]),
        403
    );
}

#[tokio::test]
async fn a_short_token_is_refused() {
    let error = open(TempDir::new().unwrap().path(), Some("secret"))
        .await
        .err()
        .unwrap();
    assert!(error.to_string().starts_with("A token needs 16 or more"));
}

#[test]
fn replies_forbid_foreign_and_inline_scripts() {
    let reply = App::empty().get("/api/nowhere");
    let policy = reply.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'; script-src 'self';"));
    assert_eq!(reply.headers["x-content-type-options"], "nosniff");
}

#[test]
fn loopback_needs_a_token_too_which_outlasts_a_restart() {
    let app = App::empty();
    let token = app.token.clone();
    let app = app.restart();
    assert_eq!(app.token, token);
    assert_eq!(status(&app, &[]), 200);
    assert_eq!(status(&App { token: None, ..app }, &[]), 401);
}

#[cfg(unix)]
#[test]
fn the_data_is_private_even_in_a_shared_folder() {
    use std::os::unix::fs::PermissionsExt;
    let others_may = |app: &App, name| {
        app.folder
            .path()
            .join(name)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o77
            != 0
    };
    for is_shared in [false, true] {
        let folder = TempDir::new().unwrap();
        std::fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o755)).unwrap();
        if is_shared {
            std::fs::write(folder.path().join("notes.txt"), "").unwrap();
        }
        let app = App::on(folder, None);
        assert_eq!(others_may(&app, ""), is_shared);
        for name in [
            "projects",
            "token",
            "reins.db",
            "reins.db-wal",
            "unfinished.reins",
        ] {
            assert!(!others_may(&app, name), "{name}");
        }
    }
}
