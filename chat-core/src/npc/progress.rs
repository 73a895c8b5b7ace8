//! How far one player has got.

use std::collections::{BTreeMap, BTreeSet};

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
