//! The routes with which the page reviews and teaches lines.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{App, read_body};
use crate::protocol::HttpError;
use crate::store::misses::MissChange;
use crate::teach::{Draft, Lesson, Outcome, TeachError, WantedAnswer};

const MAX_TEXT_COUNT: usize = 500;

type Answer<T> = Result<Json<T>, HttpError>;

/// A lesson or an answer, whose line may still open with the name of the bot that it was said to.
#[derive(Deserialize)]
struct Typed<T> {
    #[serde(flatten)]
    body: T,
    /// The line comes from the page's lists, and has lost that name already.
    #[serde(default)]
    is_exact: bool,
}

#[derive(Deserialize)]
struct Lines {
    texts: Vec<String>,
}

#[derive(Deserialize)]
struct Named {
    name: String,
}

#[derive(Deserialize)]
struct Numbered {
    change: u64,
}

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/v1/teach", get(review))
        .route("/v1/teach/add", post(add))
        .route("/v1/teach/remove", post(remove))
        .route("/v1/teach/answer", post(answer))
        .route("/v1/teach/remove_answer", post(remove_answer))
        .route("/v1/teach/revert", post(revert))
        .route("/v1/teach/draft", post(draft))
        .route("/v1/teach/dismiss", post(dismiss))
        .route("/v1/teach/restore", post(restore))
}

async fn review(State(app): State<Arc<App>>) -> Answer<Value> {
    let teacher = app.teacher()?;
    let describe = move || {
        let content = app.reloader.content.borrow().clone();
        // A broken file is among the faults, and must not keep the page from opening. Nor must the store.
        let lessons = teacher.lessons().unwrap_or_default();
        let groups = app.review.groups(&content, &teacher.settings, &lessons);
        Json(json!({
            "has_world": app.playground.is_some(),
            "has_model": app.model.is_some(),
            "pack": teacher.pack.as_ref().map(|pack| pack.display().to_string()),
            "kept_days": app.store.as_ref().map(|_| app.settings.collect_days),
            "intents": teacher.choices.of(&content, &teacher.settings),
            "store_trouble": groups.as_ref().err().map(ToString::to_string),
            "groups": groups.unwrap_or_default(),
            "lessons": lessons,
            "answers": teacher.answers().unwrap_or_default(),
            "faults": app.reloader.trouble(),
        }))
    };
    let review = tokio::task::spawn_blocking(describe).await;
    Ok(review.map_err(TeachError::from)?)
}

async fn add(State(app): State<Arc<App>>, body: Body) -> Answer<Outcome> {
    let teacher = app.teacher()?;
    let Typed::<Lesson> { mut body, is_exact } = read_json(body, &app).await?;
    if !is_exact {
        remove_address(&mut body.text, &app).await?;
    }
    to_the_end(async move { teacher.teach(body, &app.reloader).await }).await
}

async fn answer(State(app): State<Arc<App>>, body: Body) -> Answer<Outcome> {
    let teacher = app.teacher()?;
    let Typed::<WantedAnswer> { mut body, is_exact } = read_json(body, &app).await?;
    if let Some(line) = body.questions.first_mut().filter(|_| !is_exact) {
        remove_address(line, &app).await?;
    }
    to_the_end(async move { teacher.answer(body, &app.reloader).await }).await
}

async fn remove(State(app): State<Arc<App>>, body: Body) -> Answer<Outcome> {
    let teacher = app.teacher()?;
    let lesson = read_json(body, &app).await?;
    to_the_end(async move { teacher.remove(lesson, &app.reloader).await }).await
}

async fn remove_answer(State(app): State<Arc<App>>, body: Body) -> Answer<Outcome> {
    let teacher = app.teacher()?;
    let Named { name } = read_json(body, &app).await?;
    to_the_end(async move { teacher.remove_answer(&name, &app.reloader).await }).await
}

async fn revert(State(app): State<Arc<App>>, body: Body) -> Answer<Outcome> {
    let teacher = app.teacher()?;
    let Numbered { change } = read_json(body, &app).await?;
    to_the_end(async move { teacher.revert(change, &app.reloader).await }).await
}

async fn draft(State(app): State<Arc<App>>, body: Body) -> Answer<Draft> {
    let texts = read_texts(body, &app).await?;
    let model = app.model.as_ref().ok_or(TeachError::NoModel)?;
    let review = app.review.clone();
    let fit = tokio::task::spawn_blocking(move || review.fit_for_model(texts)).await;
    let lines = fit.map_err(TeachError::from)?.map_err(TeachError::from)?;
    let content = app.reloader.content.borrow().clone();
    Ok(Json(Draft::ask(&lines, model, &content).await?))
}

async fn dismiss(State(app): State<Arc<App>>, body: Body) -> Answer<Value> {
    change_each(MissChange::Dismiss, body, &app).await
}

async fn restore(State(app): State<Arc<App>>, body: Body) -> Answer<Value> {
    change_each(MissChange::Restore, body, &app).await
}

async fn change_each(change: fn(String) -> MissChange, body: Body, app: &App) -> Answer<Value> {
    for text in read_texts(body, app).await? {
        app.review.change(change(text));
    }
    Ok(Json(json!({})))
}

/// Runs a change in a task of its own, so that it finishes or is rolled back even if the client hangs up.
async fn to_the_end<T: Send + 'static>(
    change: impl Future<Output = Result<T, TeachError>> + Send + 'static,
) -> Answer<T> {
    let result = tokio::spawn(change).await.map_err(TeachError::from)?;
    Ok(Json(result?))
}

/// Takes out the name by which a line calls a bot of any world, as a bot reads the line without it.
async fn remove_address(line: &mut String, app: &App) -> Result<(), TeachError> {
    let typed = crate::teach::on_one_line(line)?;
    *line = app.worlds.without_address(typed.clone()).await;
    if let Some(playground) = app.playground.as_ref().filter(|_| *line == typed) {
        *line = playground.without_address(typed).await;
    }
    if line.is_empty() {
        return Err(TeachError::NoWords);
    }
    Ok(())
}

async fn read_texts(body: Body, app: &App) -> Result<Vec<String>, HttpError> {
    app.teacher()?;
    let Lines { texts } = read_json(body, app).await?;
    if texts.len() > MAX_TEXT_COUNT {
        return Err(HttpError::malformed(format!(
            "`texts` may have {MAX_TEXT_COUNT} lines at most"
        )));
    }
    Ok(texts)
}

async fn read_json<T: DeserializeOwned>(body: Body, app: &App) -> Result<T, HttpError> {
    serde_json::from_slice(&read_body(body, &app.settings).await?)
        .map_err(|error| HttpError::malformed(error.to_string()))
}
