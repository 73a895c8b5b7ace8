//! The playground's files, from the binary.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};

use super::App;
use crate::protocol::HttpError;

#[derive(rust_embed::Embed)]
#[folder = "page/"]
struct Page;

pub(super) async fn index(app: State<Arc<App>>) -> Result<Response, HttpError> {
    file(app, Path("index.html".into())).await
}

pub(super) async fn file(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
) -> Result<Response, HttpError> {
    app.teacher()?;
    let file = Page::get(&name).ok_or_else(|| HttpError::not_found("no such file"))?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'self'; frame-ancestors 'none'",
        ),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    Ok((headers, file.data).into_response())
}
