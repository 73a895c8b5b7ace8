//! Keeps bots out of the talk between players.

use smol_str::SmolStr;

use super::audience::Partner;
use super::{Audience, Reason, Router, Stimulus, Turn};
use crate::language::intent::{GREET, NOT_YOU, is_specific};
use crate::world::attention::Attention;
use crate::world::floor::Floor;
use crate::world::memory::Memory;
use crate::world::roster::{Actor, Role};
use crate::world::venue::Forum;

/// The share of an intent's examples that are questions, for the intent to be one.
const MOSTLY: f32 = 0.5;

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
        let is_understood = turn
            .guess
            .is_understood(self.audience.world.settings.threshold);
        let (player, sign) = match (&turn.naming.call, partner) {
            // In "not you, I meant Tom", the line is for the bot, and not for Tom.
            (Some(_), Some(Partner::Bot(_))) if self.intent(turn) == NOT_YOU => return None,
            (Some(call), _) if !call.is_heard => return None,
            (Some(call), _) => (self.audience.world.roster.at(call.actor)?, Sign::Named),
            _ if turn.reading.mood.feeling.needs_care() => return None,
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
        let intents = &self.reference.language.intents;
        intents.get(self.intent(turn)).earned && self.has_other_spoken_since_bot()
    }

    /// Whether another player has lately spoken here to nobody in particular, so that a line is likely for them.
    pub(super) fn has_company(&self) -> bool {
        let Audience {
            world,
            speaker,
            venue,
            ..
        } = &self.audience;
        let floors = &world.memory.floors;
        let has_company = |area| floors.has_company(area, &speaker.id, world.tick, &world.settings);
        venue.area.as_ref().is_some_and(has_company)
    }

    /// Whether a line is worth cutting into other people's talk for, as it asks about the game.
    pub(super) fn calls_for_knowledge(&self, turn: &Turn) -> bool {
        let traits = self.reference.language.intents.get(&turn.guess.name);
        let names_its_topic = turn.reading.line.names_any(&traits.about);
        let is_asked = traits.question_share >= Some(MOSTLY) && names_its_topic;
        traits.strict || is_asked
    }

    /// Whether a bot that only joined in is no longer the partner, as the player is talking with others.
    pub(super) fn has_lost_place(&self, turn: &Turn, partner: Partner) -> bool {
        let has_chosen = self.audience.attention().is_none_or(Attention::has_chosen);
        let is_understood = turn
            .guess
            .is_understood(self.audience.world.settings.threshold);
        partner.bot().is_some()
            && !has_chosen
            && turn.envelope.to.is_none()
            && ((self.has_other_spoken_since_bot() && !self.floor().is_some_and(Floor::is_for_bot))
                || (self.has_company() && !is_understood))
    }

    fn has_other_spoken_since_bot(&self) -> bool {
        let attention = self.audience.attention();
        let bot_spoke_at = attention.and_then(|attention| Some(attention.last_bot()?.1));
        self.others_floor()
            .is_some_and(|(floor, _)| Some(floor.since) >= bot_spoke_at)
    }

    /// Whether a line that names nobody must be meant for a bot. With no other player close, "how long does it
    /// take" is. So is any question from a player whose last line got no answer.
    pub(super) fn can_only_be_for_a_bot(&self, turn: &Turn) -> bool {
        let language = self.reference.language;
        // "and wc?" and "what?" are questions that only a partner could answer.
        let intent = self.intent(turn);
        if !turn.reading.has_question()
            || (is_specific(intent) && language.intents.get(intent).closed)
        {
            return false;
        }
        let is_open = || {
            language
                .forms
                .of(
                    &turn.reading.line,
                    &language.lexicon,
                    &mut Default::default(),
                )
                .is_open
        };
        let is_talking_alone = self
            .floor()
            .is_some_and(|floor| floor.player == self.audience.speaker.id);
        (is_talking_alone && !self.was_sent_back()) || (!self.is_a_player_close() && is_open())
    }

    fn is_a_player_close(&self) -> bool {
        let Audience { world, speaker, .. } = self.audience;
        let distance = world.settings.join_in_distance;
        world.roster.has_hearer(Role::Player, speaker, distance)
    }

    fn floor(&self) -> Option<&'a Floor> {
        let world = self.audience.world;
        let area = self.audience.venue.area.as_ref()?;
        world.memory.floors.get(area, world.tick, &world.settings)
    }

    fn was_sent_back(&self) -> bool {
        let world = self.audience.world;
        let attention = self.audience.attention();
        attention.is_some_and(|attention| attention.has_sent_back(world.tick))
    }

    /// Returns the other player whose line this one answers. A line with a closed intent, such as "yes",
    /// counts as an answer, and so does a greeting. So does a line with no intent, once the two players have taken turns.
    fn answered_player(&self, turn: &Turn) -> Option<&'a Actor> {
        let (floor, player) = self.others_floor()?;
        let intent = self.intent(turn);
        let have_taken_turns = floor.follows.as_ref() == Some(&self.audience.speaker.id);
        let is_closed = self.reference.language.intents.get(intent).closed;
        // Once two players have said hello, a third is greeting them, even if a bot answered the others.
        let is_among_players = !floor.is_for_bot() || floor.follows.is_some();
        let greets_back = intent == GREET && is_among_players && !self.is_for_group(turn, false);
        (greets_back || (is_closed && (is_specific(intent) || have_taken_turns))).then_some(player)
    }

    fn others_floor(&self) -> Option<(&'a Floor, &'a Actor)> {
        let world = self.audience.world;
        let floor = self.floor()?;
        let player = world.roster.get(&floor.player)?;
        let is_another = player.id != self.audience.speaker.id;
        (is_another && self.audience.hears(player)).then_some((floor, player))
    }
}
