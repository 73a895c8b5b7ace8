//! Who is in the world, and who hears whom.

mod actor;
mod channels;
mod groups;
mod searches;

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;
use xxhash_rust::xxh3::xxh3_64;

pub use actor::Actor;
pub(crate) use actor::{Role, Visit, place_ids};
use channels::Channels;
pub(crate) use channels::Members;
pub(crate) use groups::{Cell, Groups};

use crate::language::entities::Entities;
use crate::language::names::{NameFit, lookup_keys};
use crate::message::{ActorUpdate, ErrorCode, EventError, Tile};

/// An actor's index on the roster, for as long as it stays.
pub(crate) type Slot = u32;

/// A name is filed under its whole, and under up to three of its words.
const KEYS_PER_NAME: u32 = 4;

#[derive(Default)]
pub(crate) struct Roster {
    slots: AHashMap<SmolStr, Slot>,
    actors: Vec<Option<Actor>>,
    /// The little that a step or a search of a crowd needs, packed apart from the actors.
    outlines: Vec<Outline>,
    free_slots: Vec<Slot>,
    last_updated: Slot,
    /// This index and the next two each have one entry for bots and one for players.
    by_cell: [Groups<Cell>; 2],
    by_room: [Groups<SmolStr>; 2],
    /// Those with neither a tile nor a room.
    unplaced: [Groups<()>; 2],
    pub channels: Channels,
    /// By the hash of the id and then the visit, which is an order that a restore keeps.
    players: BTreeMap<(u32, u64), Slot>,
    /// Each member is a slot times `KEYS_PER_NAME`, plus 0 for the whole name or more for a word.
    by_name: Groups<u64>,
    /// Each id that is on an ignore list, with the slot of the list's owner.
    ignored: BTreeSet<(SmolStr, Slot)>,
}

#[derive(Default)]
struct Outline {
    id: SmolStr,
    /// Missing for a free slot.
    role: Option<Role>,
    tile: Option<Tile>,
    id_hash: u32,
    /// Whose update came after this actor's last one.
    updated_next: Slot,
}

#[derive(Clone, Copy)]
pub(crate) struct Hearer {
    pub slot: Slot,
    /// 0 where either side has no tile.
    pub distance: f32,
    /// Breaks ties the same way whatever the order of the roster.
    pub id_hash: u32,
}

/// The closer of two hearers is the less.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Nearness {
    distance_bits: u32,
    id_hash: u32,
}

impl Hearer {
    pub fn nearness(self) -> Nearness {
        Nearness {
            distance_bits: self.distance.to_bits(),
            id_hash: self.id_hash,
        }
    }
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

    /// The actor, unless it has left since that visit.
    pub fn still_on(&self, visit: &Visit) -> Option<&Actor> {
        self.get(&visit.id)
            .filter(|actor| actor.visit == visit.number)
    }

    pub fn require(&self, id: &str) -> Result<&Actor, EventError> {
        self.get(id).ok_or_else(|| {
            let message =
                format!("`{id}` is not on the roster; send a `bot` or `player` event for it first");
            EventError::new(ErrorCode::UnknownActor, message)
        })
    }

    pub fn hearer(&self, slot: Slot, speaker: &Actor) -> Hearer {
        let Outline { tile, id_hash, .. } = self.outlines[slot as usize];
        Hearer {
            slot,
            id_hash,
            distance: speaker
                .tile
                .zip(tile)
                .map_or(0.0, |(here, there)| here.distance(there)),
        }
    }

    /// Everyone who has this folded text, without spaces, as their whole name or else as a word of it.
    pub fn named(&self, text: &str, fit: NameFit) -> impl Iterator<Item = Slot> {
        self.by_name
            .get(&name_key(text, fit))
            .iter()
            .map(|member| member / KEYS_PER_NAME)
    }

    /// How many actors [`named`](Self::named) would give.
    pub fn named_count(&self, text: &str, fit: NameFit) -> usize {
        self.by_name.get(&name_key(text, fit)).len()
    }

    /// Picks from `slots` those that [`named`](Self::named) would give.
    pub fn named_among(
        &self,
        slots: &[Slot],
        text: &str,
        fit: NameFit,
    ) -> impl Iterator<Item = Slot> {
        let group = self.by_name.get(&name_key(text, fit));
        let members = |slot: &Slot| slot * KEYS_PER_NAME..(slot + 1) * KEYS_PER_NAME;
        let is_in_group = move |member: &u32| self.by_name.is_in(group, *member);
        let named = slots.iter().flat_map(members).filter(is_in_group);
        named.map(|member| member / KEYS_PER_NAME)
    }

    pub fn note_event(&mut self, id: &str, event: &SmolStr, tick: u64) {
        if let Some(actor) = self
            .slot(id)
            .and_then(|slot| self.actors[slot as usize].as_mut())
        {
            actor.last_event = Some((event.clone(), tick));
        }
    }

    /// Adds to an ignore list that the host has sent.
    pub fn add_ignore(&mut self, id: &str, ignored: &SmolStr) {
        if let Some(slot) = self.slot(id)
            && let Some(list) = self.ignore_list(slot)
        {
            list.insert(ignored.clone());
            self.ignored.insert((ignored.clone(), slot));
        }
    }

    pub fn remove_from_ignore_lists(&mut self, id: &str) {
        let all_owners = (SmolStr::from(id), 0)..=(id.into(), Slot::MAX);
        let entries: Vec<_> = self.ignored.extract_if(all_owners, |_| true).collect();
        for (_, slot) in entries {
            if let Some(list) = self.ignore_list(slot) {
                list.remove(id);
            }
        }
    }

