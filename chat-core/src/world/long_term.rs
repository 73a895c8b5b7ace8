//! What outlives a conversation: who has met whom, how far each story has got, and what is owed.

use std::collections::BTreeSet;

use ahash::{AHashMap, AHashSet};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use super::acquaintance::Acquaintance;
use super::ledger::{Debt, Delivery, Ledger};
use super::progress::Progress;
use crate::message::settings::Settings;
use crate::ordered::{self, OrderedMap};

/// Stores and snapshots file the world's own flags among the players' records, under an id that no player
/// can have.
pub(crate) const WORLD_RECORD: &str = "";

/// The most bots that remember any one player; past it, the one that met them longest ago forgets.
const MAX_ACQUAINTANCES: usize = 200;

#[derive(Default)]
pub(crate) struct LongTerm {
    /// Each player's acquaintances, with the least recently met player first. Only this part of long-term
    /// memory is ever dropped to make room.
    acquaintances: OrderedMap<SmolStr, Vec<Acquaintance>>,
    progress: AHashMap<SmolStr, Progress>,
    pub ledger: Ledger,
    /// The ids of the records that have changed since a store last took them, or `None` if there is no store.
    unsaved: Option<BTreeSet<SmolStr>>,
    /// The ids of the records that have yet to be loaded from the store.
    awaited: AHashSet<SmolStr>,
}

/// The long-term memory of one player. It holds no times, so it stays valid when the tick counter restarts.
///
/// Store it as JSON: later releases only add optional fields to that format.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerMemory {
    /// The bots that know the player, the most recently met last.
    bots: Vec<Acquaintance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    progress: Option<Box<Progress>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    owed: Vec<Debt>,
}

impl LongTerm {
    pub fn acquaintance(&self, bot: &str, player: &str) -> Option<&Acquaintance> {
        let bots = self.acquaintances.get(player)?;
        bots.iter().rfind(|known| known.bot == bot)
    }

    /// Returns what the bot remembers of the player, creating it if need be, and marks it as the most
    /// recently used.
    pub fn meet(
        &mut self,
        bot: &SmolStr,
        player: &SmolStr,
        settings: &Settings,
    ) -> &mut Acquaintance {
        self.note_change(player);
        // With a store, only present players are held here, and none may be evicted: an incomplete record
        // would then be written over the stored one.
        let limit = match self.unsaved {
            Some(_) => usize::MAX,
            None => settings.max_remembered_players,
        };
        let bots = ordered::touch_within(&mut self.acquaintances, player.clone(), limit);
        let position = bots.iter().rposition(|known| known.bot == *bot);
        let earlier = position.map(|index| bots.remove(index));
        if bots.len() >= MAX_ACQUAINTANCES {
            // A bot that ignores the player is the last to forget them.
            bots.remove(bots.iter().position(|known| !known.ignoring).unwrap_or(0));
        }
        bots.reserve_exact(1);
        bots.push_mut(earlier.unwrap_or_else(|| Acquaintance::new(bot)))
    }

    pub fn progress(&self, player: &str) -> &Progress {
        self.progress.get(player).unwrap_or(Progress::none())
    }

    pub fn progress_mut(&mut self, player: &str) -> &mut Progress {
        self.note_change(player);
        self.progress.entry(player.into()).or_default()
    }

    pub fn world_flags(&self) -> &BTreeSet<SmolStr> {
        &self.progress(WORLD_RECORD).flags
    }

    pub fn world_flags_mut(&mut self) -> &mut BTreeSet<SmolStr> {
        &mut self.progress_mut(WORLD_RECORD).flags
    }

    pub fn forget(&mut self, player: &str) {
        self.acquaintances.remove(player);
        self.progress.remove(player);
        self.ledger.remove_all_of(player);
        self.awaited.remove(player);
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.remove(player);
        }
    }

    pub fn track_changes(&mut self) {
        self.unsaved.get_or_insert_default();
    }

    /// Marks a player's record as unsaved. Call it after any change to the ledger that must be stored.
    pub fn note_change(&mut self, player: &str) {
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.insert(player.into());
        }
    }

    pub fn take_changed_records(&mut self) -> Vec<(String, PlayerMemory)> {
        let unsaved = self.unsaved.as_mut().map(std::mem::take);
        let players = unsaved.into_iter().flatten();
        players
            .map(|player| (player.to_string(), self.record(&player).without_times()))
            .collect()
    }

    pub fn await_record(&mut self, id: &str) {
        self.awaited.insert(id.into());
    }

    pub fn is_awaited(&self, id: &str) -> bool {
        self.awaited.contains(id)
    }

    /// Replaces a record. An empty one unloads it.
    pub fn load_record(&mut self, id: &str, record: PlayerMemory) {
        self.forget(id);
        if !record.bots.is_empty() {
            self.acquaintances.insert(id.into(), record.bots);
        }
        if let Some(progress) = record.progress {
            self.progress.insert(id.into(), *progress);
        }
        for debt in record.owed {
            self.ledger.add(debt);
        }
    }

    fn record(&self, id: &str) -> PlayerMemory {
        PlayerMemory {
            bots: self.acquaintances.get(id).cloned().unwrap_or_default(),
            progress: self.progress.get(id).cloned().map(Box::new),
            owed: self.ledger.of(id).cloned().collect(),
        }
    }
}

impl PlayerMemory {
    /// Whether the record holds progress with NPCs or payments, so that dropping it could pay something
    /// twice.
    pub fn has_progress(&self) -> bool {
        self.progress.is_some()
    }

    /// Whether a trade or a reward is waiting for its `ack`.
    pub fn is_owed(&self) -> bool {
        !self.owed.is_empty()
    }

    fn without_times(mut self) -> Self {
        for debt in &mut self.owed {
            debt.payment.tick = 0;
            debt.delivery = Delivery::Due;
            debt.is_deducted = false;
        }
        self
    }
}

impl Serialize for LongTerm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let creditors = self.ledger.iter().map(|(_, debt)| debt.payment.to.as_str());
        let others = self.progress.keys().map(SmolStr::as_str).chain(creditors);
        let others: BTreeSet<_> = others
            .filter(|id| !self.acquaintances.contains_key(*id))
            .collect();
        let ids = self.acquaintances.keys().map(SmolStr::as_str).chain(others);
        serializer.collect_seq(ids.map(|id| (id, self.record(id))))
    }
}

impl<'de> Deserialize<'de> for LongTerm {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut long_term = Self::default();
        for (id, record) in Vec::<(SmolStr, PlayerMemory)>::deserialize(deserializer)? {
            long_term.load_record(&id, record);
        }
        Ok(long_term)
    }
}
