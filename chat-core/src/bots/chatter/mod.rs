//! Bots that speak first. `prompting` decides when, `casting` who, `composing` what, and `performing` says it.

mod casting;
mod composing;
mod performing;
mod prompting;

use std::sync::Arc;

use ahash::AHashMap;
use smol_str::SmolStr;

use super::{Reply, Responders};
use crate::rules::{Condition, Template};
pub(crate) use performing::perform;

#[derive(Default)]
pub(crate) struct Scripts {
    /// Those that can start at any quiet moment.
    pub idle: Vec<Script>,
    /// By the name of the bot's own event that starts them.
    pub on_event: AHashMap<SmolStr, Vec<Script>>,
}

#[derive(Clone)]
pub(crate) struct Script {
    pub name: SmolStr,
    pub conditions: Arc<[Condition]>,
    pub about: Vec<Subject>,
    pub weight: f32,
    pub priority: i32,
    pub role_count: usize,
    /// Never empty.
    pub lines: Arc<[ScriptLine]>,
}

/// A thing that a script is about.
#[derive(Clone)]
pub(crate) struct Subject {
    pub kind: SmolStr,
    /// Missing if any entity of the type will do.
    pub value: Option<Template>,
}

pub(crate) struct ScriptLine {
    /// Roles are numbered as they first appear.
    pub role: usize,
    /// Missing for the role that spoke last.
    pub to: Option<Addressee>,
    pub name: Option<SmolStr>,
    pub after: Option<SmolStr>,
    pub wordings: Responders,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Addressee {
    Role(usize),
    Player,
}

impl Scripts {
    pub fn iter(&self) -> impl Iterator<Item = &Script> {
        self.idle.iter().chain(self.on_event.values().flatten())
    }

    pub fn replies(&self) -> impl Iterator<Item = &Reply> {
        let lines = self.iter().flat_map(|script| &*script.lines);
        let rules = lines.flat_map(|line| &line.wordings.rules);
        rules.flat_map(|rule| &rule.replies)
    }
}

impl Script {
    fn approaches_player(&self) -> bool {
        self.lines
            .iter()
            .any(|line| line.to == Some(Addressee::Player))
    }
}
