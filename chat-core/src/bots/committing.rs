//! Writes what a bot has made of a line into the world, and queues its reply.

use super::thinking::{Heard, Scheduled, Thought};
use super::unanswered::report;
use super::{Bots, model, trade};
use crate::language::expectation::Opening;
use crate::language::intent::NOT_YOU;
use crate::message::TracedModel;
use crate::routing::{Cue, Reason};
use crate::rules::Addressed;
use crate::world::WorldState;
use crate::world::conversation::Answer;
use crate::world::outbox::Waiting;
use crate::world::pacing::Booking;
use crate::world::shares::Taken;

/// A line whose meaning has less confidence than this is worth the owner's review.
pub const SURE_CONFIDENCE: f32 = 0.7;

/// What came of a bot's turn.
pub(crate) struct Answered {
    pub reason: Reason,
    /// How many replies the bot dropped.
    pub dropped_count: usize,
    /// What the bot made of the line, if it was for the bot or the bot joined in.
    pub grasp: Option<Grasp>,
    /// The tick at which the bot's last reply is due, if it has one.
    pub(super) due: Option<u64>,
    /// What a language model was asked, if the reply waits for one.
    pub(super) referred: Option<TracedModel>,
}

/// How a line went, for the owner to review.
pub(crate) struct Grasp {
    /// The bot had no real answer, doubted the meaning, or asked a language model.
    pub is_unsure: bool,
    pub is_complaint: bool,
}

impl Answered {
    pub(super) fn with_nothing(reason: Reason) -> Self {
        Self {
            reason,
            dropped_count: 0,
            grasp: None,
            due: None,
            referred: None,
        }
    }

    pub(super) fn add(&mut self, next: Self) {
        self.dropped_count += next.dropped_count;
        self.grasp = next.grasp.or(self.grasp.take());
        self.due = next.due.or(self.due);
        self.referred = next.referred.or(self.referred.take());
        if !matches!(self.reason, Reason::BotAnswers(_)) {
            self.reason = next.reason;
        }
    }
}

impl Bots<'_> {
    pub(super) fn commit(
        self,
        thought: Thought,
        heard: &Heard,
        cue: &mut Cue,
        world: &mut WorldState,
    ) -> Answered {
        let report = thought
            .briefing
            .as_ref()
            .map(|_| report(&thought, heard, cue, world));
        let Thought {
            mut conversation,
            reaction,
            impressions,
            reply,
            is_stumped,
            briefing,
            ..
        } = thought;
        let WorldState {
            memory,
            outbox,
            settings,
            tick,
            ..
        } = world;
        let (bot, player) = (&cue.bot.id, &cue.player.id);
        if reply.is_ok() || !heard.is_answered || cue.addressed != Addressed::Nearby {
            let intents = &self.reference.language.intents;
            conversation.record_heard(&reaction.intent, &heard.utterance, heard.leanings, intents);
            if reply.is_ok() {
                // The player can no longer respond to the bot's previous line, as a newer one is being typed.
                conversation.next.opening = Opening::default();
            }
            let forum = cue.venue.memory_forum();
            *memory.conversation_mut(bot, player, forum, settings) = conversation;
            if !impressions.is_empty() {
                impressions.write_to(memory.long_term.meet(bot, player, settings), forum);
            }
        }
        let mut dropped_count =
            usize::from(matches!(reply, Err(Reason::OverLimit | Reason::OverShare)));
        let is_by_name = cue.addressed == Addressed::ByName;
        if reaction.intent == NOT_YOU {
            let until = tick.saturating_add(settings.ticks(settings.not_you_ms));
            memory
                .attention_mut(player, &cue.venue.forum)
                .send_back(bot, until);
            dropped_count += outbox.drop_replies(|reply| {
                reply.bot == cue.bot && reply.addressee.as_ref() == Some(&cue.player)
            });
        } else if (reply.is_ok() || is_by_name) && cue.follows.is_none() {
            memory
                .attention_mut(player, &cue.venue.forum)
                .turn_to(bot, is_by_name, *tick);
        }
        let due = reply.as_ref().ok().map(|scheduled| scheduled.due);
        let meaning = &heard.utterance.meaning;
        let is_doubtful = meaning.confidence < SURE_CONFIDENCE && heard.bargain.is_none();
        let traits = self.reference.language.intents.get(&meaning.name);
        let grasp = (due.is_some() || cue.addressed != Addressed::Nearby).then_some(Grasp {
            is_unsure: is_stumped || is_doubtful || briefing.is_some(),
            is_complaint: traits.complaint && meaning.is_understood(settings.threshold),
        });
        let mut referred = None;
        let reason = match reply {
            Ok(mut scheduled) => {
                scheduled.chosen.is_filler = is_stumped;
                let due = scheduled.due;
                let reply = self.book(scheduled, heard, cue, world);
                match report.zip(briefing) {
                    Some((report, briefing)) => {
                        referred = Some(model::refer(reply, due, report, briefing, world))
                    }
                    None => world.outbox.delay_until(due, reply),
                }
                Reason::BotAnswers(cue.addressed)
            }
            Err(reason) => reason,
        };
        Answered {
            reason,
            dropped_count,
            grasp,
            due,
            referred,
        }
    }

    /// Counts a reply towards the rate limits, and readies it for the outbox.
    fn book(
        self,
        scheduled: Scheduled,
        heard: &Heard,
        cue: &mut Cue,
        world: &mut WorldState,
    ) -> Waiting {
        let Scheduled {
            mut chosen,
            intent,
            topics,
            due,
        } = scheduled;
        let fingerprint = heard.utterance.line.fingerprint() as u32;
        let share = world.share_of(&cue.player.id, &cue.bot.id, fingerprint);
        let taken = Taken {
            bot: cue.bot.id.clone(),
            fingerprint,
            due,
        };
        let shares = &mut world.outbox.pacing.shares;
        shares.add(&cue.player.id, taken, world.tick, &world.settings);
        let booking = Booking {
            bot: &cue.bot.id,
            line: &chosen.line,
            is_excuse: chosen.is_excuse,
            is_surplus: share.is_beyond_ordinary(),
            venue: cue.venue.clone(),
            due,
        };
        world
            .outbox
            .pacing
            .book(booking, world.tick, &world.settings);
        cue.nearby_lines.count += 1;
        if let Some(action) = &chosen.action {
            trade::keep_word(action, cue, self.reference, world);
        }
        let intents = &self.reference.language.intents;
        let bot = world.roster.still_on(&cue.bot);
        Waiting {
            hold: None,
            is_continuation: false,
            bot: cue.bot.clone(),
            addressee: Some(cue.player.clone()),
            action: chosen.action.take(),
            channel: heard.channel.map(String::from),
            forum: cue.venue.forum.clone(),
            is_private: cue.venue.is_private,
            is_as_member: bot.is_some_and(|bot| cue.venue.forum.has_member(bot)),
            is_filler: chosen.is_filler,
            is_for_bot: false,
            emote: chosen.emote.take().filter(|_| cue.venue.is_in_sight()),
            answer: Answer {
                fingerprint,
                topics,
                ..chosen.into_answer(
                    intent.clone(),
                    if heard.utterance.theme().is_empty() {
                        &intent
                    } else {
                        &heard.utterance.meaning.name
                    },
                    intents,
                )
            },
        }
    }
}
