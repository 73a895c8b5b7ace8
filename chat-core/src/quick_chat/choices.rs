//! Finds the slot values that a reply's choices stand for.

use std::borrow::Cow;

use super::{Phrase, PhraseBook, Slot, SlotType};
use crate::language::entities::{Entity, ITEM};

/// A value that a reply gives for a slot.
pub(crate) enum Choice<'a> {
    Entity(&'a Entity),
    Text(Cow<'a, str>),
}

impl PhraseBook {
    /// The value of each slot that a reply must choose, and `None` for the others.
    pub(crate) fn chosen_values(
        &self,
        phrase: &Phrase,
        choices: &[Choice],
    ) -> Result<Vec<Option<u64>>, String> {
        let mut choices = choices.iter().chain(choices.last().into_iter().cycle());
        let value = |slot: &Slot| {
            if !slot.kind.is_chosen() && slot.kind != SlotType::ServerNumber {
                return Ok(None);
            }
            let choice = choices
                .next()
                .ok_or_else(|| format!("{slot} needs a value in `with`"))?;
            let name = match choice {
                Choice::Entity(entity) => entity.id(),
                Choice::Text(text) => text,
            };
            let value = match slot.kind {
                SlotType::MultipleChoice => self.option_key(slot, choice).map(u64::from),
                SlotType::AllItems | SlotType::TradeItems => self
                    .entities
                    .find(ITEM, name)
                    .and_then(|item| item.game_id)
                    .map(u64::from),
                _ => name.parse().ok(),
            };
            value
                .map(Some)
                .ok_or_else(|| format!("{slot} has no option `{name}`"))
        };
        phrase.slots().iter().map(value).collect()
    }

    pub(crate) fn option_key(&self, slot: &Slot, choice: &Choice) -> Option<u32> {
        let list = self.options(slot.option_list()?)?;
        let by_entity = |entity: &Entity| list.key_for(entity.names(), &self.plurals);
        match choice {
            Choice::Entity(entity) => by_entity(entity),
            Choice::Text(text) => list
                .key_for([text.as_ref()].into_iter(), &self.plurals)
                .or_else(|| by_entity(self.entities.with_id(text)?)),
        }
    }
}
