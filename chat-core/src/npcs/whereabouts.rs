//! Keeps track of where NPCs are, and finds those that are near a player.

use std::collections::BTreeSet;

use super::{Npc, Script};
use crate::message::Tile;
use crate::world::npc_state::{NpcState, Place, Spot, SpotIndex};
use crate::world::roster::Actor;

impl Script {
    /// The NPCs within reach of a player, in file order.
    pub fn npcs_near(&self, player: &Actor, reach: u32, state: &NpcState) -> Vec<&Npc> {
        if Spot::of(player).is_none() {
            return self.npcs.iter().collect();
        }
        let index = self.index(state);
        let squares = player
            .tile
            .into_iter()
            .flat_map(|tile| squares_around(tile, reach));
        let spots = squares.chain(player.room.clone().map(Spot::Room));
        let placed = spots.filter_map(|spot| index.by_spot.get(&spot)).flatten();
        let positions: BTreeSet<_> = placed.chain(&index.unplaced).collect();
        let npcs = positions.into_iter().map(|position| &self.npcs[*position]);
        npcs.filter(|npc| npc.is_near(player, reach, state))
            .collect()
    }

    /// Whether any NPC is in this room or on this square.
    pub(super) fn is_occupied(&self, spot: &Spot, state: &NpcState) -> bool {
        self.index(state).by_spot.contains_key(spot)
    }

    pub(super) fn put(&self, npc: &Npc, place: Place, state: &mut NpcState) {
        let old_spots = spots(npc, state);
        state.places.insert(npc.key.clone(), place);
        let new_spots = spots(npc, state);
        if let Some((index, position)) = state.index.get_mut().zip(self.npc_indexes.get(&npc.key)) {
            index.remove(*position, old_spots);
            index.insert(*position, new_spots);
        }
    }

    fn index<'s>(&self, state: &'s NpcState) -> &'s SpotIndex {
        state.index.get_or_init(|| {
            let mut index = SpotIndex::default();
            for (position, npc) in self.npcs.iter().enumerate() {
                index.insert(position, spots(npc, state));
            }
            index
        })
    }
}

fn spots(npc: &Npc, state: &NpcState) -> Vec<Spot> {
    let spots_of = |place: &Place| {
        let room = place.room.clone().map(Spot::Room);
        room.into_iter().chain(place.tile.map(Spot::square))
    };
    npc.places(state).flat_map(spots_of).collect()
}

fn squares_around(tile: Tile, reach: u32) -> impl Iterator<Item = Spot> {
    let offsets = move || (-(reach as i32)..=reach as i32).map(|offset| offset as f32);
    let square = move |x, y| {
        Spot::square(Tile {
            x: tile.x + x,
            y: tile.y + y,
            ..tile
        })
    };
    offsets().flat_map(move |x| offsets().map(move |y| square(x, y)))
}
