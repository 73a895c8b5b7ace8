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

mod addressing;
mod check;
mod content;
mod conversation;
mod engine;
mod entities;
mod memory;
pub mod message;
mod normaliser;
mod npc;
mod ordered;
mod outbox;
mod pack;
mod persona;
pub mod quick_chat;
mod replies;
mod roster;
mod settings;
mod tagger;

mod text;
mod understanding;

pub use check::CheckReport;
pub use content::{Content, ContentBuilder};
pub use conversation::{Conversation, Turn};
pub use engine::{Engine, SnapshotError, Stats};
pub use entities::Entity;
pub use memory::PlayerMemory;
pub use message::{ActorUpdate, Chat, Event, EventError, Fact, Host, Output, Tick, Tile};
pub use pack::{Fault, Faults, Pack, Severity};
pub use persona::{Persona, Style};
pub use replies::{Addressed, Context, Date, Reply};
pub use roster::Actor;
pub use settings::{Settings, SettingsError, Speech};
pub use tagger::Tag;
pub use understanding::Utterance;

/// What the other botchat crates need. Like everything hidden from these docs, it may change in any release.
#[doc(hidden)]
pub mod tooling {
    pub use crate::content::{Corpus, TaggedWord};
    pub use crate::pack::read_text;
    pub use crate::text::{slug, suggestion, with_suggestion};
    pub use crate::understanding::Labelled;
}

/// Runs the Rust examples in the README and the docs.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/embedding.md")]
struct DocExamples;
