//! Reads a TOML file entry by entry, so that one fault does not hide the next.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::{DeserializeOwned, IntoDeserializer};
use smol_str::SmolStr;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Fault, Origin, PackFile};
use crate::strays::{MAX_STRAY_COUNT, Stray, strays, unknown};
use crate::text::slug;

const MAX_SHOWN_SYNTAX_ERRORS: usize = 50;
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
        for fault in syntax.into_iter().take(MAX_SHOWN_SYNTAX_ERRORS) {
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
        self.report(entry.origin.error(unknown("key", &entry.key, known)));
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
    pub fn read<T: DeserializeOwned + JsonSchema + 'static>(
        &mut self,
        entry: &Entry<'a>,
    ) -> Option<T> {
        parse(&entry.value).ok().or_else(|| {
            let mended = self.mended::<T>(entry)?;
            let report = |error: toml::de::Error| {
                let origin = self.origin(error.span().unwrap_or(entry.value.span()));
                self.report(origin.error(format!("in `{}`: {}", entry.key, error.message())));
            };
            parse(&mended).map_err(report).ok()
        })
    }

    /// The value with its names respelt and its unknown keys left out, unless it is past mending.
    fn mended<T: JsonSchema + 'static>(
        &mut self,
        entry: &Entry<'a>,
    ) -> Option<Spanned<DeValue<'a>>> {
        let mut value = entry.value.clone();
        let strays = strays::<T>(&parse(&value).unwrap_or_default());
        let mut is_readable = strays.len() < MAX_STRAY_COUNT;
        if !is_readable {
            self.report(entry.origin.error(format!(
                "`{}` has too many keys that are unknown or in capitals",
                entry.key
            )));
        }
        // The innermost go first, as their paths hold the outer keys as written.
        for stray in strays.iter().rev() {
            if let Some(span) = mend(&mut value, stray, &stray.path) {
                self.report(self.origin(span).error(stray.message()));
                is_readable &= stray.is_key;
            }
        }
        is_readable.then_some(value)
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

fn parse<T: DeserializeOwned>(value: &Spanned<DeValue>) -> Result<T, toml::de::Error> {
    T::deserialize(value.clone().into_deserializer())
}

/// Respells the stray at `path`. If it is no other spelling of a name, returns where it is written, and
/// removes it if it is a key.
fn mend(value: &mut Spanned<DeValue>, stray: &Stray, path: &[String]) -> Option<Range<usize>> {
    let span = value.span();
    match (value.get_mut(), path) {
        (DeValue::Table(table), [key]) if stray.is_key => {
            let (key, child) = table.remove_entry(key.as_str())?;
            match stray.meant() {
                Some(name) if !table.contains_key(name.as_str()) => {
                    table.insert(Spanned::new(key.span(), name.clone().into()), child);
                    None
                }
                _ => Some(key.span()),
            }
        }
        (DeValue::Table(table), [key, rest @ ..]) => {
            mend(table.get_mut(key.as_str())?, stray, rest)
        }
        (DeValue::Array(items), [index, rest @ ..]) => {
            mend(items.get_mut(index.parse::<usize>().ok()?)?, stray, rest)
        }
        (DeValue::String(text), []) if let Some(name) = stray.meant() => {
            *text = name.clone().into();
            None
        }
        _ => Some(span),
    }
}
