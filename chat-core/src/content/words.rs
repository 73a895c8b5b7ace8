//! Compiles `*.words.toml`.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::sources::Sources;
use crate::language::feeling::Feeling;
use crate::language::money::Money;
use crate::language::plurals::Plurals;
use crate::language::tables::GrammarTable;
use crate::language::tables::WordTables;
use crate::language::term::Term;
use crate::pack::files::{Text, Texts};
use crate::pack::{Entry, Pack, Reader};
use crate::text::{fold, words};

const KEYS: [&str; 12] = [
    "slang",
    "smileys",
    "number_suffixes",
    "stop_words",
    "compass",
    "plurals",
    "grammar",
    "cues",
    "questions",
    "money",
    "trade",
    "counts",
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
        "grammar" => {
            let mut table: GrammarTable = reader.read(&entry).unwrap_or_default();
            for list in table.lists() {
                list.retain(|run| is_short(run, reader, &entry));
            }
            tables.grammar.extend(table);
        }
        "cues" => {
            for entry in reader.children(entry) {
                tables.cues.extend(cues(reader, &entry));
            }
        }
        "questions" => super::question_words::merge(&mut tables.questions, reader, &entry),
        "money" => match reader.read(&entry).map(Money::checked) {
            Some(Ok(money)) => tables.money = money,
            Some(Err(cause)) => reader.report(entry.origin.error(cause)),
            None => {}
        },
        "trade" => {
            let lists: BTreeMap<Term, Texts> = reader.read(&entry).unwrap_or_default();
            for (term, Texts(mut runs)) in lists {
                runs.retain(|run| is_short(run, reader, &entry));
                tables.terms.extend(runs.into_iter().map(|run| (run, term)));
            }
        }
        "counts" => {
            let mut counts: BTreeMap<String, u32> = reader.read(&entry).unwrap_or_default();
            counts.retain(|run, _| is_short(run, reader, &entry));
            tables.counts.extend(counts);
        }
        _ => reader.report_unknown_key(&entry, &KEYS),
    });
    tables.plurals = plurals.unwrap_or_else(english_plurals);
    (tables, compass)
}

fn cues<'a>(reader: &mut Reader<'a>, entry: &Entry<'a>) -> Vec<(String, Feeling)> {
    let Some(feeling) = Feeling::named(&entry.id()) else {
        reader.report_unknown_key(entry, &Feeling::ALL.map(Feeling::name));
        return Vec::new();
    };
    let Texts(mut runs) = reader.read(entry).unwrap_or_default();
    runs.retain(|run| is_short(run, reader, entry));
    runs.iter().map(|run| (fold(run.trim()), feeling)).collect()
}

fn is_short(run: &str, reader: &mut Reader, entry: &Entry) -> bool {
    if run.len() > MAX_MEANING_BYTES {
        let message = format!("a run of words may have {MAX_MEANING_BYTES} bytes at most");
        reader.report(entry.origin.error(message));
    }
    run.len() <= MAX_MEANING_BYTES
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
