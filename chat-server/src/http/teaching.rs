//! The routes with which the page reviews and teaches lines.

use std::collections::HashSet;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{App, read_body};
use crate::protocol::HttpError;
use crate::teach::{Lesson, Outcome, TeachError};

type Answer<T> = Result<Json<T>, HttpError>;

#[derive(Deserialize)]
struct Dismissal {
    texts: HashSet<String>,
}

pub(super) async fn review(State(app): State<Arc<App>>) -> Answer<Value> {
    let teacher = app.teacher()?;
    let describe = move || {
        let content = app.reloader.content.borrow().clone();
        // A broken file is among the faults, and must not keep the page from opening.
        let lessons = teacher.lessons().unwrap_or_default();
        Json(json!({
            "has_world": app.playground.is_some(),
            "file": teacher.file.as_ref().map(|file| file.display().to_string()),
            "intents": content.intents(),
            "groups": teacher.unknowns.groups(&content, teacher.settings.threshold, &lessons),
            "lessons": lessons,
            "faults": app.reloader.trouble(),
        }))
    };
    let review = tokio::task::spawn_blocking(describe).await;
    Ok(review.map_err(TeachError::from)?)
}

pub(super) async fn add(State(app): State<Arc<App>>, body: Body) -> Answer<Outcome> {
    let teacher = app.teacher()?;
    let lesson = read_lesson(body, &app).await?;
    to_the_end(async move { teacher.teach(lesson, &app.reloader).await }).await
}

pub(super) async fn remove(State(app): State<Arc<App>>, body: Body) -> Answer<Outcome> {
    let teacher = app.teacher()?;
    let lesson = read_json(body, &app).await?;
    to_the_end(async move { teacher.remove(lesson, &app.reloader).await }).await
}

pub(super) async fn dismiss(State(app): State<Arc<App>>, body: Body) -> Answer<Value> {
    let teacher = app.teacher()?;
    let Dismissal { texts } = read_json(body, &app).await?;
    Ok(Json(json!({ "count": teacher.unknowns.dismiss(&texts) })))
}

/// Runs a change in a task of its own, so that it finishes or is rolled back even if the client hangs up.
async fn to_the_end<T: Send + 'static>(
    change: impl Future<Output = Result<T, TeachError>> + Send + 'static,
) -> Answer<T> {
    let result = tokio::spawn(change).await.map_err(TeachError::from)?;
    Ok(Json(result?))
}

/// Reads a lesson, and removes the names of every world's actors from it, as the owner may have typed or
/// edited the text.
async fn read_lesson(body: Body, app: &App) -> Result<Lesson, HttpError> {
    let mut lesson = read_json::<Lesson>(body, app).await?.tidied()?;
    lesson.text = app.worlds.without_names(lesson.text).await;
    if let Some(playground) = &app.playground {
        lesson.text = playground.without_names(lesson.text).await;
    }
    Ok(lesson)
}

async fn read_json<T: DeserializeOwned>(body: Body, app: &App) -> Result<T, HttpError> {
    serde_json::from_slice(&read_body(body, &app.settings).await?)
        .map_err(|error| HttpError::malformed(error.to_string()))
}
