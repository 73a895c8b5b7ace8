//! What the packs say about each intent and theme.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::feeling::Feeling;

// The intents that the engine itself acts on.
pub(crate) const UNKNOWN: &str = "unknown";
pub(crate) const ANNOYED: &str = "annoyed";
pub(crate) const OTHER: &str = "other";
pub(crate) const GREET: &str = "greet";
pub(crate) const AFFIRM: &str = "affirm";
pub(crate) const DENY: &str = "deny";
pub(crate) const FOLLOW_UP: &str = "follow_up";
pub(crate) const INSULT: &str = "insult";
pub(crate) const NOT_YOU: &str = "not_you";
pub(crate) const TRADE_ITEM: &str = "trade_item";
pub(crate) const ASK_PRICE: &str = "ask_price";
pub(crate) const ASK_FOR_ITEM: &str = "ask_for_item";
/// The catalogue names a theme with this in front, as a trigger does.
pub(crate) const THEME_PREFIX: &str = "theme:";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Intent {
    /// A bot that is not being spoken to would not answer this intent.
    pub closed: bool,
    pub rude: bool,
    pub repeatable: bool,
    pub aside: bool,
    /// The intent's examples are compared with a line word by word, as the questions of an answer file are.
    pub strict: bool,
    pub about: Vec<SmolStr>,
    pub follow_ups: Vec<SmolStr>,
    /// The intents that the player is likely to say next, once the bot has answered this one.
    pub expects: Vec<SmolStr>,
    /// The intent that a line has instead when a negation comes before the words of this one.
    pub negated: Option<SmolStr>,
    /// The words in which a bot reminds the player that they said this intent.
    pub gist: Option<SmolStr>,
    /// What such a line does, for an owner who is choosing among intents.
    pub description: Option<SmolStr>,
    /// Its first example that has no placeholder.
    pub sample: Option<SmolStr>,
    /// The line finds fault with what the bot has just said.
    pub complaint: bool,
    /// A line with this intent may be grave, so its examples do not teach the screen what is harmless.
    pub sombre: bool,
    /// The intent's replies suit even a harmful line, so the screen lets it through.
    pub guarded: bool,
    /// The first pack, which is for any game, lacks the intent. So it is about one game in particular.
    pub is_of_the_game: bool,
    /// The intent covers so much that a narrower meaning gives a better reply.
    pub broad: bool,
    /// The line is meant for the bot that last did something for the player, as thanks are.
    pub earned: bool,
    /// The line is meant for the bot that is on the player's errand, whoever else the player is talking with.
    pub ends_errand: bool,
    /// In a group, several bots may answer it.
    pub chorus: bool,
    /// The actions that such a line asks for. If it names nobody, a bot that takes one answers it.
    pub calls_for: Vec<SmolStr>,
    /// The line only makes sense after the bot has said something.
    pub reactive: bool,
    /// For a theme, the intent that its lines are reported as.
    pub parent: Option<SmolStr>,
    /// The feeling that the examples teach the screen.
    pub feeling: Feeling,
    /// The share of its lines that are questions.
    pub question_share: Option<f32>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Intents(pub HashMap<SmolStr, Intent, ahash::RandomState>);

impl Intents {
    /// Returns the named intent. One that no pack has is treated as `closed`, with nothing else set.
    pub fn get(&self, name: &str) -> &Intent {
        static MISSING: LazyLock<Intent> = LazyLock::new(|| Intent {
            closed: true,
            ..Intent::default()
        });
        self.0.get(name).unwrap_or(&MISSING)
    }

    /// The intent that a meaning is reported as: its own, or for a theme the one that it falls under.
    pub fn reported<'a>(&'a self, name: &'a str) -> &'a str {
        match name.strip_prefix(THEME_PREFIX) {
            Some(_) => self.get(name).parent.as_deref().unwrap_or(OTHER),
            None => name,
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(SmolStr::as_str).chain([UNKNOWN, ANNOYED])
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name) || [UNKNOWN, ANNOYED].contains(&name)
    }
}

/// Whether a bot could act on the intent, which is so for all but `unknown` and `other`.
pub(crate) fn is_specific(intent: &str) -> bool {
    intent != UNKNOWN && intent != OTHER
}
