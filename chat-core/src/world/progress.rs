//! How far one player has got.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

/// It names content by id, so it outlives a reload.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    pub flags: BTreeSet<SmolStr>,
    pub clues: BTreeSet<SmolStr>,
    /// By NPC.
    pub npcs: BTreeMap<SmolStr, Dealings>,
    pub closed_cases: BTreeSet<SmolStr>,
    /// Never cleared, so that nothing is paid twice.
    pub rewards: BTreeSet<String>,
}

impl Progress {
    /// That of a player who has done nothing yet.
    pub fn none() -> &'static Self {
        static NONE: LazyLock<Progress> = LazyLock::new(Progress::default);
        &NONE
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
