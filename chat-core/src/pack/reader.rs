//! Reads a TOML file entry by entry, so that one fault does not hide the next.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::de::{DeserializeOwned, IntoDeserializer};
use smol_str::SmolStr;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Fault, Origin, PackFile};
use crate::text::{key_advice, slug, unknown_name, with_suggestion};

/// An entry is read again after each fault, so this bounds the work on one that is hopelessly wrong.
const MAX_FAULTS_PER_ENTRY: usize = 50;

const MAX_SYNTAX_ERRORS: usize = 200;

pub(crate) struct Reader<'a> {
    lines: Lines,
    faults: &'a mut Vec<Fault>,
}

/// Turns a byte offset in a file's text into a line number.
#[derive(Clone)]
pub(crate) struct Lines {
    file: Arc<str>,
    starts: Arc<[usize]>,
}

impl Lines {
    pub fn new(file: Arc<str>, text: &str) -> Self {
        let starts = text.match_indices('\n').map(|(offset, _)| offset + 1);
        Self {
            file,
            starts: starts.collect(),
        }
    }

    fn text_of<'t>(&self, line: usize, text: &'t str) -> &'t str {
        let start = line.checked_sub(2).map_or(0, |index| self.starts[index]);
        text[start..].lines().next().unwrap_or_default()
    }

    pub fn origin(&self, span: Range<usize>) -> Origin {
        Origin {
            file: self.file.clone(),
            line: self.starts.partition_point(|&start| start <= span.start) + 1,
        }
    }
}

/// A key and its value.
pub(crate) struct Entry<'a> {
    pub key: Cow<'a, str>,
    pub origin: Origin,
    pub value: Spanned<DeValue<'a>>,
}

impl Entry<'_> {
    /// The key as an id, whatever its case and spacing.
    pub fn id(&self) -> SmolStr {
        slug(&self.key)
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn is_list(&self) -> bool {
        self.value.get_ref().is_array()
    }

    /// The list of tables under `key`, if this is a table with that key alone.
    pub fn only_list(&self, key: &str) -> Option<Self> {
        let table = self
            .value
            .get_ref()
            .as_table()
            .filter(|table| table.len() == 1)?;
        let (_, list) = table.iter().find(|(own, _)| slug(own.get_ref()) == key)?;
        let is_of_tables = list.get_ref().as_array()?.first()?.get_ref().is_table();
        is_of_tables.then(|| Self {
            key: self.key.clone(),
            origin: self.origin.clone(),
            value: list.clone(),
        })
    }
}

impl<'a> Reader<'a> {
    pub fn new(lines: Lines, faults: &'a mut Vec<Fault>) -> Self {
        Self { lines, faults }
    }

    /// Parses the file, and returns its top-level entries. There are none if it is not valid TOML.
    pub fn open(file: &'a PackFile, faults: &'a mut Vec<Fault>) -> (Self, Vec<Entry<'a>>) {
        let mut reader = Self::new(Lines::new(file.path.clone(), &file.text), faults);
        let (table, errors) = DeTable::parse_recoverable(&file.text);
        // Further errors on a line only follow from its first.
        let mut syntax: Vec<_> = errors
            .iter()
            .take(MAX_SYNTAX_ERRORS)
            .map(|error| {
                let origin = reader.origin(error.span().unwrap_or(0..0));
                origin.error(format!(
                    "{}{}",
                    error.message(),
                    typing_hint(reader.lines.text_of(origin.line, &file.text))
                ))
            })
            .collect();
        syntax.sort_by_key(|fault| fault.line);
        syntax.dedup_by_key(|fault| fault.line);
        let entries = if syntax.is_empty() {
            reader.entries_of(table.into_inner())
        } else {
            Vec::new()
        };
        for fault in syntax.into_iter().take(MAX_FAULTS_PER_ENTRY) {
            reader.report(fault);
        }
        (reader, entries)
    }

    pub fn origin(&self, span: Range<usize>) -> Origin {
        self.lines.origin(span)
    }

    pub fn lines(&self) -> Lines {
        self.lines.clone()
    }

