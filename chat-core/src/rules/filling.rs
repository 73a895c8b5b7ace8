//! Fills a phrase's slots, from what a reply chose and from the speaker's own numbers.

use crate::language::entities::SKILL;
use crate::message::{EncodedPhrase, Fact};
use crate::quick_chat::{Choice, Direction, Phrase, PhraseBook, Slot, SlotType};
use crate::text::slug;
use crate::world::roster::Actor;

pub(crate) struct Filler<'a> {
    pub book: &'a PhraseBook,
    pub speaker: &'a Actor,
}

impl Filler<'_> {
    /// Returns the phrase as shown and as bytes, or the reason why the speaker cannot say it.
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
