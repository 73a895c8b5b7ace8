//! The routes with which the page reviews and teaches lines.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use serde_json::{Value, json};

use super::{App, read_body};
use crate::protocol::HttpError;
use crate::teach::Learnt;

pub(super) async fn review(State(app): State<Arc<App>>) -> Result<Json<Value>, HttpError> {
    let teacher = app.teacher()?;
    let content = app.reloader.content.borrow().clone();
    let unknowns = teacher.unknowns.clone();
    let threshold = teacher.threshold;
    let intents = content.intents().to_vec();
    let groups = tokio::task::spawn_blocking(move || unknowns.groups(&content, threshold))
        .await
        .unwrap_or_default();
    Ok(Json(json!({
        "has_world": app.playground.is_some(),
        "file": teacher.file.as_ref().map(|file| file.display().to_string()),
        "intents": intents,
        "can_undo": !teacher.history.lock().await.is_empty(),
        "groups": groups,
    })))
}

pub(super) async fn teach(
    State(app): State<Arc<App>>,
    body: Body,
) -> Result<Json<Learnt>, HttpError> {
    let lesson = serde_json::from_slice(&read_body(body, &app.settings).await?)
        .map_err(|error| HttpError::malformed(error.to_string()))?;
    app.teacher()?.teach(lesson, &app.reloader).await.map(Json)
}

pub(super) async fn undo(State(app): State<Arc<App>>) -> Result<Json<Learnt>, HttpError> {
    app.teacher()?.undo(&app.reloader).await.map(Json)
}
