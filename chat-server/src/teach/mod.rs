//! Teaching: an owner files a line under an intent, and the model is retrained.

mod changes;
mod error;
mod file;
mod lessons;
mod outcome;
mod similar;
mod unknowns;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use botchat_core::tooling::LESSONS_FILE;
use botchat_core::{Content, Engine, Fault, Settings, Severity, Utterance};
pub(crate) use error::TeachError;
use file::LessonsFile;
pub(crate) use lessons::Lesson;
pub(crate) use outcome::Outcome;
pub(crate) use unknowns::Unknowns;

use crate::reload::Reloader;

const MAX_TEXT_LENGTH: usize = 1000;

pub(crate) struct Teacher {
    pub unknowns: Arc<Unknowns>,
    /// The path of the lessons file, or `None` if the owner has no pack.
    pub file: Option<PathBuf>,
    /// The settings that worlds start with.
    pub settings: Settings,
    /// This lock is held during a change, so that changes do not overlap.
    changing: tokio::sync::Mutex<()>,
}

impl Lesson {
    /// Returns the lesson with its text on one line, and with parentheses for any braces, which would make a
    /// placeholder.
    pub fn tidied(self) -> Result<Self, TeachError> {
        let text = self.text.replace(char::is_control, " ");
        let text = text.trim().replace('{', "(").replace('}', ")");
        if !(1..=MAX_TEXT_LENGTH).contains(&text.chars().count()) {
            return Err(TeachError::Length);
        }
        Ok(Self { text, ..self })
    }
}

impl Teacher {
    pub fn new(pack: Option<&Path>, settings: Settings, keeps_whispers: bool) -> Self {
        Self {
            unknowns: Unknowns::new(keeps_whispers).into(),
            file: pack.map(|pack| pack.join(LESSONS_FILE)),
            settings,
            changing: tokio::sync::Mutex::default(),
        }
    }

    pub fn lessons(&self) -> Result<Vec<Lesson>, TeachError> {
        lessons::list(&self.open_file()?.text)
    }

    /// Adds a lesson and retrains. Its text must already be tidied, and free of the names on any world's
    /// roster.
    pub async fn teach(
        &self,
        mut lesson: Lesson,
        reloader: &Reloader,
    ) -> Result<Outcome, TeachError> {
        let _changing = self.changing.lock().await;
        let content = fresh_content(reloader).await?;
        let file = self.open_file()?;
        if !content.intents().contains(&lesson.intent) {
            return Err(TeachError::NoSuchIntent);
        }
        // NPCs' names come from the content, so they are removed here even if no world is open.
        lesson.text = Engine::new(content.clone(), 0).without_names(&lesson.text);
        let tokens = tokens_of(&lesson.text, &content);
        if tokens.is_empty() {
            return Err(TeachError::NoWords);
        }

        // A line can have only one intent, so lessons that file it under another are removed.
        let (copies, rivals): (Vec<_>, Vec<_>) = lessons::list(&file.text)?
            .into_iter()
            .filter(|stored| tokens_of(&stored.text, &content) == tokens)
            .partition(|stored| stored.intent == lesson.intent);
        let mut text = file.text.clone();
        for rival in &rivals {
            text = lessons::without(&text, rival)?;
        }
        if copies.is_empty() {
            text = lessons::with(&text, &lesson)?;
        }
        let changed = save_and_reload(&file, &text, &content, reloader).await?;
        let mut outcome = self.outcome(lesson, content, changed, reloader).await?;
        outcome.replaced = rivals;
        Ok(outcome)
    }

    pub async fn remove(&self, lesson: Lesson, reloader: &Reloader) -> Result<Outcome, TeachError> {
        let _changing = self.changing.lock().await;
        let content = fresh_content(reloader).await?;
        let file = self.open_file()?;
        let text = lessons::without(&file.text, &lesson)?;
        let changed = save_and_reload(&file, &text, &content, reloader).await?;
        self.outcome(lesson, content, changed, reloader).await
    }

    fn open_file(&self) -> Result<LessonsFile<'_>, TeachError> {
        LessonsFile::open(self.file.as_ref().ok_or(TeachError::NoPack)?)
    }

    async fn outcome(
        &self,
        lesson: Lesson,
        before: Arc<Content>,
        after: Arc<Content>,
        reloader: &Reloader,
    ) -> Result<Outcome, TeachError> {
        let read = reloader.read.clone();
        let settings = self.settings.clone();
        let find_out = move || {
            let corpus = read()
                .and_then(|builder| builder.corpus())
                .map_err(|faults| TeachError::Uncomparable(faults.to_string()))?;
            let examples = corpus.examples();
            Ok(Outcome::of(lesson, examples, &before, &after, &settings))
        };
        tokio::task::spawn_blocking(find_out).await?
    }
}

/// Saves `text` and reloads. The file is put back as it was if the change breaks the packs or adds a mistake
/// to them.
async fn save_and_reload(
    file: &LessonsFile<'_>,
    text: &str,
    before: &Arc<Content>,
    reloader: &Reloader,
) -> Result<Arc<Content>, TeachError> {
    if text == file.text {
        return Ok(before.clone());
    }
    file.save(text)?;
    let result = fresh_content(reloader).await.and_then(|after| {
        let (old, new) = (mistakes(before), mistakes(&after));
        match new.iter().find(|mistake| !old.contains(mistake)) {
            Some(mistake) if new.len() > old.len() => Err(TeachError::Mistake(mistake.to_string())),
            _ => Ok(after.clone()),
        }
    });
    if result.is_err() {
        file.save(&file.text)?;
        reloader.reload().await;
    }
    result
}

/// The content of the packs as they are on disk.
async fn fresh_content(reloader: &Reloader) -> Result<Arc<Content>, TeachError> {
    let result = reloader.reload().await.ok_or(TeachError::Busy)?;
    if !result.reloaded {
        return Err(TeachError::BrokenPacks(result.faults.join("; ")));
    }
    Ok(reloader.content.borrow().clone())
}

fn mistakes(content: &Content) -> Vec<&Fault> {
    let faults = content.warnings().iter();
    faults
        .filter(|fault| fault.severity == Severity::Mistake)
        .collect()
}

/// Returns an example's tokens, which are equal for examples that the model cannot tell apart.
fn tokens_of(example: &str, content: &Content) -> Vec<String> {
    let mut utterance = Utterance::default();
    content.read_example(example, &mut utterance);
    utterance.tagged().map(String::from).collect()
}
