//! Scripted NPCs. `reading` finds what a line asks of an NPC, either as a command (`commands`) or in the
//! player's own words (`paraphrase`). An `Encounter` then answers from `topics`, `trades`, `interview` or
//! `cases`.

mod answers;
mod cases;
mod choosing;
mod clues;
mod commands;
mod confirming;
mod directory;
mod encounter;
mod events;
mod graph;
mod interview;
mod mentions;
mod menu;
mod movement;
mod paraphrase;
mod reading;
mod requests;
pub(crate) mod script;
mod topics;
mod trades;
mod voice;
mod whereabouts;

pub(crate) use encounter::Encounter;
pub(crate) use events::check_player;

use crate::language::matching::Matcher;
use crate::rules::Reference;
use script::{Npc, Script};

/// The content by which NPCs answer and move.
#[derive(Clone, Copy)]
pub(crate) struct Npcs<'a> {
    pub script: &'a Script,
    pub reference: Reference<'a>,
}

impl<'a> Npcs<'a> {
    pub fn is_empty(self) -> bool {
        self.script.npcs.is_empty()
    }

    pub fn matcher(self) -> Matcher<'a> {
        Matcher {
            commands: &self.script.commands,
            lexicon: &self.reference.language.lexicon,
        }
    }
}
