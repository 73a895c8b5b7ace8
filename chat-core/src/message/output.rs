//! What comes out of the engine.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ErrorCode, Fact, Trace};

/// Something for the host to do or know. Skip the kinds and fields that you don't know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Output {
    /// Show this line.
    Say(Say),
    /// Carry out this action, or answer with `action_failed`.
    Action(Action),
    /// How a line that asked for a trace was handled.
    Trace(Box<Trace>),
    /// An event in a batch was refused. The others still apply.
    Error(Refusal),
}

/// A line to show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Say {
    /// When it is said.
    pub tick: u64,
    /// Who says it.
    pub from: String,
    /// The player that it answers.
    pub to: String,
    /// What it answers: an intent, or the name of a game event.
    pub intent: String,
    /// The line as shown.
    pub text: String,
    /// The line as a Quick Chat phrase, unless it is typed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quick_chat: Option<EncodedPhrase>,
    /// The channel of the line that it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
}

/// A Quick Chat phrase with its slots filled. Slots have different widths in the two directions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct EncodedPhrase {
    /// The phrase's id.
    pub phrase: u16,
    /// The slot bytes that a client would send.
    pub to_server: Vec<u8>,
    /// The slot bytes that the server would send on.
    pub to_client: Vec<u8>,
}

/// A request to the host, for an action that it has declared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Action {
    /// When it is asked for.
    pub tick: u64,
    /// Who is to act.
    pub from: String,
    /// The player that it is for.
    pub to: String,
    /// The action's name.
    pub action: String,
    /// Its arguments, such as the `place` to lead to.
    #[serde(default)]
    pub args: BTreeMap<String, Fact>,
}

/// A refused event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Refusal {
    /// The event's place in its batch, from 0.
    pub index: usize,
    /// The kind of fault.
    pub code: ErrorCode,
    /// The cause, for a person.
    pub message: String,
}
