//! A simple stemmer, which takes the endings off words so that "voting" matches "vote".

use std::collections::BTreeSet;

use ahash::AHashSet;

const MIN_STEM_LENGTH: usize = 3;

#[derive(Default)]
pub(super) struct Stemmer {
    /// The endings to strip, longest first.
    endings: Vec<String>,
    /// Words that only seem to have an ending: a "cape" is no "cap".
    roots: AHashSet<String>,
}

impl Stemmer {
    pub fn new(endings: &BTreeSet<String>, roots: &[String]) -> Self {
        let mut endings = Vec::from_iter(endings.iter().cloned());
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.len()));
        let roots = roots.iter().cloned().collect();
        Self { endings, roots }
    }

    /// Returns the word without its endings, and without a doubled last letter: "banned" becomes "ban".
    pub fn stem<'a>(&self, mut word: &'a str) -> &'a str {
        let is_long_enough = |stem: &&str| stem.chars().nth(MIN_STEM_LENGTH - 1).is_some();
        let shorter = |word: &'a str| {
            let stems = self.endings.iter().map(|end| word.strip_suffix(&**end));
            stems.flatten().find(is_long_enough)
        };
        while let Some(stem) = shorter(word) {
            if self.roots.contains(word) {
                return word;
            }
            word = stem;
        }
        let undoubled = word.chars().next_back().and_then(|last| {
            let rest = word.strip_suffix(last)?;
            (last.is_alphabetic() && rest.ends_with(last)).then_some(rest)
        });
        undoubled.filter(is_long_enough).unwrap_or(word)
    }
}
