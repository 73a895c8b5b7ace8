//! What a line leaves in a bot's long-term memory.

use smol_str::SmolStr;

use super::Rule;
use super::inference::Inference;
use crate::rules::Situation;
use crate::world::acquaintance::Acquaintance;
use crate::world::venue::Forum;

/// The change in a bot's regard for a player at each insult.
const INSULT_REGARD: i8 = -2;

#[derive(Default)]
pub(super) struct Impressions {
    /// The notes to write, by name. A value of `None` erases the note, as what the bot knew is out of date.
    notes: Vec<(SmolStr, Option<SmolStr>)>,
    regard: i8,
}

impl Impressions {
    pub fn new(is_insulted: bool) -> Self {
        Self {
            notes: Vec::new(),
            regard: if is_insulted { INSULT_REGARD } else { 0 },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.notes.is_empty() && self.regard == 0
    }

    pub fn add(&mut self, rule: &Rule, situation: &Situation) {
        self.regard = self.regard.saturating_add(rule.regard);
        for note in &rule.notes {
            let value = note.value.value(situation).map(|value| value.id().into());
            self.notes.push((note.name.clone(), value));
        }
    }

    pub fn inferences(&self) -> impl Iterator<Item = Inference> {
        let notes = self.notes.iter().cloned().filter_map(|(name, value)| {
            let value = value?;
            Some(Inference::Remembered { name, value })
        });
        notes.chain((self.regard != 0).then_some(Inference::Regard(self.regard)))
    }

    pub fn write_to(self, acquaintance: &mut Acquaintance, forum: &Forum) {
        acquaintance.change_regard(self.regard, forum);
        for (name, value) in self.notes {
            acquaintance.write_note(name, value, forum);
        }
    }
}
