//! What a bot does with a line: reads it in its conversation, draws a reply, and later says it.

mod answering;
mod context;
mod draw;
mod meaning;
mod reply;
mod saying;
mod wording;

use std::sync::Arc;

use ahash::AHashMap;
use smol_str::SmolStr;

pub(crate) use answering::Bots;
pub use context::Context;
pub use reply::Reply;
pub(crate) use reply::{ActionTemplate, Kind};
pub(crate) use saying::say;

use crate::rules::Condition;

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
