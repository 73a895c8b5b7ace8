//! Finds the things that a player picked for a phrase's slots.

use smol_str::SmolStr;

use super::{Phrase, PhraseBook, Slot, SlotType};
use crate::language::entities::ITEM;
use crate::text::slug;

/// A slot's value, as an entity. The packs need not have it.
pub(crate) struct Pick {
    /// The value as the phrase shows it.
    pub text: String,
    pub kind: SmolStr,
    pub id: SmolStr,
    /// The packs have an entity of this type and name.
    pub is_known: bool,
}

impl PhraseBook {
    pub(crate) fn picks(&self, phrase: &Phrase, values: &[Option<u64>]) -> Vec<Pick> {
        let pick =
            |(slot, value): (&Slot, &Option<u64>)| self.pick(slot, u32::try_from((*value)?).ok()?);
        phrase.slots().iter().zip(values).filter_map(pick).collect()
    }

    fn pick(&self, slot: &Slot, key: u32) -> Option<Pick> {
        let (text, kind, entity) = match slot.kind {
            SlotType::AllItems | SlotType::TradeItems => {
                let item = self.entities.with_game_id(ITEM, key)?;
                (item.name(), ITEM, Some(item))
            }
            SlotType::MultipleChoice => {
                let list = self.options(slot.option_list()?)?;
                let (text, kind) = (list.text(key)?, list.kind(&self.entities)?);
                (text, kind.as_str(), self.entities.find(kind, text))
            }
            _ => return None,
        };
        Some(Pick {
            text: text.into(),
            kind: kind.into(),
            id: entity.map_or_else(|| slug(text), |entity| entity.id.clone()),
            is_known: entity.is_some(),
        })
    }
}
