//! What comes out of the engine.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{BriefMessage, ErrorCode, Fact, Milestone, NpcLine, Trace};

/// Something for the host to do or know. Skip the kinds and fields that you don't know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// A bot was addressed and has no sure answer. It needs the setting `report_unanswered`.
    Unanswered(Box<Unanswered>),
}

impl Output {
    /// The player that it concerns or, for a line between two bots, the bot that is spoken to.
    pub fn player(&self) -> Option<&str> {
        match self {
            Self::Say(Say { to, .. }) | Self::Action(Action { to, .. }) => {
                Some(to.as_str()).filter(|to| !to.is_empty())
            }
            Self::Progress(milestone) => milestone.player.as_deref(),
            Self::Trace(trace) => Some(&trace.from),
            Self::Alert(alert) => Some(&alert.from),
            Self::Unanswered(line) => Some(&line.from),
            Self::Error(_) => None,
        }
    }

    /// The action, if it is a trade or a reward.
    pub fn payment(&self) -> Option<&Action> {
        match self {
            Self::Action(action) if action.key.is_some() => Some(action),
            _ => None,
        }
    }
}

/// A line to show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Say {
    /// When it is said.
    pub tick: u64,
    /// Who says it.
    pub from: String,
    /// The player or bot that it is said to; empty if it is for nobody in particular.
    pub to: String,
    /// What it answers: an intent, a game event's name, a chatter script's name, or `speak`.
    pub intent: String,
    /// The line as shown.
    pub text: String,
    /// The line as a Quick Chat phrase, unless it is typed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quick_chat: Option<EncodedPhrase>,
    /// The channel to say it on: that of the line that it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// It is a whisper, which only `to` should see.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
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
            private: false,
            npc: Some(line.into()),
        }
    }
}

/// A Quick Chat phrase with its slots filled. Slots have different widths in the two directions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// For a trade or a reward: what to `ack` once it is credited. It never changes, and no other payment has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Action {
    /// What the speaker of a line asks for as it is said.
    pub(crate) fn with_line(line: &Say, action: &str, args: BTreeMap<String, Fact>) -> Self {
        Self {
            tick: line.tick,
            from: line.from.clone(),
            to: line.to.clone(),
            action: action.into(),
            args,
            key: None,
        }
    }
}

/// A line that a moderator should see. The host has its text; the engine keeps none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AlertKind {
    /// The player talks of harming themselves.
    Distress,
    /// The line is hateful or a threat.
    Abuse,
    /// The player may be at risk from somebody, or be a risk to others.
    Danger,
}

impl AlertKind {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Distress => "distress",
            Self::Abuse => "abuse",
            Self::Danger => "danger",
        }
    }
}

/// A line that a bot has no sure answer to, with what the host needs to answer it with `speak`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Unanswered {
    /// Names the reply that is waiting. Put it in the `answers` of a `speak` event.
    #[serde(default)]
    pub id: String,
    /// All that a language model needs, as the `messages` of a chat completion request.
    #[serde(default)]
    pub brief: Vec<BriefMessage>,
    /// The first tick after the line.
    pub tick: u64,
    /// The player who said it.
    pub from: String,
    /// The bot that it was for.
    pub to: String,
    /// The line as the player typed it.
    pub text: String,
    /// The channel of the line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// The line was a whisper.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// What the bot took it for, which is often `unknown` or `other`.
    pub intent: String,
    /// What the bot will say unless it gets a better answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filler: Option<String>,
    /// What the bot last said to the player in this session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_line: Option<String>,
    /// The intents of the player's earlier lines in this session, oldest first.
    pub earlier_intents: Vec<String>,
    /// The id of what the two are talking of, by its type.
    pub topics: BTreeMap<String, String>,
    /// What the bot remembers of the player, by the note's name.
    pub memory: BTreeMap<String, String>,
}

/// A refused event.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Refusal {
    /// The event's place in its batch, from 0.
    pub index: usize,
    /// The kind of fault.
    pub code: ErrorCode,
    /// The cause, for a person.
    pub message: String,
}
