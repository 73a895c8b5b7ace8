//! Where each part of a world stands in a snapshot. This stays fixed however the state is arranged in memory.

use std::collections::{BTreeMap, BTreeSet};

use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::message::Output;
use crate::message::settings::Settings;
use crate::world::calendar::Date;
use crate::world::ledger::{Debt, Delivery};
use crate::world::memory::Memory;
use crate::world::npc_state::{NpcState, Place, Talk};
use crate::world::outbox::{Outbox, Waiting};
use crate::world::pacing::Pacing;
use crate::world::roster::Roster;
use crate::world::{Abilities, ChatterState, WorldState};

/// The world as it is written. It borrows the large parts, so that taking a snapshot does not copy them.
#[derive(Serialize)]
pub(super) struct WrittenWorld<'a> {
    tick: u64,
    date: Option<Date>,
    settings: &'a Settings,
    host: &'a Abilities,
    random: &'a ChaCha8Rng,
    visit_count: u64,
    roster: &'a Roster,
    memory: &'a Memory,
    outbox: WrittenOutbox<'a>,
    stage: StoredNpcs,
    chatter: &'a ChatterState,
}

#[derive(Serialize)]
struct WrittenOutbox<'a> {
    waiting: &'a BTreeMap<u64, Vec<Waiting>>,
    #[serde(flatten)]
    pacing: &'a Pacing,
}

#[derive(Deserialize)]
pub(super) struct ReadWorld {
    tick: u64,
    date: Option<Date>,
    settings: Settings,
    host: Abilities,
    random: ChaCha8Rng,
    visit_count: u64,
    roster: Roster,
    memory: Memory,
    outbox: ReadOutbox,
    stage: StoredNpcs,
    #[serde(default)]
    chatter: ChatterState,
}

#[derive(Deserialize)]
struct ReadOutbox {
    waiting: BTreeMap<u64, Vec<Waiting>>,
    #[serde(flatten)]
    pacing: Pacing,
}

#[derive(Serialize, Deserialize)]
struct StoredNpcs {
    places: BTreeMap<SmolStr, Place>,
    patrols: BTreeMap<SmolStr, (usize, u32)>,
    triggered: BTreeSet<SmolStr>,
    talks: BTreeMap<SmolStr, Talk>,
    /// The outbox's immediate outputs.
    due: Vec<Output>,
}

impl<'a> WrittenWorld<'a> {
    pub fn new(world: &'a WorldState, random: &'a ChaCha8Rng) -> Self {
        Self {
            tick: world.tick,
            date: world.date,
            settings: &world.settings,
            host: &world.host,
            random,
            visit_count: world.visit_count,
            roster: &world.roster,
            memory: &world.memory,
            chatter: &world.chatter,
            outbox: WrittenOutbox {
                waiting: &world.outbox.delayed,
                pacing: &world.outbox.pacing,
            },
            stage: StoredNpcs {
                places: world.npcs.places.clone(),
                patrols: world.npcs.patrols.clone(),
                triggered: world.npcs.triggered.clone(),
                talks: world.npcs.talks.clone(),
                due: world.outbox.immediate.clone(),
            },
        }
    }
}

impl ReadWorld {
    pub fn into_parts(self) -> (WorldState, ChaCha8Rng) {
        let mut world = WorldState {
            tick: self.tick,
            date: self.date,
            settings: self.settings,
            host: self.host,
            visit_count: self.visit_count,
            roster: self.roster,
            memory: self.memory,
            chatter: self.chatter,
            outbox: Outbox {
                delayed: self.outbox.waiting,
                immediate: self.stage.due,
                pacing: self.outbox.pacing,
                ..Outbox::default()
            },
            npcs: NpcState {
                places: self.stage.places,
                patrols: self.stage.patrols,
                triggered: self.stage.triggered,
                talks: self.stage.talks,
                ..NpcState::default()
            },
            ..WorldState::default()
        };
        // A snapshot without a ledger has its payments only in the outbox.
        for payment in world.outbox.immediate.iter().filter_map(Output::payment) {
            world.memory.long_term.ledger.add(Debt {
                payment: payment.clone(),
                is_deducted: true,
                delivery: Delivery::Queued,
            });
        }
        (world, self.random)
    }
}
