//! What the packs say about each intent.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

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

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Intent {
    /// A stranger would not answer it.
    pub closed: bool,
    pub rude: bool,
    pub repeatable: bool,
    pub aside: bool,
    /// Its examples are compared with a line word by word, as those of an answer are.
    pub strict: bool,
    pub about: Vec<SmolStr>,
    pub follow_ups: Vec<SmolStr>,
    /// What the player is likely to say once the bot has answered it.
    pub expects: Vec<SmolStr>,
    /// What a line means that has a negation before it.
    pub negated: Option<SmolStr>,
    /// How a bot tells the player that they said it.
    pub gist: Option<SmolStr>,
    /// However sure the model is of it, the line may be grave.
    pub sombre: bool,
    /// It covers so much that a sure theme gives a better reply.
    pub broad: bool,
    /// It is for whoever last did something, as thanks are.
    pub earned: bool,
    /// It is for the bot on the player's errand, whoever else the player is talking with.
    pub ends_errand: bool,
    /// In a group, several bots may answer it.
    pub chorus: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Intents(pub HashMap<SmolStr, Intent, ahash::RandomState>);

impl Intents {
    /// An intent that no pack has is one that a stranger would not answer.
    pub fn get(&self, name: &str) -> &Intent {
        static MISSING: Intent = Intent {
            closed: true,
            rude: false,
            repeatable: false,
            aside: false,
            strict: false,
            about: Vec::new(),
            follow_ups: Vec::new(),
            expects: Vec::new(),
            negated: None,
            gist: None,
            sombre: false,
            broad: false,
            earned: false,
            ends_errand: false,
            chorus: false,
        };
        self.0.get(name).unwrap_or(&MISSING)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(SmolStr::as_str).chain([UNKNOWN, ANNOYED])
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name) || [UNKNOWN, ANNOYED].contains(&name)
    }
}

/// Whether it is anything that a bot could act on.
pub(crate) fn is_specific(intent: &str) -> bool {
    intent != UNKNOWN && intent != OTHER
}
