//! Phrases and their option lists, by id and by text.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ahash::AHashMap;
use smol_str::SmolStr;

use super::{Direction, OptionList, Phrase, SlotType};
use crate::language::entities::{Entities, ITEM};
use crate::language::plurals::Plurals;
use crate::message::EncodedPhrase;

/// The Quick Chat phrases that the packs hold.
#[derive(Default)]
pub struct PhraseBook {
    phrases: BTreeMap<u16, Phrase>,
    /// The phrase id for every wording that a phrase has had. `None` marks a wording that the game's own book
    /// has no match for.
    by_key: AHashMap<String, Option<u16>>,
    retired_ids: BTreeSet<u16>,
    /// The last pack that has any part of the book.
    pub(crate) last_pack: usize,
    pub(crate) option_lists: BTreeMap<u16, OptionList>,
    pub(crate) menus: BTreeMap<u16, Menu>,
    /// For each game variable, the name of the fact that holds its value.
    pub(crate) variables: AHashMap<String, SmolStr>,
    pub(crate) entities: Arc<Entities>,
    pub(super) plurals: Plurals,
}

/// One page of the game's Quick Chat menu.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Menu {
    /// Its title.
    pub caption: String,
    /// The ids of the menus under it.
    pub menus: Vec<u16>,
    /// The ids of its phrases.
    pub phrases: Vec<u16>,
}

impl PhraseBook {
    pub(crate) fn new(entities: Arc<Entities>, plurals: Plurals) -> Self {
        Self {
            entities,
            plurals,
            ..Self::default()
        }
    }

    /// Every phrase, by id.
    pub fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        self.phrases.values()
    }

    /// The phrase with this id.
    pub fn get(&self, id: u16) -> Option<&Phrase> {
        self.phrases.get(&id)
    }

    /// The phrase with this text, or with these digits as its id. Slots may be written any way.
    pub fn find(&self, text: &str) -> Option<&Phrase> {
        self.get(
            text.trim()
                .parse()
                .ok()
                .or_else(|| *self.by_key.get(&phrase_key(text))?)?,
        )
    }

    /// The game's menus, by id. Only an imported book has any.
    pub fn menus(&self) -> impl Iterator<Item = (u16, &Menu)> {
        self.menus.iter().map(|(id, menu)| (*id, menu))
    }

    /// The option list with this id.
    pub fn options(&self, list: u16) -> Option<&OptionList> {
        self.option_lists.get(&list)
    }

    /// The text that a client shows for these slot values. An unknown value is left blank.
    pub fn render(&self, phrase: &Phrase, values: &[Option<u64>]) -> String {
        let text = phrase.join(|index, slot, text| {
            let Some(value) = values.get(index).copied().flatten() else {
                return;
            };
            let key = u32::try_from(value).ok();
            if let Some(list) = slot.option_list() {
                let list = self.options(list);
                let option = key.and_then(|key| list?.text(key));
                *text += option
                    .or_else(|| list?.default.as_deref())
                    .unwrap_or("null");
            } else if matches!(slot.kind, SlotType::AllItems | SlotType::TradeItems) {
                text.extend(
                    key.and_then(|key| self.entities.with_game_id(ITEM, key))
                        .map(|item| item.name()),
                );
            } else {
                *text += &value.to_string();
            }
        });
        if text.trim().len() == text.len() {
            text
        } else {
            text.trim().into()
        }
    }

    /// Whether a line that was made before a reload can still be said: it is typed, or its phrase still
    /// decodes with this book.
    pub(crate) fn can_decode(&self, encoded: Option<&EncodedPhrase>) -> bool {
        encoded.is_none_or(|encoded| {
            self.get(encoded.phrase).is_some_and(|phrase| {
                phrase
                    .decode(&encoded.to_client, Direction::ToClient)
                    .is_ok()
            })
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.phrases.is_empty()
    }

    /// Every wording in the form of [`phrase_key`], with its phrase's id unless that is retired.
    pub(crate) fn wordings(&self) -> impl Iterator<Item = (&str, Option<u16>)> {
        self.by_key.iter().map(|(key, id)| (key.as_str(), *id))
    }

    /// Whether an earlier pack had this phrase, and a later book lacks it or gives it other slots.
    pub(crate) fn is_retired(&self, text: &str) -> bool {
        match text.trim().parse() {
            Ok(id) => self.retired_ids.contains(&id),
            Err(_) => self.by_key.get(&phrase_key(text)) == Some(&None),
        }
    }

    /// Adds a phrase. An earlier wording of its id stays as an alias if the slots are alike.
    pub(crate) fn insert(&mut self, phrase: Phrase) {
        if self
            .get(phrase.id)
            .is_some_and(|earlier| !earlier.has_slots_like(&phrase))
        {
            self.retire(|id| id == phrase.id);
        }
        self.by_key
            .entry(phrase_key(&phrase.text()))
            .or_default()
            .get_or_insert(phrase.id);
        self.phrases.insert(phrase.id, phrase);
    }

    pub(crate) fn retire(&mut self, is_gone: impl Fn(u16) -> bool) {
        self.retired_ids.extend(
            self.phrases
                .extract_if(.., |id, _| is_gone(*id))
                .map(|(id, _)| id),
        );
        for id in self.by_key.values_mut() {
            *id = id.filter(|id| !is_gone(*id));
        }
    }
}

/// The form in which phrase texts are compared: lower case, single spaces, and each slot as `<>`.
pub(crate) fn phrase_key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    let mut in_slot = false;
    for letter in text.trim().chars() {
        in_slot &= letter != '>';
        match letter {
            _ if in_slot => {}
            ' ' | '\u{a0}' if key.ends_with(' ') => {}
            '\u{a0}' => key.push(' '),
            '’' => key.push('\''),
            _ if letter.is_ascii() => key.push(letter.to_ascii_lowercase()),
            _ => key.extend(letter.to_lowercase()),
        }
        in_slot |= letter == '<';
    }
    key
}
