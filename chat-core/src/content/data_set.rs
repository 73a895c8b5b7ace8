//! Reads labelled lines from a file outside the packs.

use std::path::Path;

use super::intents::{self, MAX_EXAMPLE_BYTES};
use super::sources::Sources;
use crate::language::Labelled;
use crate::language::entities::Entities;
use crate::pack::{Fault, Faults, Pack, read_text};
use crate::text::slug;

const MAX_FAULT_COUNT: usize = 20;
const MAX_TITLE_ROWS: usize = 10;
/// A header row has a word from `INTENT_HEADINGS` in one cell, and a word from `TEXT_HEADINGS` in another.
const INTENT_HEADINGS: [&str; 5] = ["intent", "label", "category", "class", "tag"];
const TEXT_HEADINGS: [&str; 9] = [
    "text",
    "example",
    "message",
    "utterance",
    "sentence",
    "query",
    "line",
    "phrase",
    "chat",
];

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

/// The columns of the intent and the text, as a header row gives them.
#[derive(Clone, Copy)]
struct Columns {
    intent: usize,
    text: usize,
}

fn read_rows(name: &str, text: &str) -> Result<Vec<Labelled>, Faults> {
    let rows = text
        .split(['\n', '\r'])
        .zip(1..)
        .filter(|(row, _)| !row.trim().is_empty());
    // A title may come before the header row, but an example may not.
    let mut top = rows
        .clone()
        .take(MAX_TITLE_ROWS + 1)
        .map(|(row, _)| row)
        .enumerate();
    let first_row = top.find(|(_, row)| filled_cells(row).count() > 1);
    let header = first_row.and_then(|(index, row)| Some((index, read_header(row)?)));

    let mut examples = Vec::new();
    let mut faults = Vec::new();
    for (row, line) in rows.skip(header.map_or(0, |(index, _)| index + 1)) {
        match read_row(row, header.map(|(_, columns)| columns)) {
            Ok(example) => examples.push(example),
            Err(_) if faults.len() == MAX_FAULT_COUNT => break,
            Err(cause) => faults.push(Fault::at_line(name, line, cause)),
        }
    }
    if faults.is_empty() {
        Ok(examples)
    } else {
        Err(Faults(faults))
    }
}

fn read_row(row: &str, columns: Option<Columns>) -> Result<Labelled, String> {
    let expected = |found: &str| format!("expected an intent, one tab, then a text, but {found}");
    let cell = |index: usize| row.split('\t').nth(index).unwrap_or_default().trim();
    let (intent, text) = match (columns, &filled_cells(row).collect::<Vec<_>>()[..]) {
        _ if !row.contains('\t') => {
            return Err(expected(
                "the row has no tab; save it as tab-separated text",
            ));
        }
        (Some(columns), _) => (cell(columns.intent), cell(columns.text)),
        (None, [intent, text]) => (*intent, *text),
        (None, [_]) => return Err(expected("one of them is empty")),
        (None, _) => {
            return Err(expected(
                "there are more columns; head two of them `intent` and `text`",
            ));
        }
    };
    let intent = slug(intent);
    if intent.is_empty() || text.is_empty() {
        Err(expected("one of them is empty"))
    } else if text.len() > MAX_EXAMPLE_BYTES {
        Err(format!("a text may have {MAX_EXAMPLE_BYTES} bytes at most"))
    } else {
        Ok(Labelled::new(&intent, text))
    }
}

fn filled_cells(row: &str) -> impl Iterator<Item = &str> {
    row.split('\t')
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
}

fn read_header(row: &str) -> Option<Columns> {
    let column = |headings: &[&str]| row.split('\t').position(|cell| is_heading(cell, headings));
    let columns = Columns {
        intent: column(&INTENT_HEADINGS)?,
        text: column(&TEXT_HEADINGS)?,
    };
    (columns.intent != columns.text).then_some(columns)
}

/// Whether a cell is one of the headings, in a form such as "Intent", "intent name" or "Examples".
fn is_heading(cell: &str, headings: &[&str]) -> bool {
    let cell = slug(cell);
    let is_listed =
        |word: &str| headings.contains(&word) || headings.contains(&word.trim_end_matches('s'));
    cell.split('_').count() <= 2 && cell.split('_').any(is_listed)
}
