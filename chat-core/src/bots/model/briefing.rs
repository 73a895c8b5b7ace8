//! Writes the brief for one line.

use std::cmp::Reverse;

use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::brief::List;
use super::lists::{self, MAX_LIST_CHARS};
use crate::bots::Bots;
use crate::bots::draw::Draw;
use crate::bots::impressions::Impressions;
use crate::bots::wording::{Chosen, Drawn, Wording};
use crate::language::ranker::Meaning;
use crate::language::screen::Screening;
use crate::language::{Reading, Utterance};
use crate::message::settings::{LlmMode, Speech};
use crate::rules::{Condition, Exchange, Filler, Situation};
use crate::text::{fold, words};
use crate::world::conversation::{Answer, Line, SPEAK};
use crate::world::outbox::Grounds;
use crate::world::pacing::NearbyLines;

/// How many of a line's likeliest meanings each offer a written reply.
const RIVAL_COUNT: usize = 4;
const ANSWER_COUNT: usize = 3;

pub(in crate::bots) struct Briefing {
    pub text: String,
    pub grounds: Grounds,
}

impl Bots<'_> {
    /// `own` is the reply that the bot would give by itself. `random` is a copy, so that briefing a model does
    /// not change what any bot draws next.
    pub(in crate::bots) fn briefing(
        self,
        wording: &Wording,
        own: Option<&Chosen>,
        reading: &Reading,
        mut random: ChaCha8Rng,
    ) -> Briefing {
        let (situation, exchange) = (&wording.situation, wording.exchange);
        let (language, settings) = (self.reference.language, &situation.world.settings);
        let is_harmless = exchange.utterance.mood.screening == Screening::Harmless;
        let will_not_type = exchange.bot.persona.typing == 0.0 || wording.habits.has_excused;
        let has_only_phrases = match settings.speech {
            Speech::Mixed => will_not_type && !self.reference.book.is_empty(),
            speech => speech == Speech::QuickChat,
        };
        let mode = if has_only_phrases {
            LlmMode::Choose
        } else {
            settings.llm_mode
        };

        let rivals = language
            .leanings(reading)
            .take(RIVAL_COUNT)
            .filter(|_| is_harmless);
        let own = own.filter(|own| !own.is_filler || mode == LlmMode::Choose);
        let own = own.map(|own| {
            own.clone().into_answer(
                exchange.intent.into(),
                &exchange.utterance.meaning.name,
                &language.intents,
            )
        });
        let mut choices = Vec::from_iter(own);
        choices.extend(rivals.filter_map(|name| self.written_reply(name, wording, &mut random)));
        let mut answers = Vec::new();
        for (name, question) in language.nearest_questions(reading, ANSWER_COUNT) {
            if let Some(reply) = self.written_reply(name, wording, &mut random) {
                answers.push(format!("{question} -> {}", reply.line.text));
                choices.push(reply);
            }
        }
        if has_only_phrases {
            choices.retain(|choice| choice.line.quick_chat.is_some());
            choices.extend(self.phrases(exchange));
        }
        let mut seen = ahash::AHashSet::new();
        let mut room = MAX_LIST_CHARS;
        choices.retain(|choice| {
            room = room.saturating_sub(choice.line.text.chars().count());
            room > 0 && seen.insert(choice.line.text.clone())
        });

        let mut grounds = Grounds {
            facts: String::new(),
            actions: Vec::new(),
            choices,
            mode,
            is_harmless,
        };
        let mut text = String::new();
        for part in &self.brief.parts {
            let suits = part.mode.is_none_or(|only| only == mode)
                && Condition::all_hold(&part.conditions, situation);
            let Some(paragraph) = suits.then(|| part.text.render(situation)).flatten() else {
                continue;
            };
            let list = part.list.map(|list| match list {
                List::Answers => lists::bulleted(answers.iter()),
                List::Replies => lists::bulleted(grounds.choices.iter().map(|it| &it.line.text)),
                _ => lists::of_world(list, situation, exchange),
            });
            let action = part.action.as_ref().map(|action| {
                let may_act = is_harmless && !exchange.utterance.meaning.is_negated;
                wording.plan(action).ok().filter(|_| may_act)
            });
            if list.as_ref().is_some_and(String::is_empty) || matches!(action, Some(None)) {
                continue;
            }
            grounds.actions.extend(action.flatten());
            let paragraph = [&*paragraph, list.as_deref().unwrap_or_default(), "\n"];
            text.extend(paragraph);
            if part.mode.is_none() {
                grounds.facts.extend(paragraph);
            }
        }
        Briefing { text, grounds }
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
