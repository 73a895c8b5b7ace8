//! Reads the values in a table's cells, as people and programs write them.

use crate::message::Fact;

/// What may stand between groups of three digits.
const GROUP_MARKS: [char; 7] = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// Collapses all whitespace to single spaces, since chat has no line breaks or tabs.
pub(super) fn one_line(text: &str) -> String {
    let pieces = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let pieces: Vec<_> = pieces.filter(|piece| !piece.is_empty()).collect();
    pieces.join(" ")
}

/// A number only if it would be written back the same, so that "007" and "1.10" stay as they are.
pub(super) fn fact(cell: &str) -> Fact {
    let is_exact = |written: String| written == cell;
    if let Some(number) = cell
        .parse()
        .ok()
        .filter(|it: &i64| is_exact(it.to_string()))
    {
        Fact::Integer(number)
    } else if let Some(number) = decimal(cell).filter(|it| is_exact(it.to_string())) {
        Fact::Number(number)
    } else if let Ok(flag) = cell.to_ascii_lowercase().parse() {
        Fact::Flag(flag)
    } else {
        Fact::Text(one_line(cell))
    }
}

pub(super) fn flag(cell: &str) -> Option<bool> {
    match cell.to_ascii_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

/// Splits "a, b", "a|b" and the like, and the arrays of JSON and SQL.
pub(super) fn list(cell: &str) -> impl Iterator<Item = String> {
    let items = cell.split([',', ';', '|', '/', '\n']);
    let bare = items.map(|item| one_line(item.trim_matches([' ', '[', ']', '{', '}', '"', '\''])));
    bare.filter(|item| !item.is_empty())
}

/// Whether the cell is meant as a number, however it is written.
pub(crate) fn is_numeric(cell: &str) -> bool {
    let is_part = |it: char| it.is_ascii_digit() || it == '-' || GROUP_MARKS.contains(&it);
    let cell = cell.replace("E+", "");
    cell.contains(|it: char| it.is_ascii_digit()) && cell.chars().all(is_part)
}

/// Reads "1250", "1,250", "1.250" and "1250.00". As the number must be whole, a mark before three digits can only
/// group them.
pub(crate) fn whole_number(cell: &str) -> Option<u64> {
    let cell = match cell.rsplit_once(['.', ',']) {
        Some((whole, "0" | "00" | "0000")) => whole,
        _ => cell,
    };
    let groups: Vec<_> = cell.split(GROUP_MARKS).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    (groups.len() == 1 || is_grouped).then(|| groups.concat().parse().ok())?
}

/// Reads "2.5", "2,5" and "1,200.5". "1,250" could be either of two numbers, and so is neither.
pub(crate) fn decimal(cell: &str) -> Option<f64> {
    let sign = if cell.starts_with('-') { -1.0 } else { 1.0 };
    let digits = cell.strip_prefix('-').unwrap_or(cell);
    let (whole, fraction) = digits.rsplit_once(['.', ',']).unwrap_or((digits, "0"));
    let is_ambiguous = whole.len() <= 3 && fraction.len() == 3 && digits.contains(',');
    // The mark that groups digits is never the decimal mark too.
    let has_mark_twice = ['.', ',']
        .iter()
        .any(|mark| whole.contains(*mark) && digits[whole.len()..].starts_with(*mark));
    let number: f64 = format!("{}.{fraction}", whole_number(whole)?)
        .parse()
        .ok()?;
    (number.is_finite() && !is_ambiguous && !has_mark_twice).then_some(sign * number)
}
