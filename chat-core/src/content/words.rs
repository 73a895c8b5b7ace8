//! Compiles `*.words.toml`.

use smol_str::SmolStr;

use super::sources::Sources;
use crate::language::normaliser::WordTables;
use crate::language::plurals::Plurals;
use crate::pack::files::{Text, Texts};
use crate::pack::{Entry, Pack, Reader};
use crate::text::{fold, words};

const KEYS: [&str; 7] = [
    "slang",
    "smileys",
    "number_suffixes",
    "stop_words",
    "compass",
    "plurals",
    "questions",
];
const MAX_MEANING_BYTES: usize = 100;

/// The normaliser's tables, and the names of the compass points.
pub(super) fn compile(sources: &mut Sources) -> (WordTables, Vec<String>) {
    let mut tables = WordTables::default();
    let mut compass = Vec::new();
    let mut plurals = None;
    sources.each_entry("words", |_, reader, entry| match entry.id().as_str() {
        "slang" => {
            for entry in reader.children(entry) {
                tables
                    .slang
                    .extend(one_word(&entry.key, reader, &entry).zip(meaning(reader, &entry)));
            }
        }
        "smileys" => {
            for entry in reader.children(entry) {
                tables.smileys.extend(
                    meaning(reader, &entry).map(|meaning| (fold(entry.key.trim()).into(), meaning)),
                );
            }
        }
        "number_suffixes" => {
            for entry in reader.children(entry) {
                let factor = reader.read::<u64>(&entry).map(|factor| factor as f64);
                tables
                    .number_suffixes
                    .extend(one_word(&entry.key, reader, &entry).zip(factor));
            }
        }
        "stop_words" => {
            for word in reader.read::<Texts>(&entry).unwrap_or_default().0 {
                tables.stop_words.extend(one_word(&word, reader, &entry));
            }
        }
        "compass" => match reader.read::<Texts>(&entry) {
            Some(Texts(names)) if names.len() == 8 => compass = names,
            Some(_) => reader.report(
                entry
                    .origin
                    .error("compass needs eight names, clockwise from north"),
            ),
            None => {}
        },
        "plurals" => plurals = read_plurals(reader, &entry),
        "questions" => super::question_words::merge(&mut tables.questions, reader, &entry),
        _ => reader.report_unknown_key(&entry, &KEYS),
    });
    tables.plurals = plurals.unwrap_or_else(english_plurals);
    (tables, compass)
}

fn read_plurals<'a>(reader: &mut Reader<'a>, entry: &Entry<'a>) -> Option<Plurals> {
    let plurals: Plurals = reader.read(entry)?;
    if plurals.entry_count() > Plurals::MAX_ENTRY_COUNT {
        let message = format!(
            "[plurals] may list {} endings at most",
            Plurals::MAX_ENTRY_COUNT
        );
        reader.report(entry.origin.error(message));
        return None;
    }
    Some(plurals.folded())
}

/// Packs that say nothing of plurals get those of `base`, even where it is not loaded.
fn english_plurals() -> Plurals {
    let base = Vec::from_iter(Pack::builtin("base"));
    let mut plurals = None;
    Sources::open(&base).each_entry("words", |_, reader, entry| {
        if entry.id() == "plurals" {
            plurals = read_plurals(reader, &entry);
        }
    });
    plurals.unwrap_or_default()
}

fn one_word(text: &str, reader: &mut Reader, entry: &Entry) -> Option<SmolStr> {
    match words(&fold(text)).collect::<Vec<_>>()[..] {
        [word] => return Some(word.into()),
        _ => reader.report(entry.origin.error(format!("`{text}` must be one word"))),
    }
    None
}

fn meaning<'a>(reader: &mut Reader<'a>, entry: &Entry<'a>) -> Option<SmolStr> {
    let Text(meaning) = reader.read(entry)?;
    if meaning.len() > MAX_MEANING_BYTES {
        reader.report(entry.origin.error(format!(
            "a meaning may have {MAX_MEANING_BYTES} bytes at most"
        )));
        return None;
    }
    Some(fold(&meaning).into())
}
