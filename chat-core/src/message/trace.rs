//! Why a bot said something.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One line's way through the pipeline.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Trace {
    /// Who spoke.
    pub from: String,
    /// What they said.
    pub text: String,
    /// The normalised words of its main part, without the bot's name.
    pub tokens: Vec<String>,
    /// What the model saw, each weighted by the confidence lost without it.
    pub tagged: Vec<Weighted>,
    /// The things that it names.
    pub entities: Vec<TracedEntity>,
    /// The likeliest intents, weighted by confidence.
    pub top_intents: Vec<Weighted>,
    /// The intent that was answered, after follow-ups and annoyance.
    pub intent: String,
    /// How likely that meaning is to be right, from 0 to 1.
    #[serde(default)]
    pub confidence: f32,
    /// What kind of line it is, such as `why` or `news`.
    #[serde(default)]
    pub form: String,
    /// How it feels, such as `plain` or `grave`.
    #[serde(default)]
    pub feeling: String,
    /// Its kind of small talk, if that is its meaning.
    #[serde(default)]
    pub theme: String,
    /// What the bot made of it in their conversation, and what it will remember, as sentences.
    #[serde(default)]
    pub context: Vec<String>,
    /// The bot that was chosen to answer.
    pub bot: Option<String>,
    /// Why that bot, or why none.
    pub reason: String,
    /// Every reply that was offered.
    pub candidates: Vec<TracedCandidate>,
    /// The tick on which the last reply is due, if there will be one.
    pub due: Option<u64>,
    /// The channel of the line, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// Each line that bots will say for it, unless something comes between.
    #[serde(default)]
    pub replies: Vec<TracedReply>,
    /// What a language model was asked. Once that is settled, the trace comes again with the outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<super::TracedModel>,
    /// For fitting the ranker's weights.
    #[doc(hidden)]
    #[serde(skip)]
    pub rivals: Vec<Rival>,
}

/// Tells which `say` output belongs to a trace.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TracedReply {
    /// The bot that will say it.
    pub from: String,
    /// When.
    pub tick: u64,
}

/// A word or an intent, and how much it counts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Weighted {
    /// The word or intent.
    pub name: String,
    /// How much it counts.
    pub weight: f32,
}

/// A thing that a line names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TracedEntity {
    /// Its type, such as `skill`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its id; for a number, its digits.
    pub id: String,
}

/// A reply that was offered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TracedCandidate {
    /// The line; empty for silence.
    pub text: String,
    /// The phrase and its bytes, unless it is typed.
    pub quick_chat: Option<super::EncodedPhrase>,
    /// Its weight, after the persona.
    pub weight: f32,
    /// Only the highest priority with a usable reply takes part in the draw.
    pub priority: i32,
    /// The file and line that offered it.
    pub source: String,
    /// The name of its rule, unless a Rust handler or the phrase book offered it.
    pub rule: Option<String>,
    /// Why it cannot be said, if so.
    pub unusable: Option<String>,
    /// Whether it won the draw.
    pub chosen: bool,
}

/// A meaning that the ranker considered.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct Rival {
    pub name: smol_str::SmolStr,
    pub confidence: f32,
    /// The name, weight and value of each sign.
    pub terms: Vec<(&'static str, f32, f32)>,
}
