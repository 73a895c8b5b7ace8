//! What a bot does with a line: reads it in its conversation, draws a reply, and later says it.

mod answering;
mod chatter;
mod committing;
mod context;
mod draw;
mod errands;
mod impressions;
mod inference;
mod model;
mod own_things;
mod reaction;
mod reading;
mod repertoire;
mod reply;
mod saying;
mod sources;
mod speaking;
mod thinking;
mod trade;
mod triggers;
mod unanswered;
mod wording;

pub(crate) use chatter::{Addressee, Script, ScriptLine, Scripts, Subject, perform};
pub(crate) use committing::Grasp;
pub use committing::SURE_CONFIDENCE;
pub use context::Context;
pub(crate) use errands::{arrivals, end_pointless_errands};
pub use model::request_about;
pub(crate) use model::{Brief, BriefPart, Checks, List, has_contact_details, trace_of_timeout};
pub(crate) use repertoire::Bots;
pub use reply::Reply;
pub(crate) use reply::{ActionTemplate, Kind};
pub(crate) use saying::say;
pub(crate) use speaking::speak;
pub(crate) use triggers::{
    EVERY_LINE, Handler, Note, Responders, Rule, Triggers, rejoinder_trigger,
};
