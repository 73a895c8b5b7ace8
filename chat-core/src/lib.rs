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
mod testing;
mod text;
mod understanding;

pub use content::{Content, ContentBuilder, Corpus, TaggedWord};
pub use conversation::{Conversation, Turn};
pub use engine::{Engine, SnapshotError, Stats};
pub use entities::Entity;
pub use memory::PlayerMemory;
pub use message::{ActorUpdate, Chat, Event, EventError, Fact, Host, Output, Tick, Tile};
pub use pack::{Fault, Faults, Pack, Severity, read_text};
pub use persona::{Persona, Style};
pub use replies::{Addressed, Context, Date, Reply};
pub use roster::Actor;
pub use settings::{Settings, SettingsError, Speech};
pub use tagger::Tag;
pub use testing::{TestResults, run_conversation_tests};
pub use text::suggestion;
pub use understanding::{Labelled, Utterance};

/// Runs the Rust examples in the README and the docs.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!("../../docs/embedding.md")]
struct DocExamples;
