//! One line, as understood.

use std::ops::Range;

use botchat_model::Scratch;
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::intent::UNKNOWN;
use crate::language::normaliser::Tokens;
use crate::language::tagger::Tag;

/// A line after normalising, tagging and classifying. Reuse one, and ordinary lines allocate nothing.
#[derive(Debug, Clone, Default)]
pub struct Utterance {
    pub(crate) tokens: Tokens,
    pub(crate) tags: Vec<Tag>,
    pub(crate) intent: SmolStr,
    pub(crate) confidence: f32,
    /// The tokens that decided the intent: all but an aside, or none if the model was not asked.
    pub(crate) clause: Range<usize>,
    pub(crate) scratch: Scratch,
    pub(crate) answers_scratch: super::answers::Scratch,
}

impl Utterance {
    /// The normalised words.
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter()
    }

    /// The tokens with a placeholder such as `{skill}` for each entity, as the model sees them.
    pub fn tagged(&self) -> impl Iterator<Item = &str> {
        tagged(&self.tokens, &self.tags, 0..self.tokens.len())
    }

    /// The things that it names, left to right.
    pub fn entities(&self) -> &[Tag] {
        &self.tags
    }

    /// The first thing of a type that it names.
    pub fn first(&self, kind: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.kind == kind)
    }

    /// The likeliest intent, however low the confidence.
    pub fn top_intent(&self) -> &str {
        &self.intent
    }

    /// The likeliest intent, or `unknown` if its confidence is under the threshold.
    pub fn intent(&self, threshold: f32) -> &str {
        if self.confidence < threshold {
            UNKNOWN
        } else {
            &self.intent
        }
    }

    /// From 0 to 1: low both when intents compete and when the line is unlike any example.
    pub fn confidence(&self) -> f32 {
        self.confidence
    }

    /// Sets an intent that did not come from the model.
    pub(crate) fn settle(&mut self, intent: &str) {
        self.intent = intent.into();
        self.confidence = 1.0;
        self.clause = 0..0;
    }

    /// Equal for lines that say the same words.
    pub(crate) fn fingerprint(&self) -> u32 {
        let words = self.tokens().filter(|token| *token != "?");
        words.fold(0, |hash, word| xxh3_64_with_seed(word.as_bytes(), hash)) as u32
    }
}

/// A range of the tokens, with placeholders for entities.
pub(super) fn tagged<'a>(
    tokens: &'a Tokens,
    tags: &'a [Tag],
    mut range: Range<usize>,
) -> impl Iterator<Item = &'a str> {
    let mut tags = &tags[tags.partition_point(|tag| tag.tokens.start < range.start)..];
    std::iter::from_fn(move || {
        let index = range.next()?;
        match tags {
            [tag, rest @ ..] if tag.tokens.start == index => {
                tags = rest;
                range.start = tag.tokens.end;
                Some(tag.placeholder.as_str())
            }
            _ => tokens.get(index),
        }
    })
}
