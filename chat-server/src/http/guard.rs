//! Rejects requests that lack the token, and requests from other sites' web pages.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::App;
use crate::protocol::HttpError;
use crate::settings::ServiceSettings;

pub(super) async fn check(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let settings = &app.settings;
    let headers = request.headers();
    let text = |name| {
        headers
            .get(name)
            .map(|value: &header::HeaderValue| value.to_str().unwrap_or_default())
    };
    let forbidden =
        |message| HttpError::new(StatusCode::FORBIDDEN, "forbidden", message).into_response();
    let host = text(header::HOST).unwrap_or_default();
    // Guards against DNS rebinding: a site can point its own name at loopback, which would make its pages
    // look like ours. On any other address our host names are unknown, so the token is the protection.
    if app.is_on_loopback && !is_our_host(host, settings) {
        return forbidden("the Host header is not a loopback name, nor in allowed_hosts");
    }
    if text(header::ORIGIN).is_some_and(|origin| !is_our_origin(origin, host, settings)) {
        return forbidden("the Origin header is another site's, and is not in allowed_origins");
    }
    // The page holds none of the owner's data, and must load in order to ask for the token.
    let path = request.uri().path();
    let is_open = ["/healthz", "/"].contains(&path) || path.starts_with("/page/");
    if !is_open && !has_token(settings, headers) {
        let failure = HttpError::new(
            StatusCode::UNAUTHORIZED,
            "unauthorised",
            "send the token as `Authorization: Bearer TOKEN`",
        );
        return ([(header::WWW_AUTHENTICATE, "Bearer")], failure).into_response();
    }
    next.run(request).await
}

pub(super) fn has_token(settings: &ServiceSettings, headers: &HeaderMap) -> bool {
    let Some(token) = &settings.token else {
        return true;
    };
    let sent = headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '));
    // A browser cannot set headers on a WebSocket, but can list protocols.
    let sent = sent.or_else(|| {
        headers
            .get(header::SEC_WEBSOCKET_PROTOCOL)?
            .to_str()
            .ok()?
            .split_once(',')
    });
    sent.is_some_and(|(scheme, sent)| {
        // A protocol's name cannot have `/` or `=` in it, so the page sends the token in hex.
        let expected = match scheme.to_ascii_lowercase().as_str() {
            "bearer" => token.clone(),
            "bearer-hex" => token.bytes().map(|byte| format!("{byte:02x}")).collect(),
            _ => return false,
        };
        sent.trim().as_bytes().ct_eq(expected.as_bytes()).into()
    })
}

fn is_our_host(host: &str, settings: &ServiceSettings) -> bool {
    let Ok(authority) = host.parse::<Authority>() else {
        return false;
    };
    let name = authority.host();
    name.trim_matches(['[', ']'])
        .parse()
        .is_ok_and(|address: IpAddr| address.is_loopback())
        || settings
            .allowed_hosts
            .iter()
            .map(String::as_str)
            .chain(["localhost"])
            .any(|allowed| allowed.eq_ignore_ascii_case(name))
}

fn is_our_origin(origin: &str, host: &str, settings: &ServiceSettings) -> bool {
    let authority = origin
        .strip_prefix("http://")
        .or_else(|| origin.strip_prefix("https://"));
    authority.is_some_and(|authority| authority.eq_ignore_ascii_case(host))
        || settings
            .allowed_origins
            .iter()
            .any(|allowed| allowed.trim_end_matches('/').eq_ignore_ascii_case(origin))
}
