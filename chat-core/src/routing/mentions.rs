//! Finds actors' names in a line, before any slang or entity can swallow them.

use std::ops::Range;

use super::Audience;
use crate::language::Lexicon;
use crate::language::names::NameFit;
use crate::text::{fold_into, words};
use crate::world::roster::{Hearer, Slot};

/// The most words that are tried as one name. A longer name is still found by its parts.
const MAX_NAME_WORDS: usize = 4;
/// A name that more actors share, as Miner1 and Miner2 share "miner", is looked for among the hearers only.
const MAX_NAMESAKE_COUNT: usize = 200;

/// A run of words that is somebody's name.
#[derive(Clone)]
pub(super) struct Mention {
    pub actor: Hearer,
    /// The name's position in the folded line.
    pub bytes: Range<usize>,
    pub fit: NameFit,
}

pub(super) struct Mentions<'a> {
    /// The folded line.
    pub line: &'a str,
    pub of_hearers: Vec<Mention>,
    /// Mentions of actors who do not hear the line. Only the closest actor is kept for each run of words.
    pub of_others: Vec<Mention>,
}

/// Finds the names in a line. Its buffers are reused from line to line.
#[derive(Default)]
pub(super) struct Scanner {
    folded: String,
    word_bytes: Vec<Range<usize>>,
    joined: String,
}

impl Scanner {
    pub fn scan(&mut self, text: &str, audience: &Audience, lexicon: &Lexicon) -> Mentions<'_> {
        self.folded.clear();
        fold_into(text, &mut self.folded);
        self.word_bytes.clear();
        for word in words(&self.folded) {
            let start = word.as_ptr().addr() - self.folded.as_ptr().addr();
            self.word_bytes.push(start..start + word.len());
        }
        let mut mentions = Mentions {
            line: &self.folded,
            of_hearers: Vec::new(),
            of_others: Vec::new(),
        };
        for (index, first) in self.word_bytes.iter().enumerate() {
            self.joined.clear();
            for last in self.word_bytes[index..].iter().take(MAX_NAME_WORDS) {
                self.joined.push_str(&self.folded[last.clone()]);
                let bytes = first.start..last.end;
                mentions.look_up(&self.joined, NameFit::Whole, &bytes, audience);
                if first == last && !lexicon.is_everyday(&self.joined) {
                    mentions.look_up(&self.joined, NameFit::Part, &bytes, audience);
                }
            }
        }
        mentions
    }
}

impl Mentions<'_> {
    fn look_up(&mut self, key: &str, fit: NameFit, bytes: &Range<usize>, audience: &Audience) {
        let roster = &audience.world.roster;
        let slots: Vec<_> = match roster.named_count(key, fit) {
            0 => return,
            1..=MAX_NAMESAKE_COUNT => roster.named(key, fit).collect(),
            _ => {
                let around = audience.possible_hearers();
                let namesakes = roster.named_among(&around, key, fit);
                let hears =
                    |slot: &Slot| roster.at(*slot).is_some_and(|actor| audience.hears(actor));
                namesakes.filter(hears).collect()
            }
        };
        let own_slot = roster.slot(&audience.speaker.id);
        let mention = |actor| Mention {
            actor,
            bytes: bytes.clone(),
            fit,
        };
        let mut closest_other: Option<Hearer> = None;
        for slot in slots.into_iter().filter(|slot| Some(*slot) != own_slot) {
            let hearer = roster.hearer(slot, audience.speaker);
            if audience.may_hear(hearer)
                && roster.at(slot).is_some_and(|actor| audience.hears(actor))
            {
                self.of_hearers.push(mention(hearer));
            } else if closest_other.is_none_or(|other| hearer.nearness() < other.nearness()) {
                closest_other = Some(hearer);
            }
        }
        self.of_others.extend(closest_other.map(mention));
    }
}
