//! Scripted NPCs: topics, trades, movement, interviews and cases.

mod cases;
mod commands;
mod encounter;
mod graph;
mod interview;
mod menu;
mod movement;
mod progress;
mod script;
mod stage;
mod topics;
mod voice;
mod words;

pub(crate) use encounter::{Encounter, Outcome};
pub(crate) use movement::Surroundings;
pub(crate) use progress::Progress;
pub(crate) use script::{MAX_DEPTH, Npc, START, Script};
pub(crate) use stage::{Place, Spot, Stage};
pub(crate) use words::{COMMANDS, Matcher};

/// The player id under which world-wide flags are remembered. No player can have it.
pub(crate) const WORLD: &str = "";
