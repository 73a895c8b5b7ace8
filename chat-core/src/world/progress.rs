//! How far one player has got.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// The states that a case can be in for a player, as conditions spell them.
pub(crate) const OPEN: &str = "open";
pub(crate) const SOLVED: &str = "solved";
pub(crate) const FAILED: &str = "failed";

/// One player's progress in the story. It names content by id, so it stays valid after a reload.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    pub flags: BTreeSet<SmolStr>,
    pub clues: BTreeSet<SmolStr>,
    /// The player's dealings with each NPC.
    pub npcs: BTreeMap<SmolStr, Dealings>,
    pub closed_cases: BTreeSet<SmolStr>,
    /// The closed cases that ended with a wrong accusation.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub failed_cases: BTreeSet<SmolStr>,
    /// The rewards that the player has earned. This is never cleared, so that nothing is paid twice.
    pub rewards: BTreeSet<String>,
}

impl Progress {
    /// Returns the progress of a player who has done nothing yet.
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Progress> = LazyLock::new(Progress::default);
        &NONE
    }

    pub fn standing_in(&self, case: &str) -> &'static str {
        if self.failed_cases.contains(case) {
            FAILED
        } else if self.closed_cases.contains(case) {
            SOLVED
        } else {
            OPEN
        }
    }
}

/// What has passed between one player and one NPC.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Dealings {
    pub heard_topics: BTreeSet<SmolStr>,
    /// The questions that the player has asked. Each entry combines a node and a question's text.
    pub asked: BTreeSet<String>,
    pub has_greeted: bool,
    pub is_interviewed: bool,
    pub trade_count: u32,
}
