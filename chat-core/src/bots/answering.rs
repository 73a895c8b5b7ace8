//! Has the chosen bot think of a reply, and queues it.

use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;
use smol_str::format_smolstr;

use super::Triggers;
use super::draw::{Draw, Drawn};
use super::meaning::{self, Meaning};
use super::wording::{Chosen, Wording};
use crate::language::intent::{ANNOYED, NOT_YOU};
use crate::message::{Trace, TracedCandidate};
use crate::routing::{Cue, Reason, Stimulus, Turn};
use crate::rules::{Addressed, Exchange, Reference, Situation};
use crate::world::WorldState;
use crate::world::conversation::{Answer, Conversation};
use crate::world::outbox::Waiting;
use crate::world::pacing::{self, Booking};
use crate::world::roster::Actor;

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

/// What a bot has made of a line, before any of it is written into the world.
struct Thought {
    /// A copy, as a bot that only overheard and says nothing remembers nothing.
    conversation: Conversation,
    meaning: Meaning,
    reply: Result<Scheduled, Reason>,
}

struct Scheduled {
    chosen: Chosen,
    due: u64,
}

impl Bots<'_> {
    pub fn reacts_to(self, event: &str) -> bool {
        self.triggers
            .contains_key(&format_smolstr!("event:{event}"))
    }

    pub fn answer(
        self,
        turn: &mut Turn,
        cue: Cue,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
        mut trace: Option<&mut Trace>,
    ) -> Answered {
        let candidates = trace.as_mut().map(|trace| &mut trace.candidates);
        let Some(thought) = self.think(turn, &cue, world, random, candidates) else {
            return Answered {
                reason: Reason::OneHasLeft,
                dropped_count: 0,
            };
        };
        if let Some(trace) = trace {
            trace.bot = Some(cue.bot.id.to_string());
            trace.intent = thought.meaning.intent.to_string();
            trace.due = thought.reply.as_ref().ok().map(|reply| reply.due);
        }
        self.commit(thought, turn, cue, world)
    }

    fn think(
        self,
        turn: &mut Turn,
        cue: &Cue,
        world: &WorldState,
        random: &mut ChaCha8Rng,
        candidates: Option<&mut Vec<TracedCandidate>>,
    ) -> Option<Thought> {
        let WorldState {
            roster,
            outbox,
            settings,
            tick,
            ..
        } = world;
        let bot = roster.get(&cue.bot.id)?;
        let speaker = roster.get(&cue.player.id)?;
        let mut conversation = resume(bot, speaker, world);
        let meaning = self.read_in_context(turn, &mut conversation, bot, world);

        let exchange = Exchange {
            bot,
            addressed: cue.addressed,
            conversation: &conversation,
            utterance: turn.utterance,
            intent: &meaning.intent,
            phrase: turn.stimulus.phrase(),
            event: turn.stimulus.event_args(),
            roll: random.next_u32(),
        };
        let situation = Situation {
            channel: turn.envelope.channel,
            exchange: Some(&exchange),
            ..Situation::new(self.reference, world, speaker)
        };
        let has_room = cue.nearby_lines.count < settings.area_lines_per_minute;
        let start = outbox
            .pacing
            .free_at(&bot.id, *tick, settings)
            .filter(|_| has_room);
        let reply = start.ok_or(Reason::OverLimit).and_then(|start| {
            let habits = outbox.pacing.habits(&bot.id, *tick, settings);
            let draw = Draw {
                wording: Wording {
                    situation,
                    exchange: &exchange,
                    habits,
                },
                nearby_lines: &cue.nearby_lines,
                random,
                candidates,
            };
            let chosen = self.draw_reply(draw, turn.stimulus, &meaning)?;
            let beats = 1 + u32::from(random.random::<bool>());
            let due = start.saturating_add(pacing::delay(&chosen.line, beats, settings));
            Ok(Scheduled { chosen, due })
        });
        Some(Thought {
            conversation,
            meaning,
            reply,
        })
    }

    fn read_in_context(
        self,
        turn: &mut Turn,
        conversation: &mut Conversation,
        bot: &Actor,
        world: &WorldState,
    ) -> Meaning {
        let language = self.reference.language;
        let settings = &world.settings;
        if conversation.question().is_some() && matches!(turn.stimulus, Stimulus::Typed(_)) {
            language.read_as_answer(turn.utterance, settings.threshold);
        }
        let meaning = match turn.stimulus {
            Stimulus::Event { name, .. } => Meaning::plain(name),
            _ => meaning::interpret(
                turn.utterance,
                conversation,
                &bot.persona,
                &language.intents,
                settings,
            ),
        };
        let about = &language.intents.get(&meaning.intent).about;
        conversation.doubt_topic(about, || language.lexicon.has_stray_word(turn.utterance));
        meaning
    }

    /// Tries the most particular source of replies first.
    fn draw_reply(
        self,
        mut draw: Draw,
        stimulus: Stimulus,
        meaning: &Meaning,
    ) -> Result<Chosen, Reason> {
        let on =
            |trigger: &str, draw: &mut Draw| draw.among_responders(self.triggers.get(trigger)?);
        let drawn = match stimulus {
            Stimulus::Event { name, .. } => on(&format_smolstr!("event:{name}"), &mut draw),
            _ if meaning.intent == ANNOYED => on(ANNOYED, &mut draw),
            _ => (meaning
                .answer
                .as_ref()
                .and_then(|trigger| on(trigger, &mut draw)))
            .or_else(|| on(&format_smolstr!("phrase:{}", stimulus.phrase()?), &mut draw))
            .or_else(|| draw.among_suggestions(stimulus.unpatterned_phrase(self.reference)?))
            .or_else(|| on(&meaning.intent, &mut draw)),
        };
        match drawn {
            Some(Drawn::Line(chosen)) => Ok(chosen),
            Some(Drawn::Silence) => Err(Reason::ChoseSilence),
            None => Err(Reason::NoUsableReply),
        }
    }

    fn commit(self, thought: Thought, turn: &Turn, cue: Cue, world: &mut WorldState) -> Answered {
        let Thought {
            mut conversation,
            meaning,
            reply,
        } = thought;
        let WorldState {
            memory,
            outbox,
            settings,
            tick,
            ..
        } = world;
        if reply.is_ok() || cue.addressed != Addressed::Nearby {
            conversation.record_heard(
                &meaning.intent,
                turn.utterance,
                &self.reference.language.intents,
            );
            *memory.conversation_mut(&cue.bot.id, &cue.player.id, settings) = conversation;
        }
        let mut dropped_count = usize::from(matches!(reply, Err(Reason::OverLimit)));
        if meaning.intent == NOT_YOU {
            let until = tick.saturating_add(settings.ticks(settings.not_you_ms));
            memory
                .attention_mut(&cue.player.id)
                .send_back(&cue.bot.id, until);
            dropped_count += outbox.drop_replies(|reply| {
                reply.bot == cue.bot && reply.addressee.as_ref() == Some(&cue.player)
            });
        } else if reply.is_ok() || cue.addressed == Addressed::ByName {
            memory
                .attention_mut(&cue.player.id)
                .turn_to(&cue.bot.id, *tick);
        }
        let Scheduled { chosen, due } = match reply {
            Ok(scheduled) => scheduled,
            Err(reason) => {
                return Answered {
                    reason,
                    dropped_count,
                };
            }
        };

        let booking = Booking {
            bot: &cue.bot.id,
            line: &chosen.line,
            is_excuse: chosen.is_excuse,
            venue: cue.venue,
            due,
        };
        outbox.pacing.book(booking, *tick, settings);
        let waiting = Waiting {
            bot: cue.bot,
            addressee: Some(cue.player),
            answer: Answer {
                line: chosen.line,
                intent: meaning.intent,
                fingerprint: turn.utterance.fingerprint(),
                question: chosen.question,
                follow_up: chosen.follow_up,
            },
            action: chosen.action,
            channel: turn.envelope.channel.map(String::from),
        };
        outbox.delay_until(due, waiting);
        Answered {
            reason: Reason::BotAnswers(cue.addressed),
            dropped_count,
        }
    }
}

/// A copy of the two's conversation, with the time since its last line let pass.
fn resume(bot: &Actor, player: &Actor, world: &WorldState) -> Conversation {
    let memory = &world.memory;
    let mut conversation = memory
        .conversation(&bot.id, &player.id)
        .cloned()
        .unwrap_or_default();
    let known = memory.long_term.acquaintance(&bot.id, &player.id);
    conversation.resume(
        world.tick,
        known.map_or(0, |known| known.sessions),
        &world.settings,
    );
    conversation
}
