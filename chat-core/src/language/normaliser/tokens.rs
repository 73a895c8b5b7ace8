//! A line's tokens, in buffers that are reused from line to line.

use std::fmt::Write;
use std::ops::Range;

#[derive(Debug, Clone, Default)]
pub(crate) struct Tokens {
    text: String,
    spans: Vec<(usize, usize)>,
    /// The indices of the tokens that come after a comma or a full stop.
    pauses: Vec<usize>,
    pub(super) folded: String,
    pub(super) spellings: [String; 2],
}

impl Tokens {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        self.spans
            .get(index)
            .map(|&(start, end)| &self.text[start..end])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.spans
            .iter()
            .map(|&(start, end)| &self.text[start..end])
    }

    pub fn last(&self) -> Option<&str> {
        self.get(self.len().checked_sub(1)?)
    }

    /// The index of each token that starts a new clause.
    pub fn pauses(&self) -> impl Iterator<Item = usize> {
        self.pauses
            .iter()
            .copied()
            .filter(|&index| index < self.len())
    }

    /// Whether the tokens hold the words of `run`, one after another.
    pub fn contains_run(&self, run: &[String]) -> bool {
        (0..self.len()).any(|start| self.has_run_at(start, run))
    }

    pub fn has_run_at(&self, start: usize, run: &[String]) -> bool {
        let mut words = run.iter().zip(start..);
        words.all(|(word, index)| self.get(index) == Some(word))
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.spans.clear();
        self.pauses.clear();
    }

    pub fn copy_part(&mut self, other: &Self, part: Range<usize>) {
        self.clear();
        for token in part.filter_map(|index| other.get(index)) {
            self.push(token);
        }
    }

    pub(super) fn push(&mut self, token: &str) {
        self.spans
            .push((self.text.len(), self.text.len() + token.len()));
        self.text.push_str(token);
    }

    pub(super) fn push_number(&mut self, number: f64) {
        let start = self.text.len();
        // Writing to a string cannot fail.
        let _ = write!(self.text, "{number}");
        self.spans.push((start, self.text.len()));
    }

    pub(super) fn pause(&mut self) {
        if !self.is_empty() && self.pauses.last() != Some(&self.len()) {
            self.pauses.push(self.len());
        }
    }
}
