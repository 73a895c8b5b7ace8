//! Writes the brief for one line.

use rand_chacha::ChaCha8Rng;

use super::brief::List;
use super::choices::Choices;
use super::lists;
use crate::bots::Bots;
use crate::bots::wording::{Chosen, Wording};
use crate::language::Reading;
use crate::message::settings::LlmMode;
use crate::rules::Condition;
use crate::world::outbox::Grounds;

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
        let is_harmless = exchange.utterance.is_harmless();
        let mode = if wording.has_only_phrases() {
            LlmMode::Choose
        } else {
            situation.world.settings.llm_mode
        };
        let own = own.filter(|own| !own.is_filler || mode == LlmMode::Choose);
        let Choices { lines, answers } = self.choices(wording, own, reading, &mut random);
        let mut grounds = Grounds {
            facts: String::new(),
            actions: Vec::new(),
            choices: lines,
            mode,
            is_harmless,
            is_grave: exchange.conversation.is_grave,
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
}
