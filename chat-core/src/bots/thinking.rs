//! Has a bot make up its mind about a line, without changing the world.

use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::draw::Draw;
use super::impressions::Impressions;
use super::inference::Inference;
use super::model::{self, Briefing};
use super::reaction::Reaction;
use super::sources::{self, Source};
use super::wording::{Chosen, Drawn, Wording};
use super::{Bots, EVERY_LINE, own_things, trade};
use crate::language::intent::{ANNOYED, GREET, UNKNOWN, is_specific};
use crate::language::line::TaggedLine;
use crate::language::{Reading, Utterance};
use crate::message::TracedCandidate;
use crate::routing::{Cue, Reason, Stimulus};
use crate::rules::{Bargain, Exchange, Situation};
use crate::text::words;
use crate::world::WorldState;
use crate::world::conversation::{Conversation, named_in};
use crate::world::pacing;
use crate::world::persona::Persona;
use crate::world::roster::Actor;
use crate::world::topics::Topic;
use crate::world::venue::Forum;

/// A line, or one part of it, that a bot is to answer or take note of.
pub(super) struct Heard<'a> {
    pub stimulus: Stimulus<'a>,
    pub channel: Option<&'a str>,
    pub utterance: Utterance,
    /// The other meanings that the line might have had.
    pub leanings: &'a [SmolStr],
    pub bargain: Option<&'a Bargain>,
    /// Whether the bot should reply. If it should not, its rules may still leave impressions.
    pub is_answered: bool,
    /// The whole line, if a language model may answer it in the bot's place.
    pub referable: Option<&'a Reading>,
}

/// What a bot has made of a line, before any of it is written into the world.
pub(super) struct Thought {
    /// An updated copy of the conversation. It is discarded if the bot only overheard the line and says
    /// nothing.
    pub conversation: Conversation,
    pub reaction: Reaction,
    pub impressions: Impressions,
    pub inferences: Vec<Inference>,
    pub reply: Result<Scheduled, Reason>,
    /// The bot had no real answer to the line, though it may still give a stock reply.
    pub is_stumped: bool,
    /// What a language model is to be told, if it gets the line.
    pub briefing: Option<Briefing>,
}

pub(super) struct Scheduled {
    pub chosen: Chosen,
    /// The line's intent, or `unknown` if that had no reply.
    pub intent: SmolStr,
    pub topics: Vec<Topic>,
    pub due: u64,
}

struct Found {
    drawn: Drawn,
    /// The trigger that supplied the reply, or `None` if the phrase book suggested it.
    trigger: Option<SmolStr>,
}

