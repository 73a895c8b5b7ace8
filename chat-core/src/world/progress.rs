//! How far one player has got.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// How a player can stand with a case, as conditions write it.
pub(crate) const OPEN: &str = "open";
pub(crate) const SOLVED: &str = "solved";
pub(crate) const FAILED: &str = "failed";

/// It names content by id, so it outlives a reload.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    pub flags: BTreeSet<SmolStr>,
    pub clues: BTreeSet<SmolStr>,
    /// By NPC.
    pub npcs: BTreeMap<SmolStr, Dealings>,
    pub closed_cases: BTreeSet<SmolStr>,
    /// Those of the closed cases that ended with a wrong accusation.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub failed_cases: BTreeSet<SmolStr>,
    /// Never cleared, so that nothing is paid twice.
    pub rewards: BTreeSet<String>,
}

impl Progress {
    /// That of a player who has done nothing yet.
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
    /// Each is a node and a question's text.
    pub asked: BTreeSet<String>,
    pub has_greeted: bool,
    pub is_interviewed: bool,
    pub trade_count: u32,
}
