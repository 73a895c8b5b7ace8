//! Compiles `*.knowledge.toml`.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::phrase_checks::check_phrase;
use super::sources::Sources;
use super::table_knowledge;
use crate::language::Lexicon;
use crate::message::Fact;
use crate::pack::files::{KnowledgeRow, Text};
use crate::pack::{Entry, Origin, Reader, Severity};
use crate::quick_chat::PhraseBook;
use crate::rules::{Knowledge, Row, Table};
use crate::text::{slug, suggestion};

/// What one pack says in one table about one entity.
struct Written {
    pack: usize,
    table: SmolStr,
    id: SmolStr,
    rows: Vec<Row>,
    keeps_earlier_rows: bool,
}

pub(super) fn compile(
    sources: &mut Sources,
    lexicon: &Lexicon,
    book: &PhraseBook,
    compass: Vec<String>,
) -> Knowledge {
    let entities = &book.entities;
    let mut tables = BTreeMap::new();
    let mut entries = Vec::new();
    sources.each_entry("knowledge", |pack, reader, entry| {
        let name = entry.id();
        for entry in reader.children(entry) {
            let Some(kind) = entities.kind(&entry.id()) else {
                let hint = suggestion(&entry.key, entities.kind_names());
                reader.report(
                    entry
                        .origin
                        .error(format!("unknown entity type `{}`{hint}", entry.key)),
                );
                continue;
            };
            let new_table = || Table {
                kind: kind.name.clone(),
                rows: Default::default(),
            };
            let table = tables.entry(name.clone()).or_insert_with(new_table);
            if table.kind != kind.name || entities.has_kind(&name) {
                let message = format!(
                    "`{name}` is taken by an entity type, or by a table about another type"
                );
                reader.report(entry.origin.error(message));
                continue;
            }
            for entry in reader.children(entry) {
                if let Some(entity) = kind.find(&entry.key) {
                    let added = entry.only_list("add");
                    entries.push(Written {
                        pack,
                        table: name.clone(),
                        id: entity.id.clone(),
                        rows: read_rows(reader, added.as_ref().unwrap_or(&entry), book, pack),
                        keeps_earlier_rows: added.is_some(),
                    });
                } else if !entities.switched_off.contains(&entry.id()) {
                    let hint =
                        suggestion(&entry.key, kind.entities.iter().map(|entity| entity.id()));
                    reader.report(entry.origin.fault(
                        Severity::Mistake,
                        format!("unknown {} `{}`{hint}", kind.name, entry.key),
                    ));
                }
            }
        }
    });
    let columns = std::mem::take(&mut sources.columns);
    let cells = table_knowledge::read(&columns, &tables, lexicon, &mut sources.faults);
    let cells = cells.into_iter().map(|cell| Written {
        pack: cell.pack,
        table: cell.table,
        id: cell.id,
        rows: vec![text_row(cell.text)],
        keeps_earlier_rows: false,
    });
    // A pack's TOML stays after its tables of entities, so that it can correct them.
    let mut all: Vec<_> = cells.chain(entries).collect();
    all.sort_by_cached_key(|written| written.pack);
    for written in all {
        if let Some(table) = tables.get_mut(&written.table) {
            let rows = table.rows.entry(written.id).or_default();
            if written.keeps_earlier_rows {
                rows.extend(written.rows);
            } else {
                *rows = written.rows;
            }
            rows.sort_by_key(|row| row.level);
        }
    }
    Knowledge { tables, compass }
}

fn text_row(text: Fact) -> Row {
    Row {
        level: None,
        columns: [("text".into(), text)].into(),
    }
}

fn read_rows<'a>(
    reader: &mut Reader<'a>,
    entry: &Entry<'a>,
    book: &PhraseBook,
    pack: usize,
) -> Vec<Row> {
    let written: Vec<KnowledgeRow> = if entry.is_list() {
        reader.read(entry).unwrap_or_default()
    } else if entry.is_table() {
        reader.read(entry).into_iter().collect()
    } else {
        let row = |Text(text)| text_row(Fact::Text(text));
        return reader.read(entry).map(row).into_iter().collect();
    };
    let mut rows = Vec::new();
    for KnowledgeRow(row) in written {
        let origin = reader.origin(row.span());
        let columns = row
            .into_inner()
            .into_iter()
            .map(|(name, fact)| (slug(&name), fact))
            .collect();
        rows.push(read_row(reader, columns, &origin, book, pack));
    }
    rows
}

fn read_row(
    reader: &mut Reader,
    mut columns: BTreeMap<SmolStr, Fact>,
    origin: &Origin,
    book: &PhraseBook,
    pack: usize,
) -> Row {
    let level = match columns.get("level") {
        Some(&Fact::Integer(level @ 0..=0xffff_ffff)) => Some(level as u32),
        Some(_) => {
            reader.report(origin.error("a row's level must be a whole number"));
            None
        }
        None => None,
    };
    let text = |column: &str| match columns.get(column)? {
        Fact::Text(text) => Some(text.clone()),
        Fact::Integer(number) => Some(number.to_string()),
        _ => None,
    };
    if let Some(phrase) = text("phrase")
        && let Err(fault) =
            check_phrase(book, &phrase, Some(text("option").as_slice()), pack, origin)
    {
        // Only the phrase is dropped, as the rest of the row is still worth saying.
        let severity = fault.severity.min(Severity::Mistake);
        reader.report(fault.with_severity(severity));
        columns.remove("phrase");
    }
    Row { level, columns }
}
