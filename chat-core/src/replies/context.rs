//! What rules and handlers can see.

use std::collections::BTreeMap;
use std::panic::Location;

use serde::{Deserialize, Serialize};

use super::path::Scope;
use super::{Date, IGNORE, Kind, Knowledge, Reply, Template};
use crate::conversation::Conversation;
use crate::entities::Entity;
use crate::message::Fact;
use crate::persona::Persona;
use crate::quick_chat::PhraseBook;
use crate::roster::Actor;
use crate::settings::Settings;
use crate::understanding::{Lexicon, Utterance};

/// Why this bot is the one to answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Addressed {
    /// The player named it, or the host set `to`.
    ByName,
    /// It was already talking with the player.
    AsPartner,
    /// It is close, and joins in.
    Nearby,
}

/// What the host has declared that it can do.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Abilities {
    pub actions: Vec<String>,
    pub places: Option<Vec<String>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub book: &'a PhraseBook,
    pub knowledge: &'a Knowledge,
    pub lexicon: &'a Lexicon,
    pub settings: &'a Settings,
    pub host: &'a Abilities,
    pub date: Option<Date>,
    pub bot: &'a Actor,
    pub speaker: &'a Actor,
    pub addressed: Addressed,
    pub conversation: &'a Conversation,
    pub utterance: &'a Utterance,
    pub intent: &'a str,
    pub phrase: Option<u16>,
    pub channel: Option<&'a str>,
    pub event: Option<&'a BTreeMap<String, Fact>>,
    /// One random number for the whole message, so that every rule sees the same luck.
    pub roll: u32,
}

impl Abilities {
    pub fn allow(&self, bot: &Actor, action: &str) -> bool {
        let lists = |actions: &Vec<String>| actions.iter().any(|declared| declared == action);
        lists(&self.actions) && bot.actions.as_ref().is_none_or(lists)
    }
}

impl Situation<'_> {
    /// From the roll's high bits; its low bits pick knowledge rows.
    pub(super) fn chance(&self) -> f32 {
        (self.roll >> 8) as f32 / (1 << 24) as f32
    }

    pub(super) fn can(&self, action: &str) -> bool {
        action == IGNORE || self.host.allow(self.bot, action)
    }

    pub(super) fn can_reach(&self, place: &String) -> bool {
        [&self.host.places, &self.bot.places]
            .into_iter()
            .flatten()
            .all(|places| places.contains(place))
    }
}

/// What a Rust handler gets: the facts of one message, and the means to offer replies to it.
pub struct Context<'a> {
    pub(super) situation: Situation<'a>,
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
        self.situation.bot
    }

    /// The player.
    pub fn speaker(&self) -> &'a Actor {
        self.situation.speaker
    }

    /// The bot's character.
    pub fn persona(&self) -> &'a Persona {
        &self.situation.bot.persona
    }

    /// The message.
    pub fn utterance(&self) -> &'a Utterance {
        self.situation.utterance
    }

    /// What the message means, after follow-ups and annoyance.
    pub fn intent(&self) -> &'a str {
        self.situation.intent
    }

    /// What was said before it.
    pub fn conversation(&self) -> &'a Conversation {
        self.situation.conversation
    }

    /// Why this bot answers.
    pub fn addressed(&self) -> Addressed {
        self.situation.addressed
    }

    /// The date, once the host has sent one.
    pub fn date(&self) -> Option<Date> {
        self.situation.date
    }

    /// An argument of the game event that is being answered.
    pub fn event(&self, key: &str) -> Option<&'a Fact> {
        self.situation.event?.get(key)
    }

    /// A seeded random number from 0 to 1, the same for every rule and handler on this message.
    pub fn chance(&self) -> f32 {
        self.situation.chance()
    }

    #[track_caller]
    fn offer(&mut self, kind: Kind) -> &mut Reply {
        self.replies
            .push_mut(Reply::new(kind, Location::caller().into()))
    }
}
