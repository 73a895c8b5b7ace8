//! Lets a host keep long-term memory in a store of its own, one player at a time.

use super::Engine;
use crate::world::long_term::{PlayerMemory, WORLD_RECORD};

impl Engine {
    /// Stands in for a player in the record of world-wide flags. Load it first, and never unload it.
    pub const WORLD_RECORD: &str = WORLD_RECORD;

    /// Starts noting whose long-term memory changes. From now on the host bounds that memory, by
    /// unloading players who leave.
    pub fn track_memory(&mut self) {
        self.world.memory.long_term.track_changes();
    }

    /// The long-term memory of each player for whom it has changed since the last call.
    pub fn take_changed_memory(&mut self) -> Vec<(String, PlayerMemory)> {
        self.world.memory.long_term.take_changed_records()
    }

    /// Replaces what is remembered of a player with a stored record.
    pub fn load_memory(&mut self, player: &str, memory: PlayerMemory) {
        self.world.memory.long_term.load_record(player, memory);
        if player == WORLD_RECORD {
            self.content.scripted_npcs().pull_triggers(&mut self.world);
        }
    }

    /// Drops a player's long-term memory, with any change that has not been taken.
    pub fn unload_memory(&mut self, player: &str) {
        self.world
            .memory
            .long_term
            .load_record(player, PlayerMemory::default());
    }

    /// Does that for every player.
    pub fn unload_all_memory(&mut self) {
        self.world.memory.long_term.unload_all();
    }
}
