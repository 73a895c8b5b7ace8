//! Finds the items, people and clues of the story that a line names.

use std::cmp::Reverse;
use std::ops::Range;

use smol_str::SmolStr;

use super::script::Character;
use super::{Encounter, Npc};
use crate::language::aims::Mark;
use crate::language::matching::{Matcher, Words};

pub(super) struct Mention<'a> {
    pub tokens: Range<usize>,
    /// The line has the whole name, and not only "key" for "red key".
    pub is_whole: bool,
    pub subject: Subject<'a>,
}

#[derive(Clone)]
pub(super) enum Subject<'a> {
    Item(SmolStr),
    Suspect(&'a Character),
    Npc(&'a Npc),
    Clue(&'a SmolStr),
}

impl Subject<'_> {
    pub fn mark(&self) -> Mark {
        match self {
            Self::Item(_) => Mark::Item,
            Self::Suspect(_) | Self::Npc(_) => Mark::Person,
            Self::Clue(_) => Mark::Clue,
        }
    }
}

impl<'a> Encounter<'a> {
    /// Returns the line's mentions, from left to right. Where names overlap, the longest is kept, and in a
    /// tie the one that `subjects` lists first.
    pub(super) fn mentions(&self, tokens: &[String], npcs: &[&'a Npc]) -> Vec<Mention<'a>> {
        let mut found = Vec::new();
        for (subject, names) in self.subjects(npcs) {
            let places = names
                .iter()
                .filter_map(|name| find(tokens, name, self.matcher));
            found.extend(places.map(|(tokens, is_whole)| Mention {
                tokens,
                is_whole,
                subject: subject.clone(),
            }));
        }
        found.sort_by_key(|mention| Reverse((mention.tokens.len(), mention.is_whole)));
        let mut kept = Vec::<Mention>::new();
        for mention in found {
            let Range { start, end } = mention.tokens;
            let overlaps = |other: &Mention| other.tokens.start < end && start < other.tokens.end;
            if !kept.iter().any(overlaps) {
                kept.push(mention);
            }
        }
        kept.sort_by_key(|mention| mention.tokens.start);
        kept
    }

    /// What a player who stands by these NPCs may speak of, with the names of each.
    fn subjects(&self, npcs: &[&'a Npc]) -> Vec<(Subject<'a>, Vec<Words>)> {
        let mut subjects = Vec::new();
        for npc in npcs {
            let case = self.script.case_of(npc);
            for suspect in case.into_iter().flat_map(|case| case.suspects()) {
                subjects.push((Subject::Suspect(suspect), suspect.wordings.clone()));
            }
            subjects.push((Subject::Npc(npc), npc.names.spoken.clone()));
            if let Some(item) = self.wanted_item(npc) {
                let names = self.item_names_for(npc, &item);
                subjects.push((Subject::Item(item), names));
            }
            for clue in case.into_iter().flat_map(|case| self.known_clues(case)) {
                subjects.push((Subject::Clue(&clue.id), clue.wordings.clone()));
            }
        }
        for item in self.carried_items() {
            subjects.push((Subject::Item(item.clone()), self.item_wordings(item)));
        }
        subjects
    }
}

/// Finds the whole name in the line, or else its last word or one of its rare words. Returns the tokens, and
/// whether they are the whole name.
fn find(tokens: &[String], name: &[String], matcher: Matcher) -> Option<(Range<usize>, bool)> {
    let name = matcher.after_filler(name);
    if let Some(start) = matcher.position(tokens, name) {
        return Some((start..start + name.len(), true));
    }
    let is_telling = |word: &&String| !matcher.lexicon.is_everyday(word);
    let mut parts = name
        .last()
        .into_iter()
        .chain(name.iter().filter(is_telling));
    let start = parts.find_map(|part| matcher.position(tokens, std::slice::from_ref(part)))?;
    Some((start..start + 1, false))
}
