//! One bot or player, as the host last described it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::language::entities::{Entities, ITEM, LOCATION, SKILL};
use crate::message::{ActorUpdate, Changes, ErrorCode, EventError, Fact, MAX_MAP_ENTRIES, Tile};
use crate::text::{have_same_slug, slug};
use crate::world::persona::Persona;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Bot,
    Player,
}

/// One stay of one actor, from joining to leaving.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(SmolStr, u64)", into = "(SmolStr, u64)")]
pub(crate) struct Visit {
    pub id: SmolStr,
    pub number: u64,
}

impl From<(SmolStr, u64)> for Visit {
    fn from((id, number): (SmolStr, u64)) -> Self {
        Self { id, number }
    }
}

impl From<Visit> for (SmolStr, u64) {
    fn from(visit: Visit) -> Self {
        (visit.id, visit.number)
    }
}

/// A bot or a player on the roster.
#[derive(Debug, Clone, Serialize, Deserialize)]
// In this order, a step touches one cache line of it.
#[repr(C, align(64))]
pub struct Actor {
    pub(crate) id: SmolStr,
    pub(crate) role: Role,
    pub(crate) tile: Option<Tile>,
    /// Tells this visit from the same account's earlier ones.
    pub(crate) visit: u64,
    pub(crate) name: Option<SmolStr>,
    pub(crate) room: Option<SmolStr>,
    pub(crate) levels: BTreeMap<SmolStr, u32>,
    pub(crate) combat_level: Option<u32>,
    pub(crate) items: BTreeMap<SmolStr, u32>,
    pub(crate) activity: BTreeMap<SmolStr, String>,
    pub(crate) facts: BTreeMap<SmolStr, Fact>,
    pub(crate) persona: Persona,
    /// Missing until the host sends a list; until then the bot's own memory decides.
    pub(crate) ignores: Option<BTreeSet<SmolStr>>,
    pub(crate) actions: Option<Vec<String>>,
    pub(crate) places: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) channels: BTreeSet<SmolStr>,
    /// The last game event that befell it, and the tick.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) last_event: Option<(SmolStr, u64)>,
}

