//! What outlives a conversation: who has met whom, and how far each story has got.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use super::acquaintance::Acquaintance;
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
    /// The one met longest ago first.
    players: OrderedMap<SmolStr, PlayerMemory>,
    world: PlayerMemory,
    /// What a store has yet to be given, if there is a store.
    unsaved: Option<Unsaved>,
}

#[derive(Default)]
struct Unsaved {
    players: BTreeSet<SmolStr>,
    world: bool,
}

/// What is remembered of one player for long. It holds no times, so it outlives the tick counter.
///
/// Store it as JSON: later releases only add optional fields to that.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerMemory {
    /// The most recent last.
    bots: Vec<Acquaintance>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    progress: Option<Box<Progress>>,
}

impl LongTerm {
    pub fn acquaintance(&self, bot: &str, player: &str) -> Option<&Acquaintance> {
        let bots = &self.players.get(player)?.bots;
        bots.iter().rfind(|known| known.bot == bot)
    }

    /// What the bot remembers of the player, made if need be, and now the last to be forgotten.
    pub fn meet(
        &mut self,
        bot: &SmolStr,
        player: &SmolStr,
        settings: &Settings,
    ) -> &mut Acquaintance {
        let bots = &mut self.player_mut(player, settings).bots;
        let position = bots.iter().rposition(|known| known.bot == *bot);
        let earlier = position.map(|index| bots.remove(index));
        if bots.len() >= MAX_ACQUAINTANCES {
            // A grudge outlasts a chat.
            bots.remove(bots.iter().position(|known| !known.ignoring).unwrap_or(0));
        }
        bots.reserve_exact(1);
        bots.push_mut(earlier.unwrap_or_else(|| Acquaintance::new(bot)))
    }

    pub fn progress(&self, player: &str) -> &Progress {
        let record = self.players.get(player);
        record.map_or(Progress::none(), PlayerMemory::progress)
    }

    pub fn progress_mut(&mut self, player: &SmolStr, settings: &Settings) -> &mut Progress {
        self.player_mut(player, settings)
            .progress
            .get_or_insert_default()
    }

    pub fn world_flags(&self) -> &BTreeSet<SmolStr> {
        &self.world.progress().flags
    }

    pub fn world_flags_mut(&mut self) -> &mut BTreeSet<SmolStr> {
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.world = true;
        }
        &mut self.world.progress.get_or_insert_default().flags
    }

    pub fn forget(&mut self, player: &str) {
        self.players.remove(player);
    }

    pub fn track_changes(&mut self) {
        self.unsaved.get_or_insert_default();
    }

    pub fn take_changed_records(&mut self) -> Vec<(String, PlayerMemory)> {
        let unsaved = self
            .unsaved
            .as_mut()
            .map(std::mem::take)
            .unwrap_or_default();
        let world = unsaved.world.then(|| self.world_record()).flatten();
        let players = unsaved
            .players
            .iter()
            .filter_map(|player| Some((player.as_str(), self.players.get(player)?)));
        let records = world.into_iter().chain(players);
        records
            .map(|(id, record)| (id.into(), record.clone()))
            .collect()
    }

    /// Replaces a record. An empty one unloads it.
    pub fn load_record(&mut self, id: &str, record: PlayerMemory) {
        if id == WORLD_RECORD {
            self.world = record;
        } else if record == PlayerMemory::default() {
            self.players.remove(id);
        } else {
            self.players.insert(id.into(), record);
        }
    }

    pub fn unload_all(&mut self) {
        self.players.clear();
        self.world = PlayerMemory::default();
    }

    fn world_record(&self) -> Option<(&str, &PlayerMemory)> {
        self.world
            .progress
            .is_some()
            .then_some((WORLD_RECORD, &self.world))
    }

    fn player_mut(&mut self, player: &SmolStr, settings: &Settings) -> &mut PlayerMemory {
        let limit = match &mut self.unsaved {
            // A store keeps only present players here, and must not have a half-forgotten one written back.
            Some(unsaved) => {
                unsaved.players.insert(player.clone());
                usize::MAX
            }
            None => settings.max_remembered_players,
        };
        ordered::touch_within(&mut self.players, player.clone(), limit)
    }
}

impl PlayerMemory {
    fn progress(&self) -> &Progress {
        self.progress.as_deref().unwrap_or(Progress::none())
    }
}

impl Serialize for LongTerm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let players = self
            .players
            .iter()
            .map(|(id, record)| (id.as_str(), record));
        serializer.collect_seq(players.chain(self.world_record()))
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
