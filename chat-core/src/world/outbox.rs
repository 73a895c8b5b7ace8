//! Holds everything that is to go to the host, until its tick.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::conversation::Answer;
use super::pacing::Pacing;
use super::roster::Visit;
use crate::message::{Fact, Output, Trace};

/// The action that the engine carries out itself, declared or not.
pub(crate) const IGNORE: &str = "ignore";

#[derive(Default)]
pub(crate) struct Outbox {
    /// Bots' replies, by the tick on which they are due.
    pub delayed: BTreeMap<u64, Vec<Waiting>>,
    /// What goes out on the next tick: NPCs' lines, trades and progress.
    pub immediate: Vec<Output>,
    /// They quote players, so they are never stored.
    pub traces: Vec<Trace>,
    pub pacing: Pacing,
}

/// A reply that is still being typed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Waiting {
    pub bot: Visit,
    /// Missing for a line that is for nobody in particular.
    #[serde(rename = "player")]
    pub addressee: Option<Visit>,
    pub answer: Answer,
    #[serde(rename = "deed")]
    pub action: Option<PlannedAction>,
    pub channel: Option<String>,
}

/// An action that goes to the host if and when its reply is said.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PlannedAction {
    #[serde(rename = "action")]
    pub name: SmolStr,
    pub args: BTreeMap<String, Fact>,
    /// It goes on until it is stopped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_errand: bool,
}

impl Waiting {
    pub fn is_for(&self, player: &str) -> bool {
        self.addressee
            .as_ref()
            .is_some_and(|visit| visit.id == player)
    }
}

impl Outbox {
    /// A host that never ticks, or skips a week at once, must not fill the memory.
    pub const MAX_IMMEDIATE_COUNT: usize = 50_000;
    pub const MAX_TRACE_COUNT: usize = 1000;

    pub fn is_empty(&self) -> bool {
        self.delayed.values().all(Vec::is_empty)
            && self.immediate.is_empty()
            && self.traces.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.immediate.len() >= Self::MAX_IMMEDIATE_COUNT
    }

    pub fn delay_until(&mut self, due: u64, reply: Waiting) {
        self.delayed.entry(due).or_default().push(reply);
    }

    /// The replies of the earliest tick, if that is no later than `tick`.
    pub fn take_due(&mut self, tick: u64) -> Option<(u64, Vec<Waiting>)> {
        let earliest = self.delayed.first_entry()?;
        (*earliest.key() <= tick).then(|| earliest.remove_entry())
    }

    /// Says how many it dropped.
    pub fn drop_replies(&mut self, is_unwanted: impl Fn(&Waiting) -> bool) -> usize {
        let mut dropped_count = 0;
        for replies in self.delayed.values_mut() {
            let count_before = replies.len();
            replies.retain(|reply| !is_unwanted(reply));
            dropped_count += count_before - replies.len();
        }
        dropped_count
    }

    /// Drops all that concerns a player, and says how many of bots' replies were among it.
    pub fn forget(&mut self, player: &str) -> usize {
        self.immediate
            .retain(|output| output.player() != Some(player));
        self.traces.retain(|trace| trace.from != player);
        self.drop_replies(|reply| reply.is_for(player))
    }
}
