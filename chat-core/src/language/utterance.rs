//! One line, as understood.

use std::ops::Range;

use botchat_model::Scratch;
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::feeling::Feeling;
use super::intent::UNKNOWN;
use super::screening::Screening;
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
    /// A negation stands before the words that gave the intent.
    pub(crate) is_negated: bool,
    pub(crate) form: SmolStr,
    pub(crate) feeling: Feeling,
    pub(crate) screening: Screening,
    pub(crate) theme: SmolStr,
    /// The line's form or theme is one that a bot may answer without being spoken to.
    pub(crate) is_open: bool,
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

    /// Returns the first entity of a type that the line names, preferring one that does not follow a word
    /// such as "not" or "from".
    pub fn first(&self, kind: &str) -> Option<&Tag> {
        let of_kind = self.tags.iter().filter(|tag| tag.kind == kind);
        of_kind.min_by_key(|tag| tag.is_passed_over)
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

    /// What kind of line it is, such as `why` or `news`. Empty if that is unclear.
    pub fn form(&self) -> &str {
        &self.form
    }

    /// `plain`, `good`, `bad`, `delicate`, `risky`, `grave`, `hostile`, `menacing`, `danger` or `despair`.
    pub fn feeling(&self) -> &str {
        self.feeling.name()
    }

    /// What a line with no clear intent is about, such as `almost_a_level`. Often empty.
    pub fn theme(&self) -> &str {
        &self.theme
    }

    pub(crate) fn word_count(&self) -> usize {
        self.tokens().filter(|token| *token != "?").count()
    }

    /// Returns the entities that the line names, other than numbers.
    pub(crate) fn things(&self) -> impl DoubleEndedIterator<Item = &Tag> {
        self.tags.iter().filter(|tag| tag.is_thing())
    }

    pub(crate) fn is_tagged(&self, token: usize) -> bool {
        self.tags.iter().any(|tag| tag.tokens.contains(&token))
    }

    /// Adds a tag over tokens that have none.
    pub(crate) fn insert(&mut self, tag: Tag) {
        let is_before = |other: &Tag| other.tokens.start < tag.tokens.start;
        let index = self.tags.partition_point(is_before);
        self.tags.insert(index, tag);
    }

    /// Whether the intent was set by something other than the model.
    pub(crate) fn is_settled(&self) -> bool {
        self.clause.is_empty()
    }

    /// Resets the negation, form, feeling and theme that are left from the previous line.
    pub(crate) fn clear_manner(&mut self) {
        self.is_negated = false;
        self.form = SmolStr::default();
        self.feeling = Feeling::Plain;
        self.screening = Screening::Harmless;
        self.theme = SmolStr::default();
        self.is_open = false;
    }

    /// Sets an intent that did not come from the model.
    pub(crate) fn settle(&mut self, intent: &str) {
        self.intent = intent.into();
        self.confidence = 1.0;
        self.clause = 0..0;
        self.is_negated = false;
    }

    pub(crate) fn unsettle(&mut self) {
        self.settle(UNKNOWN);
        self.confidence = 0.0;
    }

    /// Returns a hash that is equal for lines with the same words.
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
