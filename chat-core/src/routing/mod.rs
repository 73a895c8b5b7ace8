//! Decides who a line is for: one bot, a scripted NPC, another player or nobody.
//! Deciding changes nothing in the world.

mod audience;
mod calls;
mod chorus;
mod company;
mod mentions;
mod nameless;
mod naming;
mod overheard;
mod reach;
mod reason;
mod turn;
mod unknown_name;
mod volunteers;

use rand_chacha::ChaCha8Rng;

pub(crate) use audience::Audience;
use audience::Partner;
pub(crate) use calls::Call;
use chorus::Chorus;
use company::Companion;
pub(crate) use nameless::NameRemover;
pub use nameless::PLAYER_MARK;
pub(crate) use overheard::Overheard;
pub(crate) use reach::venue;
pub(crate) use reason::Reason;
pub(crate) use turn::{Buffers, Envelope, Stimulus, Turn, tags_in};

use crate::language::intent::NOT_YOU;
use crate::rules::{Addressed, Reference};
use crate::world::ears::Remark;
use crate::world::pacing::NearbyLines;
use crate::world::roster::{Actor, Visit};
use crate::world::venue::Venue;

pub(crate) enum Route<NpcRequest> {
    Bot(Box<Cue>),
    Npc(NpcRequest),
    Player(Companion),
    Nobody(Reason),
}

/// The decision that one bot is to answer one player.
pub(crate) struct Cue {
    pub bot: Visit,
    pub player: Visit,
    pub addressed: Addressed,
    pub venue: Venue,
    pub nearby_lines: NearbyLines,
    /// The bot's line of chatter that the player is answering.
    pub remark: Option<Remark>,
    pub chorus: Option<Chorus>,
    pub call: Option<Call>,
    /// The bot answers only if it can help.
    pub is_call: bool,
    /// The tick at which another bot's answer to the same line is due, if this bot answers after that one.
    pub follows: Option<u64>,
}

/// The scripted NPCs, as far as routing needs to know them.
pub(crate) trait NpcListener {
    type Request;

    /// What the line asks of an NPC, if it is for one.
    fn claim(&self, line: &OfferedLine) -> Option<Self::Request>;
}

/// A typed line, with what routing has found out about it.
#[derive(Clone, Copy)]
pub(crate) struct OfferedLine<'a> {
    pub text: &'a str,
    pub envelope: Envelope<'a>,
    /// The name with which the line addresses a bot or a player who hears it.
    pub called_name: Option<&'a str>,
    pub mentions_a_hearer: bool,
    /// The NPC of the open talk is the partner, so it also takes lines that it does not understand.
    pub is_npc_partner: bool,
    /// The player is talking with a bot or another player.
    pub has_other_partner: bool,
}

pub(crate) struct Router<'a> {
    pub audience: Audience<'a>,
    pub reference: Reference<'a>,
}

impl<'a> Router<'a> {
    pub fn route<Npcs: NpcListener>(
        &self,
        turn: &Turn,
        npcs: Option<&Npcs>,
        random: &mut ChaCha8Rng,
    ) -> Route<Npcs::Request> {
        if self.audience.speaker.is_bot() {
            return Route::Nobody(Reason::SpokenByBot);
        } else if self.audience.world.settings.muted {
            return Route::Nobody(Reason::Muted);
        }
        let bot_to_stop = self.audience.bot_on_errand();
        let bot_to_stop = bot_to_stop.filter(|_| self.ends_errand(turn));
        let partner = bot_to_stop
            .map(Partner::Bot)
            .or_else(|| self.audience.partner(self.intent(turn)));
        let partner =
            partner.filter(|partner| bot_to_stop.is_some() || !self.has_lost_place(turn, *partner));
        let npcs = npcs.filter(|_| !matches!(self.audience.reach, reach::Reach::Channel(_)));
        if let Some(request) = npcs.and_then(|npcs| npcs.claim(&offer(turn, partner)?)) {
            return Route::Npc(request);
        } else if let Some(companion) = self.companion(turn, partner) {
            return Route::Player(companion);
        }
        match self.pick_bot(turn, partner.and_then(Partner::bot), random) {
            Ok(cue) => Route::Bot(cue.into()),
            Err(reason) => Route::Nobody(reason),
        }
    }

