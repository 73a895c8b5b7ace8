//! Gathers the written lines that a model may use.

use std::cmp::Reverse;

use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::lists::MAX_LIST_CHARS;
use crate::bots::Bots;
use crate::bots::draw::Draw;
use crate::bots::impressions::Impressions;
use crate::bots::wording::{Chosen, Drawn, Wording};
use crate::language::ranker::Meaning;
use crate::language::{Reading, Utterance};
use crate::message::settings::Speech;
use crate::rules::{Exchange, Filler, Situation};
use crate::text::{fold, words};
use crate::world::conversation::{Answer, Line, SPEAK};
use crate::world::pacing::NearbyLines;

/// How many of a line's likeliest meanings each offer a written reply.
const RIVAL_COUNT: usize = 4;
/// How many of the nearest written answers are offered.
const ANSWER_COUNT: usize = 6;

pub(super) struct Choices {
    pub lines: Vec<Answer>,
    /// The nearest written questions, each with its answer.
    pub answers: Vec<String>,
}

impl Wording<'_> {
    pub(super) fn has_only_phrases(&self) -> bool {
        let will_not_type = self.exchange.bot.persona.typing == 0.0 || self.habits.has_excused;
        match self.situation.world.settings.speech {
            Speech::Mixed => will_not_type && !self.situation.reference.book.is_empty(),
            speech => speech == Speech::QuickChat,
        }
    }
}

impl Bots<'_> {
    /// `own` is the reply that the bot would give by itself.
    pub(super) fn choices(
        self,
        wording: &Wording,
        own: Option<&Chosen>,
        reading: &Reading,
        random: &mut ChaCha8Rng,
    ) -> Choices {
        let (language, exchange) = (self.reference.language, wording.exchange);
        let meaning = &exchange.utterance.meaning.name;
        let answer = |own: &Chosen| {
            own.clone()
                .into_answer(exchange.intent.into(), meaning, &language.intents)
        };
        let mut lines = Vec::from_iter(own.map(answer));
        // A reply to another meaning could take a side.
        if exchange.utterance.is_harmless() {
            let rivals = language.leanings(reading).take(RIVAL_COUNT);
            lines.extend(rivals.filter_map(|name| self.written_reply(name, wording, random)));
        }
        let mut answers = Vec::new();
        for (name, question) in language.nearest_questions(reading, ANSWER_COUNT) {
            if let Some(reply) = self.written_reply(name, wording, random) {
                answers.push(format!("{question} -> {}", reply.line.text));
                lines.push(reply);
            }
        }
        if wording.has_only_phrases() {
            lines.retain(|choice| choice.line.quick_chat.is_some());
            lines.extend(self.phrases(exchange));
        }
        let (mut seen, mut room) = (ahash::AHashSet::new(), MAX_LIST_CHARS);
        lines.retain(|choice| {
            room = room.saturating_sub(choice.line.text.chars().count());
            room > 0 && seen.insert(choice.line.text.clone())
        });
        let mut room = MAX_LIST_CHARS;
        answers.retain(|answer| {
            room = room.saturating_sub(answer.chars().count());
            room > 0
        });
        Choices { lines, answers }
    }

    /// Draws what the bot would say if the line had this meaning. A reply that acts is left out.
    fn written_reply(
        self,
        name: &SmolStr,
        wording: &Wording,
        random: &mut ChaCha8Rng,
    ) -> Option<Answer> {
        let intents = &self.reference.language.intents;
        let intent = intents.reported(name);
        let heard = wording.exchange.utterance;
        let utterance = Utterance {
            meaning: Meaning {
                name: name.clone(),
                intent: intent.into(),
                ..heard.meaning.clone()
            },
            ..heard.clone()
        };
        let exchange = Exchange {
            utterance: &utterance,
            intent,
            ..*wording.exchange
        };
        let mut draw = Draw {
            wording: Wording {
                situation: Situation {
                    exchange: Some(&exchange),
                    ..wording.situation
                },
                exchange: &exchange,
                ..*wording
            },
            nearby_lines: &NearbyLines::default(),
            must_be_fresh: true,
            random,
            impressions: &mut Impressions::default(),
            candidates: None,
        };
        let responders = self
            .triggers
            .get(name)
            .filter(|_| !intents.get(name).guarded)?;
        match draw.among_responders(responders)? {
            Drawn::Line(chosen) if chosen.action.is_none() && !chosen.is_filler => {
                Some(chosen.into_answer(intent.into(), name, intents))
            }
            _ => None,
        }
    }

    /// The phrases that the bot can say without choosing an option. Those that share a word with the line come
    /// first, and then the shortest, which suit the most occasions.
    fn phrases(self, exchange: &Exchange) -> Vec<Answer> {
        let (book, lexicon) = (self.reference.book, &self.reference.language.lexicon);
        let filler = Filler {
            book,
            speaker: exchange.bot,
        };
        let plain = book.phrases().filter(|it| !it.agrees && !it.excuse);
        let mut lines: Vec<_> = plain.filter_map(|it| filler.say(it, &[]).ok()).collect();
        let line = &exchange.utterance.line;
        let is_telling = |word: &&str| {
            let is_named = line
                .things()
                .any(|tag| words(&tag.id).any(|it| it == *word));
            is_named || (!lexicon.is_everyday(word) && line.words().any(|it| it == *word))
        };
        lines.sort_by_cached_key(|(text, _)| {
            (
                Reverse(words(&fold(text)).filter(is_telling).count()),
                text.len(),
            )
        });
        let answer = |(text, encoded)| {
            let quick_chat = Some(encoded);
            Answer::unprompted(Line { text, quick_chat }, SPEAK)
        };
        lines.into_iter().map(answer).collect()
    }
}
