//! The entries of `*.npcs.toml`, as written. The engine runs them as they are.

use std::collections::BTreeMap;
use std::ops::Deref;

use hashlink::LinkedHashMap;
use serde::Deserialize;
use smol_str::SmolStr;
use toml::Spanned;

use super::files::{Text, Texts};
use crate::message::{Fact, Tile};
use crate::text::slug;

/// The id of a flag, clue, item, topic, node, case or character, whatever its case and spacing.
#[derive(Debug, Deserialize, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(from = "Text")]
pub(crate) struct Id(pub SmolStr);

impl From<Text> for Id {
    fn from(text: Text) -> Self {
        Self(slug(&text.0))
    }
}

impl Deref for Id {
    type Target = SmolStr;

    fn deref(&self) -> &SmolStr {
        &self.0
    }
}

impl std::borrow::Borrow<SmolStr> for Id {
    fn borrow(&self) -> &SmolStr {
        &self.0
    }
}

pub(crate) type Reward = BTreeMap<String, Fact>;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct HostGrants {
    pub flags: Vec<Id>,
    pub clues: Vec<Id>,
    pub items: Vec<Id>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Room {
    pub tile: Option<Tile>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NpcEntry {
    pub name: Option<String>,
    pub description: Option<String>,
    pub keywords: Texts,
    pub room: Option<SmolStr>,
    pub tile: Option<Tile>,
    pub creature: bool,
    pub dialogue: Dialogue,
    pub movement: Option<Spanned<Movement>>,
    pub accepts_item: Option<Id>,
    pub gives_item: Option<Id>,
    pub accept_message: Option<String>,
    pub sets_flag: Option<Id>,
    pub once: bool,
    pub case: Option<Id>,
    pub voice: Option<String>,
    pub nodes: LinkedHashMap<Id, Spanned<Node>>,
    pub enabled: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Dialogue {
    pub greeting: Option<String>,
    pub default: Option<String>,
    pub sets_flag: Option<Id>,
    pub topics: LinkedHashMap<Id, Spanned<Topic>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Topic {
    #[serde(default)]
    pub keywords: Texts,
    pub text: String,
    pub sets_flag: Option<Id>,
    pub requires_flag: Option<Id>,
    pub requires_item: Option<Id>,
    pub locked_text: Option<String>,
    #[serde(default)]
    pub leads_to: Vec<Id>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Movement {
    pub r#type: MovementType,
    #[serde(default)]
    pub schedule: Vec<Step>,
    pub trigger_flag: Option<Id>,
    pub destination: Option<SmolStr>,
    pub depart_msg: Option<String>,
    pub arrive_msg: Option<String>,
}

#[derive(Deserialize, PartialEq, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MovementType {
    Patrol,
    Triggered,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    pub room: SmolStr,
    pub duration: u32,
    #[serde(default)]
    pub blocked_while_player_in: Vec<SmolStr>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Node {
    pub description: String,
    pub text: String,
    pub options: Vec<Spanned<Question>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Question {
    pub text: String,
    #[serde(default)]
    pub phrases: Texts,
    pub next: Option<Id>,
    pub reveals: Option<Id>,
    #[serde(default)]
    pub requires: Vec<Id>,
    pub level: Option<u32>,
    pub reward: Option<Reward>,
    pub farewell: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Case {
    pub clues_needed: Option<usize>,
    pub reward: Option<Reward>,
    pub solved_text: Option<String>,
    pub failed_text: Option<String>,
    pub clues: LinkedHashMap<Id, Spanned<Clue>>,
    pub characters: LinkedHashMap<Id, Spanned<Character>>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Clue {
    pub name: Option<String>,
    pub points_at: Option<Id>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Character {
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    pub traits: Texts,
    pub relationship: Option<String>,
    pub alibi: Option<String>,
    pub role: CharacterRole,
    pub npc: Option<Id>,
    pub portrait: Option<String>,
}

#[derive(Deserialize, Default, PartialEq, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CharacterRole {
    #[default]
    Suspect,
    Murderer,
    Victim,
    QuestGiver,
}