impl Bots<'_> {
    pub(super) fn think(
        self,
        heard: &Heard,
        (mut conversation, mut inferences): (Conversation, Vec<Inference>),
        cue: &Cue,
        world: &WorldState,
        random: &mut ChaCha8Rng,
        candidates: Option<&mut Vec<TracedCandidate>>,
    ) -> Option<Thought> {
        let settings = &world.settings;
        let bot = world.roster.get(&cue.bot.id)?;
        let speaker = world.roster.get(&cue.player.id)?;
        let forum = cue.venue.memory_forum();
        let (utterance, intents) = (&heard.utterance, &self.reference.language.intents);
        let reaction = match heard.stimulus {
            Stimulus::Event { name, .. } => Reaction::plain(name),
            _ => Reaction::to(
                utterance,
                heard.bargain.is_some(),
                &mut conversation,
                &bot.persona,
                intents,
                settings,
            ),
        };
        inferences.extend((!utterance.is_harmless()).then_some(Inference::Screened));
        inferences.extend(conversation.is_grave.then_some(Inference::Grave));
        let is_one_greeting = reaction.intent == GREET && conversation.was_just_called(settings);

        let exchange = Exchange {
            bot,
            persona: persona_towards(speaker, bot, &conversation, forum, world),
            forum,
            addressed: cue.addressed,
            conversation: &conversation,
            utterance,
            intent: &reaction.intent,
            phrase: heard.stimulus.phrase(),
            event: heard.stimulus.event_args(),
            bargain: heard.bargain,
            roll: random.next_u32(),
        };
        let situation = Situation {
            channel: heard.channel,
            exchange: Some(&exchange),
            ..Situation::new(self.reference, world, speaker)
        };
        let mut impressions = Impressions::new(reaction.is_insult);
        let start = start_of_reply(&exchange, cue, world);
        let mut is_stumped = false;
        let mut briefing = None;
        let mut new_deal = None;
        let reply = start.and_then(|start| {
            let wording = Wording {
                situation,
                exchange: &exchange,
                habits: world.outbox.pacing.habits(&bot.id, world.tick, settings),
                is_in_group: cue.venue.is_group(),
                is_echo: cue.follows.is_some(),
                is_call: cue.is_call,
            };
            let draw = Draw {
                wording,
                nearby_lines: &cue.nearby_lines,
                must_be_fresh: cue.follows.is_some(),
                random,
                impressions: &mut impressions,
                candidates,
            };
            let found = self.draw_reply(draw, heard.stimulus, &reaction);
            is_stumped = !found
                .as_ref()
                .is_some_and(|found| Self::is_real(found, &reaction));
            let own = match found {
                Some(Found {
                    drawn: Drawn::Line(chosen),
                    trigger,
                }) => Ok((*chosen, trigger)),
                Some(_) => Err(Reason::ChoseSilence),
                None => Err(Reason::NoUsableReply),
            };
            if let Some(reading) = heard.referable {
                let own = own.as_ref().ok().map(|(chosen, _)| chosen);
                let is_settled =
                    own.is_some_and(|it| it.action.is_some()) || reaction.answer.is_some();
                if !is_settled && model::is_for_model(&exchange, is_stumped, intents, settings) {
                    briefing = Some(self.briefing(&wording, own, reading, random.clone()));
                }
            }
            let (mut chosen, trigger) = match own {
                Err(_) if briefing.is_some() => Default::default(),
                own => own?,
            };
            let is_worded = |it: &&Bargain| trigger == Some(it.outcome.trigger());
            if let Some(bargain) = heard.bargain.filter(is_worded) {
                new_deal = Some(trade::strike(bargain, &mut chosen, self.reference));
            }
            let is_no_help =
                cue.is_call && chosen.action.is_none() && !matches!(new_deal, Some(Some(_)));
            if !heard.is_answered || is_one_greeting || is_no_help {
                return Err(Reason::ChoseSilence);
            }
            let is_vague = trigger.as_deref() == Some(UNKNOWN);
            let unusual_trigger = trigger.filter(|trigger| *trigger != reaction.intent);
            inferences.extend(unusual_trigger.map(Inference::AnsweredOn));
            let start = start.max(cue.follows.unwrap_or(0));
            let beats = 1 + u32::from(random.random::<bool>());
            Ok(Scheduled {
                intent: if is_vague { UNKNOWN } else { &reaction.intent }.into(),
                topics: self.topics_of(&chosen.line.text, &exchange),
                due: start.saturating_add(pacing::delay(&chosen.line, beats, settings)),
                chosen,
            })
        });
        if let Some(deal) = new_deal.filter(|_| reply.is_ok()) {
            conversation.deal = deal;
        }
        inferences.extend(impressions.inferences());
        Some(Thought {
            conversation,
            reaction,
            impressions,
            inferences,
            reply,
            is_stumped,
            briefing,
        })
    }

    fn draw_reply(self, mut draw: Draw, stimulus: Stimulus, reaction: &Reaction) -> Option<Found> {
        let sources = sources::in_order(stimulus, reaction, draw.wording.exchange, self);
        sources.into_iter().find_map(|source| match source {
            Source::Suggestions(phrase) => Some(Found {
                drawn: draw.among_suggestions(phrase)?,
                trigger: None,
            }),
            Source::Trigger(trigger) => Some(Found {
                drawn: draw.among_responders(self.triggers.get(&trigger)?)?,
                trigger: Some(trigger),
            }),
        })
    }

    /// Whether a reply is a real answer rather than a stock one. For a line with no specific intent, a reply
    /// to its form does not count as real.
    fn is_real(found: &Found, reaction: &Reaction) -> bool {
        let is_filler = match &found.drawn {
            Drawn::Line(chosen) => chosen.is_filler,
            Drawn::Silence { is_filler } => *is_filler,
        };
        if is_filler {
            return false;
        }
        let Some(trigger) = &found.trigger else {
            return true;
        };
        match trigger.split_once(':') {
            Some(("form", _)) => is_specific(&reaction.intent),
            Some(_) => true,
            None => trigger == EVERY_LINE || is_specific(trigger),
        }
    }

    /// Returns the topics that the bot's own line names. An entity that the player asked about stays the
    /// topic of its type, unless the bot names one whose name ends in the same word, such as its own pickaxe.
    pub(super) fn topics_of(self, text: &str, exchange: &Exchange) -> Vec<Topic> {
        let language = self.reference.language;
        let mut line = TaggedLine::default();
        language.lexicon.read_example(text, false, &mut line);
        line.tags
            .extend(own_things::tags(&line, exchange.bot, &language.lexicon));
        line.tags.retain(|tag| tag.is_thing());
        let about = &language.intents.get(exchange.intent).about;
        let mut topics = named_in(&line);
        topics.retain(|(kind, id)| {
            let mut asked = exchange
                .utterance
                .line
                .things()
                .filter(|tag| tag.kind == *kind);
            let is_asked_about = about.contains(kind) && exchange.utterance.first(kind).is_some();
            !is_asked_about || asked.any(|tag| words(&tag.id).last() == words(id).last())
        });
        topics
    }
}

