//! Text helpers that need no pack.

mod suggestions;

use smol_str::SmolStr;
pub(crate) use suggestions::SuggestionLimit;
pub use suggestions::suggestion;
use unicode_normalization::UnicodeNormalization;
use wildmatch::WildMatchPattern;

/// A wildcard pattern. Only `*` is a wildcard, since phrases are full of question marks.
pub(crate) type Pattern = WildMatchPattern<'*', '\0'>;

/// Appends the folded text: in lower case, without apostrophes inside words or accents on Latin letters.
pub(crate) fn fold_into(text: &str, folded: &mut String) {
    if text.bytes().fold(true, |is_plain, byte| {
        is_plain & byte.is_ascii() & !matches!(byte, b'\'' | b'`')
    }) {
        let start = folded.len();
        folded.push_str(text);
        folded[start..].make_ascii_lowercase();
    } else if text.is_ascii() {
        for letter in text.chars() {
            fold_letter(letter, folded);
        }
    } else {
        // NFKC normalisation would turn an acute accent typed as an apostrophe into a space.
        let letters = text
            .chars()
            .map(|letter| if letter == '´' { '\'' } else { letter });
        for letter in letters.nfkc() {
            fold_letter(letter, folded);
        }
    }
}

fn fold_letter(letter: char, folded: &mut String) {
    match letter {
        '\'' | '`' | '‘' | '’' | 'ʼ' if folded.ends_with(char::is_alphanumeric) => {}
        '‘' | '’' => folded.push('\''),
        _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
        '\u{ad}' | '\u{300}'..='\u{36f}' | '\u{200b}'..='\u{200f}' | '\u{fe0f}' | '\u{feff}' => {}
        '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}' => {
            let plain = deunicode::deunicode_char(letter).unwrap_or_default();
            folded.extend(plain.chars().map(|letter| letter.to_ascii_lowercase()));
        }
        _ => folded.extend(letter.to_lowercase()),
    }
}

pub(crate) fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_into(text, &mut folded);
    folded
}

/// Returns the runs of letters and digits in a text.
pub(crate) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Most texts that differ do so in their first letter, which saves making their slugs.
pub(crate) fn have_same_slug(a: &str, b: &str) -> bool {
    let first_letter = |text: &str| text.bytes().next().filter(u8::is_ascii_alphanumeric);
    let first_letters = first_letter(a).zip(first_letter(b));
    let may_match = first_letters.is_none_or(|(a, b)| a.eq_ignore_ascii_case(&b));
    may_match && (a == b || slug(a) == slug(b))
}

/// Returns the text in the form that ids take, so that "Seers' Village" and `seers_village` compare equal.
pub fn slug(text: &str) -> SmolStr {
    if text
        .bytes()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    {
        return text.into();
    }
    words(&fold(text)).collect::<Vec<_>>().join("_").into()
}

/// Whether one letter added, dropped, changed or swapped with its neighbour turns `a` into `b`.
/// Unlike a general edit distance, this allocates nothing.
pub(crate) fn one_typo_apart(a: &str, b: &str) -> bool {
    let mut a = a.chars();
    let mut b = b.chars();
    while a
        .clone()
        .next()
        .is_some_and(|letter| Some(letter) == b.clone().next())
    {
        a.next();
        b.next();
    }
    while a
        .clone()
        .next_back()
        .is_some_and(|letter| Some(letter) == b.clone().next_back())
    {
        a.next_back();
        b.next_back();
    }
    match (a.clone().count(), b.clone().count()) {
        (1, 0) | (0, 1) | (1, 1) => true,
        (2, 2) => a.eq(b.rev()),
        _ => false,
    }
}

/// Shortens text that goes into an error message, and makes its control characters visible.
pub(crate) fn excerpt(text: &str) -> String {
    const LENGTH: usize = 300;
    let mut shown = String::new();
    for letter in text.chars().take(LENGTH) {
        if letter.is_control() {
            shown.extend(letter.escape_debug())
        } else {
            shown.push(letter)
        }
    }
    if text.chars().nth(LENGTH).is_some() {
        shown + "..."
    } else {
        shown
    }
}
