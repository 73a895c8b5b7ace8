//! Turns what players say and do into a cue for one bot.

use std::collections::BTreeMap;

use smol_str::format_smolstr;

use super::Engine;
use super::answering::{Cue, Stimulus};
use crate::addressing::Audience;
use crate::entities::NUMBER;
use crate::message::{
    ActionFailed, Chat, ErrorCode, EventError, Fact, GameEvent, Output, QuickChat, Trace, TracedEntity,
};
use crate::outbox::Venue;
use crate::quick_chat::{Direction, Filler};
use crate::replies::Addressed;
use crate::roster::Actor;
use crate::tagger::Tag;
use crate::text::slug;
use crate::understanding::intent::NOT_YOU;

const ACTION_FAILED: &str = "action_failed";
const MAX_TRACES_PER_TICK: usize = 1000;

/// Who says a thing, and who to.
struct Envelope<'a> {
    from: &'a str,
    to: Option<&'a str>,
    heard_by: Option<&'a [String]>,
    channel: Option<&'a str>,
    is_traced: bool,
}

impl Engine {
    pub(super) fn hear_chat(&mut self, chat: &Chat) -> Result<(), EventError> {
        let (to, heard_by, channel) = (chat.to.as_deref(), chat.heard_by.as_deref(), chat.channel.as_deref());
        let envelope = Envelope { from: &chat.from, to, heard_by, channel, is_traced: chat.trace };
        self.check_length(&chat.text)?;
        self.check_room_to_trace(&envelope)?;
        if !self.hear_as_npc(chat)? && self.is_worth_hearing(&envelope)? {
            self.content.language.understand(&chat.text, &mut self.utterance);
            self.hear(&envelope, &chat.text, Stimulus::Typed);
        }
        self.count_action(&chat.from);
        Ok(())
    }

    /// Whether the line calls a bot or another player by name.
    pub(super) fn names_an_actor(&mut self, chat: &Chat) -> bool {
        let super::World { roster, memory, settings, tick, .. } = &self.world;
        let Some(speaker) = roster.get(&chat.from) else { return false };
        let mut audience = Audience {
            roster,
            memory,
            settings,
            tick: *tick,
            speaker,
            buffers: &mut self.buffers,
            is_listed: false,
        };
        audience.limit_to(chat.heard_by.as_deref(), None);
        self.content.language.understand(&chat.text, &mut self.utterance);
        audience.named(&chat.text, &self.content.language, &mut self.utterance).is_some()
    }

    pub(super) fn hear_quick_chat(&mut self, chat: &QuickChat) -> Result<(), EventError> {
        let (to, heard_by, channel) = (chat.to.as_deref(), chat.heard_by.as_deref(), chat.channel.as_deref());
        let envelope = Envelope { from: &chat.from, to, heard_by, channel, is_traced: chat.trace };
        let text = self.shown_text(chat)?;
        self.check_room_to_trace(&envelope)?;
        if self.is_worth_hearing(&envelope)? {
            let language = &self.content.language;
            language.lexicon.read(&text, &mut self.utterance);
            match self.content.phrase_intents.get(&chat.phrase) {
                Some(intent) => self.utterance.settle(intent),
                None => language.classify(&mut self.utterance),
            }
            self.hear(&envelope, &text, Stimulus::Phrase(chat.phrase));
        }
        Ok(())
    }

    pub(super) fn witness(&mut self, event: &GameEvent) -> Result<(), EventError> {
        let heard_by = event.heard_by.as_deref();
        let envelope = Envelope { from: &event.actor, to: None, heard_by, channel: None, is_traced: false };
        self.react(&envelope, &event.event, &event.args)
    }

