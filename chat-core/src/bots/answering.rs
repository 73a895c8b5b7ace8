//! Has the chosen bot think of a reply to each part of a line, and queues it.

use rand_chacha::ChaCha8Rng;
use smol_str::format_smolstr;

use super::Triggers;
use super::inference::Inference;
use super::thinking::{Heard, Scheduled, Thought};
use crate::language::intent::NOT_YOU;
use crate::language::parts::Treatment;
use crate::message::Trace;
use crate::routing::{Cue, Reason, Turn};
use crate::rules::{Addressed, Reference};
use crate::world::WorldState;
use crate::world::conversation::{Answer, Opening};
use crate::world::outbox::Waiting;
use crate::world::pacing::Booking;

/// The content by which bots answer.
#[derive(Clone, Copy)]
pub(crate) struct Bots<'a> {
    pub reference: Reference<'a>,
    pub triggers: &'a Triggers,
}

/// What came of a bot's turn.
pub(crate) struct Answered {
    pub reason: Reason,
    /// Replies that it gave up.
    pub dropped_count: usize,
}

impl Bots<'_> {
    pub fn reacts_to(self, event: &str) -> bool {
        self.triggers
            .contains_key(&format_smolstr!("event:{event}"))
    }

    pub fn answer(
        self,
        turn: &mut Turn,
        mut cue: Cue,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
        mut trace: Option<&mut Trace>,
    ) -> Answered {
        let conversation = world.memory.conversation(&cue.bot.id, &cue.player.id);
        let is_awaited =
            conversation.is_some_and(|talk| talk.awaits_answer(world.tick, &world.settings));
        let earlier = turn.earlier_parts.iter_mut();
        let earlier =
            earlier.filter(|part| part.treatment != Treatment::AnswerIfAwaited || is_awaited);
        let earlier = earlier.map(|part| (&mut part.utterance, part.treatment != Treatment::Note));
        let parts: Vec<_> = earlier.chain([(&mut *turn.utterance, true)]).collect();
        let is_split = parts.len() > 1;
        let mut answered = Answered {
            reason: Reason::OneHasLeft,
            dropped_count: 0,
        };
        for (utterance, is_answered) in parts {
            let mut heard = Heard {
                stimulus: turn.stimulus,
                channel: turn.envelope.channel,
                utterance,
                is_answered,
            };
            let candidates = trace.as_mut().map(|trace| &mut trace.candidates);
            let candidates = candidates.filter(|_| is_answered);
            let Some(thought) = self.think(&mut heard, &cue, world, random, candidates) else {
                break;
            };
            if let Some(trace) = &mut trace {
                explain(&thought, is_split.then_some(&heard), &cue, trace);
            }
            let has_acted = matches!(&thought.reply, Ok(reply) if reply.chosen.action.is_some());
            let last = self.commit(thought, &heard, &mut cue, world);
            answered.dropped_count += last.dropped_count;
            if !matches!(answered.reason, Reason::BotAnswers(_)) {
                answered.reason = last.reason;
            }
            // A second action would undo the first.
            if has_acted {
                break;
            }
        }
        answered
    }

    fn commit(
        self,
        thought: Thought,
        heard: &Heard,
        cue: &mut Cue,
        world: &mut WorldState,
    ) -> Answered {
        let Thought {
            mut conversation,
            meaning,
            impressions,
            reply,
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
            conversation.record_heard(&meaning.intent, heard.utterance, intents);
            if reply.is_ok() {
                // The bot's last line is no longer its last, though the next is still being typed.
                conversation.opening = Opening::default();
            }
            *memory.conversation_mut(bot, player, settings) = conversation;
            if !impressions.is_empty() {
                impressions.write_to(memory.long_term.meet(bot, player, settings));
            }
        }
        let mut dropped_count = usize::from(matches!(reply, Err(Reason::OverLimit)));
        let is_by_name = cue.addressed == Addressed::ByName;
        if meaning.intent == NOT_YOU {
            let until = tick.saturating_add(settings.ticks(settings.not_you_ms));
            memory.attention_mut(player).send_back(bot, until);
            dropped_count += outbox.drop_replies(|reply| {
                reply.bot == cue.bot && reply.addressee.as_ref() == Some(&cue.player)
            });
        } else if reply.is_ok() || is_by_name {
            memory.attention_mut(player).turn_to(bot, is_by_name, *tick);
        }
        let reason = match reply {
            Ok(scheduled) => {
                self.queue(scheduled, heard, cue, world);
                Reason::BotAnswers(cue.addressed)
            }
            Err(reason) => reason,
        };
        Answered {
            reason,
            dropped_count,
        }
    }

    fn queue(self, scheduled: Scheduled, heard: &Heard, cue: &mut Cue, world: &mut WorldState) {
        let Scheduled {
            mut chosen,
            intent,
            topics,
            due,
        } = scheduled;
        let booking = Booking {
            bot: &cue.bot.id,
            line: &chosen.line,
            is_excuse: chosen.is_excuse,
            venue: cue.venue.clone(),
            due,
        };
        world
            .outbox
            .pacing
            .book(booking, world.tick, &world.settings);
        cue.nearby_lines.count += 1;
        if chosen.opening.expects.is_empty() {
            let subject = chosen.follow_up.as_ref().unwrap_or(&intent);
            let usual = &self.reference.language.intents.get(subject).expects;
            chosen.opening.expects.clone_from(usual);
        }
        let waiting = Waiting {
            bot: cue.bot.clone(),
            addressee: Some(cue.player.clone()),
            answer: Answer {
                line: chosen.line,
                intent,
                fingerprint: heard.utterance.fingerprint(),
                question: chosen.question,
                follow_up: chosen.follow_up,
                opening: chosen.opening,
                topics,
            },
            action: chosen.action,
            channel: heard.channel.map(String::from),
        };
        world.outbox.delay_until(due, waiting);
    }
}

/// `part` is missing if the thought is of the whole line.
fn explain(thought: &Thought, part: Option<&Heard>, cue: &Cue, trace: &mut Trace) {
    trace.bot = Some(cue.bot.id.to_string());
    trace.intent = thought.meaning.intent.to_string();
    let due = thought.reply.as_ref().ok().map(|reply| reply.due);
    trace.due = due.or(trace.due);
    let part = part.map(|part| Inference::Part {
        words: part.utterance.tokens().collect::<Vec<_>>().join(" "),
        is_answered: part.is_answered,
    });
    let inferences = part.iter().chain(&thought.inferences);
    trace.context.extend(inferences.map(Inference::to_string));
}
