//! The messages between a host and the engine. The Rust API, `botchat replay` and the network
//! protocol all carry these types.

mod actor;
mod error;
mod event;
mod json;
mod limits;
mod line;
mod model;
mod moves;
mod npc;
mod output;
pub(crate) mod settings;
mod trace;

pub use actor::{ActorUpdate, Changes, Fact, Tile};
pub use error::{ErrorCode, EventError};
pub use event::{Ack, ActionEnded, ActionFailed, ActorId, Event, GameEvent, Host, Tick};
pub(crate) use limits::{MAX_MAP_ENTRIES, MAX_MARKED_BYTES, MAX_PRICE, check_name};
pub use line::{Chat, QuickChat, Speak};
pub use model::{BriefMessage, BriefRole, TracedModel};
pub use moves::Moves;
pub use npc::{
    Grant, Interact, MenuOption, Milestone, MilestoneKind, NpcLine, NpcUpdate, ResetCase, Verb,
};
pub use output::{Action, Alert, AlertKind, EncodedPhrase, Output, Refusal, Say, Unanswered};
pub use trace::{Rival, Trace, TracedCandidate, TracedEntity, TracedReply, Weighted};
