//! The entries of `*.npcs.toml`, as written.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;

use hashlink::LinkedHashMap;
use serde::{Deserialize, Deserializer, de};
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

/// One id, or a list of them.
#[derive(Deserialize, Default)]
#[serde(from = "Texts")]
pub(crate) struct Ids(Vec<Id>);

impl From<Texts> for Ids {
    fn from(texts: Texts) -> Self {
        Self(texts.0.iter().map(|text| Id(slug(text))).collect())
    }
}

impl Deref for Ids {
    type Target = [Id];

    fn deref(&self) -> &[Id] {
        &self.0
    }
}

/// A text, or a list of them with conditions. It is empty where the pack has none.
#[derive(Default)]
pub(crate) struct NpcText(pub Vec<ConditionalText>);

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { when = [\"flags.met\"], text = \"You again.\" }"
)]
pub(crate) struct ConditionalText {
    #[serde(default)]
    pub when: Vec<Spanned<String>>,
    pub text: String,
}

impl<'de> Deserialize<'de> for NpcText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for NpcText {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a text, or a list of tables with `when` and `text`")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        Ok(Self(vec![ConditionalText {
            when: Vec::new(),
            text: text.into(),
        }]))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Self)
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
    pub description: NpcText,
    pub keywords: Texts,
    pub room: Option<SmolStr>,
    pub tile: Option<Tile>,
    pub also_in: Vec<SmolStr>,
    pub creature: bool,
    pub talk_text: NpcText,
    pub dialogue: Dialogue,
    pub movement: Option<Spanned<Movement>>,
    pub accepts_item: Option<Id>,
    pub accepts_when: Vec<Spanned<String>>,
    pub gives_item: Option<Id>,
    pub accept_message: NpcText,
    pub refuse_message: NpcText,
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
    pub greeting: NpcText,
    pub default: NpcText,
    pub sets_flag: Option<Id>,
    pub topics: LinkedHashMap<Id, Spanned<Topic>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Topic {
    #[serde(default)]
    pub keywords: Texts,
    pub text: NpcText,
    #[serde(default)]
    pub when: Vec<Spanned<String>>,
    pub sets_flag: Option<Id>,
    pub requires_flag: Option<Id>,
    pub requires_item: Option<Id>,
    #[serde(default)]
    pub locked_text: NpcText,
    #[serde(default)]
    pub leads_to: Ids,
    pub opened_by: Option<Id>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Movement {
    pub r#type: MovementType,
    #[serde(default)]
    pub schedule: Vec<Step>,
    pub trigger_flag: Option<Id>,
    pub destination: Option<SmolStr>,
    #[serde(default)]
    pub depart_msg: NpcText,
    #[serde(default)]
    pub arrive_msg: NpcText,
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
    pub description: NpcText,
    pub text: NpcText,
    pub options: Vec<Spanned<Question>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Question {
    pub id: Option<Id>,
    /// The texts that the question had before it was given an id.
    #[serde(default)]
    pub was: Texts,
    pub text: String,
    #[serde(default)]
    pub phrases: Texts,
    pub next: Option<Id>,
    pub reveals: Option<Id>,
    #[serde(default)]
    pub requires: Vec<Id>,
    pub level: Option<u32>,
    #[serde(default)]
    pub when: Vec<Spanned<String>>,
    pub reward: Option<Reward>,
    pub farewell: Option<bool>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Case {
    pub clues_needed: Option<usize>,
    pub reward: Option<Reward>,
    pub solved_text: NpcText,
    pub failed_text: NpcText,
    pub retry: bool,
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
    pub description: NpcText,
    pub traits: Texts,
    pub relationship: NpcText,
    pub alibi: NpcText,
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
