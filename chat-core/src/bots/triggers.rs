//! The rules and handlers that answer each kind of line.

use std::sync::Arc;

use ahash::AHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::{Context, Reply};
use crate::rules::{Condition, Template};

/// The trigger of rules that are tried on every line, after the rules for the line's feeling.
pub(crate) const EVERY_LINE: &str = "*";

pub(crate) type Handler = Arc<dyn Fn(&mut Context) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Rule {
    pub conditions: Vec<Condition>,
    pub replies: Vec<Reply>,
    /// `notes` and `regard` take effect whenever the conditions hold, whichever reply is drawn.
    pub notes: Vec<Note>,
    pub regard: i8,
    /// A pack that is not built in has had a hand in the rule.
    pub is_owners: bool,
}

/// Something to remember of the player.
pub(crate) struct Note {
    pub name: SmolStr,
    pub value: Template,
}

/// Everything that answers one trigger.
#[derive(Default)]
pub(crate) struct Responders {
    pub rules: Vec<Arc<Rule>>,
    pub handlers: Vec<Handler>,
    /// Some of the rules or handlers are the owner's rather than built in, so no built-in theme may answer in
    /// their place.
    pub has_owners: bool,
}

/// The responders of each trigger. A trigger is an intent, `yes:NAME`, `no:NAME`, `event:NAME`, `phrase:ID`,
/// `form:NAME`, `feeling:NAME`, `trade:OUTCOME`, `theme:NAME`, `*`, or a result of `rejoinder_trigger`.
pub(crate) type Triggers = AHashMap<SmolStr, Responders>;

/// Returns the trigger of a rejoinder, which answers the player's response to a bot's line. `key` is the
/// intent or the form of that response.
pub(crate) fn rejoinder_trigger(set: &str, key: &str) -> SmolStr {
    format_smolstr!("after:{set}:{key}")
}