/// Returns the tick at which the bot could start to type, unless a rate limit or fairness to other players
/// forbids a reply.
fn start_of_reply(exchange: &Exchange, cue: &Cue, world: &WorldState) -> Result<u64, Reason> {
    let WorldState {
        settings, outbox, ..
    } = world;
    let area_room = settings
        .area_lines_per_minute
        .saturating_sub(cue.nearby_lines.count);
    let start = outbox.pacing.free_at(&cue.bot.id, world.tick, settings);
    let start = start.filter(|_| area_room > 0).ok_or(Reason::OverLimit)?;
    let is_ending_it = exchange.intent == ANNOYED && exchange.conversation.warned;
    if world.roster.player_count() <= 1 {
        return Ok(start);
    }
    let share = world.share_of(
        &cue.player.id,
        &cue.bot.id,
        exchange.utterance.line.fingerprint() as u32,
    );
    let bot_room = outbox.pacing.room_of(&cue.bot.id, start, settings);
    let is_fair = share.has_room(area_room, bot_room) || (is_ending_it && !share.is_waiting());
    is_fair.then_some(start).ok_or(Reason::OverShare)
}

/// Returns a copy of the conversation that a line in `forum` carries on, brought up to the current tick.
pub(super) fn resume(
    bot: &Actor,
    player: &Actor,
    forum: &Forum,
    world: &WorldState,
) -> Conversation {
    let WorldState {
        memory,
        settings,
        tick,
        ..
    } = world;
    let (bot, player) = (&bot.id, &player.id);
    let is_in_session = |talk: &&Conversation| talk.is_in_session(*tick, settings);
    // To turn from one forum to another is not to meet again.
    let next_session = || match memory
        .conversations
        .latest(bot, player)
        .filter(is_in_session)
    {
        Some(elsewhere) => elsewhere.sessions,
        None => {
            let known = memory.long_term.acquaintance(bot, player);
            known.map_or(0, |known| known.sessions).saturating_add(1)
        }
    };
    let latest = memory.conversation(bot, player, forum);
    let mut conversation = latest.cloned().unwrap_or_default();
    conversation.resume(*tick, next_session, settings);
    if *forum == Forum::Whispers
        && let Some(own) = memory.conversations.get(bot, player, forum)
        && is_in_session(&own)
    {
        conversation.keep_mood_of(own);
    }
    conversation
}

pub(super) fn persona_towards(
    player: &Actor,
    bot: &Actor,
    conversation: &Conversation,
    forum: &Forum,
    world: &WorldState,
) -> Persona {
    let known = world.memory.long_term.acquaintance(&bot.id, &player.id);
    let persona = bot
        .persona
        .with_regard(known.map_or(0, |known| known.regard(forum)));
    if conversation.is_grave {
        persona.subdued()
    } else {
        persona
    }
}
