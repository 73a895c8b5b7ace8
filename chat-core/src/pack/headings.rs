//! Tells questions from titles, and the columns of questions from those of answers.

use crate::text::{fold, slug, words};

const OPENERS: [&str; 28] = [
    "how", "what", "whats", "where", "wheres", "when", "whens", "why", "who", "whos", "which",
    "can", "could", "do", "does", "did", "is", "are", "am", "will", "would", "should", "may",
    "has", "have", "was", "i", "my",
];

/// Words that name a column of questions, and one of answers.
const NOUNS: [&[&str]; 2] = [
    &["question", "ask", "asked", "q", "query", "prompt"],
    &["answer", "reply", "replies", "response", "a"],
];
/// These name a column only if no noun does, as in "Player says".
const SIDES: [&[&str]; 2] = [
    &["player", "user", "input", "trigger", "keyword", "faq"],
    &["bot", "output"],
];
/// Other words that such a heading may have. "Question ID" and "Answer date" are other columns.
const QUALIFIERS: [&str; 24] = [
    "say",
    "said",
    "type",
    "write",
    "text",
    "message",
    "line",
    "what",
    "the",
    "our",
    "their",
    "for",
    "to",
    "of",
    "should",
    "alt",
    "alternative",
    "alternate",
    "other",
    "another",
    "second",
    "third",
    "variant",
    "wording",
];
const MAX_WORDS_IN_HEADING: usize = 4;

/// Whether a heading or a cell asks something, where "Getting started" only names a subject.
pub(super) fn is_question(text: &str) -> bool {
    has_question_mark(text) || opens_a_question(text)
}

pub(super) fn opens_a_question(text: &str) -> bool {
    let is_opener = |word| OPENERS.contains(&word);
    words(&fold(text)).next().is_some_and(is_opener)
}

/// Whether a question mark comes after the last word.
pub(super) fn has_question_mark(text: &str) -> bool {
    let mut after_last_word = text.chars().rev().take_while(|it| !it.is_alphanumeric());
    after_last_word.any(|letter| "?？".contains(letter))
}

/// The positions of the cells that head questions, and of those that head answers.
pub(super) fn question_and_answer_columns(cells: &[String]) -> [Vec<usize>; 2] {
    let headings: Vec<_> = cells.iter().map(|cell| Heading::read(cell)).collect();
    let columns = |heading: Heading| -> Vec<_> {
        let found = (0..cells.len()).filter(|index| headings[*index] == Some(heading));
        found.collect()
    };
    [0, 1].map(|side| match columns(Heading::Noun(side)) {
        none if none.is_empty() => columns(Heading::Side(side)),
        some => some,
    })
}

/// Whether the cell is like "Question" or "Bot reply", which no row of data would have.
pub(super) fn is_surely_a_heading(cell: &str) -> bool {
    matches!(Heading::read(cell), Some(Heading::Noun(_))) && cell.len() > "ask".len()
}

/// Each holds 0 for questions and 1 for answers.
#[derive(Clone, Copy, PartialEq)]
enum Heading {
    Noun(usize),
    Side(usize),
}

impl Heading {
    fn read(cell: &str) -> Option<Self> {
        let cell = slug(cell);
        let words = cell
            .split('_')
            .map(|word| word.trim_end_matches(char::is_numeric));
        // "Answer(s)" leaves a lone "s".
        let words: Vec<_> = words.filter(|word| !["", "s"].contains(word)).collect();
        let has = |list: &[&str], word: &str| {
            list.contains(&word) || word.strip_suffix('s').is_some_and(|it| list.contains(&it))
        };
        let lists = || NOUNS.into_iter().chain(SIDES).chain([&QUALIFIERS[..]]);
        let is_known = |word: &&str| lists().any(|list| has(list, word));
        if words.len() > MAX_WORDS_IN_HEADING || !words.iter().all(is_known) {
            return None;
        }
        let side_in = |lists: [&[&str]; 2]| {
            let side_of = |word: &&str| lists.iter().position(|list| has(list, word));
            words.iter().find_map(side_of)
        };
        (side_in(NOUNS).map(Self::Noun)).or(side_in(SIDES).map(Self::Side))
    }
}
