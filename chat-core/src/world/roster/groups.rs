//! The roster's indexes: actors grouped by map cell, room or name.

use std::hash::Hash;

use ahash::AHashMap;
use serde::{Deserialize, Serialize};

use super::Slot;
use crate::message::Tile;

/// Twice the usual earshot, so that a search looks at four cells at most.
const CELL_SIZE: f32 = 32.0;

/// A square of the map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Cell(i32, i32, i32);

impl Cell {
    pub fn of(tile: Tile) -> Self {
        Self(Self::index(tile.x), Self::index(tile.y), tile.plane)
    }

    /// The cells that reach within `distance` of a tile, unless there are more than `limit`.
    pub fn near(tile: Tile, distance: f32, limit: usize) -> Option<impl Iterator<Item = Self>> {
        let span = |centre: f32| Self::index(centre - distance)..=Self::index(centre + distance);
        let columns = span(tile.x);
        let rows = span(tile.y);
        let count = columns.clone().count().saturating_mul(rows.clone().count());
        (count <= limit.max(4))
            .then(|| columns.flat_map(move |x| rows.clone().map(move |y| Self(x, y, tile.plane))))
    }

    fn index(coordinate: f32) -> i32 {
        // Without SSE4.1, `floor` is a function call.
        let cells = coordinate / CELL_SIZE;
        (cells as i32).saturating_sub((cells < (cells as i32) as f32).into())
    }
}

/// Slots grouped by a key, with each slot in one group at most.
pub(crate) struct Groups<K> {
    groups: AHashMap<K, Vec<Slot>>,
    /// Each slot's index in its group, so that leaving a crowd takes constant time.
    positions: Vec<u32>,
}

impl<K> Default for Groups<K> {
    fn default() -> Self {
        Self {
            groups: AHashMap::new(),
            positions: Vec::new(),
        }
    }
}

impl<K: Hash + Eq> Groups<K> {
    pub fn get(&self, key: &K) -> &[Slot] {
        self.groups.get(key).map_or(&[], Vec::as_slice)
    }

    /// Whether a slot is in a group that [`get`](Self::get) gave.
    pub fn is_in(&self, group: &[Slot], slot: Slot) -> bool {
        let position = self.positions.get(slot as usize);
        position.and_then(|position| group.get(*position as usize)) == Some(&slot)
    }

    pub fn set(&mut self, key: K, slot: Slot, is_member: bool) {
        if is_member {
            self.insert(key, slot)
        } else {
            self.remove(&key, slot)
        }
    }

    pub fn insert(&mut self, key: K, slot: Slot) {
        let group = self.groups.entry(key).or_default();
        if self.positions.len() <= slot as usize {
            self.positions.resize(slot as usize + 1, 0);
        }
        self.positions[slot as usize] = group.len() as u32;
        group.push(slot);
    }

    pub fn remove(&mut self, key: &K, slot: Slot) {
        let Some(group) = self.groups.get_mut(key) else {
            return;
        };
        let position = self.positions[slot as usize];
        group.swap_remove(position as usize);
        if let Some(&moved) = group.get(position as usize) {
            self.positions[moved as usize] = position;
        } else if group.is_empty() {
            self.groups.remove(key);
        }
    }
}

impl Groups<Cell> {
    /// Visits at least the cells within `distance` of a tile, and only cells on its plane.
    pub fn each_near(&self, tile: Tile, distance: f32, mut visit: impl FnMut(&[Slot])) {
        match Cell::near(tile, distance, self.groups.len()) {
            Some(cells) => {
                for cell in cells {
                    visit(self.get(&cell));
                }
            }
            None => {
                for (_, slots) in self.groups.iter().filter(|(cell, _)| cell.2 == tile.plane) {
                    visit(slots);
                }
            }
        }
    }
}
