//! Finds actors' names in a line, before any slang or entity can swallow them.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

use crate::roster::{Hearer, Roster, Slot};
use crate::text::{fold_into, words};

/// A longer name is still found by its parts.
const MAX_NAME_WORDS: usize = 4;

#[derive(Clone)]
pub(super) struct Mention {
    pub hearer: Hearer,
    /// In the folded line.
    pub bytes: Range<usize>,
    pub is_whole_name: bool,
}

/// A line's words, hashed like the names on the roster. Its buffers are reused.
#[derive(Default)]
pub(super) struct Scanner {
    pub folded: String,
    word_bytes: Vec<Range<usize>>,
    joined: String,
    runs: Vec<Run>,
}

struct Run {
    hash: u64,
    bytes: Range<usize>,
    /// A single word that is no everyday one.
    may_be_part: bool,
}

/// Rules out nearly every name in a crowd with one bit test.
#[derive(Default)]
struct Filter([u64; 32]);

impl Filter {
    fn insert(&mut self, hash: u64) {
        self.0[(hash >> 6) as usize % 32] |= 1 << (hash % 64);
    }

    fn may_hold(&self, hash: u64) -> bool {
        self.0[(hash >> 6) as usize % 32] & 1 << (hash % 64) != 0
    }
}

impl Scanner {
    /// Every mention of a hearer other than the speaker, in no set order.
    pub fn scan(
        &mut self,
        text: &str,
        roster: &Roster,
        hearers: &[Hearer],
        speaker: Slot,
        is_everyday: impl Fn(&str) -> bool,
    ) -> Vec<Mention> {
        self.hash_runs(text, is_everyday);
        let mut filter = Filter::default();
        self.runs.iter().for_each(|run| filter.insert(run.hash));
        let mut parts = Filter::default();
        self.runs.iter().filter(|run| run.may_be_part).for_each(|run| parts.insert(run.hash));

        let mut mentions = Vec::new();
        for &hearer in hearers {
            let [whole, name_parts @ ..] = roster.outline(hearer.slot).name_hashes;
            if !name_parts.iter().fold(filter.may_hold(whole), |found, part| found | parts.may_hold(*part)) {
                continue;
            }
            for run in self.runs.iter().filter(|_| hearer.slot != speaker) {
                if run.hash == whole || (run.may_be_part && name_parts.contains(&run.hash)) {
                    mentions.push(Mention {
                        hearer,
                        bytes: run.bytes.clone(),
                        is_whole_name: run.hash == whole,
                    });
                }
            }
        }
        mentions
    }

    fn hash_runs(&mut self, text: &str, is_everyday: impl Fn(&str) -> bool) {
        self.folded.clear();
        fold_into(text, &mut self.folded);
        self.word_bytes.clear();
        for word in words(&self.folded) {
            let start = word.as_ptr().addr() - self.folded.as_ptr().addr();
            self.word_bytes.push(start..start + word.len());
        }
        self.runs.clear();
        for (index, first) in self.word_bytes.iter().enumerate() {
            self.joined.clear();
            for last in self.word_bytes[index..].iter().take(MAX_NAME_WORDS) {
                self.joined.push_str(&self.folded[last.clone()]);
                let may_be_part = first == last && !is_everyday(&self.joined);
                self.runs.push(Run {
                    hash: xxh3_64(self.joined.as_bytes()),
                    bytes: first.start..last.end,
                    may_be_part,
                });
            }
        }
    }
}
