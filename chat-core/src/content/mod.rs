//! Compiles and checks packs into an immutable value that worlds share.

mod answers;
mod brief;
mod builder;
mod compile;
mod corpus;
mod data_set;
mod digest;
mod entities;
mod entity_tables;
mod everyday_names;
mod intents;
mod knowledge;
pub(crate) mod lessons;
mod manner;
mod model_cache;
mod npcs;
mod patterns;
mod phrase_checks;
mod phrases;
mod question_words;
mod recalls;
mod rules;
pub(crate) mod scenes;
mod schemas;
mod sources;
mod table_knowledge;
mod traits;
mod words;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ahash::AHashMap;
pub use builder::ContentBuilder;
pub use corpus::{Corpus, TaggedWord};
pub use schemas::file_schemas;
use smol_str::SmolStr;

use crate::bots::{Bots, Brief, Scripts, Triggers};
use crate::language::entities::Entity;
use crate::language::{Language, Utterance};
use crate::message::settings::Settings;
use crate::message::{Event, Tile, Weighted};
use crate::npcs::Npcs;
use crate::npcs::script::Script;
use crate::pack::{Fault, Faults, Pack};
use crate::quick_chat::PhraseBook;
use crate::rules::{Knowledge, Outcome, Reference, Traits};
use crate::world::outbox::EMOTE;
use crate::world::trades::OFFER;

/// Checked packs, with their trained model. Build it once, and share it between engines.
pub struct Content {
    pub(crate) language: Language,
    pub(crate) book: PhraseBook,
    /// The intent of each phrase that a `quick_chat` pattern covers.
    pub(crate) phrase_intents: AHashMap<u16, SmolStr>,
    pub(crate) knowledge: Knowledge,
    pub(crate) traits: Traits,
    pub(crate) triggers: Triggers,
    chatter: Scripts,
    brief: Brief,
    pub(crate) scenes: scenes::Scenes,
    pub(crate) script: Script,
    intent_names: Vec<String>,
    example_count: usize,
    model_file: Option<PathBuf>,
    settings: Settings,
    warnings: Vec<Fault>,
}

impl Content {
    /// Starts with no packs.
    pub fn builder() -> ContentBuilder {
        ContentBuilder::default()
    }

    /// Starts with the built-in packs `base` and `runescape`.
    pub fn builtin() -> Result<ContentBuilder, Faults> {
        Ok(Self::builder()
            .pack(Pack::builtin("base")?)
            .pack(Pack::builtin("runescape")?))
    }

    /// Normalises, tags and classifies a line, into an utterance that can be reused.
    pub fn understand(&self, text: &str, utterance: &mut Utterance) {
        let language = &self.language;
        language.understand(utterance, |reading| language.read(text, reading));
    }

    /// The three likeliest intents of an utterance, with their confidences.
    pub fn likely_intents(&self, utterance: &Utterance) -> Vec<Weighted> {
        self.language.explain(utterance).0
    }

    /// The intent that a `quick_chat` pattern gives a phrase.
    pub fn phrase_intent(&self, phrase: u16) -> Option<&str> {
        self.phrase_intents.get(&phrase).map(SmolStr::as_str)
    }

    /// The Quick Chat phrases.
    pub fn phrase_book(&self) -> &PhraseBook {
        &self.book
    }

    /// Every entity of a type, by id.
    pub fn entities(&self, kind: &str) -> &[Entity] {
        self.book
            .entities
            .kind(kind)
            .map_or(&[], |kind| &kind.entities)
    }

    /// The entity of a type with this id, name or alias.
    pub fn entity(&self, kind: &str, name: &str) -> Option<&Entity> {
        self.book.entities.find(kind, name)
    }

    /// The intents that have examples, sorted.
    pub fn intents(&self) -> &[String] {
        &self.intent_names
    }

    /// The actions that the packs' rules may ask a host for.
    pub fn actions(&self) -> BTreeSet<&str> {
        let rules = self
            .triggers
            .values()
            .flat_map(|responders| &responders.rules);
        let mut actions = BTreeSet::new();
        for reply in rules
            .flat_map(|rule| &rule.replies)
            .chain(self.chatter.replies())
        {
            actions.extend(
                reply
                    .request
                    .as_ref()
                    .map(|request| request.action.as_str()),
            );
            actions.extend(reply.emote.as_ref().map(|_| EMOTE));
        }
        let can_trade = self.triggers.contains_key(&Outcome::Agreed.trigger());
        actions.extend(can_trade.then_some(OFFER));
        actions
    }

    /// How many examples the model learnt from.
    pub fn example_count(&self) -> usize {
        self.example_count
    }

    /// The events that set up a scene from a `*.conversations.toml` file.
    pub fn scene(&self, name: &str) -> Option<&[Event]> {
        self.scenes
            .events
            .get(&crate::text::slug(name))
            .map(Vec::as_slice)
    }

    /// An NPC's dialogue as a Mermaid diagram.
    pub fn dialogue_graph(&self, npc: &str) -> Option<String> {
        let name = self.scripted_npcs().matcher().words(npc);
        self.script
            .npc(npc)
            .or_else(|| {
                self.script
                    .npcs
                    .iter()
                    .find(|npc| npc.names.spoken.contains(&name))
            })
            .map(|npc| npc.graph())
    }

    /// The id and name of every scripted NPC.
    pub fn npcs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.script
            .npcs
            .iter()
            .map(|npc| (npc.id.as_str(), npc.name.as_str()))
    }

    /// Where a room of the `*.npcs.toml` files is on the map.
    pub fn room_tile(&self, room: &str) -> Option<Tile> {
        self.script.room_tiles.get(room).copied()
    }

    /// Where the model is cached, unless there is no cache or it could not be written.
    pub fn model_file(&self) -> Option<&Path> {
        self.model_file.as_deref()
    }

    /// The default settings, as the packs' `[settings]` change them.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The item that holds an actor's money.
    pub fn money_item(&self) -> &str {
        &self.language.lexicon.terms.money.item
    }

    /// The faults that did not stop it from loading.
    pub fn warnings(&self) -> &[Fault] {
        &self.warnings
    }

    pub(crate) fn reference(&self) -> Reference<'_> {
        Reference {
            language: &self.language,
            book: &self.book,
            phrase_intents: &self.phrase_intents,
            knowledge: &self.knowledge,
            traits: &self.traits,
        }
    }

    pub(crate) fn bots(&self) -> Bots<'_> {
        Bots {
            reference: self.reference(),
            triggers: &self.triggers,
            scripts: &self.chatter,
            brief: &self.brief,
        }
    }

    pub(crate) fn scripted_npcs(&self) -> Npcs<'_> {
        Npcs {
            script: &self.script,
            reference: self.reference(),
        }
    }
}

impl std::fmt::Debug for Content {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Content")
            .field("intents", &self.intents())
            .finish_non_exhaustive()
    }
}
