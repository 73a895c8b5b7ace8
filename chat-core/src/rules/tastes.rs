//! How much a bot likes each thing. Its favourites and preferences are all derived from this, so they agree.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::language::entities::{Entity, Kind};
use crate::message::Fact;
use crate::text::slug;
use crate::world::roster::Actor;

/// A bot with fewer skills than this does not dislike its lowest one.
const MIN_SKILLS_FOR_A_WORST: usize = 3;
/// The facts that give a reason for liking a thing, and for disliking it.
const PRAISE: &str = "praise";
const GRIPE: &str = "gripe";

/// Returns how much the bot likes the entity with this id, from 0 to 1.
pub(super) fn liking(bot: &Actor, id: &str) -> f64 {
    let hash = xxh3_64_with_seed(id.as_bytes(), xxh3_64(bot.id.as_bytes()));
    let roll = f64::from(hash as u32) / f64::from(u32::MAX);
    let is_worst = || {
        bot.levels.len() >= MIN_SKILLS_FOR_A_WORST
            && bot.worst_skill().is_some_and(|skill| skill == id)
    };
    if bot.fact("likes").is_some_and(|fact| lists(fact, id)) {
        1.0
    } else if bot.fact("dislikes").is_some_and(|fact| lists(fact, id)) {
        0.0
    } else if bot.best_skill().is_some_and(|skill| skill == id) {
        0.95
    } else if is_its_own(bot, id) {
        0.6 + 0.3 * roll
    } else if is_worst() {
        0.05
    } else {
        0.1 + 0.75 * roll
    }
}

/// Returns the entity of a type that the bot likes best. It chooses among the bot's own skills and things, if
/// it has any of the type.
pub(super) fn favourite<'a>(bot: &Actor, kind: &'a Kind) -> Option<&'a Entity> {
    // A liking is never negative, so its bits sort as it does.
    let by_liking = |entity: &&Entity| liking(bot, &entity.id).to_bits();
    let is_known =
        |entity: &&Entity| bot.level(&entity.id).is_some() || is_its_own(bot, &entity.id);
    let known = kind.entities.iter().filter(is_known).max_by_key(by_liking);
    known.or_else(|| talked_of(kind, PRAISE).max_by_key(by_liking))
}

pub(super) fn least_favourite<'a>(bot: &Actor, kind: &'a Kind) -> Option<&'a Entity> {
    let by_liking = |entity: &&Entity| liking(bot, &entity.id).to_bits();
    let least = talked_of(kind, GRIPE).min_by_key(by_liking)?;
    (liking(bot, &least.id) < 0.5).then_some(least)
}

/// Returns the entities that have the fact `reason`, or all of the type if none has it.
fn talked_of<'a>(kind: &'a Kind, reason: &'static str) -> impl Iterator<Item = &'a Entity> {
    let has_reason = move |entity: &Entity| entity.fact(reason).is_some();
    let any_has_reason = kind.entities.iter().any(has_reason);
    let entities = kind.entities.iter();
    entities.filter(move |entity| has_reason(entity) || !any_has_reason)
}

/// Whether the bot carries the thing, is busy with it, or has it among its facts, like a finished quest.
fn is_its_own(bot: &Actor, id: &str) -> bool {
    let mut facts = bot.facts.iter().filter(|(name, _)| *name != "dislikes");
    bot.item_count(id) > 0
        || bot.activity.values().any(|value| slug(value) == id)
        || facts.any(|(_, fact)| lists(fact, id))
}

fn lists(fact: &Fact, id: &str) -> bool {
    match fact {
        Fact::Text(text) => slug(text) == id,
        Fact::List(texts) => texts.iter().any(|text| slug(text) == id),
        _ => false,
    }
}
