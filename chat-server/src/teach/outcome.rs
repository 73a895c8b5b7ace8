//! Finds out what a change to the lessons or the answers has done.

use std::sync::Arc;

use botchat_core::tooling::{Labelled, slug};
use botchat_core::{Content, Settings, Utterance};
use serde::Serialize;

use super::Lesson;
use super::changes::Comparison;
use super::trial::{self, Reply};

/// What a change is about.
pub(super) struct Subject {
    /// The lesson, or an answer's first question with the answer's intent.
    pub lesson: Lesson,
    pub other_questions: Vec<String>,
    /// The answer that the owner typed.
    pub wanted: Option<String>,
    pub replaced: Vec<Lesson>,
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    /// The number by which the change can be reverted.
    change: u64,
    /// The line as it is written in the file, or was before its removal.
    lesson: Lesson,
    /// The earlier lessons and questions for the same line, which this change replaced.
    replaced: Vec<Lesson>,
    /// How the line is understood now.
    intent: String,
    confidence: f32,
    /// What a bot says or does when it hears the line.
    answer: Option<String>,
    answers_as_taught: bool,
    /// Those of an answer's other questions that do not get it.
    failed_questions: Vec<String>,
    #[serde(flatten)]
    other_examples: Comparison,
}

impl From<Lesson> for Subject {
    fn from(lesson: Lesson) -> Self {
        Self {
            lesson,
            other_questions: Vec::new(),
            wanted: None,
            replaced: Vec::new(),
        }
    }
}

impl Outcome {
    pub(super) fn of(
        change: u64,
        subject: Subject,
        examples: &[Labelled],
        [before, after]: [&Arc<Content>; 2],
        settings: &Settings,
    ) -> Self {
        let Subject {
            lesson,
            mut other_questions,
            wanted,
            replaced,
        } = subject;
        let is_subject = |it: &&Labelled| wanted.is_some() && it.intent == lesson.intent;
        let examples = examples.iter().filter(|it| !is_subject(it));
        let other_examples =
            Comparison::of(&lesson.text, examples, before, after, settings.threshold);
        let mut utterance = Utterance::default();
        after.understand(&lesson.text, &mut utterance);
        let is_as_taught = |reply: &Reply| {
            reply.intent == lesson.intent
                && wanted
                    .as_ref()
                    .is_none_or(|it| slug(it) == slug(&reply.text))
        };
        let ask = |text: &str| trial::ask(text, after, settings);
        other_questions.retain(|question| !ask(question).as_ref().is_some_and(is_as_taught));
        let reply = ask(&lesson.text);
        Self {
            change,
            answers_as_taught: reply.as_ref().is_some_and(is_as_taught),
            failed_questions: other_questions,
            lesson,
            replaced,
            intent: utterance.intent(settings.threshold).into(),
            confidence: utterance.confidence(),
            answer: reply.map(|reply| reply.text),
            other_examples,
        }
    }
}
