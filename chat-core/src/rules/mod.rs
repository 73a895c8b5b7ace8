//! Values, conditions and templates: the one small language in which packs write for bots and NPCs.

mod alternatives;
mod bargain;
mod condition;
mod filling;
mod knowledge;
mod lookup;
mod path;
mod prices;
mod situation;
mod talk;
mod tastes;
mod template;
mod traits;
mod value;

pub(crate) use alternatives::{Alternative, Alternatives};
pub(crate) use bargain::{Bargain, Outcome};
pub(crate) use condition::{Condition, StoryTest};
pub(crate) use filling::Filler;
pub(crate) use knowledge::{Knowledge, Row, Table};
pub(crate) use path::{Scope, Store, Vocabulary};
pub(crate) use prices::PRICE;
pub use situation::Addressed;
pub(crate) use situation::{Exchange, Reference, Situation};
pub(crate) use template::Template;
pub(crate) use traits::{TraitOption, Traits};
pub(crate) use value::Value;
