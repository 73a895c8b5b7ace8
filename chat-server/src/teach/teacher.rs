//! Makes each change to what is taught: saves it, reloads, checks the packs, and tries it on a bot.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use botchat_core::tooling::{ANSWERS_FILE, LESSONS_FILE, PLAYER_MARK};
use botchat_core::{Content, Fault, Settings};
use serde::Deserialize;

use super::answers::{self, Entry, intent_of};
use super::choices::Choices;
use super::file::TaughtFile;
use super::outcome::{Outcome, Subject};
use super::review::words_of;
use super::taught::{Taught, read};
use super::{Lesson, MAX_QUESTION_COUNT, MAX_TEXT_LENGTH, TeachError, lessons};
use crate::reload::Reloader;

pub(crate) struct Teacher {
    /// The folder that is written to, or `None` if the owner has no pack.
    pub pack: Option<PathBuf>,
    /// The settings that worlds start with.
    pub settings: Settings,
    pub choices: Choices,
    /// This lock is held during a change, so that changes do not overlap.
    last_change: tokio::sync::Mutex<Option<Change>>,
}

/// An answer that the owner has typed or accepted.
#[derive(Deserialize)]
pub(crate) struct WantedAnswer {
    pub questions: Vec<String>,
    answer: String,
    /// The name of the entry that it rewrites.
    edits: Option<String>,
}

struct Change {
    number: u64,
    line: Lesson,
    before: Taught,
    after: Taught,
}

/// What a change must not do.
#[derive(PartialEq)]
enum Guard {
    /// Taking something out is refused only if the packs then do not load.
    BreakPacks,
    AddFindings,
}

impl Teacher {
    pub fn new(pack: Option<&Path>, settings: Settings) -> Self {
        Self {
            pack: pack.map(Into::into),
            settings,
            choices: Choices::default(),
            last_change: tokio::sync::Mutex::default(),
        }
    }

    pub fn lessons(&self) -> Result<Vec<Lesson>, TeachError> {
        lessons::list(&self.open(LESSONS_FILE)?.text)
    }

    pub fn answers(&self) -> Result<Vec<Entry>, TeachError> {
        answers::list(&self.open(ANSWERS_FILE)?.text)
    }

    pub async fn teach(&self, lesson: Lesson, reloader: &Reloader) -> Result<Outcome, TeachError> {
        let edit = |taught: &mut Taught, content: &Content, _: Option<&Change>| {
            let text = as_example(&lesson.text, content)?;
            let lesson = Lesson { text, ..lesson };
            if !content.intents().contains(&lesson.intent) {
                return Err(TeachError::NoSuchIntent);
            }
            let replaced = taught.add_lesson(&lesson, content)?;
            Ok(Subject {
                replaced,
                ..lesson.into()
            })
        };
        self.change(Guard::AddFindings, edit, reloader).await
    }

    pub async fn answer(
        &self,
        wanted: WantedAnswer,
        reloader: &Reloader,
    ) -> Result<Outcome, TeachError> {
        let edit = |taught: &mut Taught, content: &Content, _: Option<&Change>| {
            if !(1..=MAX_QUESTION_COUNT).contains(&wanted.questions.len()) {
                return Err(TeachError::QuestionCount);
            }
            let questions = wanted.questions.iter().map(|it| as_example(it, content));
            let mut questions = questions.collect::<Result<Vec<_>, _>>()?;
            let mut seen = HashSet::new();
            questions.retain(|question| seen.insert(words_of(&read(question, content))));
            let answer = on_one_line(&wanted.answer)?;
            let (intent, replaced) =
                taught.add_answer(&questions, &answer, wanted.edits.as_deref(), content)?;
            let text = questions.remove(0);
            Ok(Subject {
                lesson: Lesson { text, intent },
                other_questions: questions,
                wanted: Some(answer),
                replaced,
            })
        };
        self.change(Guard::AddFindings, edit, reloader).await
    }

    pub async fn remove(&self, lesson: Lesson, reloader: &Reloader) -> Result<Outcome, TeachError> {
        let edit = |taught: &mut Taught, _: &Content, _: Option<&Change>| {
            taught.lessons = lessons::without(&taught.lessons, &lesson)?;
            Ok(lesson.into())
        };
        self.change(Guard::BreakPacks, edit, reloader).await
    }

    pub async fn remove_answer(
        &self,
        name: &str,
        reloader: &Reloader,
    ) -> Result<Outcome, TeachError> {
        let edit = |taught: &mut Taught, _: &Content, _: Option<&Change>| {
            let questions = taught.remove_answer(name)?.questions;
            let text = questions.into_iter().next().unwrap_or_default();
            let intent = intent_of(name);
            Ok(Lesson { text, intent }.into())
        };
        self.change(Guard::BreakPacks, edit, reloader).await
    }

