//! Finds actors' names in a line, before any slang or entity can swallow them.

use std::ops::Range;

use crate::roster::{Hearer, Roster, Slot};
use crate::text::{fold_into, words};

/// A longer name is still found by its parts.
const MAX_NAME_WORDS: usize = 4;

#[derive(Clone)]
pub(super) struct Mention {
    pub hearer: Hearer,
    pub is_bot: bool,
    /// In the folded line.
    pub bytes: Range<usize>,
    pub is_whole_name: bool,
}

/// Its buffers are reused from line to line.
#[derive(Default)]
pub(super) struct Scanner {
    pub folded: String,
    word_bytes: Vec<Range<usize>>,
    joined: String,
}

impl Scanner {
    /// Visits each run of words that is somebody's name: who, where in the line, and whether it is the
    /// whole name.
    pub fn scan(
        &mut self,
        text: &str,
        roster: &Roster,
        is_everyday: impl Fn(&str) -> bool,
        mut visit: impl FnMut(Slot, Range<usize>, bool),
    ) {
        self.folded.clear();
        fold_into(text, &mut self.folded);
        self.word_bytes.clear();
        for word in words(&self.folded) {
            let start = word.as_ptr().addr() - self.folded.as_ptr().addr();
            self.word_bytes.push(start..start + word.len());
        }
        for (index, first) in self.word_bytes.iter().enumerate() {
            self.joined.clear();
            for last in self.word_bytes[index..].iter().take(MAX_NAME_WORDS) {
                self.joined.push_str(&self.folded[last.clone()]);
                let bytes = first.start..last.end;
                for slot in roster.named(&self.joined, true) {
                    visit(slot, bytes.clone(), true);
                }
                if first == last && !is_everyday(&self.joined) {
                    for slot in roster.named(&self.joined, false) {
                        visit(slot, bytes.clone(), false);
                    }
                }
            }
        }
    }
}
