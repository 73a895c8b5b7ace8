//! Everything that the packs say about NPCs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;

use ahash::AHashMap;
use smol_str::SmolStr;

use super::Place;
use super::words::Words;
use crate::message::Tile;
use crate::pack::npc_files::{Case, Character, Id, Movement, MovementType, Node, NpcEntry, Room};
use crate::settings::Settings;
use crate::text::slug;

pub(crate) const START: SmolStr = SmolStr::new_inline("start");
pub(crate) const MAX_DEPTH: usize = 50;

#[derive(Default)]
pub(crate) struct Script {
    /// In file order.
    pub npcs: Vec<Npc>,
    /// By the slug of an id.
    pub npc_indexes: AHashMap<SmolStr, usize>,
    pub rooms: BTreeMap<SmolStr, Room>,
    pub cases: BTreeMap<SmolStr, Case>,
    pub trigger_flags: BTreeSet<SmolStr>,
    /// The indexes of the NPCs that move.
    pub movers: Vec<usize>,
    pub messages: AHashMap<SmolStr, String>,
    pub commands: AHashMap<SmolStr, Vec<Words>>,
}

pub(crate) struct Npc {
    /// As written.
    pub id: SmolStr,
    /// The id's slug, which progress and cases use.
    pub key: SmolStr,
    /// Normalised: its name and keywords, and its id.
    pub names: Vec<Words>,
    pub id_words: Words,
    pub entry: NpcEntry,
}

impl Deref for Npc {
    type Target = NpcEntry;

    fn deref(&self) -> &NpcEntry {
        &self.entry
    }
}

impl Npc {
    pub fn name(&self) -> &str {
        self.entry.name.as_deref().unwrap_or(&self.id)
    }

    pub fn node(&self, id: &SmolStr) -> Option<&Node> {
        self.nodes.get(id).map(|node| node.get_ref())
    }

    pub fn has_interview(&self) -> bool {
        self.nodes.contains_key(&START)
    }

    pub fn movement(&self, kind: MovementType) -> Option<&Movement> {
        self.entry
            .movement
            .as_ref()
            .map(|movement| movement.get_ref())
            .filter(|movement| movement.r#type == kind)
    }
}

impl Script {
    pub fn npc(&self, id: &str) -> Option<&Npc> {
        self.npc_indexes
            .get(&slug(id))
            .map(|index| &self.npcs[*index])
    }

    pub fn place(&self, room: Option<SmolStr>, tile: Option<Tile>) -> Place {
        Place {
            tile: tile.or_else(|| self.rooms.get(room.as_ref()?)?.tile),
            room,
        }
    }

    /// The case that an NPC is part of, by its own `case` or as a character.
    pub fn case_of(&self, npc: &Npc) -> Option<(&SmolStr, &Case)> {
        let own = npc
            .case
            .as_ref()
            .and_then(|id| self.cases.get_key_value(&id.0));
        own.or_else(|| {
            self.cases
                .iter()
                .find(|(_, case)| character_in(case, npc).is_some())
        })
    }

    pub fn character_of(&self, npc: &Npc) -> Option<(&Id, &Character)> {
        character_in(self.case_of(npc)?.1, npc)
    }

    pub fn is_world_flag(&self, flag: &SmolStr, settings: &Settings) -> bool {
        self.trigger_flags.contains(flag)
            || settings
                .world_flags
                .iter()
                .any(|listed| slug(listed) == *flag)
    }

    pub fn clue_name(&self, clue: &SmolStr) -> String {
        let name = self
            .cases
            .values()
            .find_map(|case| case.clues.get(clue)?.get_ref().name.clone());
        name.unwrap_or_else(|| clue.replace('_', " "))
    }

    /// A system message with its `{values}` filled in.
    pub fn message(&self, key: &str, values: &[(&str, &str)]) -> String {
        let template = self.messages.get(key).map_or(key, String::as_str);
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece.split_once('}').and_then(|(name, rest)| {
                Some([values.iter().find(|value| value.0 == name)?.1, rest])
            });
            text.extend(filled.unwrap_or(["{", piece]));
        }
        text
    }
}

fn character_in<'a>(case: &'a Case, npc: &Npc) -> Option<(&'a Id, &'a Character)> {
    let mut characters = case
        .characters
        .iter()
        .map(|(id, character)| (id, character.get_ref()));
    characters.find(|(_, character)| character.npc.as_deref() == Some(&npc.key))
}
