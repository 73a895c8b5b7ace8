//! Finds a bot's own skills and items in a line, so it can talk of those that no pack names.

use std::ops::Range;

use crate::language::Lexicon;
use crate::language::entities::{ITEM, SKILL};
use crate::language::line::TaggedLine;
use crate::language::tagger::Tag;
use crate::world::roster::Actor;
use crate::world::topics::Topic;

/// The keys of an activity whose value names an entity, each with the entity's type.
const ACTIVITY_TYPES: [(&str, &str); 3] = [("skill", SKILL), ("product", ITEM), ("tool", ITEM)];

/// Returns a tag for each of the bot's own skills and items that the line names and that no pack knows.
pub(super) fn tags(line: &TaggedLine, bot: &Actor, lexicon: &Lexicon) -> Vec<Tag> {
    let mut tags = Vec::<Tag>::new();
    for (kind, id) in unknown_to_packs(bot, lexicon) {
        let is_free = |place: &Range<usize>| {
            tags.iter()
                .all(|tag| tag.tokens.end <= place.start || place.end <= tag.tokens.start)
        };
        let place = find(&id, line, lexicon).filter(is_free);
        tags.extend(place.map(|place| Tag::over(place, &kind, &id)));
    }
    tags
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

fn find(id: &str, line: &TaggedLine, lexicon: &Lexicon) -> Option<Range<usize>> {
    let length = id.split('_').count();
    let plurals = &lexicon.tagger.plurals;
    let is_at = |start: &usize| {
        id.split('_').zip(*start..).all(|(word, index)| {
            let token = line.tokens.get(index);
            token.is_some_and(|token| plurals.are_one_word(token, word)) && !line.is_tagged(index)
        })
    };
    let start = (0..line.tokens.len()).find(is_at)?;
    Some(start..start + length)
}