    fn ignore_list(&mut self, slot: Slot) -> Option<&mut BTreeSet<SmolStr>> {
        self.actors[slot as usize].as_mut()?.ignores.as_mut()
    }

    /// Moves an actor of this role. Returns whether there was such an actor.
    pub fn step(&mut self, role: Role, id: &str, to: Tile) -> bool {
        let slot = self.slot_to_update(id);
        let slot = slot.filter(|slot| self.outlines[*slot as usize].role == Some(role));
        slot.inspect(|slot| self.move_to(*slot, to)).is_some()
    }

    pub fn is_bot_at(&self, slot: Slot) -> bool {
        self.outlines[slot as usize].role == Some(Role::Bot)
    }

    /// Most steps stay within one cell of the map, and then no index changes.
    #[inline]
    pub fn move_to(&mut self, slot: Slot, to: Tile) {
        let from = self.outlines[slot as usize].tile;
        let changes_cell = from.map(Cell::of) != Some(Cell::of(to));
        if changes_cell {
            self.index(slot, false, false);
        }
        self.outlines[slot as usize].tile = Some(to);
        if let Some(actor) = &mut self.actors[slot as usize] {
            actor.tile = Some(to);
        }
        if changes_cell {
            self.index(slot, true, false);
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
        let Some((slot, actor)) =
            slot.and_then(|slot| Some((slot, self.actors[slot as usize].as_mut()?)))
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

        let is_renamed = update
            .name
            .as_ref()
            .is_some_and(|name| name.as_deref() != actor.name.as_deref());
        let is_refiled = is_renamed
            || role != actor.role
            || update.channels.is_some()
            || update.ignores.is_some();
        self.index(slot, false, is_refiled);
        let actor = self.actors[slot as usize].as_mut();
        let applied = actor.map_or(Ok(()), |actor| {
            actor.apply(update, entities).map(|()| actor.role = role)
        });
        self.index(slot, true, is_refiled);
        applied
    }

    pub fn rename_all(&mut self, new_name: impl Fn(&str) -> SmolStr) {
        for slot in 0..self.actors.len() as Slot {
            self.index(slot, false, true);
            if let Some(actor) = &mut self.actors[slot as usize] {
                actor.name = actor.name.as_deref().map(&new_name);
            }
            self.index(slot, true, true);
        }
    }

    pub fn remove(&mut self, id: &str) {
        if let Some(slot) = self.slots.remove(id) {
            self.index(slot, false, true);
            self.actors[slot as usize] = None;
            self.outlines[slot as usize] = Outline::default();
            self.free_slots.push(slot);
        }
    }

    pub fn take_item(&mut self, id: &str, item: &str, taken: u32) {
        let actor = self
            .slot(id)
            .and_then(|slot| self.actors[slot as usize].as_mut());
        if let Some(count) = actor.and_then(|actor| actor.items.get_mut(item)) {
            *count = count.saturating_sub(taken);
        }
    }

    /// A game goes through its actors in the same order every tick. Guessing the next one from the
    /// last tick saves a hash lookup, which in a large world is a cache miss.
    #[inline]
    pub fn slot_to_update(&mut self, id: &str) -> Option<Slot> {
        let guess = self.outlines.get(self.last_updated as usize)?.updated_next;
        let guessed = &self.outlines[guess as usize];
        let slot = if guessed.id == id && guessed.role.is_some() {
            guess
        } else {
            self.slot(id)?
        };
        self.outlines[self.last_updated as usize].updated_next = slot;
        self.last_updated = slot;
        Some(slot)
    }

    fn insert(&mut self, actor: Actor) {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.actors.push(None);
            self.outlines.push(Outline::default());
            (self.actors.len() - 1) as Slot
        });
        self.outlines[slot as usize].id_hash = xxh3_64(actor.id.as_bytes()) as u32;
        self.outlines[slot as usize].id = actor.id.clone();
        self.slots.insert(actor.id.clone(), slot);
        self.actors[slot as usize] = Some(actor);
        self.index(slot, true, true);
    }

    /// Adds an actor to the indexes of places, or takes it out of them. With `is_thorough`, it does the same
    /// in the indexes of names, channels, ignore lists and players.
    fn index(&mut self, slot: Slot, is_filed: bool, is_thorough: bool) {
        let Some(actor) = &self.actors[slot as usize] else {
            return;
        };
        self.outlines[slot as usize].tile = actor.tile;
        self.outlines[slot as usize].role = Some(actor.role);
        let role = actor.role as usize;
        if let Some(tile) = actor.tile {
            self.by_cell[role].set(Cell::of(tile), slot, is_filed);
        }
        match &actor.room {
            Some(room) => self.by_room[role].set(room.clone(), slot, is_filed),
            None if actor.tile.is_none() => self.unplaced[role].set((), slot, is_filed),
            None => {}
        }
        if !is_thorough {
            return;
        }
        for (index, (text, fit)) in (0..KEYS_PER_NAME).zip(lookup_keys(actor.name())) {
            self.by_name
                .set(name_key(&text, fit), slot * KEYS_PER_NAME + index, is_filed);
        }
        let place_in_order = (self.outlines[slot as usize].id_hash, actor.visit);
        let ignored = actor.ignores.iter().flatten().map(|id| (id.clone(), slot));
        if is_filed {
            self.ignored.extend(ignored);
            self.channels.add(actor, slot);
            self.players
                .extend((!actor.is_bot()).then_some((place_in_order, slot)));
        } else {
            for entry in ignored {
                self.ignored.remove(&entry);
            }
            self.channels.remove(actor, slot);
            self.players.remove(&place_in_order);
        }
    }
}

fn name_key(text: &str, fit: NameFit) -> u64 {
    xxh3_64(text.as_bytes()) ^ fit as u64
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
