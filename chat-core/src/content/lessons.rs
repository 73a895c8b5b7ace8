//! Examples and answers that were taught in the page, and what the page needs to know of the content.

use std::path::Path;

use botchat_model::Example;

use super::Content;
use crate::language::{Lexicon, Reading, Utterance};
use crate::pack::Origin;

/// The file of a pack that lessons are written to.
pub const LESSONS_FILE: &str = "taught.intents.toml";
/// The file of a pack that taught answers are written to.
pub const ANSWERS_FILE: &str = "taught.answers.toml";

/// What an owner is shown of an intent.
pub struct IntentSummary<'a> {
    /// What such a line does.
    pub description: Option<&'a str>,
    /// A line that has the intent.
    pub sample: Option<&'a str>,
    /// Its examples are the questions of a written answer.
    pub is_answer: bool,
}

/// Keeps the words of lessons from counting as everyday words. Lessons are players' lines and may hold a
/// name: if they made "ivy" an everyday word, Ivy would stop answering to it.
pub(super) fn keep_words_rare(
    lexicon: &mut Lexicon,
    examples: &[Example],
    origins: &[(usize, Origin)],
) {
    for (example, (_, origin)) in examples.iter().zip(origins) {
        let file = Path::new(&*origin.file);
        if file.ends_with(LESSONS_FILE) || file.ends_with(ANSWERS_FILE) {
            for word in example.tokens.split(' ') {
                lexicon.tagger.count_lesson_word(word);
            }
        }
    }
}

#[doc(hidden)]
impl Content {
    pub fn summary(&self, intent: &str) -> IntentSummary<'_> {
        let traits = self.language.intents.get(intent);
        IntentSummary {
            description: traits.description.as_deref(),
            sample: traits.sample.as_deref(),
            is_answer: traits.strict,
        }
    }

    /// Whether the engine would keep a line from a language model.
    pub fn withholds(&self, text: &str) -> bool {
        let mut reading = Reading::default();
        self.language.read(text, &mut reading);
        self.bots().withholds(&reading)
    }

    /// The intent of the written answer that shares the most words with an utterance, if any does.
    pub fn nearest_answer(&self, utterance: &Utterance) -> Option<&str> {
        let reading = utterance.reading.as_ref()?;
        let (intent, _) = self.language.nearest_questions(reading, 1).next()?;
        Some(intent)
    }

    /// Normalises and tags an example, which may have placeholders, as training does.
    pub fn read_example(&self, text: &str, utterance: &mut Utterance) {
        self.language
            .lexicon
            .read_example(text, false, &mut utterance.line);
    }

    /// Like [`understand`](Self::understand), for an example.
    pub fn understand_example(&self, text: &str, utterance: &mut Utterance) {
        let language = &self.language;
        language.understand(utterance, |reading| {
            language
                .lexicon
                .read_example(text, false, &mut reading.line);
            language.trust(reading);
        });
    }
}
