//! Imports Quick Chat and names from a RuneScape cache.

mod archive;
mod bytes;
mod phrases;
mod records;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use archive::{Archive, Files};
use records::{Menu, Named, Options, Phrase};

use super::names::Names;
use super::output::Import;

/// The ids of the phrases whose one slot lists every place, minigame or quest. Phrase ids are stable between
/// revisions.
const LISTS: [(&str, u16); 3] = [("location", 228), ("minigame", 237), ("quest", 238)];
/// A special entry in an option list, which tells the client not to sort the list.
const UNSORTED_MARK: &str = "non-alpha";

#[derive(Default)]
struct Game {
    phrases: BTreeMap<u16, Phrase>,
    menus: BTreeMap<u16, Menu>,
    options: BTreeMap<u16, Options>,
    items: BTreeMap<u32, Named>,
    npcs: BTreeMap<u32, Named>,
    has_cross_game_phrases: bool,
}

pub fn import(folder: &Path, mut names: Names) -> Result<Import> {
    let game = read(folder)?;
    let mut import = Import::new("cache");
    phrases::write(&game, names.known.phrase_book(), &mut import);
    for (kind, phrase) in LISTS {
        let list = game
            .phrases
            .get(&phrase)
            .and_then(|phrase| game.options.get(&phrase.slots.first()?.option_list()?));
        let texts = list.into_iter().flat_map(|list| list.texts.values());
        for text in texts.filter(|text| *text != UNSORTED_MARK) {
            names.add_listed(kind, text);
        }
    }
    add_names("item", &game.items, &mut names, &mut import);
    add_names("npc", &game.npcs, &mut names, &mut import);
    names.finish(&mut import);
    Ok(import)
}

fn add_names(
    kind: &'static str,
    records: &BTreeMap<u32, Named>,
    names: &mut Names,
    import: &mut Import,
) {
    let mut ids = BTreeMap::new();
    for (game_id, record) in records
        .iter()
        .filter(|(_, record)| record.original.is_none())
    {
        let is_real = |name: &&String| *name != "null" && name.contains(char::is_alphanumeric);
        if let Some(name) = record.name.as_ref().filter(is_real) {
            ids.insert(*game_id, names.add_numbered(kind, *game_id, name));
        }
    }
    let mut copy_count = 0;
    for (game_id, record) in records {
        if let Some(id) = record.original.and_then(|original| ids.get(&original)) {
            names.add_copy(kind, id, *game_id);
            copy_count += 1;
        }
    }
    import.note_left_out(
        kind,
        "name",
        records.len() - ids.len() - copy_count,
        copy_count,
    );
}

fn read(folder: &Path) -> Result<Game> {
    let mut archive = Archive::open(folder)?;
    let mut game = Game::default();
    let mut need = |index: u8| {
        archive.read_index(index)?.with_context(|| {
            format!("the cache has no index {index}, so it is not of revision 634-667")
        })
    };
    let quick_chat = need(24)?;
    let enums = need(17)?;
    game.items = by_id(need(19)?, 256, "item", records::item)?;
    game.npcs = by_id(need(18)?, 128, "NPC", records::npc)?;
    let cross_game = archive.read_index(25)?;
    game.has_cross_game_phrases = cross_game.is_some();
    for (files, top_bit) in [(quick_chat, 0), (cross_game.unwrap_or_default(), 0x8000)] {
        for ((group, file), record) in files {
            let id = u16::try_from(file)
                .ok()
                .filter(|id| *id < 0x8000)
                .context("a Quick Chat id is out of range")?
                | top_bit;
            match group {
                0 => {
                    game.menus.insert(
                        id,
                        records::menu(&record, top_bit).with_context(|| format!("menu {id}"))?,
                    );
                }
                1 => {
                    game.phrases.insert(
                        id,
                        records::phrase(&record, top_bit)
                            .with_context(|| format!("phrase {id}"))?,
                    );
                }
                _ => {}
            }
        }
    }
    let lists: BTreeSet<_> = game
        .phrases
        .values()
        .flat_map(|phrase| &phrase.slots)
        .filter_map(|slot| slot.option_list())
        .collect();
    for id in lists {
        let record = enums.get(&(u32::from(id / 256), u32::from(id % 256)));
        let options = record
            .map(|record| records::options(record))
            .transpose()
            .with_context(|| format!("enum {id}"))?;
        game.options.insert(id, options.unwrap_or_default());
    }
    Ok(game)
}

fn by_id(
    files: Files,
    group_size: u32,
    kind: &str,
    read: fn(&[u8]) -> Result<Named>,
) -> Result<BTreeMap<u32, Named>> {
    let record = |((group, file), record): ((u32, u32), Vec<u8>)| {
        let id = group.saturating_mul(group_size).saturating_add(file);
        Ok((id, read(&record).with_context(|| format!("{kind} {id}"))?))
    };
    files.into_iter().map(record).collect()
}
