//! Checks the phrases that replies and knowledge name against the book.

use crate::pack::{Fault, Origin, Severity};
use crate::quick_chat::{Choice, PhraseBook, phrase_key};
use crate::text::suggestion;

/// Checks that a phrase exists and, if its choices are known ahead of time, that it has those options. A
/// phrase or an option that a later pack's book has removed is only a warning, as the author could not have
/// known.
pub(super) fn check_phrase(
    book: &PhraseBook,
    text: &str,
    choices: Option<&[String]>,
    pack: usize,
    origin: &Origin,
) -> Result<(), Fault> {
    if book.last_pack > pack && book.is_retired(text) {
        return Err(origin.fault(
            Severity::Warning,
            format!("left out: this game has no phrase like \"{text}\"; bots use another reply"),
        ));
    }
    let phrase = book
        .find(text)
        .ok_or_else(|| origin.error(unknown_phrase(book, text)))?;
    let Some(choices) = choices else {
        return Ok(());
    };
    let choices: Vec<_> = choices
        .iter()
        .map(|text| Choice::Text(text.into()))
        .collect();
    book.chosen_values(phrase, &choices)
        .map(drop)
        .map_err(|cause| {
            if book.last_pack > pack {
                origin.fault(
                    Severity::Warning,
                    format!("left out: in this game, {cause}"),
                )
            } else {
                origin.error(cause)
            }
        })
}

pub(super) fn unknown_phrase(book: &PhraseBook, text: &str) -> String {
    let hint = suggestion(
        &phrase_key(text),
        book.wordings()
            .filter(|(_, id)| id.is_some())
            .map(|(key, _)| key),
    );
    let hint = if hint.is_empty() {
        "; for free text, use `type`"
    } else {
        &hint
    };
    format!("unknown phrase \"{}\"{hint}", text.trim())
}
