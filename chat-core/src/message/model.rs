//! What goes to a language model, and what came of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One message of a brief, in the form that a chat completion request takes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BriefMessage {
    /// Whose words they are.
    pub role: BriefRole,
    /// The words.
    pub content: String,
}

/// Who speaks in a message of a brief.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BriefRole {
    /// The packs, with their instructions and facts.
    System,
    /// The player.
    User,
    /// The bot.
    Assistant,
}

/// The part that a language model had in a reply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TracedModel {
    /// The `id` of the `unanswered` output.
    pub id: String,
    /// What the model was asked.
    pub brief: Vec<BriefMessage>,
    /// What it answered, as it came.
    pub answer: Option<String>,
    /// What came of that, as a sentence. It is missing while the bot waits.
    pub verdict: Option<String>,
    /// Whether the answer passed the checks.
    pub accepted: bool,
    /// How long the model took.
    pub took_ms: Option<u64>,
}
