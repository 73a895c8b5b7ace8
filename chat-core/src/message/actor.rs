//! What a host tells the engine about a bot or a player.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

/// A position. Coordinates may be fractional; y grows to the north.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tile {
    /// West to east.
    pub x: f32,
    /// South to north.
    pub y: f32,
    /// The floor. Chat does not carry between planes.
    #[serde(default)]
    pub plane: i32,
}

impl Tile {
    /// A position on plane 0.
    pub fn new(x: f32, y: f32) -> Self {
        Self { x, y, plane: 0 }
    }

    /// The same position on another plane.
    pub fn on_plane(self, plane: i32) -> Self {
        Self { plane, ..self }
    }

    /// The larger of the distances along the two axes, whatever the planes.
    pub fn distance(self, other: Self) -> f32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

/// A value that rules can test and replies can show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a boolean, a number, a text or a list of texts"
)]
#[non_exhaustive]
pub enum Fact {
    /// Yes or no.
    Flag(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Number(f64),
    /// A text, often an entity's id.
    Text(String),
    /// Several texts.
    List(Vec<String>),
}

impl From<bool> for Fact {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<i64> for Fact {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl From<&str> for Fact {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// Changes to a map. `None` leaves it alone and `Some(None)` empties it; otherwise each entry sets
/// its key, or removes it if the value is `None`.
pub type Changes<T> = Option<Option<BTreeMap<String, Option<T>>>>;

/// Adds an actor, or changes the fields that it carries. In each field `None` changes nothing, and
/// `Some(None)`, which is `null` in JSON, removes the value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ActorUpdate {
    /// A stable account id. A bot's persona follows from it.
    pub id: String,
    /// The name that players see; the id unless set.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub name: Option<Option<String>>,
    /// Where the actor stands.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub tile: Option<Option<Tile>>,
    /// The room that the actor is in.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub room: Option<Option<String>>,
    /// Base levels as displayed, by a skill's id or alias.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub levels: Changes<u32>,
    /// The combat level as displayed.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub combat_level: Option<Option<u32>>,
    /// How many of each item the actor carries.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub items: Changes<u32>,
    /// What the actor is doing, such as a `skill` and a `product`. A new `skill` clears the other keys.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub activity: Changes<String>,
    /// Whatever else rules test or phrases need.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub facts: Changes<Fact>,
    /// Overrides single traits of a bot's persona.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub persona: Changes<f32>,
    /// Replaces the list of ids that the actor ignores.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub ignores: Option<Option<Vec<String>>>,
    /// Narrows the host's actions for this bot.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub actions: Option<Option<Vec<String>>>,
    /// Narrows the places that this bot can lead to.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub places: Option<Option<Vec<String>>>,
    /// Replaces the list of channels that the actor is in, such as its guild's.
    #[serde(
        default,
        deserialize_with = "present",
        skip_serializing_if = "Option::is_none"
    )]
    pub channels: Option<Option<Vec<String>>>,
}

/// Tells a `null` field from an absent one.
fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl ActorUpdate {
    /// An update that changes nothing yet.
    pub fn new(id: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            ..Self::default()
        }
    }

    /// The new position, if that is all that it changes, as most updates are.
    pub(crate) fn as_step(&self) -> Option<Tile> {
        match self {
            Self {
                id: _,
                tile,
                name: None,
                room: None,
                levels: None,
                combat_level: None,
                items: None,
                activity: None,
                facts: None,
                persona: None,
                ignores: None,
                actions: None,
                places: None,
                channels: None,
            } => (*tile)?,
            _ => None,
        }
    }

    /// Sets the name.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self {
            name: Some(Some(name.into())),
            ..self
        }
    }

    /// Sets the position.
    pub fn tile(self, tile: Tile) -> Self {
        Self {
            tile: Some(Some(tile)),
            ..self
        }
    }

    /// Sets the room.
    pub fn room(self, room: impl Into<String>) -> Self {
        Self {
            room: Some(Some(room.into())),
            ..self
        }
    }

    /// Sets the channels that the actor is in.
    pub fn channels(self, channels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            channels: Some(Some(channels.into_iter().map(Into::into).collect())),
            ..self
        }
    }

    /// Sets the combat level.
    pub fn combat_level(self, level: u32) -> Self {
        Self {
            combat_level: Some(Some(level)),
            ..self
        }
    }

    /// Sets one skill's level.
    pub fn level(self, skill: &str, level: u32) -> Self {
        Self {
            levels: set(self.levels, skill, level),
            ..self
        }
    }

    /// Sets how many of one item the actor carries.
    pub fn item(self, item: &str, count: u32) -> Self {
        Self {
            items: set(self.items, item, count),
            ..self
        }
    }

    /// Sets one key of the activity.
    pub fn activity(self, key: &str, value: impl Into<String>) -> Self {
        Self {
            activity: set(self.activity, key, value.into()),
            ..self
        }
    }

    /// Sets one fact.
    pub fn fact(self, key: &str, value: impl Into<Fact>) -> Self {
        Self {
            facts: set(self.facts, key, value.into()),
            ..self
        }
    }

    /// Overrides one trait of the persona.
    pub fn persona(self, name: &str, value: f32) -> Self {
        Self {
            persona: set(self.persona, name, value),
            ..self
        }
    }
}

fn set<T>(changes: Changes<T>, key: &str, value: T) -> Changes<T> {
    let mut map = changes.flatten().unwrap_or_default();
    map.insert(key.into(), Some(value));
    Some(Some(map))
}
