//! Who hears one speaker, and whom that speaker is talking with.

use super::Envelope;
use crate::language::Utterance;
use crate::language::intent::{AFFIRM, DENY};
use crate::world::WorldState;
use crate::world::roster::{Actor, Hearer, Slot};

pub(crate) struct Audience<'a> {
    pub world: &'a WorldState,
    pub speaker: &'a Actor,
    /// Sorted. If the host has listed none, the audience is the speaker's room or earshot.
    pub(super) listed: Option<Vec<Slot>>,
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
    /// `to` reaches a bot at any distance, as a whisper does, unless `heard_by` leaves it out.
    pub fn new(world: &'a WorldState, speaker: &'a Actor, envelope: Envelope) -> Self {
        let roster = &world.roster;
        let mut listed: Option<Vec<Slot>> = match (envelope.heard_by, envelope.to) {
            (Some(ids), _) => Some(ids.iter().filter_map(|id| roster.slot(id)).collect()),
            (None, Some(id)) => Some(roster.slot(id).into_iter().collect()),
            (None, None) => None,
        };
        if let Some(slots) = &mut listed {
            slots.sort_unstable();
            slots.dedup();
        }
        Self {
            world,
            speaker,
            listed,
            has_addressee: envelope.to.is_some(),
            has_errand: world.memory.errands.bots_of(&speaker.id).next().is_some(),
        }
    }

    pub(super) fn hears(&self, actor: &Actor) -> bool {
        match &self.listed {
            Some(slots) => {
                let slot = self.world.roster.slot(&actor.id);
                slot.is_some_and(|slot| slots.binary_search(&slot).is_ok())
            }
            None => {
                actor.hears(self.speaker, self.world.settings.earshot) || self.is_on_errand(actor)
            }
        }
    }

    fn is_on_errand(&self, bot: &Actor) -> bool {
        let errands = &self.world.memory.errands;
        self.has_errand && errands.between(&bot.id, &self.speaker.id).is_some()
    }

    /// Rules out most of a large world without looking at the actors themselves.
    pub(super) fn may_hear(&self, hearer: Hearer) -> bool {
        self.listed.is_some()
            || self.has_errand
            || self.speaker.room.is_some()
            || hearer.distance <= self.world.settings.earshot
    }

    /// A player who turns to an NPC turns away from any bot, so a bot that is a partner is the later one.
    pub(super) fn partner(&self, utterance: &Utterance) -> Option<Partner<'a>> {
        let has_open_talk = || self.world.npcs.talks.contains_key(&self.speaker.id);
        let bot = self.bot_partner(utterance).map(Partner::Bot);
        bot.or_else(|| has_open_talk().then_some(Partner::Npc))
            .or_else(|| self.player_partner().map(Partner::Player))
            .or_else(|| self.bot_on_errand().map(Partner::Bot))
    }

    /// Of several, the one that the player last talked with.
    pub(super) fn bot_on_errand(&self) -> Option<&'a Actor> {
        let WorldState { memory, roster, .. } = self.world;
        let attention = memory.attention(&self.speaker.id);
        let last = attention.and_then(|attention| Some(attention.last_bot()?.0));
        let ids = last
            .into_iter()
            .chain(memory.errands.bots_of(&self.speaker.id));
        let mut bots = ids.filter_map(|id| roster.get(id));
        bots.find(|bot| self.is_on_errand(bot) && self.hears(bot))
    }

    pub(super) fn player_partner(&self) -> Option<&'a Actor> {
        let world = self.world;
        let (id, since) = world.memory.attention(&self.speaker.id)?.last_companion()?;
        let span = world.settings.ticks(world.settings.partner_ms);
        let is_recent = world.tick.saturating_sub(since) <= span;
        let player = world.roster.get(id)?;
        (is_recent && !player.is_bot() && self.hears(player)).then_some(player)
    }

    /// A bot waits longer for the answer to a question.
    fn bot_partner(&self, utterance: &Utterance) -> Option<&'a Actor> {
        let WorldState {
            memory,
            settings,
            roster,
            tick,
            ..
        } = self.world;
        let (id, since) = memory.attention(&self.speaker.id)?.last_bot()?;
        let is_recent = tick.saturating_sub(since) <= settings.ticks(settings.partner_ms);
        let is_awaited = || {
            let conversation = memory.conversation(id, &self.speaker.id);
            [AFFIRM, DENY].contains(&utterance.intent(settings.threshold))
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
