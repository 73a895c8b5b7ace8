//! Imports the data folder of the Void server.

mod advice;
mod chat;
mod groml;
mod places;
mod prices;
mod quests;
mod sources;

use std::collections::BTreeMap;
use std::iter::successors;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use botchat_core::Fault;
use botchat_core::tooling::read_text;
use groml::Section;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::json::{list, text};
use super::names::Names;
use super::output::{Import, Sheet, slug};

const KINDS: [&str; 7] = [
    "items", "npcs", "quests", "areas", "shops", "tables", "intents",
];
const MAX_FOLDER_ENTRIES: usize = 200_000;
const MAX_TEXT_BYTES: usize = 64 << 20;
/// The longest chain of `clone`s that is followed. The limit also ends a cycle.
const MAX_CLONE_DEPTH: usize = 32;

/// The sections of each kind of file, each with its file's folder relative to the data folder.
struct Data(BTreeMap<&'static str, Vec<(PathBuf, Section)>>);

impl Data {
    fn sections(&self, kind: &str) -> impl Iterator<Item = (&Path, &str, &Value)> {
        self.0
            .get(kind)
            .into_iter()
            .flatten()
            .map(|(folder, section)| (folder.as_path(), section.name.as_str(), &section.values))
    }

    fn items(&self) -> Entries<'_> {
        Entries(
            self.sections("items")
                .map(|(_, name, values)| (name, values))
                .collect(),
        )
    }

    fn rows(&self, table: &str) -> Entries<'_> {
        let rows = self.sections("tables").filter_map(|(_, name, values)| {
            Some((name.strip_prefix(table)?.strip_prefix('.')?, values))
        });
        Entries(rows.collect())
    }
}

/// Items, or the rows of one table, by name. Any may `clone` another.
struct Entries<'a>(BTreeMap<&'a str, &'a Value>);

impl<'a> Entries<'a> {
    fn iter(&self) -> impl Iterator<Item = (&'a str, &'a Value)> {
        self.0.iter().map(|(name, values)| (*name, *values))
    }

    /// An entry's own value, or else the one that it gets through `clone`.
    fn inherited(&self, entry: &'a Value, key: &str) -> &'a Value {
        let original = |entry: &&'a Value| self.0.get(entry["clone"].as_str()?).copied();
        let mut lineage = successors(Some(entry), original).take(MAX_CLONE_DEPTH);
        lineage
            .find_map(|entry| entry.get(key))
            .unwrap_or(&Value::Null)
    }
}

pub fn import(folder: &Path, mut names: Names) -> Result<Import> {
    let mut import = Import::new("void");
    let data = read(folder, &mut import)?;
    let items = add_numbered(&data, "item", &mut names, &mut import);
    add_numbered(&data, "npc", &mut names, &mut import);
    let mut knowledge = Sheet::default();
    quests::add(&data, &mut names, &mut knowledge);
    prices::add(&data, &items, &mut knowledge);
    places::add(&data, &mut names);
    sources::add(&data, &items, &mut names, &mut knowledge, &mut import);
    advice::add(&data, &mut names, &mut knowledge, &mut import);
    chat::add(&data, &mut names, &mut import);
    import.add_file("void.knowledge.toml", knowledge.into_text());
    names.finish(&mut import);
    Ok(import)
}

fn read(folder: &Path, import: &mut Import) -> Result<Data> {
    let mut data = Data(BTreeMap::new());
    let mut read_count = 0;
    let mut other_count = 0;
    let mut size = 0;
    // Hidden folders hold Void's own caches.
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    for (count, entry) in walk
        .filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        })
        .enumerate()
    {
        ensure!(
            count < MAX_FOLDER_ENTRIES && size < MAX_TEXT_BYTES,
            "the limits are {MAX_FOLDER_ENTRIES} files and {MAX_TEXT_BYTES} bytes"
        );
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let Some(stem) = name
            .strip_suffix(".toml")
            .filter(|_| entry.path().is_file())
        else {
            continue;
        };
        let Some(kind) = KINDS
            .iter()
            .find(|kind| stem.rsplit('.').next() == Some(kind))
        else {
            other_count += 1;
            continue;
        };
        let text = read_text(entry.path())?;
        let sections = groml::parse(&text).map_err(|(line, cause)| {
            Fault::at_line(&entry.path().display().to_string(), line, cause)
        })?;
        let place = entry
            .path()
            .strip_prefix(folder)?
            .parent()
            .unwrap_or(Path::new(""));
        data.0
            .entry(kind)
            .or_default()
            .extend(sections.into_iter().map(|section| (place.into(), section)));
        read_count += 1;
        size += text.len();
    }
    ensure!(
        read_count > 0,
        "{} has no Void files, such as *.items.toml",
        folder.display()
    );
    import.note(format!(
        "Read {read_count} file(s); skipped {other_count} of kinds that say nothing about chat."
    ));
    Ok(data)
}

/// Adds the items or the NPCs, and returns a map from Void's ids to the pack's. `aka` is not inherited
/// through `clone`.
fn add_numbered(
    data: &Data,
    kind: &'static str,
    names: &mut Names,
    import: &mut Import,
) -> BTreeMap<String, String> {
    let mut ids = BTreeMap::new();
    let mut copies = Vec::new();
    let mut unnumbered_count = 0;
    for (_, name, values) in data.sections(&format!("{kind}s")) {
        let Some(game_id) = game_id(values).filter(|_| !slug(name).is_empty()) else {
            unnumbered_count += 1;
            continue;
        };
        let original = name.strip_suffix("_noted").or(name.strip_suffix("_lent"));
        if let Some(original) = original.filter(|_| kind == "item") {
            copies.push((original, game_id));
            continue;
        }
        let id = names.claim_id(kind, game_id, name);
        let mut aka = aliases(values);
        aka.extend((name != id).then(|| name.replace('_', " ")));
        *names.entry(kind, &id) = json!({ "game_id": game_id, "aka": aka });
        ids.insert(name.to_owned(), id);
    }
    for (original, game_id) in &copies {
        if let Some(id) = ids.get(*original) {
            names.add_copy(kind, id, *game_id);
        }
    }
    import.note_left_out(kind, "id", unnumbered_count, copies.len());
    ids
}

fn game_id(entry: &Value) -> Option<u32> {
    text(&entry["id"])?.trim().parse().ok()
}

fn aliases(entry: &Value) -> Vec<String> {
    texts(&entry["aka"])
        .map(|aka| aka.replace('_', " "))
        .collect()
}

fn texts(value: &Value) -> impl Iterator<Item = &str> {
    list(value).filter_map(Value::as_str)
}
