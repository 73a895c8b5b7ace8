//! Compiles the `[questions]` table of `*.words.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::language::tables::QuestionWords;
use crate::pack::files::Texts;
use crate::pack::{Entry, Reader};
use crate::text::{fold, words};

const MAX_ENDING_COUNT: usize = 200;

#[derive(Deserialize, Default, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Keys {
    /// Endings that are taken off words before they are compared.
    endings: Texts,
    /// Words that say next to nothing about what is asked.
    fillers: Texts,
    /// Words that start a question.
    openers: Texts,
    /// Lists of words, or pairs of words, that can stand for each other.
    synonyms: Vec<Texts>,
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
    merged
        .fillers
        .extend(folded(written.fillers, 1, "one word"));
    merged
        .openers
        .extend(folded(written.openers, 1, "one word"));
    for synonyms in written.synonyms {
        merged.synonyms.push(folded(synonyms, 2, "one word or two"));
    }
    if merged.endings.len() > MAX_ENDING_COUNT {
        merged.endings.clear();
        let limit = format!("[questions] may list {MAX_ENDING_COUNT} endings at most");
        reader.report(entry.origin.error(limit));
    }
}
