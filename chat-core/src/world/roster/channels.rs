//! Who is in each channel.

use std::collections::BTreeSet;

use ahash::AHashMap;
use smol_str::SmolStr;

use super::{Actor, Slot};

/// A channel exists for as long as some actor lists it.
#[derive(Default)]
pub(crate) struct Channels(AHashMap<SmolStr, Members>);

/// Slots differ after a restore, so their order must never decide anything.
#[derive(Default)]
pub(crate) struct Members {
    pub bots: BTreeSet<Slot>,
    pub players: BTreeSet<Slot>,
}

impl Channels {
    pub fn get(&self, name: &str) -> Option<&Members> {
        self.0.get(name)
    }

    pub(super) fn add(&mut self, actor: &Actor, slot: Slot) {
        for name in &actor.channels {
            let members = self.0.entry(name.clone()).or_default();
            if actor.is_bot() {
                members.bots.insert(slot);
            } else {
                members.players.insert(slot);
            }
        }
    }

    pub(super) fn remove(&mut self, actor: &Actor, slot: Slot) {
        for name in &actor.channels {
            let Some(members) = self.0.get_mut(name) else {
                continue;
            };
            members.bots.remove(&slot);
            members.players.remove(&slot);
            if members.bots.is_empty() && members.players.is_empty() {
                self.0.remove(name);
            }
        }
    }
}
