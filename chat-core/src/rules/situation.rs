//! All that a condition or a template can see.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use smol_str::SmolStr;

use super::{Bargain, Knowledge, Traits};
use crate::language::entities::Entities;
use crate::language::{Language, Utterance};
use crate::message::Fact;
use crate::quick_chat::PhraseBook;
use crate::world::WorldState;
use crate::world::conversation::Conversation;
use crate::world::errands;
use crate::world::outbox::IGNORE;
use crate::world::persona::Persona;
use crate::world::progress::Progress;
use crate::world::roster::Actor;
use crate::world::venue::Forum;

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

/// The parts of the content in which things are looked up.
#[derive(Clone, Copy)]
pub(crate) struct Reference<'a> {
    pub language: &'a Language,
    pub book: &'a PhraseBook,
    /// The intent of each phrase that a `quick_chat` pattern covers.
    pub phrase_intents: &'a AHashMap<u16, SmolStr>,
    pub knowledge: &'a Knowledge,
    pub traits: &'a Traits,
}

#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub reference: Reference<'a>,
    pub world: &'a WorldState,
    pub speaker: &'a Actor,
    /// `progress` and `world_flags` are passed separately from `world`, so that an NPC's line sees the
    /// changes that the NPC has just made.
    pub progress: &'a Progress,
    pub world_flags: &'a BTreeSet<SmolStr>,
    pub channel: Option<&'a str>,
    /// What to say in place of a player's name that is unsafe to say. If this is `None`, such a name is a
    /// missing value.
    pub stranger: Option<&'a str>,
    /// The bot and the line that it is answering, or `None` when an NPC answers.
    pub exchange: Option<&'a Exchange<'a>>,
}

/// One bot, and the line that it is answering.
pub(crate) struct Exchange<'a> {
    pub bot: &'a Actor,
    /// The bot's persona, adjusted for this player and this conversation.
    pub persona: Persona,
    pub addressed: Addressed,
    pub conversation: &'a Conversation,
    /// Where the reply will be heard, which decides what the bot may recall.
    pub forum: &'a Forum,
    pub utterance: &'a Utterance,
    pub intent: &'a str,
    pub phrase: Option<u16>,
    pub event: Option<&'a BTreeMap<String, Fact>>,
    pub bargain: Option<&'a Bargain>,
    /// One random number for the whole message, so that `chance` is the same in every rule.
    pub roll: u32,
}

impl<'a> Reference<'a> {
    pub fn entities(self) -> &'a Entities {
        &self.language.lexicon.entities
    }
}

impl<'a> Situation<'a> {
    pub fn new(reference: Reference<'a>, world: &'a WorldState, speaker: &'a Actor) -> Self {
        let long_term = &world.memory.long_term;
        Self {
            reference,
            world,
            speaker,
            progress: long_term.progress(&speaker.id),
            world_flags: long_term.world_flags(),
            channel: None,
            stranger: None,
            exchange: None,
        }
    }

    /// Whether the bot may ask for an action.
    pub fn can(&self, action: &str) -> bool {
        let is_declared = |exchange: &Exchange| self.world.host.allow(exchange.bot, action);
        action == IGNORE
            || (self.exchange.is_some_and(is_declared)
                && !self.is_taken(action, errands::lasts(action)))
    }

    /// Whether an action would take the bot away from another player.
    pub fn is_taken(&self, action: &str, is_errand: bool) -> bool {
        let memory = &self.world.memory;
        self.exchange.is_some_and(|exchange| {
            memory.is_taken(&exchange.bot.id, &self.speaker.id, action, is_errand)
        })
    }
}

impl Exchange<'_> {
    /// Returns a number from 0 to 1, made from the high bits of `roll`. The low bits pick knowledge rows.
    pub fn chance(&self) -> f32 {
        (self.roll >> 8) as f32 / (1 << 24) as f32
    }
}
