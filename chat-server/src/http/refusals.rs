//! Rewrites the web framework's own error responses into the protocol's JSON form.

use axum::body::to_bytes;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::protocol::HttpError;

const MAX_CAUSE_BYTES: usize = 1024;

pub(super) async fn in_our_form(response: Response) -> Response {
    let status = response.status();
    let json = HeaderValue::from_static("application/json");
    if !status.is_client_error() || response.headers().get(header::CONTENT_TYPE) == Some(&json) {
        return response;
    }
    let (parts, body) = response.into_parts();
    let cause = to_bytes(body, MAX_CAUSE_BYTES).await.unwrap_or_default();
    let message = if status == StatusCode::METHOD_NOT_ALLOWED {
        "the route does not take this method; see /v1/openapi.json".into()
    } else if cause.is_empty() {
        status.to_string()
    } else {
        String::from_utf8_lossy(&cause).into_owned()
    };
    let mut refusal = HttpError::new(status, "malformed", message).into_response();
    if let Some(allowed) = parts.headers.get(header::ALLOW) {
        refusal.headers_mut().insert(header::ALLOW, allowed.clone());
    }
    refusal
}