    pub fn report(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    pub fn report_unknown_key(&mut self, entry: &Entry, known: &[&str]) {
        self.report(entry.origin.error(unknown_key(&entry.key, known)));
    }

    /// The entries of a table.
    pub fn children(&mut self, entry: Entry<'a>) -> Vec<Entry<'a>> {
        match entry.value.into_inner() {
            DeValue::Table(table) => self.entries_of(table),
            other => {
                self.report(entry.origin.error(format!(
                    "`{}` must be a table, not {}",
                    entry.key,
                    other.type_str()
                )));
                Vec::new()
            }
        }
    }

    /// Reads a value. A key or a choice in another letter case is accepted. An unknown key is reported
    /// and left out.
    pub fn read<T: DeserializeOwned>(&mut self, entry: &Entry<'a>) -> Option<T> {
        let mut value = Cow::Borrowed(&entry.value);
        for _ in 0..MAX_FAULTS_PER_ENTRY {
            let error = match T::deserialize(value.as_ref().clone().into_deserializer()) {
                Ok(parsed) => return Some(parsed),
                Err(error) => error,
            };
            let span = error.span().unwrap_or(entry.value.span());
            let origin = self.origin(span.clone());
            let message = error.message();
            if let Some((choice, known)) = unknown_name(message, "variant")
                && known.contains(&slug(choice).as_str())
                && respell_choice(value.to_mut(), &span)
            {
                continue;
            }
            let Some((key, known)) = unknown_name(message, "field") else {
                self.report(origin.error(format!(
                    "in `{}`: {}",
                    entry.key,
                    with_suggestion(message)
                )));
                return None;
            };
            let meant = known.iter().find(|known| **known == slug(key));
            let found = rename_key(value.to_mut(), &span, meant.copied());
            if meant.is_none() || !found {
                self.report(origin.error(unknown_key(key, &known)));
            }
            if !found {
                return None;
            }
        }
        self.report(entry.origin.error(format!(
            "`{}` has too many keys that are unknown or in capitals",
            entry.key
        )));
        None
    }

    fn entries_of(&self, table: DeTable<'a>) -> Vec<Entry<'a>> {
        let entry = |(key, value): (Spanned<_>, _)| Entry {
            origin: self.origin(key.span()),
            key: key.into_inner(),
            value,
        };
        table.into_iter().map(entry).collect()
    }
}

/// Returns a hint for common typing mistakes. The parser only fails further on, and its message blames what
/// it finds there.
fn typing_hint(line: &str) -> &'static str {
    if line.contains(['“', '”']) {
        "; use straight quotes (\"), not curly ones"
    } else if line.contains('\u{a0}') {
        "; the line has a no-break space, as copied text often does"
    } else if line.replace("\\\"", "").matches('"').count() % 2 == 1 {
        "; is a quote (\") missing?"
    } else {
        ""
    }
}

fn unknown_key(key: &str, known: &[&str]) -> String {
    match key_advice(key, known) {
        hint if hint.is_empty() => format!(
            "unknown key `{key}`; the keys here are {}",
            known.join(", ")
        ),
        hint => format!("unknown key `{key}`{hint}"),
    }
}

/// Renames the key written at `span`, or removes it if there is no new name. Returns whether it succeeded.
fn rename_key(value: &mut Spanned<DeValue>, span: &Range<usize>, name: Option<&str>) -> bool {
    match value.get_mut() {
        DeValue::Array(items) => items.iter_mut().any(|item| rename_key(item, span, name)),
        DeValue::Table(table) => {
            let key = table.keys().find(|key| key.span() == *span).cloned();
            match (key.and_then(|key| table.remove(&key)), name) {
                (Some(value), Some(name)) => table
                    .insert(Spanned::new(span.clone(), name.to_owned().into()), value)
                    .is_none(),
                (Some(_), None) => true,
                (None, _) => table
                    .iter_mut()
                    .any(|(_, child)| rename_key(child, span, name)),
            }
        }
        _ => false,
    }
}

/// Replaces the text written at `span` with its slug. Returns whether it found the text.
fn respell_choice(value: &mut Spanned<DeValue>, span: &Range<usize>) -> bool {
    let is_here = value.span() == *span;
    match value.get_mut() {
        DeValue::String(text) if is_here => {
            *text = slug(text).to_string().into();
            true
        }
        DeValue::Array(items) => items.iter_mut().any(|item| respell_choice(item, span)),
        DeValue::Table(table) => table
            .iter_mut()
            .any(|(_, child)| respell_choice(child, span)),
        _ => false,
    }
}
