//! Numbers as players write them: `1000`, `2,500gp`, `1.5m`, `1,5m`, `1.000.000`.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::leading_run;

/// Longer numbers would lose digits, so they are left as they were typed.
const MAX_DIGITS: usize = 15;

/// Reads the number that `text` starts with, and returns its value and its length in bytes. The value is
/// `None` if the digits are to be kept as they were typed.
pub(super) fn read(text: &str, suffixes: &BTreeMap<SmolStr, f64>) -> Option<(Option<f64>, usize)> {
    let first = leading_digits(text);
    if first.is_empty() && !text.starts_with('.') {
        return None;
    }
    let mut value = append_digits(0.0, first);
    let mut length = first.len();
    let mut scale = 1.0;
    for separator in [',', '.'] {
        let groups = thousands(&text[length..], separator);
        // One ".500" is a fraction, but ".500.000" is not.
        if (1..=3).contains(&first.len())
            && length == first.len()
            && groups.len() > usize::from(separator == '.') * 4
        {
            value = groups.split(separator).fold(value, append_digits);
            length += groups.len();
        }
    }
    if let Some(after) = text[length..].strip_prefix(['.', ',']) {
        let fraction = leading_digits(after);
        let has_suffix = suffixes.contains_key(leading_run(&after[fraction.len()..]));
        // Without a suffix, "1,5" is more likely a list.
        if !fraction.is_empty() && (has_suffix || text[length..].starts_with('.')) {
            value = append_digits(value, fraction);
            scale = fraction.bytes().fold(1.0, |scale, _| scale * 10.0);
            length += 1 + fraction.len();
        }
    }
    let letters = leading_run(&text[length..]);
    if length == first.len() && letters.contains(|letter: char| letter.is_ascii_digit()) {
        return None;
    }
    if text[..length].bytes().filter(u8::is_ascii_digit).count() > MAX_DIGITS {
        return Some((
            None,
            if first.is_empty() {
                length
            } else {
                first.len()
            },
        ));
    }
    match suffixes.get(letters) {
        Some(factor) => Some((Some(value * factor / scale), length + letters.len())),
        None => Some(((length > first.len()).then_some(value / scale), length)),
    }
}

/// Returns the leading part of `text` that consists of groups of exactly three digits, each after a
/// separator.
fn thousands(text: &str, separator: char) -> &str {
    let mut rest = text;
    while let Some(after) = rest
        .strip_prefix(separator)
        .filter(|after| leading_digits(after).len() == 3)
    {
        rest = &after[3..];
    }
    &text[..text.len() - rest.len()]
}

fn leading_digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

fn append_digits(value: f64, digits: &str) -> f64 {
    digits
        .bytes()
        .fold(value, |value, digit| value * 10.0 + f64::from(digit - b'0'))
}
