//! A moment at which bots might speak first, and the bots that are free to.

use std::collections::BTreeMap;

use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;
use smol_str::format_smolstr;

use super::Script;
use crate::message::Fact;
use crate::routing::{Audience, Envelope};
use crate::world::WorldState;
use crate::world::ears::{HOUR_MS, Owner};
use crate::world::pacing::{NearbyLines, Spoken};
use crate::world::performance::Stage;
use crate::world::roster::Actor;

/// How many bots are tried for the first role of each script.
const MAX_LEAD_COUNT: usize = 6;
/// At `chatter = 1`, how long after a script a bot may start another.
const REST_MS: f32 = 40_000.0;
/// At `chatter = 1`, the least time between two bots' approaches to one player.
const APPROACH_GAP_MS: f32 = 120_000.0;

/// A moment at which bots might speak within one player's hearing.
pub(super) struct Occasion<'a> {
    pub world: &'a WorldState,
    pub listener: &'a Actor,
    pub stage: &'a Stage,
    pub event: Option<&'a BTreeMap<String, Fact>>,
    /// The lines said nearby, together with all that the listener has heard in the last hour.
    pub heard: NearbyLines,
    /// One random number that all scripts share, so that a `chance` condition is not rolled again for each.
    pub roll: u32,
    /// The bots that are free to take a role, in a random order that favours chatty ones.
    pub bots: Vec<&'a Actor>,
    /// The bots that may take the first role.
    pub leads: Vec<&'a Actor>,
    pub may_approach: bool,
}

impl<'a> Occasion<'a> {
    /// Returns `None` if no bot is in reach, or if bots have already said too many lines here.
    pub fn new(
        listener: &str,
        stage: &'a Stage,
        world: &'a WorldState,
        random: &mut ChaCha8Rng,
    ) -> Option<Self> {
        let WorldState { settings, tick, .. } = world;
        let listener = world.roster.get(listener)?;
        let envelope = Envelope::new(
            &listener.id,
            None,
            stage.heard_by.as_deref(),
            stage.channel.as_deref(),
        );
        let audience = Audience::new(world, listener, envelope);
        let in_reach = audience.closest_bots(settings.earshot, &[], random);
        if in_reach.is_empty() && stage.heard_by.is_none() {
            return None;
        }
        let line_limit = settings.unaddressed_line_limit();
        let mut heard = world.lines_near(&audience.venue, line_limit);
        if heard.count >= line_limit || settings.bot_lines_per_minute == 0 {
            return None;
        }
        let own_ear = Owner::Player(listener.id.clone());
        let channels = listener.channels.iter().cloned().map(Owner::Channel);
        for owner in channels.chain([own_ear, Owner::of(&listener.id, &stage.forum)]) {
            if let Some(ear) = world.chatter.ears.get(&owner) {
                heard.avoid(ear.heard_within(settings.ticks(HOUR_MS), *tick));
            }
        }

        let free = in_reach
            .into_iter()
            .filter(|bot| is_free(bot, listener, world));
        let bots = by_chance(free, |bot| bot.persona.chattiness, random);
        let rest = settings.chatter_ticks(REST_MS);
        let is_rested = |bot: &&Actor| {
            let chattered_at = world.outbox.pacing.chattered_at(&bot.id);
            chattered_at.is_none_or(|at| at.saturating_add(rest) <= *tick)
        };
        let approach_gap = settings.chatter_ticks(APPROACH_GAP_MS);
        let approached_at = heard.last_heard(approach_mark("", *tick));
        Some(Self {
            leads: bots
                .iter()
                .copied()
                .filter(is_rested)
                .take(MAX_LEAD_COUNT)
                .collect(),
            may_approach: !audience.is_engaged()
                && approached_at.is_none_or(|at| at.saturating_add(approach_gap) <= *tick),
            roll: random.next_u32(),
            event: None,
            world,
            listener,
            stage,
            heard,
            bots,
        })
    }

    /// Returns the occasion for an event that happened to `bot`. That bot leads, even if it has not rested.
    pub fn led_by(self, bot: &'a Actor, args: &'a BTreeMap<String, Fact>) -> Self {
        let is_free = is_free(bot, self.listener, self.world);
        Self {
            leads: Vec::from_iter(is_free.then_some(bot)),
            event: Some(args),
            ..self
        }
    }

    /// Returns the occasion as if nothing had been said before.
    pub fn rehearsed(self) -> Self {
        Self {
            leads: self.bots.clone(),
            heard: NearbyLines::default(),
            may_approach: true,
            ..self
        }
    }

    pub fn has_heard(&self, mark: Spoken) -> bool {
        self.heard.last_heard(mark).is_some()
    }

    /// Whether two bots could talk with each other here.
    pub fn are_together(&self, lead: &Actor, other: &Actor) -> bool {
        let is_by_earshot = self.stage.forum.is_nearby() && self.stage.heard_by.is_none();
        lead.id != other.id
            && (!is_by_earshot || other.hears(lead, self.world.settings.earshot))
            && !self.world.memory.are_estranged(lead, other)
    }
}

/// A bot is not free while it is in a script, or in a talk with a player.
fn is_free(bot: &Actor, listener: &Actor, world: &WorldState) -> bool {
    let pacing = &world.outbox.pacing;
    let talk_span = world.settings.ticks(world.settings.partner_ms);
    let talks_until = pacing
        .answered_at(&bot.id)
        .map(|at| at.saturating_add(talk_span));
    let busy_until = talks_until.max(pacing.chattered_at(&bot.id));
    busy_until <= Some(world.tick) && !world.memory.are_estranged(bot, listener)
}

/// Shuffles so that a heavier item is likelier to come early, and leaves out those of no weight.
pub(super) fn by_chance<Item>(
    items: impl Iterator<Item = Item>,
    weight: impl Fn(&Item) -> f32,
    random: &mut ChaCha8Rng,
) -> Vec<Item> {
    let weighted = items.filter(|item| weight(item) > 0.0);
    // Sorting by exponential variates, with the weights as their rates, gives a weighted shuffle.
    let mut timed: Vec<_> = weighted
        .map(|item| {
            (
                -libm::logf(1.0 - random.random::<f32>()) / weight(&item),
                item,
            )
        })
        .collect();
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    timed.into_iter().map(|(_, item)| item).collect()
}

// An `Ear` stores these marks among the lines that it has heard. They start with `¶`, which no line does, so
// a mark is never mistaken for a line.

pub(super) fn script_mark(script: &Script, tick: u64) -> Spoken {
    Spoken::new(&format_smolstr!("¶script {}", script.name), tick)
}

/// Returns the mark for a bot's approach to a player. An empty `bot` stands for an approach by any bot.
pub(super) fn approach_mark(bot: &str, tick: u64) -> Spoken {
    Spoken::new(&format_smolstr!("¶approach {bot}"), tick)
}

pub(super) fn event_mark(name: &str, tick: u64) -> Spoken {
    Spoken::new(&format_smolstr!("¶event {name}"), tick)
}
