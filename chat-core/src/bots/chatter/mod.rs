//! Bots that speak first. `prompting` decides when they speak, `casting` picks the script and the bots,
//! `composing` works out the lines, and `performing` says them.

mod casting;
mod composing;
mod occasion;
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
    /// The scripts that can start at any quiet moment.
    pub idle: Vec<Script>,
    /// The scripts that start when something happens to a bot, keyed by the event's name.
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
    /// The script's lines. There is at least one.
    pub lines: Arc<[ScriptLine]>,
}

/// A thing that a script is about.
#[derive(Clone)]
pub(crate) struct Subject {
    pub kind: SmolStr,
    /// The template that names the entity, or `None` if any entity of the type will do.
    pub value: Option<Template>,
}

pub(crate) struct ScriptLine {
    /// The number of the role that says the line. Roles are numbered in order of first appearance.
    pub role: usize,
    /// Whom the line is said to. `None` means the role that spoke last.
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
