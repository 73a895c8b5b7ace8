//! Compiles the `[questions]` table of `*.words.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::language::tables::QuestionWords;
use crate::pack::files::Texts;
use crate::pack::{Entry, Reader};
use crate::text::{fold, words};

const MAX_ENDING_COUNT: usize = 200;
/// The matcher keeps a bit for each list.
const MAX_CONTRAST_COUNT: usize = u128::BITS as usize;

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Keys {
    /// Endings that are taken off words before they are compared.
    endings: Texts,
    /// Words that keep what looks like an ending.
    roots: Texts,
    /// Words that say next to nothing about what is asked.
    fillers: Texts,
    /// Fillers that mean the one who is spoken to.
    hearer: Texts,
    /// Words that a rewording often adds or drops.
    vague: Texts,
    /// Words, or pairs of words, that ask for a kind of answer, such as a place or a time.
    asking: Texts,
    /// Words that start a question.
    openers: Texts,
    /// Lists of words, or pairs of words, that can stand for each other.
    synonyms: Vec<Texts>,
    /// Lists of words, or pairs of words, that each make a different question.
    contrasts: Vec<Texts>,
    /// Drops the earlier lists.
    replace: bool,
}

/// Adds one table to those of earlier files.
pub(super) fn merge<'a>(merged: &mut QuestionWords, reader: &mut Reader<'a>, entry: &Entry<'a>) {
    let Some(written) = reader.read::<Keys>(entry) else {
        return;
    };
    if written.replace {
        *merged = QuestionWords::default();
    }
    let mut folded = |Texts(texts): Texts, max_word_count: usize, expected: &str| {
        let mut kept = Vec::new();
        for text in texts {
            let folded = fold(&text);
            let words: Vec<_> = words(&folded).collect();
            if (1..=max_word_count).contains(&words.len()) {
                kept.push(words.join(" "));
            } else {
                reader.report(entry.origin.error(format!("`{text}` must be {expected}")));
            }
        }
        kept
    };
    merged
        .endings
        .extend(folded(written.endings, 1, "one word"));
    for (all, texts) in [
        (&mut merged.roots, written.roots),
        (&mut merged.fillers, written.fillers),
        (&mut merged.hearer, written.hearer),
        (&mut merged.openers, written.openers),
    ] {
        all.extend(folded(texts, 1, "one word"));
    }
    let mut phrases = |texts| folded(texts, 2, "one word or two");
    merged.vague.extend(phrases(written.vague));
    merged.asking.extend(phrases(written.asking));
    (merged.synonyms).extend(written.synonyms.into_iter().map(&mut phrases));
    (merged.contrasts).extend(written.contrasts.into_iter().map(phrases));
    if merged.contrasts.len() > MAX_CONTRAST_COUNT {
        merged.contrasts.clear();
        let limit = format!("[questions] may have {MAX_CONTRAST_COUNT} lists of contrasts at most");
        reader.report(entry.origin.error(limit));
    }
    if merged.endings.len() > MAX_ENDING_COUNT {
        merged.endings.clear();
        let limit = format!("[questions] may list {MAX_ENDING_COUNT} endings at most");
        reader.report(entry.origin.error(limit));
    }
}
