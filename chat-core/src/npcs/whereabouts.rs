//! Finds the NPCs that are near a player.

use std::collections::BTreeSet;

use super::{Npc, Script};
use crate::message::Tile;
use crate::world::npc_state::{NpcState, Spot, SpotIndex};
use crate::world::roster::Actor;

impl Script {
    /// The NPCs within reach of a player, in file order.
    pub fn npcs_near(&self, player: &Actor, reach: u32, state: &NpcState) -> Vec<&Npc> {
        if Spot::of(player).is_none() {
            return self.npcs.iter().collect();
        }
        let index = state.index.get_or_init(|| self.index(state));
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

    fn index(&self, state: &NpcState) -> SpotIndex {
        let mut index = SpotIndex::default();
        for (position, npc) in self.npcs.iter().enumerate() {
            let spots = npc.places(state).flat_map(|place| {
                let room = place.room.clone().map(Spot::Room);
                room.into_iter().chain(place.tile.map(Spot::square))
            });
            let spots: Vec<_> = spots.collect();
            if spots.is_empty() {
                index.unplaced.push(position);
            }
            for spot in spots {
                index.by_spot.entry(spot).or_default().push(position);
            }
        }
        index
    }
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
