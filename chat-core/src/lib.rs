//! Lets a game's bots chat like players.
//!
//! Build [`Content`] from packs, give it to an [`Engine`], pass the engine [`Event`]s, and call
//! [`Engine::tick`] once a game tick. The engine has no threads, sockets or clock.
//!
//! ```
//! use botchat_core::{ActorUpdate, Chat, Content, Engine, Event, Output};
//!
//! let mut engine = Engine::new(Content::builtin()?.build()?.into(), 1);
//! engine.handle(Event::Bot(ActorUpdate::new("b1").name("Iron Ivy").level("mining", 45)))?;
//! engine.handle(Event::Player(ActorUpdate::new("p1").name("Wren")))?;
//! engine.handle(Chat::new("p1", "ivy whats ur minnig lvl?"))?;
//!
//! let outputs: Vec<_> = (0..3).flat_map(|_| engine.tick()).collect();
//! assert!(matches!(&outputs[..], [Output::Say(say)] if say.text == "My Mining level is 45."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each of these modules uses only those above it.
mod ordered;
mod text;

mod strays;

pub mod message;

mod pack;

mod language;

pub mod quick_chat;

mod world;

mod rules;

mod routing;

mod bots;

mod npcs;

mod content;

mod engine;

mod check;

pub use bots::{Context, Reply};
pub use check::CheckReport;
pub use content::{Content, ContentBuilder};
pub use engine::{Engine, SnapshotError, Stats};
pub use language::Utterance;
pub use language::entities::Entity;
pub use language::tagger::Tag;
pub use message::settings::{LlmMode, Markup, Settings, SettingsError, Speech};
pub use message::{ActorUpdate, Chat, Event, EventError, Fact, Host, Moves, Output, Tick, Tile};
pub use pack::{Fault, Faults, Pack, Severity};
pub use rules::Addressed;
pub use world::calendar::Date;
pub use world::conversation::{Conversation, PastTurn};
pub use world::long_term::PlayerMemory;
pub use world::persona::{Persona, Style};
pub use world::roster::Actor;

/// What the other botchat crates need. Like everything hidden from these docs, it may change in any release.
#[doc(hidden)]
pub mod tooling {
    pub use crate::bots::{SURE_CONFIDENCE, request_about};
    pub use crate::content::lessons::{ANSWERS_FILE, IntentSummary, LESSONS_FILE};
    pub use crate::content::{Corpus, TaggedWord, file_schemas};
    pub use crate::engine::{Heard, HeardLine, Verdict};
    pub use crate::language::Labelled;
    pub use crate::pack::{fingerprint, read_text};
    pub use crate::routing::PLAYER_MARK;
    pub use crate::strays::{first_stray, unknown};
    pub use crate::text::{slug, suggestion};
}

/// Runs the Rust examples in the README and the docs.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/embedding.md")]
struct DocExamples;
