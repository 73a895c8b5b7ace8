//! Has the chosen bot think of a reply to each part of a line, and queues it.

use rand_chacha::ChaCha8Rng;
use smol_str::format_smolstr;

use super::Bots;
use super::inference::Inference;
use super::model::{self, Standing};
use super::reading::{Part, Reader};
use super::thinking::{Heard, Scheduled, Thought, resume};
use super::unanswered::report;
use crate::language::expectation::Opening;
use crate::language::intent::NOT_YOU;
use crate::language::parts::Treatment;
use crate::message::{Trace, TracedModel, TracedReply};
use crate::routing::{Cue, Reason, Turn};
use crate::rules::Addressed;
use crate::world::WorldState;
use crate::world::conversation::Answer;
use crate::world::outbox::Waiting;
use crate::world::pacing::Booking;
use crate::world::shares::Taken;

/// What came of a bot's turn.
pub(crate) struct Answered {
    pub reason: Reason,
    /// How many replies the bot dropped.
    pub dropped_count: usize,
    /// The tick at which the bot's last reply is due, if it has one.
    due: Option<u64>,
    /// What a language model was asked, if the reply waits for one.
    referred: Option<TracedModel>,
}

impl Answered {
    fn add(&mut self, next: Self) {
        self.dropped_count += next.dropped_count;
        self.due = next.due.or(self.due);
        self.referred = next.referred.or(self.referred.take());
        if !matches!(self.reason, Reason::BotAnswers(_)) {
            self.reason = next.reason;
        }
    }
}

