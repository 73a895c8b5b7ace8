//! Checks that keep unsafe player-chosen names and invisible characters out of the lines that bots say.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

const MAX_NAME_CHARS: usize = 32;
const MAX_NAME_WORDS: usize = 3;

/// Whether `name` is a few plain words, and so is not an advertisement, a web address, markup or a command.
pub(crate) fn looks_like_a_name(name: &str) -> bool {
    let is_part = |letter: char| {
        let is_mark = letter.general_category_group() == GeneralCategoryGroup::Mark;
        letter.is_alphanumeric() || is_mark || "_-'’".contains(letter)
    };
    // A full stop may end a word, as in "Dr. Who", but may not stand inside one, as in a web address.
    let is_word = |word: &str| word.strip_suffix('.').unwrap_or(word).chars().all(is_part);
    let words: Vec<_> = name.split([' ', '\u{a0}']).collect();
    name.chars().count() <= MAX_NAME_CHARS
        && name.starts_with(|letter: char| letter.is_alphanumeric() || letter == '_')
        && words.len() <= MAX_NAME_WORDS
        && words.into_iter().all(is_word)
}

/// Whether the text has a control or format character, such as a line break or a right-to-left override.
/// Zero-width joiners and non-joiners count only at the start.
pub(crate) fn has_hidden_character(text: &str) -> bool {
    // Emoji and several scripts need the zero-width non-joiner and joiner between their characters.
    let joiners = ['\u{200c}', '\u{200d}'];
    let is_hidden = |letter: char| {
        use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
        let is_plain = letter.is_ascii() && !letter.is_ascii_control();
        !is_plain
            && matches!(
                letter.general_category(),
                Control | Format | LineSeparator | ParagraphSeparator
            )
    };
    let mut letters = text.char_indices();
    letters.any(|(index, letter)| is_hidden(letter) && (index == 0 || !joiners.contains(&letter)))
}
