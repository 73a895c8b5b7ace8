//! Gives the demo's actors a level in every skill, as a real game would.

use std::hash::{DefaultHasher, Hash, Hasher};

use botchat_core::{Actor, ActorUpdate, Content};

/// The highest level that is filled in. It is low, so that a bot's best skill is still the one that its scene
/// gives it.
const MAX_FILLED_LEVEL: u64 = 20;

/// Returns an update with the levels that an actor's scene has left out: 1 for a player, and a low
/// pseudo-random level for a bot.
pub(super) fn missing(actor: &Actor, content: &Content) -> ActorUpdate {
    let mut update = ActorUpdate::new(actor.id());
    for skill in content.entities("skill").iter().map(|skill| skill.id()) {
        if actor.level(skill).is_none() {
            let mut hasher = DefaultHasher::new();
            (actor.id(), skill).hash(&mut hasher);
            let extra = if actor.is_bot() {
                hasher.finish() % MAX_FILLED_LEVEL
            } else {
                0
            };
            update = update.level(skill, 1 + extra as u32);
        }
    }
    update
}
