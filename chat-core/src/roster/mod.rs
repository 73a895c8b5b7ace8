//! Who is in the world, and who hears whom.

mod actor;
mod groups;

use ahash::AHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64;

pub use actor::Actor;
pub(crate) use actor::{Role, place_ids};
pub(crate) use groups::{Cell, Groups};

use crate::entities::Entities;
use crate::message::{ActorUpdate, ErrorCode, EventError, Tile};
use crate::text::{fold, words};

/// An actor's index on the roster, for as long as it stays.
pub(crate) type Slot = u32;

#[derive(Default)]
pub(crate) struct Roster {
    slots: AHashMap<SmolStr, Slot>,
    actors: Vec<Option<Actor>>,
    /// The little that a search of a crowd needs, packed apart from the actors.
    outlines: Vec<Outline>,
    free_slots: Vec<Slot>,
    by_cell: Groups<Cell>,
    by_room: Groups<SmolStr>,
    /// Actors with neither a tile nor a room, who hear everything.
    unplaced: Groups<()>,
}

#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub role: Role,
    pub tile: Option<Tile>,
    /// Breaks ties the same way whatever the order of the roster.
    pub id_hash: u32,
    /// Hashes of the whole name without its spaces, then of up to three of its words; 0 where there is none.
    pub name_hashes: [u64; 4],
}

#[derive(Clone, Copy)]
pub(crate) struct Hearer {
    pub slot: Slot,
    /// 0 where either side has no tile.
    pub distance: f32,
}

impl Roster {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn slot(&self, id: &str) -> Option<Slot> {
        self.slots.get(id).copied()
    }

    pub fn at(&self, slot: Slot) -> Option<&Actor> {
        self.actors.get(slot as usize)?.as_ref()
    }

    pub fn get(&self, id: &str) -> Option<&Actor> {
        self.at(self.slot(id)?)
    }

    pub fn require(&self, id: &str) -> Result<&Actor, EventError> {
        self.get(id).ok_or_else(|| {
            let message = format!("`{id}` is not on the roster; send a `bot` or `player` event for it first");
            EventError::new(ErrorCode::UnknownActor, message)
        })
    }

    pub fn outline(&self, slot: Slot) -> &Outline {
        &self.outlines[slot as usize]
    }

    /// Adds to an ignore list that the host has sent.
    pub fn add_ignore(&mut self, id: &str, ignored: &SmolStr) {
        let actor = self.slot(id).and_then(|slot| self.actors[slot as usize].as_mut());
        if let Some(list) = actor.and_then(|actor| actor.ignores.as_mut()) {
            list.insert(ignored.clone());
        }
    }

    pub fn remove_from_ignore_lists(&mut self, id: &str) {
        for list in self.actors.iter_mut().flatten().filter_map(|actor| actor.ignores.as_mut()) {
            list.remove(id);
        }
    }

