//! Examples that were taught in the playground.

use std::path::Path;

use botchat_model::Example;

use super::Content;
use crate::language::{Lexicon, Utterance};
use crate::pack::Origin;

/// The file of a pack that lessons are written to.
pub const LESSONS_FILE: &str = "taught.intents.toml";

/// Keeps the words of lessons from counting as everyday words. Lessons are players' lines and may hold a
/// name: if they made "ivy" an everyday word, Ivy would stop answering to it.
pub(super) fn keep_words_rare(
    lexicon: &mut Lexicon,
    examples: &[Example],
    origins: &[(usize, Origin)],
) {
    for (example, (_, origin)) in examples.iter().zip(origins) {
        if Path::new(&*origin.file).ends_with(LESSONS_FILE) {
            for word in example.tokens.split(' ') {
                lexicon.tagger.count_lesson_word(word);
            }
        }
    }
}

#[doc(hidden)]
impl Content {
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
