//! Teaching: an owner files a line under an intent, and the model is retrained.

mod lessons;
mod unknowns;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::http::StatusCode;
use botchat_core::tooling::read_text;
use botchat_core::{Content, Utterance};
use botchat_model::evaluation::Report;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
pub(crate) use unknowns::Unknowns;

use crate::protocol::HttpError;
use crate::reload::Reloader;

const FILE_NAME: &str = "taught.intents.toml";
const MAX_TEXT_LENGTH: usize = 1000;
const MAX_UNDO_COUNT: usize = 100;

pub(crate) struct Teacher {
    pub unknowns: Arc<Unknowns>,
    /// Missing if the owner has no pack.
    pub file: Option<PathBuf>,
    pub threshold: f32,
    /// What can be undone. Holding it keeps lessons from overlapping.
    pub history: Mutex<Vec<Lesson>>,
}

#[derive(Clone, Deserialize)]
pub(crate) struct Lesson {
    text: String,
    intent: String,
}

#[derive(Serialize)]
pub(crate) struct Learnt {
    accuracy_before: f64,
    accuracy_after: f64,
    /// How the line is understood now.
    intent: String,
    confidence: f32,
}

impl Teacher {
    pub fn new(pack: Option<&Path>, threshold: f32) -> Self {
        Self {
            unknowns: Arc::default(),
            file: pack.map(|pack| pack.join(FILE_NAME)),
            threshold,
            history: Mutex::default(),
        }
    }

    /// Notes a line from live play, if it is not understood.
    pub fn overhear(&self, text: &str, content: &Content) {
        let mut utterance = Utterance::default();
        content.understand(text, &mut utterance);
        if utterance.confidence() < self.threshold {
            self.unknowns
                .add(text, &utterance.tokens().collect::<Vec<_>>().join(" "));
        }
    }

    pub async fn teach(&self, lesson: Lesson, reloader: &Reloader) -> Result<Learnt, HttpError> {
        // In an example, braces would make a placeholder.
        let lesson = Lesson {
            text: lesson.text.trim().replace('{', "(").replace('}', ")"),
            ..lesson
        };
        if !reloader.content.borrow().intents().contains(&lesson.intent) {
            return Err(failure("there is no such intent; add it to a pack first"));
        } else if lesson.text.is_empty() || lesson.text.chars().count() > MAX_TEXT_LENGTH {
            return Err(failure(format!(
                "a line has 1 to {MAX_TEXT_LENGTH} characters"
            )));
        }
        let mut history = self.history.lock().await;
        let learnt = self.change(&lesson, true, reloader).await?;
        let surplus = history.len().saturating_sub(MAX_UNDO_COUNT - 1);
        history.drain(..surplus);
        history.push(lesson);
        Ok(learnt)
    }

    pub async fn undo(&self, reloader: &Reloader) -> Result<Learnt, HttpError> {
        let mut history = self.history.lock().await;
        let lesson = history
            .pop()
            .ok_or_else(|| failure("there is nothing to undo"))?;
        self.change(&lesson, false, reloader).await
    }

    async fn change(
        &self,
        lesson: &Lesson,
        is_added: bool,
        reloader: &Reloader,
    ) -> Result<Learnt, HttpError> {
        let file = self
            .file
            .as_ref()
            .ok_or_else(|| failure("there is no pack to write to; start with --pack DIR"))?;
        let in_file = |cause: String| failure(format!("{}: {cause}", file.display()));
        // This also refuses packs that are already broken, before anything is written.
        let accuracy_before = accuracy(reloader).await.map_err(failure)?;
        let before = file
            .exists()
            .then(|| read_text(file))
            .transpose()
            .map_err(|fault| failure(fault.to_string()))?;
        let after = lessons::edited(before.as_deref(), &lesson.intent, &lesson.text, is_added)
            .map_err(in_file)?;
        lessons::save(file, &after).map_err(|error| in_file(error.to_string()))?;
        let (reloaded, accuracy_after) = tokio::join!(reloader.reload(), accuracy(reloader));
        if let Some(failed) = reloaded.filter(|result| !result.reloaded) {
            return Err(failure(format!(
                "the file was changed, but the packs do not load: {}",
                failed.faults.join("; ")
            )));
        }
        let mut utterance = Utterance::default();
        reloader
            .content
            .borrow()
            .understand(&lesson.text, &mut utterance);
        let intent = utterance.intent(self.threshold).into();
        let confidence = utterance.confidence();
        Ok(Learnt {
            accuracy_before,
            accuracy_after: accuracy_after.map_err(failure)?,
            intent,
            confidence,
        })
    }
}

/// The share of held-out examples that the packs on disk get right, as `botchat evaluate` gives it.
async fn accuracy(reloader: &Reloader) -> Result<f64, String> {
    let read = reloader.read.clone();
    let measure = move || {
        let corpus = read()
            .and_then(|builder| builder.corpus())
            .map_err(|faults| faults.to_string())?;
        let mut report = Report::default();
        corpus
            .hold_out(corpus.examples(), None, &mut report, &mut |_, _| {})
            .map_err(|error| error.to_string())?;
        Ok(report.accuracy())
    };
    tokio::task::spawn_blocking(measure)
        .await
        .map_err(|error| error.to_string())?
}

fn failure(message: impl Into<String>) -> HttpError {
    HttpError::new(StatusCode::UNPROCESSABLE_ENTITY, "invalid", message)
}
