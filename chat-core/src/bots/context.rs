//! What a Rust handler can see and do.

use std::panic::Location;

use super::{Kind, Reply};
use crate::language::Utterance;
use crate::language::entities::Entity;
use crate::message::Fact;
use crate::rules::{Addressed, Exchange, Scope, Situation, Template};
use crate::world::calendar::Date;
use crate::world::conversation::Conversation;
use crate::world::persona::Persona;
use crate::world::roster::Actor;

/// What a Rust handler gets: the facts of one message, and the means to offer replies to it.
pub struct Context<'a> {
    pub(super) situation: Situation<'a>,
    pub(super) exchange: &'a Exchange<'a>,
    pub(super) replies: Vec<Reply>,
}

impl<'a> Context<'a> {
    /// Offers a Quick Chat phrase, by its text or id.
    #[track_caller]
    pub fn say(&mut self, phrase: impl ToString) -> &mut Reply {
        self.offer(Kind::Phrase(Template::literal(phrase.to_string())))
    }

    /// Offers a typed line. Never put the player's own words in it.
    #[track_caller]
    pub fn r#type(&mut self, text: impl Into<String>) -> &mut Reply {
        self.offer(Kind::Typed(Template::literal(text)))
    }

    /// Offers to say nothing.
    #[track_caller]
    pub fn silence(&mut self) -> &mut Reply {
        self.offer(Kind::Silence)
    }

    /// The entity of this type in the message, or else the conversation's topic.
    pub fn slot(&self, kind: &str) -> Option<&'a Entity> {
        self.situation.entity(Scope::SaidOrTopic, kind)
    }

    /// The bot that answers, with its levels, activity and facts.
    pub fn bot(&self) -> &'a Actor {
        self.exchange.bot
    }

    /// The player.
    pub fn speaker(&self) -> &'a Actor {
        self.situation.speaker
    }

    /// The bot's character.
    pub fn persona(&self) -> &'a Persona {
        &self.exchange.bot.persona
    }

    /// The message.
    pub fn utterance(&self) -> &'a Utterance {
        self.exchange.utterance
    }

    /// What the message means, after follow-ups and annoyance.
    pub fn intent(&self) -> &'a str {
        self.exchange.intent
    }

    /// The conversation before this message.
    pub fn conversation(&self) -> &'a Conversation {
        self.exchange.conversation
    }

    /// Why this bot answers.
    pub fn addressed(&self) -> Addressed {
        self.exchange.addressed
    }

    /// The date, once the host has sent one.
    pub fn date(&self) -> Option<Date> {
        self.situation.world.date
    }

    /// An argument of the game event that is being answered.
    pub fn event(&self, key: &str) -> Option<&'a Fact> {
        self.exchange.event?.get(key)
    }

    /// A seeded random number from 0 to 1, the same for every rule and handler on this message.
    pub fn chance(&self) -> f32 {
        self.exchange.chance()
    }

    #[track_caller]
    fn offer(&mut self, kind: Kind) -> &mut Reply {
        self.replies
            .push_mut(Reply::new(kind, Location::caller().into()))
    }
}