    /// Puts both files back as they were before the change with this number, if nothing has changed them since.
    pub async fn revert(&self, number: u64, reloader: &Reloader) -> Result<Outcome, TeachError> {
        let edit = |taught: &mut Taught, _: &Content, last: Option<&Change>| {
            let last = last.filter(|last| last.number == number && last.after == *taught);
            let last = last.ok_or(TeachError::Overtaken)?;
            *taught = last.before.clone();
            Ok(last.line.clone().into())
        };
        self.change(Guard::BreakPacks, edit, reloader).await
    }

    async fn change(
        &self,
        guard: Guard,
        edit: impl FnOnce(&mut Taught, &Content, Option<&Change>) -> Result<Subject, TeachError>,
        reloader: &Reloader,
    ) -> Result<Outcome, TeachError> {
        let mut last_change = self.last_change.lock().await;
        let (old_content, old_findings) = load(reloader).await?;
        let files = [self.open(LESSONS_FILE)?, self.open(ANSWERS_FILE)?];
        let [lessons, answers] = files.each_ref().map(|file| file.text.clone());
        let before = Taught { lessons, answers };
        let mut after = before.clone();
        let subject = edit(&mut after, &old_content, last_change.as_ref())?;
        let apply = async {
            save(&files, &after, &before)?;
            let (content, findings) = load(reloader).await?;
            let added = findings.into_iter().find(|it| is_added(it, &old_findings));
            match added.filter(|_| guard == Guard::AddFindings) {
                Some(finding) => Err(TeachError::Finding(finding)),
                None => Ok(content),
            }
        };
        let content = match apply.await {
            Ok(content) => content,
            Err(error) => {
                let restored = save(&files, &before, &after);
                reloader.reload().await;
                return Err(restored.err().unwrap_or(error));
            }
        };
        let number = last_change.as_ref().map_or(1, |last| last.number + 1);
        *last_change = Some(Change {
            number,
            line: subject.lesson.clone(),
            before,
            after,
        });
        let (read, settings) = (reloader.read.clone(), self.settings.clone());
        let find_out = move || {
            let corpus = read()
                .and_then(|builder| builder.corpus())
                .map_err(|faults| TeachError::Uncomparable(faults.to_string()))?;
            let contents = [&old_content, &content];
            Ok(Outcome::of(
                number,
                subject,
                corpus.examples(),
                contents,
                &settings,
            ))
        };
        tokio::task::spawn_blocking(find_out).await?
    }

    fn open(&self, name: &str) -> Result<TaughtFile, TeachError> {
        TaughtFile::open(self.pack.as_ref().ok_or(TeachError::NoPack)?.join(name))
    }
}

/// Writes the files whose texts differ from those that they have `now`.
fn save(
    [lessons, answers]: &[TaughtFile; 2],
    new: &Taught,
    now: &Taught,
) -> Result<(), TeachError> {
    if new.answers != now.answers {
        answers.save(&new.answers)?;
    }
    if new.lessons != now.lessons {
        lessons.save(&new.lessons)?;
    }
    Ok(())
}

/// The content of the packs as they are on disk, and what `botchat check` finds in them.
async fn load(reloader: &Reloader) -> Result<(Arc<Content>, Vec<Fault>), TeachError> {
    let result = reloader.reload().await.ok_or(TeachError::Busy)?;
    if !result.reloaded {
        return Err(TeachError::BrokenPacks(result.faults.join("; ")));
    }
    let content = reloader.content.borrow().clone();
    Ok((content, reloader.checker.settled_findings().await))
}

/// Whether a change has caused a finding. An old one may have moved within a taught file, or be worded anew
/// after retraining. One without a line, such as trouble with the cache, is no lesson's doing.
fn is_added(finding: &Fault, old: &[Fault]) -> bool {
    let has_moved = [LESSONS_FILE, ANSWERS_FILE]
        .iter()
        .any(|it| finding.file.ends_with(it));
    let is_same = |old: &Fault| {
        let is_in_place = old.line == finding.line && !has_moved;
        old.file == finding.file && (is_in_place || old.message == finding.message)
    };
    finding.line > 0 && !old.iter().any(is_same)
}

/// Returns a line with parentheses for any braces, which would make a placeholder.
fn as_example(text: &str, content: &Content) -> Result<String, TeachError> {
    if text.contains(PLAYER_MARK) {
        return Err(TeachError::Marked);
    }
    let text = on_one_line(text)?.replace('{', "(").replace('}', ")");
    let has_words = read(&text, content).tokens().next().is_some();
    has_words.then_some(text).ok_or(TeachError::NoWords)
}

pub(crate) fn on_one_line(text: &str) -> Result<String, TeachError> {
    let text = text.replace(char::is_control, " ").trim().to_owned();
    let fits = (1..=MAX_TEXT_LENGTH).contains(&text.chars().count());
    fits.then_some(text).ok_or(TeachError::Length)
}
