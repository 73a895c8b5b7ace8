//! What comes out of the engine.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{ErrorCode, Fact, Milestone, NpcLine, Trace};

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
    /// A player has got further with the NPCs.
    Progress(Milestone),
    /// How a line that asked for a trace was handled.
    Trace(Box<Trace>),
    /// An event in a batch was refused. The others still apply.
    Error(Refusal),
    /// A player said something that a moderator should see.
    Alert(Alert),
}

impl Output {
    /// The player that it concerns.
    pub fn player(&self) -> Option<&str> {
        match self {
            Self::Say(Say { to, .. }) | Self::Action(Action { to, .. }) => {
                Some(to.as_str()).filter(|to| !to.is_empty())
            }
            Self::Progress(milestone) => milestone.player.as_deref(),
            Self::Trace(trace) => Some(&trace.from),
            Self::Alert(alert) => Some(&alert.from),
            Self::Error(_) => None,
        }
    }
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
    /// The parts of the line, if a scripted NPC says it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub npc: Option<Box<NpcLine>>,
}

impl Say {
    pub(crate) fn by_npc(
        tick: u64,
        from: &str,
        to: &str,
        intent: &str,
        text: String,
        line: NpcLine,
    ) -> Self {
        Self {
            tick,
            from: from.into(),
            to: to.into(),
            intent: intent.into(),
            text,
            quick_chat: None,
            channel: None,
            npc: Some(line.into()),
        }
    }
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

/// A request to the host. Bots make only those that it has declared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Action {
    /// When it is asked for.
    pub tick: u64,
    /// Who is to act.
    pub from: String,
    /// The player that it is for; empty for an NPC's move.
    pub to: String,
    /// The action's name.
    pub action: String,
    /// Its arguments, such as the `place` to lead to.
    #[serde(default)]
    pub args: BTreeMap<String, Fact>,
    /// For a trade or a reward: the same on every run, and never used twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

/// A line that a moderator should see. The host has its text; the engine keeps none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Alert {
    /// The first tick after the line.
    pub tick: u64,
    /// The player who said it.
    pub from: String,
    /// What is the matter.
    pub kind: AlertKind,
    /// The channel of the line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
}

/// Why a moderator should see a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AlertKind {
    /// The player talks of harming themselves.
    Distress,
    /// The line is hateful or a threat.
    Abuse,
}

impl AlertKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Distress => "distress",
            Self::Abuse => "abuse",
        }
    }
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
