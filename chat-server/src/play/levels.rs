//! Gives the demo's actors a level in every skill, as a real game would.

use std::hash::{DefaultHasher, Hash, Hasher};

use botchat_core::{Actor, ActorUpdate, Content};

/// Low enough that a bot is still best at what its scene has it doing.
const MAX_FILLED_LEVEL: u64 = 20;

/// The levels that its scene has left out. A player starts at 1, and a bot has dabbled in everything.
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