impl Bots<'_> {
    pub fn reacts_to(self, event: &str) -> bool {
        self.triggers
            .contains_key(&format_smolstr!("event:{event}"))
    }

    /// Has the chosen bot answer. If the line is for a group, some other bots answer after it.
    pub fn answer(
        self,
        turn: &Turn,
        mut cue: Cue,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
        mut trace: Option<&mut Trace>,
    ) -> Answered {
        let Some(chorus) = cue.chorus.take() else {
            return self.answer_alone(turn, &mut cue, world, random, trace);
        };
        let mut answered = self.answer_alone(turn, &mut cue, world, random, trace.as_deref_mut());
        let mut answer_count = usize::from(answered.due.is_some());
        for bot in chorus.others {
            let line_limit = world.settings.unaddressed_line_limit();
            cue.nearby_lines = world.lines_near(&cue.venue, line_limit);
            if answer_count >= chorus.answer_count || cue.nearby_lines.count >= line_limit {
                break;
            }
            cue.bot = bot;
            cue.follows = answered.due;
            let next = self.answer_alone(turn, &mut cue, world, random, trace.as_deref_mut());
            answer_count += usize::from(next.due.is_some());
            answered.add(next);
        }
        answered
    }

    fn answer_alone(
        self,
        turn: &Turn,
        cue: &mut Cue,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
        mut trace: Option<&mut Trace>,
    ) -> Answered {
        let mut answered = Answered {
            reason: Reason::OneHasLeft,
            dropped_count: 0,
            due: None,
            referred: None,
        };
        let (language, reading) = (self.reference.language, &*turn.reading);
        let leanings: Vec<_> = language.leanings(reading).cloned().collect();
        let mut parts = None;
        let mut is_split = false;
        let mut standing = Standing::Unused;
        model::note_remark(cue, world);
        while let Some((bot, player)) = world
            .roster
            .get(&cue.bot.id)
            .zip(world.roster.get(&cue.player.id))
        {
            let mut conversation = resume(bot, player, cue.venue.memory_forum(), world);
            let mut inferences = Vec::new();
            if let Some(remark) = cue.remark.take() {
                inferences.push(Inference::AnswersChatter(remark.answer.intent.clone()));
                conversation.record_said(remark.answer, remark.tick);
            }
            let threshold = world.settings.threshold;
            let reader = Reader {
                language,
                reading,
                bot,
                threshold,
            };
            let parts = parts.get_or_insert_with(|| {
                let mut parts = reader.parts(turn, &conversation, trace.as_deref_mut());
                // A bot that answers after another one answers only the main part.
                parts.drain(
                    ..if cue.follows.is_some() {
                        parts.len() - 1
                    } else {
                        0
                    },
                );
                is_split = parts.len() > 1;
                conversation.note_mood(reading.mood);
                if world.settings.refers_lines() && turn.stimulus.text().is_some() {
                    standing = Standing::of(reading, &conversation, &self.brief.checks);
                }
                parts.into_iter()
            });
            let Some(part) = parts.next() else { break };
            let may_refer = standing == Standing::Fit
                && cue.addressed != Addressed::Nearby
                && answered.due.is_none();
            // A model answers the whole line, so no other part gets a reply of its own.
            let is_for_model = |main: &Part| main.meaning.confidence < world.settings.llm_threshold;
            let gives_way = may_refer && parts.as_slice().last().is_some_and(is_for_model);
            let is_answered = part.treatment == Treatment::Answer && !gives_way;
            let heard = Heard {
                stimulus: turn.stimulus,
                channel: turn.envelope.channel,
                utterance: reader.utterance(part, &mut conversation, &mut inferences),
                leanings: &leanings,
                is_answered,
                referable: (may_refer && parts.len() == 0).then_some(reading),
            };
            if let Some(trace) = trace
                .as_mut()
                .filter(|_| cue.follows.is_none() && turn.stimulus.text().is_some())
            {
                language.describe(&heard.utterance, threshold, trace);
            }
            let candidates = trace.as_mut().map(|trace| &mut trace.candidates);
            let candidates = candidates.filter(|_| is_answered && cue.follows.is_none());
            let Some(thought) = self.think(
                &heard,
                (conversation, inferences),
                cue,
                world,
                random,
                candidates,
            ) else {
                break;
            };
            if let Some(trace) = &mut trace {
                explain(&thought, is_split.then_some(&heard), cue, trace);
            }
            let has_acted = matches!(&thought.reply, Ok(reply) if reply.chosen.action.is_some());
            answered.add(self.commit(thought, &heard, cue, world));
            // The remaining parts are skipped, because a second action would undo the first.
            if has_acted || parts.len() == 0 {
                break;
            }
        }
        if let Some(text) = turn
            .stimulus
            .text()
            .filter(|_| standing != Standing::Unused)
        {
            let (is_answered, held) = (answered.due.is_some(), answered.referred.as_ref());
            model::note_line(
                text,
                standing,
                is_answered,
                held.map(|it| &*it.id),
                cue,
                world,
            );
        }
        if let Some((trace, asked)) = trace.zip(answered.referred.take()) {
            model::trace_wait(trace, asked);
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
        let intents = &self.reference.language.intents;
        Waiting {
            hold: None,
            bot: cue.bot.clone(),
            addressee: Some(cue.player.clone()),
            action: chosen.action.take(),
            channel: heard.channel.map(String::from),
            forum: cue.venue.forum.clone(),
            is_private: cue.venue.is_private,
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

/// Adds a thought to the trace. `part` is `None` if the thought is about the whole line.
fn explain(thought: &Thought, part: Option<&Heard>, cue: &Cue, trace: &mut Trace) {
    let due = thought.reply.as_ref().ok().map(|reply| reply.due);
    trace.due = due.or(trace.due);
    trace.replies.extend(due.map(|tick| TracedReply {
        from: cue.bot.id.to_string(),
        tick,
    }));
    if cue.follows.is_some() {
        let joins_in = due.map(|_| Inference::AnswersToo(cue.bot.id.clone()));
        return trace
            .context
            .extend(joins_in.as_ref().map(Inference::to_string));
    }
    trace.bot = Some(cue.bot.id.to_string());
    trace.intent = thought.reaction.intent.to_string();
    let part = part.map(|part| Inference::Part {
        words: part.utterance.tokens().collect::<Vec<_>>().join(" "),
        is_answered: part.is_answered,
    });
    let inferences = part.iter().chain(&thought.inferences);
    trace.context.extend(inferences.map(Inference::to_string));
}
