//! Matches intents' `quick_chat` patterns against the phrase book.

use ahash::AHashMap;
use smol_str::SmolStr;

use super::intents::Written;
use super::sources::Sources;
use crate::pack::Severity;
use crate::quick_chat::{PhraseBook, phrase_key};
use crate::text::Pattern;

/// A pattern's claim to a phrase. If several match, the later pack wins, and then the more precise pattern.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim<'a> {
    pack: usize,
    precision: Precision,
    intent: &'a SmolStr,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precision {
    LiteralBytes(usize),
    Exact,
}

/// The intent of each phrase that a pattern covers.
pub(super) fn compile(
    sources: &mut Sources,
    patterns: &[(SmolStr, Written)],
    book: &PhraseBook,
) -> AHashMap<u16, SmolStr> {
    let mut best = AHashMap::new();
    for (intent, Written { text, pack, origin }) in patterns {
        let matches = matching(text, book);
        if matches.is_empty() {
            let message = format!("the pattern \"{text}\" matches no phrase in the book");
            sources
                .faults
                .push(origin.fault(Severity::Mistake, message));
        }
        let precision = if text.contains('*') {
            Precision::LiteralBytes(text.replace('*', "").len())
        } else {
            Precision::Exact
        };
        for id in matches.into_iter().flatten() {
            let rank = Claim {
                pack: *pack,
                precision,
                intent,
            };
            best.entry(id)
                .and_modify(|rival| *rival = rank.max(*rival))
                .or_insert(rank);
        }
    }
    best.into_iter()
        .map(|(id, claim)| (id, claim.intent.clone()))
        .collect()
}

/// The id of each phrase that matches; `None` for one that a later book has retired.
pub(super) fn matching(pattern: &str, book: &PhraseBook) -> Vec<Option<u16>> {
    if book.is_retired(pattern) {
        vec![None]
    } else if let Some(phrase) = book.find(pattern) {
        vec![Some(phrase.id())]
    } else {
        let pattern = Pattern::new(&phrase_key(pattern));
        book.wordings()
            .filter(|(key, _)| pattern.matches(key))
            .map(|(_, id)| id)
            .collect()
    }
}
