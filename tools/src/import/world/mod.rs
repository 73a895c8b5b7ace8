//! Imports NPCs from JSON: a world of rooms and topics, or conversation trees and their characters.
//! Fields that are not ours are ignored.

mod mystery;
mod rooms;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use botchat_core::tooling::read_text;
use serde_json::{Map, Value, json};

use super::json::{entries, parse};
use super::names::Names;
use super::output::{Import, slug, to_toml};

#[derive(Default)]
struct Adventure {
    npcs: Map<String, Value>,
    rooms: Map<String, Value>,
    cases: Map<String, Value>,
    /// Flags that the game's own content sets.
    flags: BTreeSet<String>,
    revealed: BTreeSet<String>,
    /// The clues that the file lists as findable in the game.
    listed: BTreeSet<String>,
    /// What was skipped, and why.
    skipped: Vec<String>,
}

pub fn import(path: &Path, mut names: Names) -> Result<Import> {
    let name = path.display().to_string();
    let mut world = Adventure::default();
    let json = parse(&name, &read_text(path)?)?;
    world.add_rooms_and_npcs(&json);
    world.add_mystery(&json).context(name.clone())?;
    ensure!(
        !world.npcs.is_empty() || !world.cases.is_empty(),
        "{name}: expected `npcs`, `creatures`, a `rootNode` or `characters`"
    );

    let mut import = Import::new(format!(
        "world-{}",
        slug(&path.file_stem().unwrap_or_default().to_string_lossy())
    ));
    import.note(format!(
        "Read {} NPC(s), {} room(s) and {} case(s).",
        world.npcs.len(),
        world.rooms.len(),
        world.cases.len()
    ));
    for (id, item) in entries(&json["items"]).filter(|(id, _)| !slug(id).is_empty()) {
        *names.entry("item", &slug(&id)) = json!({ "name": item["name"], "aka": item["keywords"] });
    }
    names.finish(&mut import);
    for line in world.skipped {
        import.note(line);
    }
    let clues = Vec::from_iter(world.listed.difference(&world.revealed));
    let host = json!({ "flags": world.flags, "clues": clues });
    import.add_file(
        "world.npcs.toml",
        to_toml(
            json!({ "host": host, "room": world.rooms, "case": world.cases, "npc": world.npcs }),
        )?,
    );
    Ok(import)
}
