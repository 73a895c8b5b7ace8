//! Reads labelled lines from a file outside the packs.

use std::path::Path;

use super::intents::{self, MAX_EXAMPLE_BYTES};
use super::sources::Sources;
use crate::language::Labelled;
use crate::language::entities::Entities;
use crate::pack::sheet::{self, Layout};
use crate::pack::{Fault, Faults, Lines, Pack, read_text, with_unix_line_ends};
use crate::text::slug;

const MAX_FAULT_COUNT: usize = 20;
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
        read_rows(&name, &text)?
    };
    if examples.is_empty() {
        return Err(Fault::in_file(&name, "the file has no examples").into());
    }
    Ok(examples)
}

/// A header row has a word from `INTENT_HEADINGS` in one cell, and a word from `TEXT_HEADINGS` in another.
const LABELLED_LINES: Layout = Layout {
    columns: ["intent", "text"],
    headings: |cells| {
        let first_column = |headings: &[&str]| cells.iter().position(|it| is_heading(it, headings));
        [&INTENT_HEADINGS[..], &TEXT_HEADINGS].map(|it| Vec::from_iter(first_column(it)))
    },
    // The size of the file is the limit.
    max_row_count: usize::MAX,
    // Published data sets quote nothing, and a line of chat may start with a quote.
    has_quotes_between_tabs: false,
};

fn read_rows(name: &str, text: &str) -> Result<Vec<Labelled>, Faults> {
    let text = with_unix_line_ends(text);
    let lines = Lines::new(name.into(), &text);
    let mut examples = Vec::new();
    let mut faults = Vec::new();
    for row in sheet::read(&text, &LABELLED_LINES) {
        let span = row.span();
        let cells = row.into_inner().map_err(|cause| cause.to_string());
        match cells.and_then(labelled) {
            Ok(example) => examples.push(example),
            Err(_) if faults.len() == MAX_FAULT_COUNT => break,
            Err(cause) => faults.push(lines.origin(span).error(cause)),
        }
    }
    if faults.is_empty() {
        Ok(examples)
    } else {
        Err(Faults(faults))
    }
}

fn labelled([intent, text]: [String; 2]) -> Result<Labelled, String> {
    let intent = slug(&intent);
    if intent.is_empty() {
        Err("an intent needs a letter or a digit".into())
    } else if text.len() > MAX_EXAMPLE_BYTES {
        Err(format!("a text may have {MAX_EXAMPLE_BYTES} bytes at most"))
    } else {
        Ok(Labelled::new(&intent, &text))
    }
}

/// Whether a cell is one of the headings, in a form such as "Intent", "intent name" or "Examples".
fn is_heading(cell: &str, headings: &[&str]) -> bool {
    let cell = slug(cell);
    let is_listed =
        |word: &str| headings.contains(&word) || headings.contains(&word.trim_end_matches('s'));
    cell.split('_').count() <= 2 && cell.split('_').any(is_listed)
}
