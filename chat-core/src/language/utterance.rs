//! One line, or one part of it, as understood.

use super::forms::Form;
use super::line::TaggedLine;
use super::ranker::Meaning;
use super::reading::Reading;
use super::screen::{Mood, Screening};
use super::tagger::Tag;

/// A line after normalising, tagging and classifying. Reuse one, and ordinary lines allocate nothing.
#[derive(Debug, Clone, Default)]
pub struct Utterance {
    pub(crate) line: TaggedLine,
    pub(crate) meaning: Meaning,
    pub(crate) mood: Mood,
    pub(crate) form: Form,
    /// The line is like the questions of the answer files, whether or not one of them fits.
    pub(crate) is_near_answer: bool,
    /// The line has another meaning, but could well ask for a written answer.
    pub(crate) has_written_rival: bool,
    /// Working space for [`Content::understand`](crate::Content::understand).
    pub(crate) reading: Option<Box<Reading>>,
}

impl Utterance {
    /// The normalised words.
    pub fn tokens(&self) -> impl Iterator<Item = &str> {
        self.line.tokens.iter()
    }

    /// The tokens with a placeholder such as `{skill}` for each entity, as the model sees them.
    pub fn tagged(&self) -> impl Iterator<Item = &str> {
        self.line.tagged(self.line.whole())
    }

    /// The things that it names, left to right.
    pub fn entities(&self) -> &[Tag] {
        &self.line.tags
    }

    /// Returns the first entity of a type that the line names, preferring one that does not follow a word
    /// such as "not" or "from".
    pub fn first(&self, kind: &str) -> Option<&Tag> {
        self.line.first(kind)
    }

    /// The likeliest intent, however low the confidence.
    pub fn top_intent(&self) -> &str {
        &self.meaning.intent
    }

    /// The likeliest intent, or `unknown` if its confidence is under the threshold.
    pub fn intent(&self, threshold: f32) -> &str {
        self.meaning.intent(threshold)
    }

    /// The chance that the meaning is right, from 0 to 1.
    pub fn confidence(&self) -> f32 {
        self.meaning.confidence
    }

    /// What kind of line it is, such as `why` or `news`. Empty if that is unclear.
    pub fn form(&self) -> &str {
        &self.form.name
    }

    /// `plain`, `good`, `bad`, `delicate`, `risky`, `grave`, `hostile`, `menacing`, `danger` or `despair`.
    pub fn feeling(&self) -> &str {
        self.mood.feeling.name()
    }

    pub(crate) fn is_harmless(&self) -> bool {
        self.mood.screening == Screening::Harmless
    }

    /// The kind of small talk that the line is, such as `almost_a_level`. Often empty.
    pub fn theme(&self) -> &str {
        &self.meaning.theme
    }
}
