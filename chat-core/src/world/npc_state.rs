//! Where scripted NPCs have got to, and who is talking to which.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use ahash::AHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::WorldState;
use super::roster::Actor;
use crate::message::Tile;

#[derive(Default)]
pub(crate) struct NpcState {
    /// The current place of each NPC that has left the place that its pack gives it.
    pub places: BTreeMap<SmolStr, Place>,
    /// For each patrolling NPC, the index of its current step and the number of turns that it has spent
    /// there.
    pub patrols: BTreeMap<SmolStr, (usize, u32)>,
    /// The NPCs that have made the move that a flag sets off.
    pub triggered: BTreeSet<SmolStr>,
    /// Each player's open talk with an NPC.
    pub talks: BTreeMap<SmolStr, Talk>,
    /// Built when it is first needed, and again after a reload.
    pub index: OnceLock<SpotIndex>,
}

/// Finds NPCs by where they stand. An NPC is given as its index in the content's list.
#[derive(Default)]
pub(crate) struct SpotIndex {
    pub by_spot: AHashMap<Spot, BTreeSet<usize>>,
    pub unplaced: BTreeSet<usize>,
}

impl SpotIndex {
    pub fn insert(&mut self, npc: usize, spots: Vec<Spot>) {
        if spots.is_empty() {
            self.unplaced.insert(npc);
        }
        for spot in spots {
            self.by_spot.entry(spot).or_default().insert(npc);
        }
    }

    pub fn remove(&mut self, npc: usize, spots: Vec<Spot>) {
        self.unplaced.remove(&npc);
        for spot in spots {
            if let Entry::Occupied(mut npcs) = self.by_spot.entry(spot) {
                npcs.get_mut().remove(&npc);
                if npcs.get().is_empty() {
                    npcs.remove();
                }
            }
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub room: Option<SmolStr>,
    pub tile: Option<Tile>,
}

/// A room, or one square of the map.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Spot {
    Room(SmolStr),
    Square(i32, i32, i32),
}

/// One player's conversation with one NPC.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Talk {
    pub npc: SmolStr,
    /// The nodes from `start` to the current one; empty outside an interview.
    pub path: Vec<SmolStr>,
    pub page: usize,
    pub depth: usize,
    /// The last answer led to no further node, so `path` has already gone back to an earlier one.
    pub has_gone_back: bool,
    /// The player's last line matched none of the NPC's topics.
    pub has_missed: bool,
    /// The case whose suspects have just been listed.
    pub accusing: Option<SmolStr>,
    /// What the NPC has just asked the player to confirm.
    #[serde(default)]
    pub proposal: Option<Proposal>,
    pub active_at: u64,
}

/// An action that cannot be undone, which the player seemed to ask for and has yet to confirm.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Proposal {
    Give {
        item: SmolStr,
    },
    Accuse {
        suspect: SmolStr,
    },
    /// A question of the current node, which earns a clue or a reward.
    Ask {
        mark: String,
    },
}

impl Talk {
    /// Whether the talk is recent. After a long silence, the player's next line is not taken to be for the
    /// NPC.
    pub fn is_lively(&self, world: &WorldState) -> bool {
        let patience = world.settings.ticks(world.settings.session_gap_ms);
        world.tick.saturating_sub(self.active_at) <= patience
    }
}

impl Spot {
    pub fn of(actor: &Actor) -> Option<Self> {
        actor
            .room
            .clone()
            .map(Self::Room)
            .or(actor.tile.map(Self::square))
    }

    pub fn square(tile: Tile) -> Self {
        Self::Square(tile.x.floor() as i32, tile.y.floor() as i32, tile.plane)
    }
}

impl Place {
    /// Whether the player is near enough to talk. `reach` is a Manhattan distance, in tiles.
    pub fn is_near(&self, player: &Actor, reach: u32) -> bool {
        match (
            self.room.as_ref().zip(player.room.as_ref()),
            self.tile.zip(player.tile),
        ) {
            (Some((here, there)), _) => here == there,
            (None, Some((here, there))) => {
                let steps = (here.x.floor() - there.x.floor()).abs()
                    + (here.y.floor() - there.y.floor()).abs();
                here.plane == there.plane && steps <= reach as f32
            }
            (None, None) => {
                (self.room.is_none() && self.tile.is_none()) || Spot::of(player).is_none()
            }
        }
    }
}