    fn intent<'t>(&self, turn: &'t Turn) -> &'t str {
        turn.guess.intent(self.audience.world.settings.threshold)
    }

    fn ends_errand(&self, turn: &Turn) -> bool {
        let intents = &self.reference.language.intents;
        intents.get(self.intent(turn)).ends_errand
    }

    fn pick_bot(
        &self,
        turn: &Turn,
        partner: Option<&'a Actor>,
        random: &mut ChaCha8Rng,
    ) -> Result<Cue, Reason> {
        let remarker = self.audience.open_remark().map(|(_, bot)| bot);
        let partner = partner.or(remarker.filter(|_| turn.stimulus.text().is_some()));
        let line_limit = self.audience.world.settings.area_lines_per_minute;
        if let Some(bot) = self.addressee(turn, partner)? {
            return Ok(self.cue(bot, Addressed::ByName, self.lines_near(line_limit)));
        } else if turn.naming.opens_with_a_name {
            return Err(Reason::OpensWithAName);
        } else if self.is_earned_by_another(turn) {
            return Err(Reason::EarnedByAnother);
        }
        let is_call = self.is_call(turn);
        let is_for_group = (self.is_for_group(turn, partner.is_some()) && !self.ends_errand(turn))
            || (is_call && self.is_open_to_all(turn));
        if let Some(bot) = partner.filter(|_| !is_for_group) {
            return Ok(self.cue(bot, Addressed::AsPartner, self.lines_near(line_limit)));
        } else if !(is_for_group || (is_call && self.audience.venue.is_group())) {
            self.check_invites_strangers(turn)?;
        }
        let nearby_lines = self.lines_near(line_limit);
        let Audience { world, speaker, .. } = self.audience;
        let is_heavy_user = world.share_of(&speaker.id, "", 0).is_beyond_ordinary();
        if !nearby_lines.leave_room_to_join_in(is_heavy_user, &world.settings) {
            Err(Reason::AreaIsBusy)
        } else if is_call {
            let (bot, call) = self
                .call(turn, partner, random)
                .ok_or(Reason::NobodyIsClose)?;
            Ok(Cue {
                call: Some(call),
                ..self.cue(bot, Addressed::Nearby, nearby_lines)
            })
        } else if is_for_group {
            let (bot, chorus) = self.gather(turn, random).ok_or(Reason::NobodyFeltLikeIt)?;
            Ok(Cue {
                chorus: Some(chorus),
                ..self.cue(bot, Addressed::Nearby, nearby_lines)
            })
        } else {
            let is_urgent = turn.reading.mood.feeling.is_urgent();
            let bot = volunteers::find(
                &self.audience,
                is_urgent,
                turn.reading.has_question(),
                random,
            )?;
            Ok(self.cue(bot, Addressed::Nearby, nearby_lines))
        }
    }

    fn lines_near(&self, limit: usize) -> NearbyLines {
        self.audience.world.lines_near(&self.audience.venue, limit)
    }

    fn cue(&self, bot: &Actor, addressed: Addressed, nearby_lines: NearbyLines) -> Cue {
        let remark = self.audience.open_remark().map(|(remark, _)| remark);
        Cue {
            bot: bot.this_visit(),
            player: self.audience.speaker.this_visit(),
            addressed,
            venue: self.audience.venue.clone(),
            nearby_lines,
            remark: remark.filter(|remark| remark.bot == bot.id).cloned(),
            chorus: None,
            call: None,
            is_call: false,
            follows: None,
        }
    }

    /// Returns the bot that the host or the line names. If somebody is named, no other bot may answer
    /// instead.
    fn addressee(
        &self,
        turn: &Turn,
        partner: Option<&'a Actor>,
    ) -> Result<Option<&'a Actor>, Reason> {
        let Audience { world, speaker, .. } = self.audience;
        let actor = if let Some(id) = turn.envelope.to {
            world.roster.get(id).ok_or(Reason::AddresseeDidNotHear)?
        } else if let Some(call) = &turn.naming.call {
            let called = world.roster.at(call.actor).ok_or(Reason::OneHasLeft)?;
            // In "not you, I meant Ivy", the line is for the current partner, and not for the bot that it
            // names.
            let is_redirect = self.intent(turn) == NOT_YOU;
            match partner {
                Some(partner) if is_redirect => partner,
                _ if !call.is_heard => return Err(Reason::TooFar(called.name().into())),
                _ => called,
            }
        } else {
            return Ok(None);
        };
        if !actor.is_bot() {
            Err(Reason::ForAnotherPlayer)
        } else if !self.audience.hears(actor) {
            Err(Reason::AddresseeDidNotHear)
        } else if world.memory.are_estranged(actor, speaker) {
            Err(Reason::Estranged)
        } else {
            Ok(Some(actor))
        }
    }

    fn check_invites_strangers(&self, turn: &Turn) -> Result<(), Reason> {
        let settings = &self.audience.world.settings;
        let (reading, guess) = (&*turn.reading, &turn.guess);
        let is_event = turn.stimulus.event_args().is_some();
        let is_question_of_the_book = reading.line.tokens.last() == Some("?")
            && turn.stimulus.unpatterned_phrase(self.reference).is_some();
        let intents = &self.reference.language.intents;
        let is_for_anyone =
            is_event || is_question_of_the_book || reading.mood.feeling.needs_care();
        let is_open = guess.is_understood(settings.threshold) && !intents.get(&guess.name).closed;
        if is_for_anyone {
            Ok(())
        } else if !reading.is_weighed() {
            Err(Reason::NobodyIsClose)
        } else if self.has_company() && !self.calls_for_knowledge(turn) {
            Err(Reason::PlayersAreTalking)
        } else if (is_open && guess.confidence >= settings.unaddressed_threshold)
            || self.can_only_be_for_a_bot(turn)
        {
            Ok(())
        } else if is_open {
            Err(Reason::TooDoubtfulToJoinIn)
        } else {
            Err(Reason::NotForStrangers)
        }
    }
}

/// Prepares a line to be offered to the NPCs. Returns `None` unless it was typed, as NPCs hear nothing else.
fn offer<'t>(turn: &'t Turn, partner: Option<Partner>) -> Option<OfferedLine<'t>> {
    let Stimulus::Typed(text) = turn.stimulus else {
        return None;
    };
    let call = turn.naming.call.as_ref();
    Some(OfferedLine {
        text,
        envelope: turn.envelope,
        called_name: call
            .filter(|call| call.is_heard)
            .map(|call| call.name.as_str()),
        mentions_a_hearer: turn.naming.mentions_a_hearer,
        is_npc_partner: call.is_none() && matches!(partner, Some(Partner::Npc)),
        has_other_partner: matches!(partner, Some(Partner::Bot(_) | Partner::Player(_))),
    })
}
