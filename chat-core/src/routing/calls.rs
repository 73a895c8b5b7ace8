//! Finds the bots that might help with a request that names nobody, such as "lf1m tank".

use rand_chacha::ChaCha8Rng;

use super::{Router, Turn, volunteers};
use crate::world::roster::{Actor, Visit};

pub(crate) struct Call {
    /// The bots to try, the likeliest first.
    pub helpers: Vec<Visit>,
    /// The bot that answers if none can help. On a channel, only the player's partner would.
    pub refuser: Option<Visit>,
}

impl<'a> Router<'a> {
    /// Whether the line asks for an action that the host has declared.
    pub(super) fn is_call(&self, turn: &Turn) -> bool {
        let (world, intents) = (self.audience.world, &self.reference.language.intents);
        let meanings = [turn.guess.name.as_str(), self.intent(turn)];
        let mut actions = meanings.iter().flat_map(|it| &intents.get(it).calls_for);
        turn.guess.is_understood(world.settings.threshold)
            && actions.any(|action| world.host.actions.iter().any(|it| it == action))
    }

    /// Whether a call is for others too, though the player is talking with one bot. On a channel, "need 1 dps" is.
    pub(super) fn is_open_to_all(&self, turn: &Turn) -> bool {
        turn.is_for_everyone(self.reference.language)
            || (self.audience.venue.is_group() && !self.things_in(turn).is_empty())
    }

    /// Returns the first bot to try, and the call.
    pub(super) fn call(
        &self,
        turn: &Turn,
        partner: Option<&'a Actor>,
        random: &mut ChaCha8Rng,
    ) -> Option<(&'a Actor, Call)> {
        let mut helpers = volunteers::in_group(&self.audience, &self.things_in(turn), random);
        if let Some(partner) = partner {
            helpers.retain(|bot| bot.id != partner.id);
            helpers.insert(0, partner);
        }
        let refuser = if self.audience.venue.is_group() {
            partner.filter(|_| !turn.is_for_everyone(self.reference.language))
        } else {
            partner.or_else(|| volunteers::find(&self.audience, false, true, random).ok())
        };
        let call = Call {
            helpers: helpers.iter().map(|bot| bot.this_visit()).collect(),
            refuser: refuser.map(Actor::this_visit),
        };
        Some((helpers.first().copied().or(refuser)?, call))
    }
}
