//! Works out from a line's envelope where it is said, and how far it carries.

use super::Envelope;
use crate::world::WorldState;
use crate::world::roster::{Actor, Members, Slot};
use crate::world::venue::{Area, Forum, Venue};

pub(super) enum Reach<'a> {
    /// The speaker's room or earshot.
    Around,
    /// The hearers that the host named in `heard_by` or `to`, sorted by slot.
    Listed(Vec<Slot>),
    Channel(&'a Members),
}

impl<'a> Reach<'a> {
    /// Returns who can hear a line. A line with `to` reaches that bot at any distance, unless `heard_by`
    /// leaves it out.
    pub fn of(envelope: Envelope, world: &'a WorldState) -> Self {
        let roster = &world.roster;
        let mut slots: Vec<_> = match (envelope.heard_by, envelope.to) {
            (Some(ids), _) => ids.iter().filter_map(|id| roster.slot(id)).collect(),
            (None, Some(id)) => roster.slot(id).into_iter().collect(),
            (None, None) => {
                let members = envelope.channel.and_then(|name| roster.channels.get(name));
                return members.map_or(Self::Around, Self::Channel);
            }
        };
        slots.sort_unstable();
        slots.dedup();
        Self::Listed(slots)
    }
}

/// Returns where a line is said. A channel with no members and no listed hearers is only a label, so a line
/// on it counts as said nearby.
pub(crate) fn venue(envelope: Envelope, speaker: &Actor, world: &WorldState) -> Venue {
    let roster = &world.roster;
    match (envelope.channel, envelope.heard_by) {
        (Some(name), _) if roster.channels.get(name).is_some() => {
            Venue::channel(name, Some(Area::Channel(name.into())))
        }
        (Some(name), Some(ids)) => {
            let is_bot = |id: &&String| roster.get(id).is_some_and(Actor::is_bot);
            let first_bot = ids.iter().filter(is_bot).min();
            let area = first_bot.map(|bot| Area::ListedChannel(name.into(), bot.into()));
            Venue::channel(name, area)
        }
        (Some(name), None) if envelope.is_whisper => {
            Venue::whisper(speaker, Forum::Channel(name.into()))
        }
        (None, None) if envelope.is_whisper => {
            let addressee = envelope.to.and_then(|id| roster.get(id));
            // A host may also use `to` to pick out a nearby bot. That counts as nearby chat, so that the bot
            // stays the player's partner there.
            if addressee.is_some_and(|actor| actor.hears(speaker, world.settings.earshot)) {
                Venue {
                    is_private: true,
                    ..Venue::around(speaker, true)
                }
            } else {
                Venue::whisper(speaker, Forum::Whispers)
            }
        }
        _ => Venue::around(
            speaker,
            envelope.heard_by.is_some() || envelope.to.is_some(),
        ),
    }
}
