//! Chooses what a bot says: rules and handlers offer weighted replies, and one is drawn.

mod calendar;
mod condition;
mod context;
mod draw;
mod knowledge;
mod lookup;
mod path;
mod reply;
mod template;
mod value;

use std::sync::Arc;

use ahash::AHashMap;
pub use calendar::Date;
pub(crate) use condition::Condition;
pub(crate) use context::{Abilities, Situation};
pub use context::{Addressed, Context};
pub(crate) use draw::{Chosen, Draw, Outcome, Voice};
pub(crate) use knowledge::{Knowledge, Row, Table};
pub(crate) use path::Vocabulary;
pub use reply::Reply;
pub(crate) use reply::{Deed, Kind, Request};
use smol_str::SmolStr;
pub(crate) use template::Template;

/// The action that the engine carries out itself, declared or not.
pub(crate) const IGNORE: &str = "ignore";

pub(crate) type Handler = Arc<dyn Fn(&mut Context) + Send + Sync>;

pub(crate) struct Rule {
    pub conditions: Vec<Condition>,
    pub replies: Vec<Reply>,
}

/// Everything that answers one trigger.
#[derive(Default)]
pub(crate) struct Responders {
    pub rules: Vec<Arc<Rule>>,
    pub handlers: Vec<Handler>,
}

/// By trigger: an intent, `yes:NAME`, `no:NAME`, `event:NAME` or `phrase:ID`.
pub(crate) type Triggers = AHashMap<SmolStr, Responders>;
