//! Has the chosen bot think of a reply, and queues it.

use std::collections::BTreeMap;

use rand::{Rng, RngExt};
use smol_str::format_smolstr;

use super::{Engine, World};
use crate::content::Content;
use crate::conversation::{Answer, Meaning};
use crate::message::{Fact, Trace};
use crate::outbox::{self, Venue, Visit, Waiting};
use crate::quick_chat::Phrase;
use crate::replies::{Addressed, Chosen, Draw, Outcome, Situation, Voice};
use crate::settings::Settings;
use crate::understanding::Utterance;
use crate::understanding::intent::{ANNOYED, NOT_YOU};

/// What a bot is answering.
#[derive(Clone, Copy)]
pub(super) enum Stimulus<'a> {
    Typed,
    Phrase(u16),
    Event {
        trigger: &'a str,
        args: &'a BTreeMap<String, Fact>,
    },
}

/// One bot's turn to answer one player.
pub(super) struct Cue<'a> {
    pub bot: Visit,
    pub player: Visit,
    pub addressed: Addressed,
    pub stimulus: Stimulus<'a>,
    pub venue: Venue,
    pub channel: Option<&'a str>,
}

impl Stimulus<'_> {
    pub fn invites_strangers(
        self,
        utterance: &Utterance,
        content: &Content,
        settings: &Settings,
    ) -> Result<(), &'static str> {
        let is_question = utterance.tokens.last() == Some("?");
        if matches!(self, Self::Event { .. })
            || (is_question && self.unpatterned_phrase(content).is_some())
        {
            Ok(())
        } else if content
            .language
            .intents
            .get(utterance.intent(settings.threshold))
            .closed
        {
            Err("no bot was addressed, and a stranger would not answer this")
        } else if utterance.confidence < settings.unaddressed_threshold {
            Err("no bot was addressed, and the intent is too doubtful to join in on")
        } else {
            Ok(())
        }
    }

    fn phrase(self) -> Option<u16> {
        if let Self::Phrase(id) = self {
            Some(id)
        } else {
            None
        }
    }

    /// A phrase that the book suggests replies for, and that no intent claims.
    fn unpatterned_phrase(self, content: &Content) -> Option<&Phrase> {
        let id = self
            .phrase()
            .filter(|id| !content.phrase_intents.contains_key(id))?;
        content
            .book
            .get(id)
            .filter(|phrase| !phrase.replies.is_empty())
    }
}

