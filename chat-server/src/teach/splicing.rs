//! Edits the text of a TOML file in place, so that its comments and layout stay as they are.

use std::ops::Range;

use toml_edit::{Array, Value};

const BLANKS: [char; 2] = [' ', '\t'];

/// Appends an entry in the list's own layout: on one line or one to a line, with or without a trailing
/// comma.
pub(super) fn append(file: &str, list: &Array, example: &str) -> Option<String> {
    let brackets = list.span()?;
    let last_end = list.iter().last().and_then(Value::span).map(|it| it.end);
    let last_comma = last_end.and_then(|end| comma_after(file, end));
    let lacks_comma = last_end.filter(|_| last_comma.is_none());
    let (at, entry) = match (start_of_own_line(file, brackets.end - 1), last_end) {
        (Some(line), _) => {
            let comma = if lacks_comma.is_some() { "" } else { "," };
            (line, format!("    {example}{comma}{}", newline(file)))
        }
        (None, None) => (brackets.start + 1, example.into()),
        (None, Some(end)) => match last_comma {
            Some(comma) => (comma + 1, format!(" {example},")),
            None => (end, format!(" {example}")),
        },
    };
    let mut file = spliced(file, at..at, &entry);
    if let Some(end) = lacks_comma {
        file.insert(end, ',');
    }
    Some(file)
}

/// Takes out an entry, one comma, and its line if that leaves it empty. Comments stay.
pub(super) fn cut(file: &str, list: &Array, index: usize) -> Option<String> {
    let mut entry = list.get(index)?.span()?;
    let previous = index.checked_sub(1).and_then(|index| list.get(index));
    let mut file = file.to_owned();
    if let Some(comma) = comma_after(&file, entry.end) {
        file.remove(comma);
    } else if let Some(previous) = previous {
        file.remove(comma_after(&file, previous.span()?.end)?);
        entry = entry.start - 1..entry.end - 1;
    }
    let after = file[entry.end..].trim_start_matches(BLANKS);
    let next_line = after.strip_prefix('\n').or(after.strip_prefix("\r\n"));
    let gone = match (start_of_own_line(&file, entry.start), next_line) {
        (Some(line), Some(next_line)) => line..file.len() - next_line.len(),
        (None, _) if previous.is_some() => {
            file[..entry.start].trim_end_matches(BLANKS).len()..entry.end
        }
        _ if list.len() == 1 => entry,
        _ => entry.start..file.len() - after.len(),
    };
    Some(spliced(&file, gone, ""))
}

/// Returns the position of the comma after an entry. Only whitespace and comments can come between the two.
fn comma_after(file: &str, entry_end: usize) -> Option<usize> {
    let mut rest = file[entry_end..].trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n')?.1.trim_start();
    }
    rest.starts_with(',').then(|| file.len() - rest.len())
}

/// Returns where the line starts, if only blanks come before `at` on it.
fn start_of_own_line(file: &str, at: usize) -> Option<usize> {
    let before = file[..at].trim_end_matches(BLANKS);
    before.ends_with('\n').then_some(before.len())
}

pub(super) fn line_end(file: &str, at: usize) -> usize {
    let length = file[at..].find(['\r', '\n']);
    length.map_or(file.len(), |length| at + length)
}

pub(super) fn newline(file: &str) -> &'static str {
    if file.contains("\r\n") { "\r\n" } else { "\n" }
}

pub(super) fn spliced(file: &str, range: Range<usize>, text: &str) -> String {
    [&file[..range.start], text, &file[range.end..]].concat()
}
