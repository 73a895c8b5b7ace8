//! Counters for a host's metrics.

use std::collections::BTreeMap;

use smol_str::SmolStr;

/// What an engine has done. See [`Engine::take_stats`](super::Engine::take_stats).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Players' lines that were read.
    pub messages: u64,
    /// Lines that bots said.
    pub replies: u64,
    /// Replies given up because of a limit, or because one side left.
    pub dropped: u64,
    /// A language model's answers that failed the checks.
    pub answers_refused: u64,
    intents: BTreeMap<SmolStr, u64>,
}

impl Stats {
    /// How many messages had each intent, `unknown` included. One that no bot could answer has none.
    pub fn intents(&self) -> impl Iterator<Item = (&str, u64)> {
        self.intents
            .iter()
            .map(|(intent, count)| (intent.as_str(), *count))
    }

    pub(super) fn count_dropped(&mut self, count: usize) {
        self.dropped += count as u64;
    }

    pub(super) fn count_message(&mut self, intent: Option<&str>) {
        self.messages += 1;
        if let Some(intent) = intent {
            *self.intents.entry(intent.into()).or_default() += 1;
        }
    }
}
