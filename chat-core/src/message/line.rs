//! The events that carry a line of chat.

use super::Unanswered;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

/// A typed line.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Chat {
    /// Who typed it.
    pub from: String,
    /// What they typed.
    #[serde(default)]
    pub text: String,
    /// Addresses a bot as its name would. Without `heard_by`, the line is a whisper.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Exactly who hears it, instead of working that out from rooms and tiles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard_by: Option<Vec<String>>,
    /// The channel that it is said on. Any text will do, and comes back on the reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// Asks for a `trace` output that explains the answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trace: bool,
}

impl Chat {
    /// A line in public chat.
    pub fn new(from: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            from: from.into(),
            text: text.into(),
            ..Self::default()
        }
    }

    /// Addresses the line to a bot.
    pub fn to(self, bot: impl Into<String>) -> Self {
        Self {
            to: Some(bot.into()),
            ..self
        }
    }

    /// Says the line on a channel.
    pub fn on(self, channel: impl Into<String>) -> Self {
        Self {
            channel: Some(channel.into()),
            ..self
        }
    }

    /// Asks for a trace.
    pub fn traced(self) -> Self {
        Self {
            trace: true,
            ..self
        }
    }
}

/// A Quick Chat phrase that a player picked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct QuickChat {
    /// Who picked it.
    pub from: String,
    /// The phrase's id.
    pub phrase: u16,
    /// The slot bytes that the player's client sent. Signed bytes are accepted too.
    #[serde(default, deserialize_with = "bytes")]
    #[schemars(with = "Vec<i16>", inner(range(min = -128, max = 255)))]
    pub data: Vec<u8>,
    /// The phrase as shown, which is used if the book lacks the phrase.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Addresses a bot as its name would. Without `heard_by`, the line is a whisper.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// Exactly who hears it, instead of working that out from rooms and tiles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard_by: Option<Vec<String>>,
    /// The channel that it is said on. Any text will do, and comes back on the reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// Asks for a `trace` output that explains the answer.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trace: bool,
}

impl QuickChat {
    /// A phrase in public chat, with the slot bytes that the client sent.
    pub fn new(from: impl Into<String>, phrase: u16, data: impl Into<Vec<u8>>) -> Self {
        Self {
            from: from.into(),
            phrase,
            data: data.into(),
            ..Self::default()
        }
    }

    /// Asks for a trace.
    pub fn traced(self) -> Self {
        Self {
            trace: true,
            ..self
        }
    }
}

fn bytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    let byte = |number: i64| match number {
        -128..=255 => Ok(number as u8),
        _ => Err(de::Error::custom(format!(
            "{number} is not a byte (-128 to 255)"
        ))),
    };
    Vec::deserialize(deserializer)?
        .into_iter()
        .map(byte)
        .collect()
}

/// A line of the host's own for a bot to say, at a human pace and within the limits.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Speak {
    /// The bot.
    pub from: String,
    /// What it is to say.
    pub text: String,
    /// The actor that it speaks to. A player can then answer without naming the bot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<String>,
    /// The channel to say it on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// Makes it a whisper to `to`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// The `id` of the `unanswered` output that this answers. The engine then checks the text, and knows where
    /// to say it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<String>,
    /// With `answers`: why there is no answer. The bot then says its own reply without more delay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
    /// With `answers`: how long the model took, for the trace.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub took_ms: Option<u64>,
}

impl Speak {
    /// A language model's answer to a line.
    pub fn answering(line: &Unanswered, text: impl Into<String>) -> Self {
        Self {
            answers: Some(line.id.clone()),
            ..Self::new(&line.to, text)
        }
    }

    /// A line in public chat, for nobody in particular.
    pub fn new(bot: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            from: bot.into(),
            text: text.into(),
            ..Self::default()
        }
    }
}
