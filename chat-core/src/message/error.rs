//! Why an event is refused.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Output, Refusal};
use crate::text::excerpt;

/// The kind of fault in an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// It is not JSON, or not the shape of any event.
    Malformed,
    /// A value is out of range or makes no sense.
    Invalid,
    /// The chat line is longer than `max_chat_length`.
    TooLong,
    /// It is past another stated limit.
    Limit,
    /// The service has had too many messages in the last second, or a bot that is to `speak` has said too much.
    RateLimited,
    /// It names an actor that is not on the roster. Send the roster again.
    UnknownActor,
    /// The phrase book lacks the phrase.
    UnknownPhrase,
    /// It needs a stored record that cannot be read.
    Unavailable,
    /// An NPC declined a trade or a reward, because the host has not declared `acks`.
    NeedsAcks,
}

/// A refused event, which has changed nothing.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct EventError {
    /// The kind of fault.
    pub code: ErrorCode,
    /// The cause, for a person.
    pub message: String,
}

impl EventError {
    /// An error with this cause, made short and safe to log.
    pub fn new(code: ErrorCode, message: impl AsRef<str>) -> Self {
        Self {
            code,
            message: excerpt(message.as_ref()),
        }
    }

    /// The output that reports this error for the event at `index` in its batch.
    pub fn at(self, index: usize) -> Output {
        Output::Error(Refusal {
            index,
            code: self.code,
            message: self.message,
        })
    }
}
