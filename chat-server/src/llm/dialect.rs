//! The fields that a request must have. No one set suits every server, so it is learnt from their refusals.

use botchat_core::message::BriefMessage;
use serde_json::{Value, json};

/// For a model whose thoughts count towards the limit, and cannot be turned off.
const THINKING_TOKENS: u32 = 2000;
const TEMPERATURE: f64 = 0.4;
/// Thinking is slow, so the first effort that a server takes is used.
const EFFORTS: [&str; 3] = ["none", "minimal", "low"];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Dialect {
    refuses_max_tokens: bool,
    refuses_temperature: bool,
    /// How many of `EFFORTS` it has refused.
    refused_effort_count: usize,
    thinks: bool,
}

impl Dialect {
    pub fn request(self, model: &str, messages: &[BriefMessage], max_tokens: u32) -> Value {
        let mut request = json!({ "model": model, "messages": messages, "stream": false });
        let limit = if self.refuses_max_tokens {
            "max_completion_tokens"
        } else {
            "max_tokens"
        };
        request[limit] = if self.thinks {
            THINKING_TOKENS
        } else {
            max_tokens
        }
        .into();
        if !self.refuses_temperature {
            request["temperature"] = TEMPERATURE.into();
        }
        if let Some(effort) = EFFORTS.get(self.refused_effort_count) {
            request["reasoning_effort"] = (*effort).into();
        }
        request
    }

    /// Returns the dialect without the field that a server's complaint names.
    pub fn after_complaint(mut self, complaint: &str) -> Self {
        let names = |word| complaint.to_lowercase().contains(word);
        // A complaint that the context is full may name the token limit too.
        if names("max_tokens") && !names("context") {
            self.refuses_max_tokens = true;
        } else if names("temperature") {
            self.refuses_temperature = true;
        } else if names("reasoning") || names("think") {
            self.refused_effort_count = EFFORTS.len().min(self.refused_effort_count + 1);
        }
        self
    }

    pub fn with_room_to_think(self) -> Self {
        Self {
            thinks: true,
            ..self
        }
    }
}
