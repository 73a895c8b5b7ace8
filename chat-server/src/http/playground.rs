//! The playground's page, and the routes that only it uses.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use axum::body::Body;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router};
use serde_json::{Value, json};

use super::connection::Seat;
use super::{App, read_body};
use crate::play::Playground;
use crate::protocol::Refusal;
use crate::teach::{Learnt, Teacher};

const MAX_COMMAND_BYTES: usize = 8192;

#[derive(rust_embed::Embed)]
#[folder = "page/"]
struct Page;

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", get(async |app| file(app, Path("index.html".into())).await))
        .route("/page/{name}", get(file))
        .route("/play/socket", get(visit))
        .route("/v1/teach", get(review).post(teach))
        .route("/v1/teach/undo", post(undo))
}

fn teacher(app: &App) -> Result<&Teacher, Refusal> {
    app.teacher
        .as_deref()
        .ok_or_else(|| not_found("the page needs `botchat play`, or the setting collect_unknown"))
}

fn not_found(message: &str) -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "not_found", message)
}

async fn file(State(app): State<Arc<App>>, Path(name): Path<String>) -> Result<Response, Refusal> {
    teacher(&app)?;
    let file = Page::iter()
        .find(|known| *known == name)
        .and_then(|name| Page::get(&name))
        .ok_or_else(|| not_found("no such file"))?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    let policy = "default-src 'self'; frame-ancestors 'none'";
    Ok((
        [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, policy),
            (header::CACHE_CONTROL, "no-cache"),
        ],
        file.data,
    )
        .into_response())
}

async fn review(State(app): State<Arc<App>>) -> Result<Json<Value>, Refusal> {
    let (teacher, content) = (teacher(&app)?, app.reloader.content.borrow().clone());
    let (unknowns, threshold, intents) =
        (teacher.unknowns.clone(), teacher.threshold, content.intents().to_vec());
    let groups =
        tokio::task::spawn_blocking(move || unknowns.groups(&content, threshold)).await.unwrap_or_default();
    Ok(Json(json!({
        "has_world": app.playground.is_some(),
        "file": teacher.file.as_ref().map(|file| file.display().to_string()),
        "intents": intents,
        "can_undo": !teacher.history.lock().await.is_empty(),
        "groups": groups,
    })))
}

async fn teach(State(app): State<Arc<App>>, body: Body) -> Result<Json<Learnt>, Refusal> {
    let lesson = serde_json::from_slice(&read_body(body, &app.settings).await?)
        .map_err(|error| Refusal::malformed(error.to_string()))?;
    teacher(&app)?.teach(lesson, &app.reloader).await.map(Json)
}

async fn undo(State(app): State<Arc<App>>) -> Result<Json<Learnt>, Refusal> {
    teacher(&app)?.undo(&app.reloader).await.map(Json)
}

async fn visit(
    State(app): State<Arc<App>>,
    Extension(seat): Extension<Seat>,
    upgrade: WebSocketUpgrade,
) -> Result<Response, Refusal> {
    let playground =
        app.playground.clone().ok_or_else(|| not_found("the demo world needs `botchat play`"))?;
    Ok(upgrade.protocols(["bearer"]).max_message_size(MAX_COMMAND_BYTES).on_upgrade(async move |socket| {
        play(socket, &playground).await;
        drop(seat);
    }))
}

async fn play(mut socket: WebSocket, playground: &Playground) -> Option<()> {
    static VISIT_COUNT: AtomicU64 = AtomicU64::new(1);
    let number = VISIT_COUNT.fetch_add(1, Ordering::Relaxed);
    let mut shown = playground.join(number).await;
    loop {
        tokio::select! {
            text = shown.recv() => socket.send(Message::text(text?)).await.ok()?,
            message = socket.recv() => {
                let Message::Text(text) = message?.ok()? else { continue };
                match serde_json::from_str(&text) {
                    Ok(command) => playground.send(number, command).await,
                    Err(error) => socket.send(Message::text(Refusal::malformed(error.to_string()).to_json())).await.ok()?,
                }
            }
        }
    }
}
