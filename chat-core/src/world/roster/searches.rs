//! Finds the actors around a speaker or a place.

use smol_str::SmolStr;

use super::{Actor, Role, Roster, Slot};
use crate::message::Tile;

impl Roster {
    /// Visits at least the actors of a role that hear the speaker from within `distance`, in no set order.
    pub fn each_near(
        &self,
        role: Role,
        speaker: &Actor,
        distance: f32,
        mut visit: impl FnMut(&[Slot]),
    ) {
        match (&speaker.room, speaker.tile) {
            (Some(room), _) => visit(self.by_room[role as usize].get(room)),
            (None, Some(tile)) => self.by_cell[role as usize].each_near(tile, distance, &mut visit),
            (None, None) => {
                for (slot, outline) in (0..).zip(&self.outlines) {
                    if outline.role == Some(role) {
                        visit(&[slot]);
                    }
                }
                return;
            }
        }
        visit(self.unplaced[role as usize].get(&()));
    }

    /// Whether another actor of a role hears the speaker from within `distance`.
    pub fn has_hearer(&self, role: Role, speaker: &Actor, distance: f32) -> bool {
        let hears = |it: &Actor| it.id != speaker.id && it.hears(speaker, distance);
        let mut is_found = false;
        self.each_near(role, speaker, distance, |slots| {
            is_found = is_found || slots.iter().filter_map(|slot| self.at(*slot)).any(hears);
        });
        is_found
    }

    /// In the order in which they joined.
    pub fn players_who_hear(&self, speaker: &Actor, earshot: f32) -> Vec<&Actor> {
        let mut players = Vec::new();
        self.each_near(Role::Player, speaker, earshot, |slots| {
            let near = slots.iter().filter_map(|slot| self.at(*slot));
            players.extend(near.filter(|player| player.hears(speaker, earshot)));
        });
        players.sort_unstable_by_key(|player| player.visit);
        players
    }

    /// The players in a room, and those with no room who are within `distance` of a tile.
    pub fn players_at(
        &self,
        room: Option<&SmolStr>,
        tile: Option<Tile>,
        distance: f32,
    ) -> Vec<&Actor> {
        let in_room = room
            .into_iter()
            .flat_map(|room| self.by_room[Role::Player as usize].get(room));
        let mut players: Vec<_> = in_room.filter_map(|slot| self.at(*slot)).collect();
        if let Some(tile) = tile {
            let is_about = |player: &&Actor| {
                player.room.is_none() && player.tile.is_some_and(|at| at.distance(tile) <= distance)
            };
            self.by_cell[Role::Player as usize].each_near(tile, distance, |slots| {
                players.extend(
                    slots
                        .iter()
                        .filter_map(|slot| self.at(*slot))
                        .filter(is_about),
                );
            });
        }
        players
    }

    pub fn player_count(&self) -> usize {
        self.players.len()
    }

    /// Splits the players into `count` shares of about the same size, and gives the one at `index`.
    pub fn share_of_players(&self, index: u64, count: u64) -> impl Iterator<Item = &Actor> {
        let first_hash = move |index: u64| (index << 32) / count;
        let share = self.players.range((first_hash(index) as u32, 0)..);
        share
            .take_while(move |((hash, _), _)| u64::from(*hash) < first_hash(index + 1))
            .filter_map(|(_, slot)| self.at(*slot))
    }
}
