//! Compiles `*.phrases.toml`.

use std::collections::BTreeMap;

use super::sources::Sources;
use crate::language::Lexicon;
use crate::pack::files::{PhraseEntry, Text};
use crate::pack::{Entry, Origin, Reader};
use crate::quick_chat::{Phrase, PhraseBook};
use crate::text::slug;

const MAX_TEXT_BYTES: usize = 500;

pub(super) fn compile(sources: &mut Sources, lexicon: &Lexicon) -> PhraseBook {
    let mut book = PhraseBook::new(lexicon.entities.clone(), lexicon.tagger.plurals.clone());
    let mut origins = Vec::<(u16, Origin)>::new();
    // The pack that last wrote each option list. A later pack's list replaces it, as keys may have moved.
    let mut list_packs = BTreeMap::new();
    // The pack that last wrote each phrase, and the last pack that claims to list them all.
    let mut phrase_packs = BTreeMap::new();
    let mut complete_pack = 0;
    sources.each_entry("phrases", |pack, reader, entry| match entry.id().as_str() {
        "phrases" => {
            book.last_pack = pack;
            for entry in reader.children(entry) {
                if let Some(phrase) = read_phrase(reader, &entry, &book) {
                    origins.push((phrase.id, entry.origin));
                    phrase_packs.insert(phrase.id, pack);
                    book.insert(phrase);
                }
            }
        }
        "options" => {
            book.last_pack = pack;
            for entry in reader.children(entry) {
                let Some(id) = read_number(reader, &entry) else {
                    continue;
                };
                if list_packs.insert(id, pack) != Some(pack) {
                    book.option_lists.remove(&id);
                }
                let list = book.option_lists.entry(id).or_default();
                for entry in reader.children(entry) {
                    let Some(Text(text)) = reader.read(&entry) else {
                        continue;
                    };
                    if entry.id() == "default" {
                        list.default = Some(text);
                    } else if let Some(key) = read_number(reader, &entry) {
                        list.insert(i32::cast_unsigned(key), text);
                    }
                }
            }
        }
        "complete" => {
            complete_pack = if reader.read(&entry) == Some(true) {
                pack
            } else {
                complete_pack
            }
        }
        "menus" => {
            for entry in reader.children(entry) {
                book.menus
                    .extend(read_number(reader, &entry).zip(reader.read(&entry)));
            }
        }
        "variables" => {
            for entry in reader.children(entry) {
                let fact = reader.read::<String>(&entry).map(|fact| slug(&fact));
                book.variables
                    .extend(fact.map(|fact| (entry.key.trim().to_lowercase(), fact)));
            }
        }
        _ => reader.report_unknown_key(
            &entry,
            &["phrases", "options", "menus", "variables", "complete"],
        ),
    });
    book.retire(|id| {
        phrase_packs
            .get(&id)
            .is_some_and(|pack| *pack < complete_pack)
    });
    for (id, origin) in origins {
        let lists = book
            .get(id)
            .into_iter()
            .flat_map(Phrase::slots)
            .filter_map(|slot| slot.option_list());
        for list in lists.filter(|list| book.options(*list).is_none()) {
            sources.faults.push(origin.error(format!(
                "phrase {id} uses [options.{list}], which no pack has"
            )));
        }
    }
    book
}

fn read_phrase<'a>(
    reader: &mut Reader<'a>,
    entry: &Entry<'a>,
    book: &PhraseBook,
) -> Option<Phrase> {
    let id = read_number(reader, entry)?;
    let written = if entry.is_table() {
        reader.read(entry)?
    } else {
        PhraseEntry {
            text: reader.read(entry)?,
            ..PhraseEntry::default()
        }
    };
    let parsed = match written.text.len() {
        0..=MAX_TEXT_BYTES => Phrase::parse(id, &written.text).map_err(|error| error.to_string()),
        _ => Err(format!("a phrase may have {MAX_TEXT_BYTES} bytes at most")),
    };
    let mut phrase = parsed
        .map_err(|cause| reader.report(entry.origin.error(cause)))
        .ok()?;
    let earlier = book.get(id);
    phrase.replies = written.replies;
    phrase.agrees = written
        .agrees
        .unwrap_or(earlier.is_some_and(|earlier| earlier.agrees));
    phrase.excuse = written
        .excuse
        .unwrap_or(earlier.is_some_and(|earlier| earlier.excuse));
    Some(phrase)
}

fn read_number<T: std::str::FromStr<Err = std::num::ParseIntError>>(
    reader: &mut Reader,
    entry: &Entry,
) -> Option<T> {
    let report = |error| {
        reader.report(
            entry
                .origin
                .error(format!("`{}` is not an id or a key: {error}", entry.key)),
        )
    };
    entry.key.trim().parse().map_err(report).ok()
}
