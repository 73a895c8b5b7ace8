//! Turns what players say and do into an utterance, and has it answered.

use std::collections::BTreeMap;

use smol_str::format_smolstr;

use super::Engine;
use super::answering::Stimulus;
use super::choosing::Envelope;
use crate::entities::NUMBER;
use crate::message::{
    ActionFailed, Chat, ErrorCode, EventError, Fact, GameEvent, Output, QuickChat, Trace,
};
use crate::quick_chat::{Direction, Filler};
use crate::tagger::Tag;
use crate::text::slug;

const ACTION_FAILED: &str = "action_failed";

impl Engine {
    pub(super) fn hear_chat(&mut self, chat: &Chat) -> Result<(), EventError> {
        let envelope = Envelope {
            from: &chat.from,
            to: chat.to.as_deref(),
            heard_by: chat.heard_by.as_deref(),
            channel: chat.channel.as_deref(),
        };
        self.check_length(&chat.text)?;
        self.check_room_to_trace(chat.trace)?;
        if !self.hear_as_npc(chat)? && self.is_worth_hearing(&envelope)? {
            self.content
                .language
                .understand(&chat.text, &mut self.utterance);
            self.hear(&envelope, &chat.text, Stimulus::Typed, chat.trace);
        }
        self.count_action(&chat.from);
        Ok(())
    }

    pub(super) fn hear_quick_chat(&mut self, chat: &QuickChat) -> Result<(), EventError> {
        let envelope = Envelope {
            from: &chat.from,
            to: chat.to.as_deref(),
            heard_by: chat.heard_by.as_deref(),
            channel: chat.channel.as_deref(),
        };
        let text = self.shown_text(chat)?;
        self.check_room_to_trace(chat.trace)?;
        if self.is_worth_hearing(&envelope)? {
            let language = &self.content.language;
            language.lexicon.read(&text, &mut self.utterance);
            match self.content.phrase_intents.get(&chat.phrase) {
                Some(intent) => self.utterance.settle(intent),
                None => language.classify(&mut self.utterance),
            }
            self.hear(&envelope, &text, Stimulus::Phrase(chat.phrase), chat.trace);
        }
        Ok(())
    }

    pub(super) fn witness(&mut self, event: &GameEvent) -> Result<(), EventError> {
        let heard_by = event.heard_by.as_deref();
        let envelope = Envelope {
            from: &event.actor,
            to: None,
            heard_by,
            channel: None,
        };
        self.react(&envelope, &event.event, &event.args)
    }

    pub(super) fn apologise(&mut self, mut failure: ActionFailed) -> Result<(), EventError> {
        failure
            .args
            .insert("action".into(), Fact::Text(failure.action));
        let to = Some(failure.from.as_str());
        let channel = failure.channel.as_deref();
        let envelope = Envelope {
            from: &failure.to,
            to,
            heard_by: None,
            channel,
        };
        self.react(&envelope, ACTION_FAILED, &failure.args)
    }

    fn react(
        &mut self,
        envelope: &Envelope,
        event: &str,
        args: &BTreeMap<String, Fact>,
    ) -> Result<(), EventError> {
        let event = slug(event);
        let trigger = format_smolstr!("event:{event}");
        if self.is_worth_hearing(envelope)? && self.content.triggers.contains_key(&trigger) {
            let entities = &self.content.book.entities;
            let tag = |(key, value): (&String, &Fact)| match value {
                Fact::Text(name) => Some(Tag::unspoken(key, entities.find(key, name)?.id())),
                Fact::Integer(number) if key == NUMBER => {
                    Some(Tag::unspoken(NUMBER, &number.to_string()))
                }
                _ => None,
            };
            self.utterance.tokens.clear();
            self.utterance.tags = args.iter().filter_map(tag).collect();
            self.utterance.settle(&event);
            self.hear(
                envelope,
                "",
                Stimulus::Event {
                    trigger: &trigger,
                    args,
                },
                false,
            );
        }
        Ok(())
    }

    /// Refuses unknown actors. Bots never answer bots.
    fn is_worth_hearing(&self, envelope: &Envelope) -> Result<bool, EventError> {
        let speaker = self.world.roster.require(envelope.from)?;
        envelope
            .to
            .map(|id| self.world.roster.require(id))
            .transpose()?;
        Ok(!speaker.is_bot())
    }

    fn check_length(&self, text: &str) -> Result<(), EventError> {
        let limit = self.world.settings.max_chat_length;
        if text.len() > limit && text.chars().nth(limit).is_some() {
            let message = format!(
                "the line has {} characters, and max_chat_length is {limit}",
                text.chars().count()
            );
            return Err(EventError::new(ErrorCode::TooLong, message));
        }
        Ok(())
    }

    /// A player's phrase as others see it, as far as we know the player's numbers.
    pub fn shown_text(&self, chat: &QuickChat) -> Result<String, EventError> {
        let book = &self.content.book;
        let speaker = self.world.roster.require(&chat.from)?;
        let Some(phrase) = book.get(chat.phrase) else {
            let message = format!(
                "the book has no phrase {}; import the game's own, or send `text` too",
                chat.phrase
            );
            let text = chat
                .text
                .as_ref()
                .ok_or_else(|| EventError::new(ErrorCode::UnknownPhrase, message))?;
            return self.check_length(text).map(|()| text.clone());
        };
        let invalid = |error| {
            EventError::new(
                ErrorCode::Invalid,
                format!("data for phrase {}: {error}", chat.phrase),
            )
        };
        let mut values = phrase
            .decode(&chat.data, Direction::ToServer)
            .map_err(invalid)?;
        for (value, slot) in values.iter_mut().zip(phrase.slots()) {
            *value = value.or_else(|| Filler { book, speaker }.own_value(slot));
        }
        Ok(book.render(phrase, &values))
    }

    /// Acts on what is now in `self.utterance`.
    fn hear(&mut self, envelope: &Envelope, text: &str, stimulus: Stimulus, is_traced: bool) {
        let cue = self.pick_bot(envelope, text, stimulus);
        let intent = self.utterance.intent(self.world.settings.threshold);
        if !matches!(stimulus, Stimulus::Event { .. }) {
            self.stats.count_message(intent);
        }
        let mut trace = is_traced.then(|| self.start_trace(envelope.from, text));
        let reason = cue
            .and_then(|cue| self.answer(cue, trace.as_mut()))
            .unwrap_or_else(|reason| reason);
        if let Some(trace) = trace {
            self.world.traces.push(Output::Trace(Box::new(Trace {
                reason: reason.into(),
                ..trace
            })));
        }
    }
}