    /// Adds or changes an actor. A new one gets the number `visit`.
    pub fn update(
        &mut self,
        role: Role,
        update: ActorUpdate,
        entities: &Entities,
        visit: u64,
        max_actors: usize,
    ) -> Result<(), EventError> {
        let slot = self.slot(&update.id);
        let Some((slot, actor)) = slot.and_then(|slot| Some((slot, self.actors[slot as usize].as_mut()?)))
        else {
            if self.len() >= max_actors {
                let message = format!("the roster is full: max_actors is {max_actors}");
                return Err(EventError::new(ErrorCode::Limit, message));
            }
            let mut actor = Actor::new(&update.id, role, visit);
            actor.apply(update, entities)?;
            self.insert(actor);
            return Ok(());
        };

        let outline = &mut self.outlines[slot as usize];
        let (old_cell, new_cell) = (outline.tile.map(Cell::of), update.tile.map(|tile| tile.map(Cell::of)));
        let refile = update.name.is_some()
            || update.room.is_some()
            || outline.role != role
            || new_cell.is_some_and(|cell| cell.is_some() != old_cell.is_some());
        let old_room = if refile { actor.room.clone() } else { None };
        actor.apply(update, entities)?;
        actor.role = role;
        if refile {
            self.unfile(slot, old_room);
            self.file(slot);
        } else if let (Some(old), Some(Some(new))) = (old_cell, new_cell) {
            // Most updates are a step, and most steps stay in their cell.
            outline.tile = actor.tile;
            if old != new {
                self.by_cell.remove(&old, slot);
                self.by_cell.insert(new, slot);
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, id: &str) -> Option<Actor> {
        let slot = self.slots.remove(id)?;
        let actor = self.actors[slot as usize].take()?;
        self.unfile(slot, actor.room.clone());
        self.free_slots.push(slot);
        Some(actor)
    }

    /// Fills `hearers` with everyone who hears the speaker, in no set order.
    pub fn find_hearers(
        &self,
        speaker: &Actor,
        heard_by: Option<&[String]>,
        earshot: f32,
        hearers: &mut Vec<Hearer>,
    ) {
        let hearer = |slot| {
            let tiles = speaker.tile.zip(self.outline(slot).tile);
            Hearer { slot, distance: tiles.map_or(0.0, |(here, there)| here.distance(there)) }
        };
        hearers.clear();
        if let Some(ids) = heard_by {
            hearers.extend(ids.iter().filter_map(|id| self.slot(id)).map(hearer));
            hearers.sort_unstable_by_key(|hearer| hearer.slot);
            hearers.dedup_by_key(|hearer| hearer.slot);
            return;
        }
        if let Some(room) = &speaker.room {
            hearers.extend(self.by_room.get(room).iter().copied().map(hearer));
        } else if let Some(tile) = speaker.tile {
            self.by_cell.each_near(tile, earshot, |slots| {
                hearers.extend(slots.iter().copied().map(hearer).filter(|hearer| hearer.distance <= earshot));
            });
        } else {
            return hearers.extend(self.slots.values().copied().map(hearer));
        }
        hearers.extend(self.unplaced.get(&()).iter().copied().map(hearer));
    }

    fn insert(&mut self, actor: Actor) {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.actors.push(None);
            self.outlines.push(Outline::of(&actor));
            (self.actors.len() - 1) as Slot
        });
        self.slots.insert(actor.id.clone(), slot);
        self.actors[slot as usize] = Some(actor);
        self.file(slot);
    }

    fn file(&mut self, slot: Slot) {
        let Some(actor) = &self.actors[slot as usize] else { return };
        self.outlines[slot as usize] = Outline::of(actor);
        actor.tile.into_iter().for_each(|tile| self.by_cell.insert(Cell::of(tile), slot));
        match &actor.room {
            Some(room) => self.by_room.insert(room.clone(), slot),
            None if actor.tile.is_none() => self.unplaced.insert((), slot),
            None => {}
        }
    }

    fn unfile(&mut self, slot: Slot, room: Option<SmolStr>) {
        let tile = self.outline(slot).tile;
        tile.into_iter().for_each(|tile| self.by_cell.remove(&Cell::of(tile), slot));
        match room {
            Some(room) => self.by_room.remove(&room, slot),
            None if tile.is_none() => self.unplaced.remove(&(), slot),
            None => {}
        }
    }
}

impl Outline {
    fn of(actor: &Actor) -> Self {
        let name = fold(actor.name());
        let whole: String = words(&name).collect();
        let parts = words(&name)
            .filter(|part| part.len() >= 3 && *part != whole && part.contains(char::is_alphabetic));
        let mut name_hashes = [0; 4];
        for (hash, text) in name_hashes.iter_mut().zip([whole.as_str()].into_iter().chain(parts)) {
            *hash = xxh3_64(text.as_bytes());
        }
        Self { role: actor.role, tile: actor.tile, id_hash: xxh3_64(actor.id.as_bytes()) as u32, name_hashes }
    }
}

/// Only the actors are stored; the indexes follow from them.
impl Serialize for Roster {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut actors: Vec<_> = self.actors.iter().flatten().collect();
        actors.sort_by_key(|actor| actor.visit);
        serializer.collect_seq(actors)
    }
}

impl<'de> Deserialize<'de> for Roster {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut roster = Self::default();
        for actor in Vec::<Actor>::deserialize(deserializer)? {
            roster.remove(&actor.id);
            roster.insert(actor);
        }
        Ok(roster)
    }
}
