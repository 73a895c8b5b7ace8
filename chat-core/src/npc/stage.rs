//! Where each NPC is, and who is talking to which.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Npc, Script};
use crate::message::{Output, Tile};
use crate::pack::npc_files::MovementType;
use crate::roster::Actor;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Stage {
    /// By NPC, for those that have left the place that their pack gives them.
    places: BTreeMap<SmolStr, Place>,
    /// By NPC: its step, and the turns that it has spent there.
    pub(super) patrols: BTreeMap<SmolStr, (usize, u32)>,
    pub(super) triggered: BTreeSet<SmolStr>,
    /// By player.
    pub talks: BTreeMap<SmolStr, Talk>,
    /// Outputs for the next tick.
    pub due: Vec<Output>,
    /// The indexes of the NPCs at each spot; `None` holds those with no position.
    #[serde(skip)]
    index: Option<AHashMap<Option<Spot>, Vec<usize>>>,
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
    pub(super) npc: SmolStr,
    /// The nodes from `start` to the current one; empty outside an interview.
    pub(super) path: Vec<SmolStr>,
    pub(super) page: usize,
    pub(super) depth: usize,
    /// The last answer led nowhere, so the path has already gone back up.
    pub(super) has_gone_back: bool,
    /// The last line asked about no topic.
    pub(super) has_missed: bool,
    /// The case whose suspects have just been listed.
    pub(super) accusing: Option<SmolStr>,
    pub(super) active_at: u64,
}

impl Spot {
    pub fn of(actor: &Actor) -> Option<Self> {
        actor
            .room
            .clone()
            .map(Self::Room)
            .or(actor.tile.map(Self::square))
    }

    fn square(tile: Tile) -> Self {
        Self::Square(tile.x.floor() as i32, tile.y.floor() as i32, tile.plane)
    }
}

impl Place {
    /// `reach` counts steps north, south, east and west.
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

impl Stage {
    pub fn place(&self, npc: &Npc, script: &Script) -> Place {
        self.places.get(&npc.key).cloned().unwrap_or_else(|| {
            let first_step = || {
                Some(
                    npc.movement(MovementType::Patrol)?
                        .schedule
                        .first()?
                        .room
                        .clone(),
                )
            };
            script.place(npc.room.clone().or_else(first_step), npc.tile)
        })
    }

    pub fn put(&mut self, npc: &Npc, place: Place) {
        self.places.insert(npc.key.clone(), place);
        self.index = None;
    }

    pub fn forget_content(&mut self) {
        self.index = None;
    }

    /// The NPCs within reach of a player, in file order.
    pub fn near<'a>(&mut self, player: &Actor, reach: u32, script: &'a Script) -> Vec<&'a Npc> {
        if Spot::of(player).is_none() {
            return script.npcs.iter().collect();
        }
        let index = self
            .index
            .take()
            .unwrap_or_else(|| self.build_index(script));
        let offsets = -(reach as i32)..=reach as i32;
        let around = |tile: Tile| {
            let steps = offsets
                .clone()
                .flat_map(|x| offsets.clone().map(move |y| (x as f32, y as f32)));
            steps.map(move |(x, y)| {
                Spot::square(Tile {
                    x: tile.x + x,
                    y: tile.y + y,
                    ..tile
                })
            })
        };
        let spots = player
            .tile
            .into_iter()
            .flat_map(around)
            .chain(player.room.clone().map(Spot::Room))
            .map(Some)
            .chain([None]);
        let found: BTreeSet<usize> = spots
            .filter_map(|spot| index.get(&spot))
            .flatten()
            .copied()
            .collect();
        self.index = Some(index);
        found
            .into_iter()
            .map(|index| &script.npcs[index])
            .filter(|npc| self.place(npc, script).is_near(player, reach))
            .collect()
    }

    fn build_index(&self, script: &Script) -> AHashMap<Option<Spot>, Vec<usize>> {
        let mut index = AHashMap::<_, Vec<_>>::new();
        for (number, npc) in script.npcs.iter().enumerate() {
            let Place { room, tile } = self.place(npc, script);
            let spots: Vec<_> = room
                .map(Spot::Room)
                .into_iter()
                .chain(tile.map(Spot::square))
                .map(Some)
                .collect();
            let spots = if spots.is_empty() { vec![None] } else { spots };
            for spot in spots {
                index.entry(spot).or_default().push(number);
            }
        }
        index
    }
}
