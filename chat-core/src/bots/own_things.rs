//! Finds a bot's own skills and items in a line, so it can talk of those that no pack names.

use std::ops::Range;

use smol_str::SmolStr;

use crate::language::entities::{ITEM, SKILL};
use crate::language::tagger::Tag;
use crate::language::{Lexicon, Utterance};
use crate::text::slug;
use crate::world::roster::Actor;

/// The keys of an activity that hold a thing, and its type.
const ACTIVITY_TYPES: [(&str, &str); 3] = [("skill", SKILL), ("product", ITEM), ("tool", ITEM)];

/// Says whether it found any.
pub(super) fn tag(utterance: &mut Utterance, bot: &Actor, lexicon: &Lexicon) -> bool {
    let own = unknown_to_packs(bot, lexicon);
    let count_before = utterance.tags.len();
    for (kind, id) in &own {
        if let Some(place) = find(id, utterance, lexicon) {
            utterance.insert(Tag::over(place, kind, id));
        }
    }
    utterance.tags.len() > count_before
}

/// The longest names first, so that "iron sword" wins over "iron".
fn unknown_to_packs(bot: &Actor, lexicon: &Lexicon) -> Vec<(&'static str, SmolStr)> {
    let skills = bot.levels.keys().map(|id| (SKILL, id.clone()));
    let items = bot.items.keys().map(|id| (ITEM, id.clone()));
    let in_hand = ACTIVITY_TYPES
        .into_iter()
        .filter_map(|(key, kind)| Some((kind, slug(bot.activity(key)?))));
    let mut things: Vec<_> = skills.chain(items).chain(in_hand).collect();
    things.retain(|(kind, id)| {
        lexicon.entities.kind(kind).is_some() && lexicon.entities.find(kind, id).is_none()
    });
    things.sort_by_key(|(_, id)| std::cmp::Reverse(id.len()));
    things
}

fn find(id: &str, utterance: &Utterance, lexicon: &Lexicon) -> Option<Range<usize>> {
    let length = id.split('_').count();
    let plurals = &lexicon.tagger.plurals;
    let is_at = |start: &usize| {
        id.split('_').zip(*start..).all(|(word, index)| {
            let token = utterance.tokens.get(index);
            token.is_some_and(|token| plurals.are_one_word(token, word))
                && !utterance.is_tagged(index)
        })
    };
    let start = (0..utterance.tokens.len()).find(is_at)?;
    Some(start..start + length)
}