impl Engine {
    /// Says why the bot answers, or why it does not after all.
    pub(super) fn answer(
        &mut self,
        cue: Cue,
        mut trace: Option<&mut Trace>,
    ) -> Result<&'static str, &'static str> {
        let World {
            roster,
            memory,
            settings,
            outbox,
            random,
            host,
            tick,
            date,
            ..
        } = &mut self.world;
        let content = &*self.content;
        let tick = *tick;
        let (bot, speaker) = roster
            .get(&cue.bot.0)
            .zip(roster.get(&cue.player.0))
            .ok_or("one of them has left")?;
        let intents = &content.language.intents;

        // This works on a copy, as a bot that only overheard and says nothing remembers nothing.
        let mut conversation = memory
            .conversation(&bot.id, &speaker.id)
            .cloned()
            .unwrap_or_default();
        conversation.resume(
            tick,
            memory
                .acquaintance(&bot.id, &speaker.id)
                .map_or(0, |known| known.sessions),
            settings,
        );
        if conversation.question().is_some() && matches!(cue.stimulus, Stimulus::Typed) {
            content
                .language
                .read_as_answer(&mut self.utterance, settings.threshold);
        }
        let utterance = &self.utterance;
        let (meaning, event) = match cue.stimulus {
            Stimulus::Event { args, .. } => (
                Meaning {
                    intent: utterance.intent.clone(),
                    answer: None,
                },
                Some(args),
            ),
            _ => (
                conversation.interpret(utterance, &bot.persona, intents, settings),
                None,
            ),
        };
        conversation.doubt_topic(&intents.get(&meaning.intent).about, || {
            content.language.lexicon.has_stray_word(utterance)
        });
        if let Some(trace) = &mut trace {
            trace.bot = Some(bot.id.to_string());
            trace.intent = meaning.intent.to_string();
        }

        let has_room = self.hubbub.line_count < settings.area_lines_per_minute;
        let start = outbox.free_at(&bot.id, tick, settings).filter(|_| has_room);
        let situation = Situation {
            book: &content.book,
            knowledge: &content.knowledge,
            lexicon: &content.language.lexicon,
            settings,
            host,
            date: *date,
            bot,
            speaker,
            addressed: cue.addressed,
            conversation: &conversation,
            utterance,
            intent: &meaning.intent,
            phrase: cue.stimulus.phrase(),
            channel: cue.channel,
            event,
            roll: random.next_u32(),
        };
        let (has_typed, has_excused) = outbox.habits(&bot.id, tick, settings);
        let voice = Voice {
            has_typed,
            has_excused,
            last_said: &|text| outbox.last_said(text, &bot.id, &self.hubbub),
        };
        let draw = Draw {
            situation,
            voice,
            random,
            trace: trace.as_mut().map(|trace| &mut trace.candidates),
        };
        let reply = match start {
            Some(start) => {
                draw_reply(draw, content, cue.stimulus, &meaning).map(|chosen| (start, chosen))
            }
            None => {
                self.stats.dropped += 1;
                Err("the bot, or the bots around here, are over their limit of lines")
            }
        };

        if reply.is_ok() || cue.addressed != Addressed::Nearby {
            conversation.record_heard(&meaning.intent, utterance, intents);
            *memory.conversation_mut(&bot.id, &speaker.id, settings) = conversation;
        }
        if meaning.intent == NOT_YOU {
            memory.attention_mut(&speaker.id).send_back(
                &bot.id,
                tick.saturating_add(settings.ticks(settings.not_you_ms)),
            );
            self.stats.dropped +=
                outbox.retain(|reply| reply.bot != cue.bot || reply.player != cue.player) as u64;
        } else if reply.is_ok() || cue.addressed == Addressed::ByName {
            memory.attention_mut(&speaker.id).turn_to(&bot.id, tick);
        }

        let (
            start,
            Chosen {
                line,
                is_excuse,
                question,
                follow_up,
                deed,
            },
        ) = reply?;
        let due = start.saturating_add(outbox::delay(
            &line,
            1 + u32::from(random.random::<bool>()),
            settings,
        ));
        let answer = Answer {
            line,
            intent: meaning.intent,
            fingerprint: utterance.fingerprint(),
            question,
            follow_up,
        };
        let waiting = Waiting {
            bot: cue.bot,
            player: cue.player,
            answer,
            deed,
            channel: cue.channel.map(String::from),
        };
        outbox.queue(waiting, due, is_excuse, cue.venue, tick, settings);
        if let Some(trace) = trace {
            trace.due = Some(due);
        }
        Ok(match cue.addressed {
            Addressed::ByName => "the bot was addressed",
            Addressed::AsPartner => "the bot was already talking with the player",
            Addressed::Nearby => "the bot was close, and felt like joining in",
        })
    }
}

/// Tries the most particular source of replies first.
fn draw_reply(
    mut draw: Draw,
    content: &Content,
    stimulus: Stimulus,
    meaning: &Meaning,
) -> Result<Chosen, &'static str> {
    let on = |trigger: &str, draw: &mut Draw| draw.among_responders(content.triggers.get(trigger)?);
    let outcome = match stimulus {
        Stimulus::Event { trigger, .. } => on(trigger, &mut draw),
        _ if meaning.intent == ANNOYED => on(ANNOYED, &mut draw),
        _ => (meaning
            .answer
            .as_ref()
            .and_then(|trigger| on(trigger, &mut draw)))
        .or_else(|| on(&format_smolstr!("phrase:{}", stimulus.phrase()?), &mut draw))
        .or_else(|| draw.among_suggestions(stimulus.unpatterned_phrase(content)?))
        .or_else(|| on(&meaning.intent, &mut draw)),
    };
    match outcome {
        Some(Outcome::Say(chosen)) => Ok(chosen),
        Some(Outcome::Silence) => Err("the bot chose to say nothing"),
        None => Err("the bot has no usable reply"),
    }
}
