//! Compiles `*.words.toml`.

use smol_str::SmolStr;

use super::sources::Sources;
use crate::normaliser::WordTables;
use crate::pack::files::{Text, Texts};
use crate::pack::{Entry, Reader};
use crate::text::{fold, words};

const KEYS: [&str; 5] = [
    "slang",
    "smileys",
    "number_suffixes",
    "stop_words",
    "compass",
];
const MAX_MEANING_BYTES: usize = 100;

/// The normaliser's tables, and the names of the compass points.
pub(super) fn compile(sources: &mut Sources) -> (WordTables, Vec<String>) {
    let mut tables = WordTables::default();
    let mut compass = Vec::new();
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
        _ => reader.report_unknown_key(&entry, &KEYS),
    });
    (tables, compass)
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
