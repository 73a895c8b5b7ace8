//! Who hears one speaker, and whom that speaker is talking with.

use super::Envelope;
use super::reach::{self, Reach};
use crate::language::intent::{AFFIRM, DENY};
use crate::world::WorldState;
use crate::world::attention::Attention;
use crate::world::ears::Remark;
use crate::world::roster::{Actor, Hearer, Role, Slot};
use crate::world::venue::Venue;

pub(crate) struct Audience<'a> {
    pub world: &'a WorldState,
    pub speaker: &'a Actor,
    pub venue: Venue,
    pub(super) reach: Reach<'a>,
    /// The host has said who the line is for.
    pub(super) has_addressee: bool,
    /// Some bot is on an errand for the speaker, and so hears at any distance.
    has_errand: bool,
}

/// The one that a player's line is for if it names nobody.
#[derive(Clone, Copy)]
pub(super) enum Partner<'a> {
    Bot(&'a Actor),
    /// The NPC of the player's open talk.
    Npc,
    Player(&'a Actor),
}

impl<'a> Audience<'a> {
    pub fn new(world: &'a WorldState, speaker: &'a Actor, envelope: Envelope) -> Self {
        Self {
            world,
            speaker,
            venue: reach::venue(envelope, speaker, world),
            reach: Reach::of(envelope, world),
            has_addressee: envelope.to.is_some(),
            has_errand: world.memory.errands.bots_of(&speaker.id).next().is_some(),
        }
    }

    pub(super) fn hears(&self, actor: &Actor) -> bool {
        let slot = || self.world.roster.slot(&actor.id);
        match &self.reach {
            Reach::Around => {
                actor.hears(self.speaker, self.world.settings.earshot) || self.is_on_errand(actor)
            }
            Reach::Listed(slots) => slot().is_some_and(|slot| slots.binary_search(&slot).is_ok()),
            Reach::Channel(members) => slot().is_some_and(|slot| {
                members.bots.contains(&slot) || members.players.contains(&slot)
            }),
        }
    }

    /// Everyone who hears the speaker, and perhaps some who do not.
    pub(super) fn possible_hearers(&self) -> Vec<Slot> {
        let WorldState {
            roster,
            memory,
            settings,
            ..
        } = self.world;
        let mut slots = Vec::new();
        match &self.reach {
            Reach::Listed(listed) => slots.extend(listed),
            Reach::Channel(members) => slots.extend(members.bots.iter().chain(&members.players)),
            Reach::Around => {
                for role in [Role::Bot, Role::Player] {
                    roster.each_near(role, self.speaker, settings.earshot, |near| {
                        slots.extend(near)
                    });
                }
                let on_errands = memory.errands.bots_of(&self.speaker.id);
                for slot in on_errands.filter_map(|bot| roster.slot(bot)) {
                    if !slots.contains(&slot) {
                        slots.push(slot);
                    }
                }
            }
        }
        slots
    }

    /// The speaker's, in the forum of this line.
    pub(super) fn attention(&self) -> Option<&'a Attention> {
        let memory = &self.world.memory;
        memory.attention(&self.speaker.id, &self.venue.forum)
    }

    /// The line of chatter that the speaker may be answering, and its bot.
    pub(super) fn open_remark(&self) -> Option<(&'a Remark, &'a Actor)> {
        let world = self.world;
        let ears = &world.chatter.ears;
        let remark = ears.open_remark(
            &self.speaker.id,
            &self.venue.forum,
            world.tick,
            &world.settings,
        )?;
        let bot = world.roster.get(&remark.bot)?;
        let is_listening = self.hears(bot) && !world.memory.are_estranged(bot, self.speaker);
        (bot.is_bot() && is_listening).then_some((remark, bot))
    }

    /// Whether any bot or NPC might answer a line that names nobody.
    pub(super) fn may_get_answer(&self) -> bool {
        let WorldState {
            roster, settings, ..
        } = self.world;
        let mut is_close = !matches!(self.reach, Reach::Around) || self.has_errand;
        if !is_close {
            roster.each_near(
                Role::Bot,
                self.speaker,
                settings.join_in_distance,
                |slots| is_close |= !slots.is_empty(),
            );
        }
        is_close || self.attention().is_some() || self.open_remark().is_some() || self.is_engaged()
    }

    /// Whether the speaker is in the middle of a talk here.
    pub fn is_engaged(&self) -> bool {
        self.partner("").is_some()
    }

    fn is_on_errand(&self, bot: &Actor) -> bool {
        let errands = &self.world.memory.errands;
        self.has_errand && errands.between(&bot.id, &self.speaker.id).is_some()
    }

    /// A cheap test that rules out most of a large world as hearers, without looking up the actors
    /// themselves.
    pub(super) fn may_hear(&self, hearer: Hearer) -> bool {
        !matches!(self.reach, Reach::Around)
            || self.has_errand
            || self.speaker.room.is_some()
            || hearer.distance <= self.world.settings.earshot
    }

    /// Returns the speaker's partner. A bot comes before an NPC: turning to an NPC clears the bot partner, so
    /// if there are both, the bot is the more recent.
    pub(super) fn partner(&self, intent: &str) -> Option<Partner<'a>> {
        let is_nearby = self.venue.forum.is_nearby();
        let has_open_talk = || {
            let talk = self.world.npcs.talks.get(&self.speaker.id);
            is_nearby && talk.is_some_and(|talk| talk.is_lively(self.world))
        };
        let bot = self.bot_partner(intent).map(Partner::Bot);
        bot.or_else(|| has_open_talk().then_some(Partner::Npc))
            .or_else(|| self.player_partner().map(Partner::Player))
            .or_else(|| self.bot_on_errand().filter(|_| is_nearby).map(Partner::Bot))
    }

    /// Returns a bot that is on an errand for the speaker, preferring the one that the speaker last talked
    /// with.
    pub(super) fn bot_on_errand(&self) -> Option<&'a Actor> {
        let WorldState { memory, roster, .. } = self.world;
        let last = self
            .attention()
            .and_then(|attention| Some(attention.last_bot()?.0));
        let ids = last
            .into_iter()
            .chain(memory.errands.bots_of(&self.speaker.id));
        let mut bots = ids.filter_map(|id| roster.get(id));
        bots.find(|bot| self.is_on_errand(bot) && self.hears(bot))
    }

    pub(super) fn player_partner(&self) -> Option<&'a Actor> {
        let world = self.world;
        let (id, since) = self.attention()?.last_companion()?;
        let span = world.settings.ticks(world.settings.partner_ms);
        let is_recent = world.tick.saturating_sub(since) <= span;
        let player = world.roster.get(id)?;
        (is_recent && !player.is_bot() && self.hears(player)).then_some(player)
    }

    /// Returns the bot that the speaker is talking with. A bot that has asked a question stays the partner
    /// for longer, if the line is a yes or a no.
    fn bot_partner(&self, intent: &str) -> Option<&'a Actor> {
        let WorldState {
            memory,
            settings,
            roster,
            tick,
            ..
        } = self.world;
        let (id, since) = self.attention()?.last_bot()?;
        let is_recent = tick.saturating_sub(since) <= settings.ticks(settings.partner_ms);
        let is_awaited = || {
            let conversation = memory.conversation(id, &self.speaker.id, self.venue.memory_forum());
            [AFFIRM, DENY].contains(&intent)
                && conversation
                    .is_some_and(|conversation| conversation.awaits_answer(*tick, settings))
        };
        let bot = roster
            .get(id)
            .filter(|bot| bot.is_bot() && (is_recent || is_awaited()))?;
        (self.hears(bot) && !memory.are_estranged(bot, self.speaker)).then_some(bot)
    }
}

impl<'a> Partner<'a> {
    pub fn bot(self) -> Option<&'a Actor> {
        match self {
            Self::Bot(bot) => Some(bot),
            Self::Npc | Self::Player(_) => None,
        }
    }
}
