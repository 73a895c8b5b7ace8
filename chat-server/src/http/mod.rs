//! The routes.

mod api;
mod connection;
mod guard;
mod page;
mod refusals;
mod socket;
mod teaching;
mod visitor;

use std::sync::Arc;

use api::WorldPath;
pub use api::openapi;
use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router, middleware};
pub(crate) use connection::accept;

use crate::llm::LanguageModel;
use crate::metrics::Metrics;
use crate::play::Playground;
use crate::protocol::{Batch, Health, HttpError};
use crate::reload::Reloader;
use crate::settings::ServiceSettings;
use crate::store::Store;
use crate::teach::{Review, Teacher};
use crate::world::Worlds;

/// What every route can reach.
pub(crate) struct App {
    pub settings: Arc<ServiceSettings>,
    pub is_on_loopback: bool,
    pub worlds: Worlds,
    pub reloader: Reloader,
    pub store: Option<Arc<Store>>,
    pub metrics: Arc<Metrics>,
    pub teacher: Option<Arc<Teacher>>,
    pub review: Arc<Review>,
    pub model: Option<Arc<LanguageModel>>,
    pub playground: Option<Playground>,
}

impl App {
    fn teacher(&self) -> Result<Arc<Teacher>, HttpError> {
        let missing = || {
            HttpError::not_found("the page needs `botchat play`, or the setting collect_unknown")
        };
        self.teacher.clone().ok_or_else(missing)
    }
}

pub(crate) fn router(app: Arc<App>) -> Router {
    Router::from(api::routes())
        .route("/", get(page::index))
        .route("/page/{name}", get(page::file))
        .route("/play/socket", get(visitor::upgrade))
        .merge(teaching::routes())
        .fallback(async || HttpError::not_found("no such route; see /v1/openapi.json"))
        .layer(middleware::map_response(refusals::in_our_form))
        .layer(middleware::from_fn_with_state(app.clone(), guard::check))
        .with_state(app)
}

async fn events(
    State(app): State<Arc<App>>,
    Path(WorldPath { world }): Path<WorldPath>,
    body: Body,
) -> Result<Response, HttpError> {
    let batch = Batch::parse(&read_body(body, &app.settings).await?)?;
    let answer = app.worlds.open(&world)?.apply(batch).await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], answer).into_response())
}

async fn close_world(
    State(app): State<Arc<App>>,
    Path(WorldPath { world }): Path<WorldPath>,
) -> StatusCode {
    app.worlds.close(&world).await;
    StatusCode::NO_CONTENT
}

async fn reload(State(app): State<Arc<App>>) -> Result<Response, HttpError> {
    let busy = || {
        HttpError::new(
            StatusCode::TOO_MANY_REQUESTS,
            "limit",
            "too many reloads are waiting",
        )
    };
    let result = app.reloader.reload().await.ok_or_else(busy)?;
    Ok((
        if result.reloaded {
            StatusCode::OK
        } else {
            StatusCode::UNPROCESSABLE_ENTITY
        },
        Json(result),
    )
        .into_response())
}

async fn health(State(app): State<Arc<App>>, headers: header::HeaderMap) -> Json<Health> {
    let store = app.store.as_ref().and_then(|store| store.trouble());
    let content = app.reloader.trouble();
    let llm = app.model.as_ref().and_then(|model| model.trouble());
    let (finding_count, findings) = app.reloader.checker.findings();
    let status = if store.is_none() && llm.is_none() && content.is_empty() {
        "ok"
    } else {
        "degraded"
    };
    // Anyone may call this route, but the details name the owner's files, so they need the token.
    let (store, content, llm, findings) = if guard::has_token(&app.settings, &headers) {
        (store, content, llm, findings)
    } else {
        Default::default()
    };
    Json(Health {
        status,
        store,
        content,
        llm,
        finding_count,
        findings,
    })
}

async fn metrics(State(app): State<Arc<App>>) -> Response {
    (
        [(
            header::CONTENT_TYPE,
            "application/openmetrics-text; version=1.0.0; charset=utf-8",
        )],
        app.metrics.render(),
    )
        .into_response()
}

async fn read_body(body: Body, settings: &ServiceSettings) -> Result<Bytes, HttpError> {
    match tokio::time::timeout(
        settings.client_timeout(),
        axum::body::to_bytes(body, settings.max_body_bytes),
    )
    .await
    {
        Ok(Ok(bytes)) => Ok(bytes),
        // The only other cause of this error is a broken connection, and then nobody reads the response.
        Ok(Err(_)) => Err(HttpError::limit(
            StatusCode::PAYLOAD_TOO_LARGE,
            "max_body_bytes",
            settings.max_body_bytes,
        )),
        Err(_) => Err(HttpError::new(
            StatusCode::REQUEST_TIMEOUT,
            "timeout",
            "the body took longer than client_timeout_ms",
        )),
    }
}
