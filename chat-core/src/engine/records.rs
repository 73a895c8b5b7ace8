//! Lets a host keep long-term memory in a store of its own, one player at a time.

use super::Engine;
use crate::message::Output;
use crate::world::long_term::{PlayerMemory, WORLD_RECORD};

impl Engine {
    /// The id to use in place of a player's for the record of world-wide flags. Load that record first, and
    /// never unload it.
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
        self.unload_memory(player);
        self.world.memory.long_term.load_record(player, memory);
        if player == WORLD_RECORD {
            self.content.scripted_npcs().pull_triggers(&mut self.world);
        }
    }

    /// Drops a player's long-term memory, with any change that has not been taken. What they are owed is
    /// in their record, and is sent when that is loaded again.
    pub fn unload_memory(&mut self, player: &str) {
        if self.is_owed(player) {
            let is_theirs =
                |output: &Output| output.payment().is_some_and(|payment| payment.to == player);
            self.world
                .outbox
                .immediate
                .retain(|output| !is_theirs(output));
        }
        self.world.memory.long_term.forget(player);
    }

    /// Whether a trade or a reward for this player is still to be sent or acknowledged.
    pub fn is_owed(&self, player: &str) -> bool {
        self.world
            .memory
            .long_term
            .ledger
            .of(player)
            .next()
            .is_some()
    }

    /// Marks a record as not yet loaded. Until it is loaded, events that need it are refused as
    /// `unavailable`.
    #[doc(hidden)]
    pub fn await_memory(&mut self, player: &str) {
        self.world.memory.long_term.await_record(player);
    }

    /// Has NPCs decline to pay this player, until [`resume_payments`](Self::resume_payments).
    #[doc(hidden)]
    pub fn suspend_payments(&mut self, player: &str) {
        self.world.unpayable.insert(player.into());
    }

    /// Lets NPCs pay every player again.
    #[doc(hidden)]
    pub fn resume_payments(&mut self) {
        self.world.unpayable.clear();
    }
}
