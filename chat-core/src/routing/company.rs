//! Keeps bots out of the talk between players.

use smol_str::SmolStr;

use super::audience::Partner;
use super::{Reason, Router, Stimulus, Turn};
use crate::language::intent::{NOT_YOU, is_specific};
use crate::world::floor::Floor;
use crate::world::memory::Memory;
use crate::world::roster::Actor;
use crate::world::venue::Forum;

/// The other player that a line is for.
#[derive(Clone)]
pub(crate) struct Companion {
    id: SmolStr,
    sign: Sign,
}

/// What shows that two players are talking.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sign {
    Named,
    /// The line reads as an answer to the other player's line, though that may be a coincidence.
    Answered,
    WereTalking,
}

impl Companion {
    pub fn reason(&self) -> Reason {
        match self.sign {
            Sign::Named => Reason::ForAnotherPlayer,
            Sign::Answered | Sign::WereTalking => Reason::PlayersAreTalking,
        }
    }

    /// Records that the two players are talking. A line in an ongoing talk renews only the hearer's
    /// attention, so a player who gets no answer is soon free to talk with bots again.
    pub fn remember(&self, speaker: &SmolStr, forum: &Forum, memory: &mut Memory, tick: u64) {
        if self.sign != Sign::WereTalking {
            memory
                .attention_mut(speaker, forum)
                .turn_to_player(&self.id, tick);
        }
        let is_sure = self.sign != Sign::Answered;
        memory
            .attention_mut(&self.id, forum)
            .hear_from_player(speaker, is_sure, tick);
    }
}

impl<'a> Router<'a> {
    pub(super) fn companion(&self, turn: &Turn, partner: Option<Partner>) -> Option<Companion> {
        if turn.envelope.to.is_some() || matches!(turn.stimulus, Stimulus::Event { .. }) {
            return None;
        }
        let is_understood = is_specific(self.intent(turn)) || !turn.utterance.theme.is_empty();
        let (player, sign) = match (&turn.naming.call, partner) {
            // In "not you, I meant Tom", the line is for the bot, and not for Tom.
            (Some(_), Some(Partner::Bot(_))) if self.intent(turn) == NOT_YOU => return None,
            (Some(call), _) if !call.is_heard => return None,
            (Some(call), _) => (self.audience.world.roster.at(call.actor)?, Sign::Named),
            _ if turn.utterance.feeling.needs_care() => return None,
            (None, Some(Partner::Player(player))) => (player, Sign::WereTalking),
            // A short exchange with a bot does not end the talk between the two players.
            (None, Some(Partner::Bot(_))) if !is_understood => {
                (self.audience.player_partner()?, Sign::WereTalking)
            }
            (None, Some(_)) => return None,
            (None, None) => (self.answered_player(turn)?, Sign::Answered),
        };
        let id = player.id.clone();
        (!player.is_bot()).then_some(Companion { id, sign })
    }

    /// Whether thanks or congratulations are for another player, who has spoken or done something since the
    /// bot did.
    pub(super) fn is_earned_by_another(&self, turn: &Turn) -> bool {
        let attention = self.audience.attention();
        let bot_spoke_at = attention.and_then(|attention| Some(attention.last_bot()?.1));
        self.reference
            .language
            .intents
            .get(self.intent(turn))
            .earned
            && self
                .others_floor()
                .is_some_and(|(floor, _)| Some(floor.since) >= bot_spoke_at)
    }

    /// Whether a line that names nobody must be meant for a bot. With no other player talking, "do you come
    /// here often" is. So is any question from a player whose last line got no answer.
    pub(super) fn can_only_be_for_a_bot(&self, turn: &Turn) -> bool {
        let floors = &self.audience.world.memory.floors;
        let floor = self
            .audience
            .venue
            .area
            .as_ref()
            .and_then(|area| floors.get(area));
        let is_own = |floor: &Floor| floor.player == self.audience.speaker.id;
        let is_talking_alone = floor.is_some_and(|floor| is_own(floor) && floor.follows.is_none());
        let language = self.reference.language;
        // "and wc?" and "what?" are questions that only a partner could answer.
        let is_closed =
            is_specific(self.intent(turn)) && language.intents.get(self.intent(turn)).closed;
        let is_question = language.manner.is_question(turn.utterance) && !is_closed;
        (turn.utterance.is_open && self.others_floor().is_none())
            || (is_talking_alone && is_question && !self.was_sent_back())
    }

    fn was_sent_back(&self) -> bool {
        let world = self.audience.world;
        let attention = self.audience.attention();
        attention.is_some_and(|attention| attention.has_sent_back(world.tick))
    }

    /// Returns the other player whose line this one answers. A line with a closed intent, such as "yes",
    /// counts as an answer. So does a line with no intent, once the two players have taken turns.
    fn answered_player(&self, turn: &Turn) -> Option<&'a Actor> {
        let (floor, player) = self.others_floor()?;
        let intent = self.intent(turn);
        let have_taken_turns = floor.follows.as_ref() == Some(&self.audience.speaker.id);
        let is_closed = self.reference.language.intents.get(intent).closed;
        (is_closed && (is_specific(intent) || have_taken_turns)).then_some(player)
    }

    fn others_floor(&self) -> Option<(&'a Floor, &'a Actor)> {
        let world = self.audience.world;
        let floor = world
            .memory
            .floors
            .get(self.audience.venue.area.as_ref()?)?;
        let player = world.roster.get(&floor.player)?;
        let is_another = player.id != self.audience.speaker.id;
        (is_another && self.audience.hears(player)).then_some((floor, player))
    }
}
