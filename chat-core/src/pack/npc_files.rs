//! The entries of `*.npcs.toml`, as written.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU32;
use std::ops::Deref;

use hashlink::LinkedHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use smol_str::SmolStr;
use toml::Spanned;

use super::files::{Either, Text, Texts};
use crate::message::{Fact, Tile};
use crate::text::slug;

/// The id of a flag, clue, item, topic, node, case or character, whatever its case and spacing.
#[derive(Debug, Deserialize, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, JsonSchema)]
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
#[derive(Deserialize, Default, JsonSchema)]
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
#[derive(Default, JsonSchema)]
#[schemars(with = "Either<String, Vec<ConditionalText>>")]
pub(crate) struct NpcText(pub Vec<ConditionalText>);

#[derive(Deserialize, JsonSchema)]
#[serde(
    deny_unknown_fields,
    expecting = "a table such as { when = [\"flags.met\"], text = \"You again.\" }"
)]
pub(crate) struct ConditionalText {
    /// Conditions, which must all hold.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub when: Vec<Spanned<String>>,
    /// The text, perhaps with {values}.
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

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct HostGrants {
    /// Flags that the game sets.
    pub flags: Vec<Id>,
    /// Clues that the game hands out.
    pub clues: Vec<Id>,
    /// Items that no entities file has.
    pub items: Vec<Id>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Room {
    /// Where NPCs in it stand.
    pub tile: Option<Tile>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct NpcEntry {
    /// The name that players see.
    pub name: Option<String>,
    /// Shown by examine.
    pub description: NpcText,
    /// Other names.
    pub keywords: Texts,
    /// The room that it starts in.
    pub room: Option<SmolStr>,
    /// Where it stands.
    pub tile: Option<Tile>,
    /// Further rooms that it is in.
    pub also_in: Vec<SmolStr>,
    /// It moves and can be examined, but does not talk.
    pub creature: bool,
    /// What happens when a player talks to a creature.
    pub talk_text: NpcText,
    /// Its greeting and topics.
    pub dialogue: Dialogue,
    /// How it moves between rooms.
    #[schemars(with = "Option<Movement>")]
    pub movement: Option<Spanned<Movement>>,
    /// The item that it takes in a trade.
    pub accepts_item: Option<Id>,
    /// How many of that item it takes. The default is 1.
    pub accepts_count: Option<NonZeroU32>,
    /// Conditions that must hold for the trade.
    #[schemars(with = "Vec<String>")]
    pub accepts_when: Vec<Spanned<String>>,
    /// The item that it gives back.
    pub gives_item: Option<Id>,
    /// Said on a trade.
    pub accept_message: NpcText,
    /// Said when it is given the item, but does not trade.
    pub refuse_message: NpcText,
    /// Set on a trade.
    pub sets_flag: Option<Id>,
    /// Each player can trade only once.
    pub once: bool,
    /// The case that it belongs to.
    pub case: Option<Id>,
    /// The voice for lines with no voice tag.
    pub voice: Option<String>,
    /// An interview tree, by id. It opens at start.
    #[schemars(with = "BTreeMap<String, Node>")]
    pub nodes: LinkedHashMap<Id, Spanned<Node>>,
    /// False switches it off.
    pub enabled: Option<bool>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Dialogue {
    /// Said when greeted.
    pub greeting: NpcText,
    /// Said when no topic fits.
    pub default: NpcText,
    /// Set when a player talks to it.
    pub sets_flag: Option<Id>,
    /// What it can be asked about, by id.
    #[schemars(with = "BTreeMap<String, Topic>")]
    pub topics: LinkedHashMap<Id, Spanned<Topic>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Topic {
    /// Words that ask for it, besides its id.
    #[serde(default)]
    pub keywords: Texts,
    /// The answer.
    pub text: NpcText,
    /// Conditions, which must all hold.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub when: Vec<Spanned<String>>,
    /// Set when it is heard.
    pub sets_flag: Option<Id>,
    /// Locked without this flag.
    pub requires_flag: Option<Id>,
    /// Locked without this item, which is not taken.
    pub requires_item: Option<Id>,
    /// Said while it is locked.
    #[serde(default)]
    pub locked_text: NpcText,
    /// Topics that are locked until this one is heard.
    #[serde(default)]
    pub leads_to: Ids,
    /// A flag that opens it, as a topic that leads to it would.
    pub opened_by: Option<Id>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Movement {
    /// A repeating schedule, or one move on a flag.
    pub r#type: MovementType,
    /// A patrol's steps.
    #[serde(default)]
    pub schedule: Vec<Step>,
    /// The flag that starts a triggered move.
    pub trigger_flag: Option<Id>,
    /// The room that a triggered move ends in.
    pub destination: Option<SmolStr>,
    /// Shown in the room that it leaves.
    #[serde(default)]
    pub depart_msg: NpcText,
    /// Shown in the room that it enters.
    #[serde(default)]
    pub arrive_msg: NpcText,
}

#[derive(Deserialize, PartialEq, Clone, Copy, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MovementType {
    Patrol,
    Triggered,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Step {
    /// Where it stays.
    pub room: SmolStr,
    /// For how many turns.
    pub duration: u32,
    /// It does not enter while a player is in these rooms.
    #[serde(default)]
    pub blocked_while_player_in: Vec<SmolStr>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Node {
    /// Narration for this node.
    pub description: NpcText,
    /// What the NPC says.
    pub text: NpcText,
    /// What the player can say next.
    #[schemars(with = "Vec<Question>")]
    pub options: Vec<Spanned<Question>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Question {
    /// What its reward is recorded under, however it is reworded.
    pub id: Option<Id>,
    /// The texts that the question had before it was given an id.
    #[serde(default)]
    pub was: Texts,
    /// What the player says.
    pub text: String,
    /// Other ways to say it.
    #[serde(default)]
    pub phrases: Texts,
    /// The node that answers. Without one, the interview ends.
    pub next: Option<Id>,
    /// A clue that choosing it gives.
    pub reveals: Option<Id>,
    /// Clues needed to see it.
    #[serde(default)]
    pub requires: Vec<Id>,
    /// The level needed to see it.
    pub level: Option<u32>,
    /// Conditions, which must all hold.
    #[serde(default)]
    #[schemars(with = "Vec<String>")]
    pub when: Vec<Spanned<String>>,
    /// Sent to the host, once for each player.
    pub reward: Option<Reward>,
    /// Ends the interview after its answer.
    pub farewell: Option<bool>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Case {
    /// Clues needed to accuse; 3 unless set.
    pub clues_needed: Option<usize>,
    /// Sent to the host when it is solved.
    pub reward: Option<Reward>,
    /// Said on a right accusation.
    pub solved_text: NpcText,
    /// Said on a wrong accusation.
    pub failed_text: NpcText,
    /// After a wrong accusation, the player may start the case again.
    pub retry: bool,
    /// Its clues, by id.
    #[schemars(with = "BTreeMap<String, Clue>")]
    pub clues: LinkedHashMap<Id, Spanned<Clue>>,
    /// Its characters, by id.
    #[schemars(with = "BTreeMap<String, Character>")]
    pub characters: LinkedHashMap<Id, Spanned<Character>>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Clue {
    /// The name that players see.
    pub name: Option<String>,
    /// The character that it implicates.
    pub points_at: Option<Id>,
}

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Character {
    /// The name that players see.
    pub name: String,
    /// Such as "The Butler".
    pub title: Option<String>,
    /// Shown by examine.
    pub description: NpcText,
    /// Adjectives for its reactions when confronted.
    pub traits: Texts,
    /// Shown by examine.
    pub relationship: NpcText,
    /// The answer to "where were you".
    pub alibi: NpcText,
    /// suspect unless set. The culprit is the murderer.
    pub role: CharacterRole,
    /// The NPC that plays it.
    pub npc: Option<Id>,
    /// Sent with the list of suspects.
    pub portrait: Option<String>,
}

#[derive(Deserialize, Default, PartialEq, Clone, Copy, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CharacterRole {
    #[default]
    Suspect,
    Murderer,
    Victim,
    QuestGiver,
}
