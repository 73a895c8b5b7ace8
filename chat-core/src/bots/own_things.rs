//! Finds a bot's own skills and items in a line, so it can talk of those that no pack names.

use std::ops::Range;

use crate::language::entities::{ITEM, SKILL};
use crate::language::tagger::Tag;
use crate::language::{Lexicon, Utterance};
use crate::world::roster::Actor;
use crate::world::topics::Topic;

/// The keys of an activity whose value names an entity, each with the entity's type.
const ACTIVITY_TYPES: [(&str, &str); 3] = [("skill", SKILL), ("product", ITEM), ("tool", ITEM)];

/// Tags the bot's own skills and items that the line names and that no pack knows. Returns whether it found
/// any.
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

/// Returns the skill, the product and the tool of the bot's current activity.
pub(super) fn in_hand(bot: &Actor, lexicon: &Lexicon) -> impl Iterator<Item = Topic> {
    ACTIVITY_TYPES.into_iter().filter_map(|(key, kind)| {
        let id = lexicon.entities.id_for(kind, bot.activity(key)?);
        Some((kind.into(), id))
    })
}

/// Returns the bot's skills and items that no pack knows, longest name first, so that "iron sword" wins over
/// "iron".
fn unknown_to_packs(bot: &Actor, lexicon: &Lexicon) -> Vec<Topic> {
    let is_unknown = |kind: &str, id: &str| {
        let kind = lexicon.entities.kind(kind);
        kind.is_some_and(|kind| kind.find(id).is_none())
    };
    let skills = bot.levels.keys().map(|id| (SKILL, id));
    let items = bot.items.keys().map(|id| (ITEM, id));
    let owned = skills
        .chain(items)
        .filter(|(kind, id)| is_unknown(kind, id));
    let mut things: Vec<Topic> = owned.map(|(kind, id)| (kind.into(), id.clone())).collect();
    things.extend(in_hand(bot, lexicon).filter(|(kind, id)| is_unknown(kind, id)));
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
