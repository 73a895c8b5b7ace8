//! Finds a bot to join in on a line that is for nobody in particular.

use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::reach::Reach;
use super::{Audience, Reason};
use crate::world::WorldState;
use crate::world::roster::{Actor, Hearer, Role, Slot};

/// How many of the closest bots get a chance to join in. With more chances, a crowd would answer everything.
const CHANCE_COUNT: usize = 3;
/// How many of the closest bots are shortlisted. It is more than `CHANCE_COUNT`, as some are busy or ignore
/// the player.
const SHORTLIST_LENGTH: usize = 12;
const BESIDE_DISTANCE: f32 = 1.0;

/// Orders bots by whether they lack what is wanted, then by distance, then at random. The parts are packed into one number, as a crowd needs
/// thousands of comparisons for each line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u64);

/// The best-ranked bots so far, in order.
struct Shortlist(Vec<(Rank, Slot)>);

impl Shortlist {
    fn offer(&mut self, rank: Rank, slot: Slot) {
        let last = self.0.get(SHORTLIST_LENGTH - 1);
        if last.is_none_or(|(last, _)| rank < *last) {
            self.0.truncate(SHORTLIST_LENGTH - 1);
            let position = self.0.partition_point(|(other, _)| *other < rank);
            self.0.insert(position, (rank, slot));
        }
    }
}

impl Rank {
    fn of(hearer: Hearer, is_lacking: bool, salt: u32) -> Self {
        let place_in_turn = (hearer.id_hash ^ salt).wrapping_mul(0x9e37_79b9);
        // A distance is never negative, so its top bit is free.
        let distance = u32::from(is_lacking) << 31 | hearer.distance.to_bits();
        Self(u64::from(distance) << 32 | u64::from(place_in_turn))
    }
}

/// Returns the closest bot that feels like joining in. If the line is urgent, every bot is willing. So is
/// the one bot that a player has walked up to with a question.
pub(super) fn find<'a>(
    audience: &Audience<'a>,
    is_urgent: bool,
    is_question: bool,
    random: &mut ChaCha8Rng,
) -> Result<&'a Actor, Reason> {
    let shortlist = audience.closest_bots(audience.world.settings.join_in_distance, &[], random);
    if shortlist.is_empty() {
        return Err(Reason::NobodyIsClose);
    }
    let is_beside = |bot: &&&Actor| {
        let tiles = bot.tile.zip(audience.speaker.tile);
        tiles.is_some_and(|(a, b)| a.distance(b) <= BESIDE_DISTANCE)
    };
    let is_approached = is_question && shortlist.iter().filter(is_beside).count() == 1;
    let able = shortlist.iter().filter(|bot| is_able(bot, audience));
    for bot in able.take(CHANCE_COUNT) {
        let chattiness = bot.persona.chattiness;
        let is_obliged = is_urgent || (is_approached && is_beside(&bot) && chattiness > 0.0);
        if is_obliged || random.random::<f32>() < chattiness {
            return Ok(bot);
        }
    }
    Err(Reason::NobodyFeltLikeIt)
}

/// The bots that would answer a line that is put to a whole group, in the order of
/// [`closest_bots`](Audience::closest_bots).
pub(super) fn in_group<'a>(
    audience: &Audience<'a>,
    wanted: &[SmolStr],
    random: &mut ChaCha8Rng,
) -> Vec<&'a Actor> {
    let mut bots = audience.closest_bots(audience.world.settings.join_in_distance, wanted, random);
    bots.retain(|bot| bot.persona.chattiness > 0.0 && is_able(bot, audience));
    bots
}

impl<'a> Audience<'a> {
    /// Returns up to `SHORTLIST_LENGTH` bots within `distance`, closest first. Those that have one of the things
    /// in `wanted` come before the rest. On a channel, all bots count as equally close.
    pub fn closest_bots(
        &self,
        mut distance: f32,
        wanted: &[SmolStr],
        random: &mut ChaCha8Rng,
    ) -> Vec<&'a Actor> {
        let WorldState {
            roster, settings, ..
        } = self.world;
        if matches!(self.reach, Reach::Around) && self.speaker.room.is_none() {
            distance = distance.min(settings.earshot);
        }
        let is_group = self.venue.is_group();
        let salt = random.next_u32();
        let mut shortlist = Shortlist(Vec::with_capacity(SHORTLIST_LENGTH));
        let mut consider = |slot: &Slot| {
            let mut hearer = roster.hearer(*slot, self.speaker);
            if is_group {
                hearer.distance = 0.0;
            }
            if hearer.distance <= distance {
                let has = |id: &SmolStr| roster.at(*slot).is_some_and(|bot| bot.has(id));
                shortlist.offer(Rank::of(hearer, !wanted.iter().any(has), salt), *slot);
            }
        };
        match &self.reach {
            Reach::Around => roster.each_near(Role::Bot, self.speaker, distance, |slots| {
                slots.iter().for_each(&mut consider)
            }),
            Reach::Listed(slots) => {
                let is_bot = |slot: &&Slot| roster.at(**slot).is_some_and(Actor::is_bot);
                slots.iter().filter(is_bot).for_each(consider)
            }
            Reach::Channel(members) => members.bots.iter().for_each(consider),
        }
        let slots = shortlist.0.into_iter().map(|(_, slot)| slot);
        slots.filter_map(|slot| roster.at(slot)).collect()
    }
}

fn is_able(bot: &Actor, audience: &Audience) -> bool {
    let WorldState {
        memory,
        outbox,
        settings,
        tick,
        ..
    } = audience.world;
    let attention = audience.attention();
    !attention.is_some_and(|attention| attention.is_standing_back(&bot.id, *tick))
        && !memory.are_estranged(bot, audience.speaker)
        && outbox.pacing.free_at(&bot.id, *tick, settings).is_some()
}
