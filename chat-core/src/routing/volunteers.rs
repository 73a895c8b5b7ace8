//! Finds a bot to join in on a line that is for nobody in particular.

use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;

use super::{Audience, Reason};
use crate::world::WorldState;
use crate::world::roster::{Actor, Hearer, Slot};

/// How many of the closest bots get a chance to join in. With more, a crowd would answer everything.
const CHANCE_COUNT: usize = 3;
/// How many are looked at to find those, as some are busy or ignore the player.
const SHORTLIST_LENGTH: usize = 12;

/// The closest comes first, and bots at the same distance take turns. It is one number, as a crowd needs
/// thousands of comparisons a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u64);

struct Candidate {
    rank: Rank,
    slot: Slot,
}

impl Rank {
    fn of(hearer: Hearer, salt: u32) -> Self {
        let place_in_turn = (hearer.id_hash ^ salt).wrapping_mul(0x9e37_79b9);
        Self(u64::from(hearer.distance.to_bits()) << 32 | u64::from(place_in_turn))
    }
}

/// The closest bot that feels like joining in. Any does, if it is urgent.
pub(super) fn find<'a>(
    audience: &Audience<'a>,
    is_urgent: bool,
    random: &mut ChaCha8Rng,
) -> Result<&'a Actor, Reason> {
    let shortlist = closest_bots(audience, random.next_u32());
    if shortlist.is_empty() {
        return Err(Reason::NobodyIsClose);
    }
    let roster = &audience.world.roster;
    let bots = shortlist
        .iter()
        .filter_map(|candidate| roster.at(candidate.slot));
    for bot in bots.filter(|bot| is_able(bot, audience)).take(CHANCE_COUNT) {
        if is_urgent || random.random::<f32>() < bot.persona.chattiness {
            return Ok(bot);
        }
    }
    Err(Reason::NobodyFeltLikeIt)
}

fn closest_bots(audience: &Audience, salt: u32) -> Vec<Candidate> {
    let WorldState {
        roster, settings, ..
    } = audience.world;
    let speaker = audience.speaker;
    let mut reach = settings.join_in_distance;
    if audience.listed.is_none() && speaker.room.is_none() {
        reach = reach.min(settings.earshot);
    }
    let mut shortlist: Vec<Candidate> = Vec::with_capacity(SHORTLIST_LENGTH);
    let mut consider = |slots: &[Slot]| {
        let hearers = slots.iter().map(|slot| roster.hearer(*slot, speaker));
        for hearer in hearers.filter(|hearer| hearer.distance <= reach) {
            let rank = Rank::of(hearer, salt);
            if shortlist
                .get(SHORTLIST_LENGTH - 1)
                .is_none_or(|last| rank < last.rank)
            {
                shortlist.truncate(SHORTLIST_LENGTH - 1);
                let position = shortlist.partition_point(|other| other.rank < rank);
                shortlist.insert(
                    position,
                    Candidate {
                        rank,
                        slot: hearer.slot,
                    },
                );
            }
        }
    };
    match &audience.listed {
        Some(slots) => {
            for slot in slots
                .iter()
                .filter(|slot| roster.at(**slot).is_some_and(Actor::is_bot))
            {
                consider(&[*slot]);
            }
        }
        None => roster.each_bot_near(speaker, reach, consider),
    }
    shortlist
}

fn is_able(bot: &Actor, audience: &Audience) -> bool {
    let WorldState {
        memory,
        outbox,
        settings,
        tick,
        ..
    } = audience.world;
    let attention = memory.attention(&audience.speaker.id);
    !attention.is_some_and(|attention| attention.is_standing_back(&bot.id, *tick))
        && !memory.are_estranged(bot, audience.speaker)
        && outbox.pacing.free_at(&bot.id, *tick, settings).is_some()
}