impl Actor {
    /// The account id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name that players see.
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.id)
    }

    /// Whether it is a bot.
    pub fn is_bot(&self) -> bool {
        self.role == Role::Bot
    }

    /// Where it stands.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// The room that it is in.
    pub fn room(&self) -> Option<&str> {
        self.room.as_deref()
    }

    /// Its level in the skill with this id.
    pub fn level(&self, skill: &str) -> Option<u32> {
        self.levels.get(skill).copied()
    }

    /// Its combat level.
    pub fn combat_level(&self) -> Option<u32> {
        self.combat_level
    }

    /// How many it carries of the item with this id.
    pub fn item_count(&self, item: &str) -> u32 {
        self.items.get(item).copied().unwrap_or(0)
    }

    /// Every item's id, and how many it carries.
    pub fn items(&self) -> impl Iterator<Item = (&str, u32)> {
        self.items
            .iter()
            .map(|(item, count)| (item.as_str(), *count))
    }

    /// One key of its activity, such as `skill`.
    pub fn activity(&self, key: &str) -> Option<&str> {
        self.activity.get(key).map(String::as_str)
    }

    /// One of its facts.
    pub fn fact(&self, key: &str) -> Option<&Fact> {
        self.facts.get(key)
    }

    /// The channels that it is in.
    pub fn channels(&self) -> impl Iterator<Item = &str> {
        self.channels.iter().map(SmolStr::as_str)
    }

    /// Its character, if it is a bot.
    pub fn persona(&self) -> &Persona {
        &self.persona
    }

    pub(crate) fn best_skill(&self) -> Option<&SmolStr> {
        Some(self.levels.iter().max_by_key(|(_, level)| **level)?.0)
    }

    pub(crate) fn worst_skill(&self) -> Option<&SmolStr> {
        Some(self.levels.iter().min_by_key(|(_, level)| **level)?.0)
    }

    /// Its items and their counts. The tool in its hand is one, even if the host does not list it.
    pub(crate) fn belongings(&self) -> impl Iterator<Item = (&str, u32)> {
        let tool = self.activity("tool");
        let unlisted = tool.filter(|tool| self.item_count(&slug(tool)) == 0);
        let carried = self.items().filter(|(_, count)| *count > 0);
        carried.chain(unlisted.map(|tool| (tool, 1)))
    }

    /// Whether it carries the thing with this id, or one of its facts names it, as `role` names a role.
    pub(crate) fn has(&self, id: &str) -> bool {
        let names_it = |fact: &Fact| match fact {
            Fact::Text(text) => have_same_slug(text, id),
            Fact::List(texts) => texts.iter().any(|text| have_same_slug(text, id)),
            _ => false,
        };
        self.item_count(id) > 0 || self.facts.values().any(names_it)
    }

    pub(crate) fn this_visit(&self) -> Visit {
        Visit {
            id: self.id.clone(),
            number: self.visit,
        }
    }

    /// Whether it hears a speaker whose host has not listed the hearers.
    pub(crate) fn hears(&self, speaker: &Self, earshot: f32) -> bool {
        match (&speaker.room, speaker.tile) {
            _ if self.room.is_none() && self.tile.is_none() => true,
            (Some(_), _) => self.room == speaker.room,
            (None, Some(there)) => self
                .tile
                .is_some_and(|here| here.plane == there.plane && here.distance(there) <= earshot),
            (None, None) => true,
        }
    }

    pub(super) fn new(id: &str, role: Role, visit: u64) -> Self {
        Self {
            id: id.into(),
            role,
            tile: None,
            visit,
            name: None,
            room: None,
            levels: BTreeMap::new(),
            combat_level: None,
            items: BTreeMap::new(),
            activity: BTreeMap::new(),
            facts: BTreeMap::new(),
            persona: Persona::of(id),
            ignores: None,
            actions: None,
            places: None,
            channels: BTreeSet::new(),
            last_event: None,
        }
    }

    /// Applies the whole update, or on an error none of it.
    pub(super) fn apply(
        &mut self,
        update: ActorUpdate,
        entities: &Entities,
    ) -> Result<(), EventError> {
        has_room("levels", &self.levels, &update.levels)?;
        has_room("items", &self.items, &update.items)?;
        has_room("activity", &self.activity, &update.activity)?;
        has_room("facts", &self.facts, &update.facts)?;
        if let Some(traits) = update.persona {
            let natural = Persona::of(&self.id);
            let mut persona = if traits.is_some() {
                self.persona
            } else {
                natural
            };
            for (name, value) in traits.into_iter().flatten() {
                persona
                    .set(&slug(&name), value, &natural)
                    .map_err(|cause| EventError::new(ErrorCode::Invalid, cause))?;
            }
            self.persona = persona;
        }

        if let Some(Some(activity)) = &update.activity
            && let Some(Some(skill)) = activity.get(SKILL)
            && self.activity(SKILL) != Some(skill)
        {
            self.activity.clear();
        }
        merge(&mut self.levels, update.levels, |skill| {
            entities.id_for(SKILL, skill)
        });
        merge(&mut self.items, update.items, |item| {
            entities.id_for(ITEM, item)
        });
        merge(&mut self.activity, update.activity, slug);
        merge(&mut self.facts, update.facts, slug);
        replace(&mut self.tile, update.tile, |tile| tile);
        replace(&mut self.name, update.name, |name| name.trim().into());
        replace(&mut self.room, update.room, SmolStr::from);
        replace(&mut self.combat_level, update.combat_level, |level| level);
        replace(&mut self.actions, update.actions, |actions| actions);
        replace(&mut self.places, update.places, |places| {
            place_ids(places, entities)
        });
        if let Some(ignores) = update.ignores {
            self.ignores = Some(ignores.into_iter().flatten().map(SmolStr::from).collect());
        }
        if let Some(channels) = update.channels {
            self.channels = channels.into_iter().flatten().map(SmolStr::from).collect();
        }
        Ok(())
    }
}

pub(crate) fn place_ids(places: Vec<String>, entities: &Entities) -> Vec<String> {
    places
        .iter()
        .map(|place| entities.id_for(LOCATION, place).into())
        .collect()
}

fn has_room<T>(
    field: &str,
    map: &BTreeMap<SmolStr, T>,
    changes: &Changes<T>,
) -> Result<(), EventError> {
    let Some(Some(changes)) = changes else {
        return Ok(());
    };
    let added = changes
        .iter()
        .filter(|(key, value)| value.is_some() && !map.contains_key(key.as_str()));
    if map.len() + added.count() > MAX_MAP_ENTRIES {
        let message =
            format!("{field} would have more than the limit of {MAX_MAP_ENTRIES} entries");
        return Err(EventError::new(ErrorCode::Limit, message));
    }
    Ok(())
}

fn merge<T>(
    map: &mut BTreeMap<SmolStr, T>,
    changes: Changes<T>,
    key_for: impl Fn(&str) -> SmolStr,
) {
    match changes {
        None => {}
        Some(None) => map.clear(),
        Some(Some(changes)) => {
            for (key, value) in changes {
                match value {
                    Some(value) => map.insert(key_for(&key), value),
                    None => map.remove(&key_for(&key)),
                };
            }
        }
    }
}

fn replace<T, U>(field: &mut Option<T>, change: Option<Option<U>>, convert: impl FnOnce(U) -> T) {
    if let Some(value) = change {
        *field = value.map(convert);
    }
}