    pub(super) fn apologise(&mut self, mut failure: ActionFailed) -> Result<(), EventError> {
        failure.args.insert("action".into(), Fact::Text(failure.action));
        let (to, channel) = (Some(failure.from.as_str()), failure.channel.as_deref());
        let envelope = Envelope { from: &failure.to, to, heard_by: None, channel, is_traced: false };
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
                Fact::Integer(number) if key == NUMBER => Some(Tag::unspoken(NUMBER, &number.to_string())),
                _ => None,
            };
            self.utterance.tokens.clear();
            self.utterance.tags = args.iter().filter_map(tag).collect();
            self.utterance.settle(&event);
            self.hear(envelope, "", Stimulus::Event { trigger: &trigger, args });
        }
        Ok(())
    }

    /// Refuses unknown actors. Bots never answer bots.
    fn is_worth_hearing(&self, envelope: &Envelope) -> Result<bool, EventError> {
        let speaker = self.world.roster.require(envelope.from)?;
        envelope.to.map(|id| self.world.roster.require(id)).transpose()?;
        Ok(!speaker.is_bot())
    }

    fn check_room_to_trace(&self, envelope: &Envelope) -> Result<(), EventError> {
        if envelope.is_traced && self.world.traces.len() >= MAX_TRACES_PER_TICK {
            return Err(EventError::new(
                ErrorCode::Limit,
                format!("at most {MAX_TRACES_PER_TICK} lines a tick can be traced"),
            ));
        }
        Ok(())
    }

    fn check_length(&self, text: &str) -> Result<(), EventError> {
        let limit = self.world.settings.max_chat_length;
        if text.len() > limit && text.chars().nth(limit).is_some() {
            let message =
                format!("the line has {} characters, and max_chat_length is {limit}", text.chars().count());
            return Err(EventError::new(ErrorCode::TooLong, message));
        }
        Ok(())
    }

    /// A player's phrase as others see it, as far as we know the player's numbers.
    pub fn shown_text(&self, chat: &QuickChat) -> Result<String, EventError> {
        let (book, speaker) = (&self.content.book, self.world.roster.require(&chat.from)?);
        let Some(phrase) = book.get(chat.phrase) else {
            let message =
                format!("the book has no phrase {}; import the game's own, or send `text` too", chat.phrase);
            let text =
                chat.text.as_ref().ok_or_else(|| EventError::new(ErrorCode::UnknownPhrase, message))?;
            return self.check_length(text).map(|()| text.clone());
        };
        let invalid =
            |error| EventError::new(ErrorCode::Invalid, format!("data for phrase {}: {error}", chat.phrase));
        let mut values = phrase.decode(&chat.data, Direction::ToServer).map_err(invalid)?;
        for (value, slot) in values.iter_mut().zip(phrase.slots()) {
            *value = value.or_else(|| Filler { book, speaker }.own_value(slot));
        }
        Ok(book.render(phrase, &values))
    }

    /// Acts on what is now in `self.utterance`.
    fn hear(&mut self, envelope: &Envelope, text: &str, stimulus: Stimulus) {
        let cue = self.pick_bot(envelope, text, stimulus);
        let intent = self.utterance.intent(self.world.settings.threshold);
        if !matches!(stimulus, Stimulus::Event { .. }) {
            self.stats.count_message(intent);
        }
        let mut trace = envelope.is_traced.then(|| self.start_trace(envelope, text));
        let reason = cue.and_then(|cue| self.answer(cue, trace.as_mut())).unwrap_or_else(|reason| reason);
        self.world
            .traces
            .extend(trace.map(|trace| Output::Trace(Box::new(Trace { reason: reason.into(), ..trace }))));
    }

    fn pick_bot<'a>(
        &mut self,
        envelope: &Envelope<'a>,
        text: &str,
        stimulus: Stimulus<'a>,
    ) -> Result<Cue<'a>, &'static str> {
        let super::World { roster, memory, settings, outbox, random, tick, .. } = &mut self.world;
        let speaker = roster.get(envelope.from).filter(|_| !settings.muted).ok_or("bots are muted")?;
        let to = envelope.to.and_then(|id| roster.get(id));
        let mut audience = Audience {
            roster,
            memory,
            settings,
            tick: *tick,
            speaker,
            buffers: &mut self.buffers,
            is_listed: false,
        };
        audience.limit_to(envelope.heard_by, envelope.to);
        let named = match stimulus {
            Stimulus::Typed => audience.named(text, &self.content.language, &mut self.utterance),
            _ => None,
        };
        let venue = Venue::of(speaker, envelope.heard_by.is_some() || to.is_some());
        // In "not you, I meant Ivy", the name is not that of the bot being told.
        let is_redirect = to.is_none() && self.utterance.intent(settings.threshold) == NOT_YOU;
        let named =
            named.map(|actor| audience.partner(&self.utterance).filter(|_| is_redirect).unwrap_or(actor));
        let addressed = match to.or(named) {
            Some(actor) => Some(audience.addressed(actor)?),
            None => audience.partner(&self.utterance).map(|bot| (bot, Addressed::AsPartner)),
        };
        if addressed.is_none() {
            stimulus.invites_strangers(&self.utterance, &self.content, settings)?;
        }
        let is_free = |bot: &Actor| outbox.free_at(&bot.id, *tick, settings).is_some();
        let (bot, addressed) = addressed.map_or_else(|| audience.volunteer(random, is_free), Ok)?;
        outbox.listen(&venue, *tick, settings, &mut self.hubbub);
        // Half of an area's lines are kept for players who address a bot.
        if addressed == Addressed::Nearby && self.hubbub.line_count * 2 >= settings.area_lines_per_minute {
            return Err("no bot was addressed, and bots have said enough around here");
        }
        let (bot, player) = ((bot.id.clone(), bot.visit), (speaker.id.clone(), speaker.visit));
        Ok(Cue { bot, player, addressed, stimulus, venue, channel: envelope.channel })
    }

    fn start_trace(&self, envelope: &Envelope, text: &str) -> Trace {
        let utterance = &self.utterance;
        let (top_intents, tagged) = self.content.language.explain(utterance);
        let entity = |tag: &Tag| TracedEntity { kind: tag.kind().into(), id: tag.id().into() };
        Trace {
            from: envelope.from.into(),
            text: text.into(),
            tokens: utterance.tokens().map(String::from).collect(),
            entities: utterance.entities().iter().map(entity).collect(),
            intent: utterance.intent(self.world.settings.threshold).into(),
            top_intents,
            tagged,
            ..Trace::default()
        }
    }
}
