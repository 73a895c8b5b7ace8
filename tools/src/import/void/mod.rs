//! Imports the data folder of the Void server.

mod chat;
mod groml;
mod places;
mod prices;
mod quests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use botchat_core::Fault;
use botchat_core::tooling::read_text;
use groml::Section;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::json::list;
use super::names::Names;
use super::output::{Import, Sheet, slug};

const KINDS: [&str; 7] = [
    "items", "npcs", "quests", "areas", "shops", "tables", "intents",
];
const MAX_FOLDER_ENTRIES: usize = 200_000;
const MAX_TEXT_BYTES: usize = 64 << 20;

/// By kind of file: each section, with its file's folder inside the data folder.
struct Data(BTreeMap<&'static str, Vec<(PathBuf, Section)>>);

impl Data {
    fn sections(&self, kind: &str) -> impl Iterator<Item = (&Path, &str, &Value)> {
        self.0
            .get(kind)
            .into_iter()
            .flatten()
            .map(|(folder, section)| (folder.as_path(), section.name.as_str(), &section.values))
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
    places::add(&data, &items, &mut names, &mut knowledge, &mut import);
    chat::add(&data, &mut names, &mut knowledge, &mut import);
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

/// Returns the pack's id for each of Void's. `aka` is not inherited through `clone`.
fn add_numbered(
    data: &Data,
    kind: &'static str,
    names: &mut Names,
    import: &mut Import,
) -> BTreeMap<String, String> {
    let mut ids = BTreeMap::new();
    let mut copy_count = 0;
    let mut unnumbered_count = 0;
    for (_, name, values) in data.sections(&format!("{kind}s")) {
        let id = values["id"]
            .as_u64()
            .or_else(|| values["id"].as_str()?.trim().parse().ok());
        match id
            .and_then(|id| u32::try_from(id).ok())
            .filter(|_| !slug(name).is_empty())
        {
            Some(_) if kind == "item" && (name.ends_with("_noted") || name.ends_with("_lent")) => {
                copy_count += 1;
            }
            Some(game_id) => {
                let id = names.claim_id(kind, game_id, name);
                let aka: Vec<_> = texts(&values["aka"])
                    .chain([name].into_iter().filter(|name| *name != id))
                    .map(|aka| aka.replace('_', " "))
                    .collect();
                *names.entry(kind, &id) = json!({ "game_id": game_id, "aka": aka });
                ids.insert(name.into(), id);
            }
            None => unnumbered_count += 1,
        }
    }
    import.note_left_out(kind, "id", unnumbered_count, copy_count);
    ids
}

fn texts(value: &Value) -> impl Iterator<Item = &str> {
    list(value).filter_map(Value::as_str)
}
