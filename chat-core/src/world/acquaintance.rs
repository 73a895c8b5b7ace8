//! What one bot remembers of one player, from visit to visit.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// Beyond this many notes, the one that was written longest ago is dropped.
const MAX_NOTE_COUNT: usize = 24;
/// A longer value is not remembered.
const MAX_NOTE_BYTES: usize = 200;
const MAX_REGARD: i8 = 10;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Acquaintance {
    pub bot: SmolStr,
    pub sessions: u32,
    pub ignoring: bool,
    /// How well the bot thinks of the player. It is negative for a player who has been rude.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub regard: i8,
    /// Names and values, the latest last. A value is an id, a number or a pack's text, never text that the
    /// player typed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<(SmolStr, SmolStr)>,
}

impl Acquaintance {
    pub fn new(bot: &SmolStr) -> Self {
        Self {
            bot: bot.clone(),
            ..Self::default()
        }
    }

    pub fn note(&self, name: &str) -> Option<&str> {
        let (_, value) = self.notes.iter().find(|(known, _)| known == name)?;
        Some(value)
    }

    pub fn notes(&self) -> impl Iterator<Item = (&str, &str)> {
        let notes = self.notes.iter();
        notes.map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Writes a note, or erases it if `value` is `None`.
    pub fn write_note(&mut self, name: SmolStr, value: Option<SmolStr>) {
        self.notes.retain(|(known, _)| *known != name);
        if let Some(value) = value.filter(|value| value.len() <= MAX_NOTE_BYTES) {
            let excess = (self.notes.len() + 1).saturating_sub(MAX_NOTE_COUNT);
            self.notes.drain(..excess);
            self.notes.reserve_exact(1);
            self.notes.push((name, value));
        }
    }

    pub fn change_regard(&mut self, change: i8) {
        let regard = self.regard.saturating_add(change);
        self.regard = regard.clamp(-MAX_REGARD, MAX_REGARD);
    }
}

fn is_zero(number: &i8) -> bool {
    *number == 0
}
