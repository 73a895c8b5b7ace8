//! Finds each slot's value, from what a reply chose and from the speaker's own numbers.

use std::borrow::Cow;

use super::{Direction, Phrase, PhraseBook, Slot, SlotType};
use crate::entities::{Entity, ITEM, SKILL};
use crate::message::{EncodedPhrase, Fact};
use crate::roster::Actor;
use crate::text::slug;

/// A value that a reply gives for a slot.
pub(crate) enum Choice<'a> {
    Entity(&'a Entity),
    Text(Cow<'a, str>),
}

pub(crate) struct Filler<'a> {
    pub book: &'a PhraseBook,
    pub speaker: &'a Actor,
}

impl Filler<'_> {
    /// The phrase as shown and as bytes, or why the speaker cannot say it.
    pub fn say(
        &self,
        phrase: &Phrase,
        choices: &[Choice],
    ) -> Result<(String, EncodedPhrase), String> {
        let mut values = Vec::with_capacity(phrase.slots().len());
        for (slot, chosen) in phrase
            .slots()
            .iter()
            .zip(self.book.chosen_values(phrase, choices)?)
        {
            values.push(
                chosen
                    .or_else(|| self.own_value(slot))
                    .ok_or_else(|| format!("nothing is known for {slot}"))?,
            );
        }
        let encode = |direction| {
            phrase
                .encode(&values, direction)
                .map_err(|error| error.to_string())
        };
        let to_server = encode(Direction::ToServer)?;
        let to_client = encode(Direction::ToClient)?;
        let text = self
            .book
            .render(phrase, &values.into_iter().map(Some).collect::<Vec<_>>());
        Ok((
            text,
            EncodedPhrase {
                phrase: phrase.id,
                to_server,
                to_client,
            },
        ))
    }

    /// What the server would put in a slot for this speaker.
    pub fn own_value(&self, slot: &Slot) -> Option<u64> {
        let value = if let Some(skill) = slot.skill() {
            self.speaker
                .level(&self.book.entities.with_game_id(SKILL, skill.into())?.id)?
        } else if slot.kind == SlotType::CombatLevel {
            self.speaker.combat_level?
        } else {
            let variable = slot.variable()?;
            match self.speaker.fact(
                &self
                    .book
                    .variables
                    .get(&variable)
                    .cloned()
                    .unwrap_or_else(|| slug(&variable)),
            )? {
                Fact::Integer(number) => u32::try_from(*number).ok()?,
                Fact::Number(number) if number.fract() == 0.0 => {
                    u32::try_from(*number as i64).ok()?
                }
                Fact::Text(name) => self.book.option_key(slot, &Choice::Text(name.into()))?,
                _ => return None,
            }
        };
        // A key with no text would show as "null".
        let list = slot.option_list().map(|list| self.book.options(list));
        let has_text = list.is_none_or(|list| {
            list.is_some_and(|list| list.iter().any(|(key, _)| key.cast_unsigned() == value))
        });
        has_text.then_some(value.into())
    }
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

    fn option_key(&self, slot: &Slot, choice: &Choice) -> Option<u32> {
        let list = self.options(slot.option_list()?)?;
        let by_entity = |entity: &Entity| list.key_for(entity.names());
        match choice {
            Choice::Entity(entity) => by_entity(entity),
            Choice::Text(text) => list
                .key_for([text.as_ref()].into_iter())
                .or_else(|| by_entity(self.entities.with_id(text)?)),
        }
    }
}
