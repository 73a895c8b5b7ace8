//! The things that players can name.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, format_smolstr};

use crate::message::{Fact, Tile};
use crate::text::slug;

/// The entity types that messages and Quick Chat slots refer to. Packs declare and fill them.
pub(crate) const SKILL: &str = "skill";
pub(crate) const ITEM: &str = "item";
pub(crate) const LOCATION: &str = "location";
pub(crate) const FIRST_NAME: &str = "first_name";
pub(crate) const NUMBER: &str = "number";
pub(crate) const NUMBER_PLACEHOLDER: &str = "{number}";

/// A skill, a place, an item or anything else that a pack names.
#[derive(Debug, Clone, Default)]
pub struct Entity {
    pub(crate) id: SmolStr,
    pub(crate) name: SmolStr,
    pub(crate) aka: Vec<SmolStr>,
    /// Words that stand for this entity only in a line that asks about its type and names no entity of the
    /// type.
    pub(crate) hints: Vec<SmolStr>,
    pub(crate) game_id: Option<u32>,
    /// The game's numbers for the same thing in another form, such as a banknote.
    pub(crate) copy_ids: Vec<u32>,
    pub(crate) is_untagged: bool,
    /// Only a table names it, so nobody may have asked whether its names are everyday words.
    pub(crate) is_unvetted: bool,
    /// Those of its names that are not tagged for that reason.
    pub(crate) everyday_names: Vec<SmolStr>,
    pub(crate) tile: Option<Tile>,
    pub(crate) facts: BTreeMap<SmolStr, Fact>,
    /// The last pack that mentions the entity. When names clash, the later pack wins.
    pub(crate) pack: usize,
    /// The first pack that mentions the entity. When names clash within one imported pack, an entity that was
    /// known before the import wins.
    pub(crate) first_pack: usize,
}

impl Entity {
    /// Its id, such as `iron_ore`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its name as shown, such as "Iron ore".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The game's own number for it.
    pub fn game_id(&self) -> Option<u32> {
        self.game_id
    }

    /// Where it is, if it is a place.
    pub fn tile(&self) -> Option<Tile> {
        self.tile
    }

    /// One of the `facts` that its pack gives it.
    pub fn fact(&self, key: &str) -> Option<&Fact> {
        self.facts.get(key)
    }

    pub(crate) fn is_everyday(&self, name: &str) -> bool {
        self.everyday_names.iter().any(|it| it == name)
    }

    /// Returns everything that the entity is called: its name, its id, then its aliases.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name, &self.id]
            .into_iter()
            .chain(&self.aka)
            .map(SmolStr::as_str)
    }
}

/// All entities of one type.
pub(crate) struct Kind {
    pub name: SmolStr,
    /// What the model sees in place of an entity of this type, such as `{skill}`.
    pub placeholder: SmolStr,
    pub typos: bool,
    pub entities: Vec<Entity>,
    by_name: AHashMap<SmolStr, usize>,
    by_game_id: AHashMap<u32, usize>,
}

impl Kind {
    pub fn new(name: SmolStr, typos: bool, entities: Vec<Entity>) -> Self {
        let ids = entities
            .iter()
            .enumerate()
            .map(|(index, entity)| (entity.id.clone(), index));
        let mut by_name: AHashMap<_, _> = ids.collect();
        let mut by_game_id = AHashMap::new();
        for (index, entity) in entities.iter().enumerate() {
            for name in entity.names() {
                by_name.entry(slug(name)).or_insert(index);
            }
            if let Some(game_id) = entity.game_id {
                by_game_id.entry(game_id).or_insert(index);
            }
        }
        for (index, entity) in entities.iter().enumerate() {
            for copy_id in &entity.copy_ids {
                by_game_id.entry(*copy_id).or_insert(index);
            }
        }
        Self {
            placeholder: format_smolstr!("{{{name}}}"),
            name,
            typos,
            entities,
            by_name,
            by_game_id,
        }
    }

    /// Finds an entity by id, name or alias, ignoring case.
    pub fn find(&self, name: &str) -> Option<&Entity> {
        let index = self
            .by_name
            .get(name)
            .or_else(|| self.by_name.get(&slug(name)))?;
        Some(&self.entities[*index])
    }
}

/// Every entity, by type; the type with the lowest priority number comes first.
#[derive(Default)]
pub(crate) struct Entities {
    pub kinds: Vec<Kind>,
    /// Ids that a pack switched off, which earlier packs may still mention.
    pub switched_off: BTreeSet<SmolStr>,
}

/// A name that chat needs as ordinary words, with its entity's position.
#[derive(Serialize, Deserialize)]
pub(crate) struct EverydayName {
    pub kind: usize,
    pub entity: usize,
    pub name: SmolStr,
    /// The forms of it that are hints instead.
    pub hints: Vec<SmolStr>,
}

impl Entities {
    pub fn with_everyday_names(mut self, names: &[EverydayName]) -> Self {
        for name in names {
            let kind = self.kinds.get_mut(name.kind);
            if let Some(entity) = kind.and_then(|kind| kind.entities.get_mut(name.entity)) {
                entity.everyday_names.push(name.name.clone());
                entity.hints.extend_from_slice(&name.hints);
            }
        }
        self
    }

    pub fn kind(&self, name: &str) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.name == name)
    }

    pub fn kind_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.kinds
            .iter()
            .map(|kind| kind.name.as_str())
            .chain([NUMBER])
    }

    /// Returns the placeholder that the model sees for entities of a type. The case of `kind` is ignored.
    pub fn placeholder(&self, kind: &str) -> Option<&str> {
        match slug(kind).as_str() {
            NUMBER => Some(NUMBER_PLACEHOLDER),
            kind => Some(&self.kind(kind)?.placeholder),
        }
    }

    pub fn has_kind(&self, name: &str) -> bool {
        self.kind_names().any(|kind| kind == name)
    }

    pub fn find(&self, kind: &str, name: &str) -> Option<&Entity> {
        self.kind(kind)?.find(name)
    }

    /// The entity of any type that has exactly this id.
    pub fn with_id(&self, id: &str) -> Option<&Entity> {
        self.kinds
            .iter()
            .filter_map(|kind| kind.find(id))
            .find(|entity| entity.id == id)
    }

    pub fn with_game_id(&self, kind: &str, game_id: u32) -> Option<&Entity> {
        let kind = self.kind(kind)?;
        kind.by_game_id
            .get(&game_id)
            .map(|&index| &kind.entities[index])
    }

    /// Returns the id of the entity with this name, or the name as a slug if no pack knows it.
    pub fn id_for(&self, kind: &str, name: &str) -> SmolStr {
        self.find(kind, name)
            .map_or_else(|| slug(name), |entity| entity.id.clone())
    }
}
