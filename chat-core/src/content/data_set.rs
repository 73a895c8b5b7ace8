//! Reads labelled lines from a file outside the packs.

use std::path::Path;

use super::intents::{self, MAX_EXAMPLE_BYTES};
use super::sources::Sources;
use crate::entities::Entities;
use crate::pack::{Fault, Faults, Pack, read_text};
use crate::text::slug;
use crate::understanding::Labelled;

const MAX_FAULT_COUNT: usize = 20;
/// A header row has one of the first words in one cell, and one of the second in the other.
const INTENT_HEADINGS: [&str; 5] = ["intent", "label", "category", "class", "tag"];
const TEXT_HEADINGS: [&str; 9] =
    ["text", "example", "message", "utterance", "sentence", "query", "line", "phrase", "chat"];

pub(super) fn read(path: &Path, entities: &Entities) -> Result<Vec<Labelled>, Faults> {
    let name = path.display().to_string();
    let text = read_text(path)?;
    let examples = if name.to_lowercase().ends_with(".toml") {
        let packs = [Pack::new(&name).with_file_as("intents", &name, text)];
        let mut sources = Sources::open(&packs);
        let declared = intents::compile(&mut sources, entities);
        sources.finish()?;
        declared.examples
    } else {
        read_rows(&name, &text.replace("\r\n", "\n"))?
    };
    if examples.is_empty() {
        return Err(Fault::in_file(&name, "the file has no examples").into());
    }
    Ok(examples)
}

fn read_rows(name: &str, text: &str) -> Result<Vec<Labelled>, Faults> {
    let rows = text.split(['\n', '\r']).map(str::trim).zip(1..);
    let mut rows = rows.filter(|(row, _)| !row.is_empty()).peekable();
    let first = rows.peek().and_then(|(row, _)| row.split_once('\t'));
    let is_text_first = first.is_some_and(|(left, right)| is_header(right, left));
    if is_text_first || first.is_some_and(|(left, right)| is_header(left, right)) {
        rows.next();
    }

    let mut examples = Vec::new();
    let mut faults = Vec::new();
    for (row, line) in rows {
        match read_row(row, is_text_first) {
            Ok(example) => examples.push(example),
            Err(_) if faults.len() == MAX_FAULT_COUNT => break,
            Err(cause) => faults.push(Fault::at_line(name, line, cause)),
        }
    }
    if faults.is_empty() { Ok(examples) } else { Err(Faults(faults)) }
}

fn read_row(row: &str, is_text_first: bool) -> Result<Labelled, String> {
    let expected = |found: &str| format!("expected an intent, one tab, then a text, but {found}");
    let (intent, text) = match row.split('\t').collect::<Vec<_>>()[..] {
        [text, intent] if is_text_first => (intent, text),
        [intent, text] => (intent, text),
        [_] => return Err(expected("the row has no tab; save the file as tab-separated text")),
        ref cells => return Err(expected(&format!("the row has {} columns", cells.len()))),
    };
    let intent = slug(intent);
    if intent.is_empty() {
        Err(expected("the intent has no letters"))
    } else if text.len() > MAX_EXAMPLE_BYTES {
        Err(format!("a text may have {MAX_EXAMPLE_BYTES} bytes at most"))
    } else {
        Ok(Labelled::new(&intent, text.trim()))
    }
}

fn is_header(intent: &str, text: &str) -> bool {
    let is_headed = |cell: &str, headings: &[&str]| {
        let cell = slug(cell);
        let words: Vec<_> = cell.split('_').map(|word| word.strip_suffix('s').unwrap_or(word)).collect();
        let is_heading = |heading: &&str| words.contains(&heading.strip_suffix('s').unwrap_or(heading));
        words.len() <= 2 && headings.iter().any(is_heading)
    };
    is_headed(intent, &INTENT_HEADINGS) && is_headed(text, &TEXT_HEADINGS)
}
