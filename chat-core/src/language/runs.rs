//! Finds a pack's listed words, and runs of words, in a line.

use std::ops::Range;

use ahash::AHashMap;

use super::normaliser::{Normaliser, Tokens};

/// Runs of normalised words, each with what it means, keyed by their first word.
pub(crate) struct Runs<Meaning = ()>(AHashMap<String, Vec<(Vec<String>, Meaning)>>);

impl<Meaning> Runs<Meaning> {
    pub fn new<'a>(
        entries: impl IntoIterator<Item = (&'a str, Meaning)>,
        normaliser: &Normaliser,
    ) -> Self {
        let mut runs = AHashMap::<_, Vec<_>>::new();
        let mut tokens = Tokens::default();
        for (text, meaning) in entries {
            normaliser.normalise(text, &mut tokens);
            let words: Vec<_> = tokens.iter().map(String::from).collect();
            if let Some(first) = words.first().cloned() {
                runs.entry(first).or_default().push((words, meaning));
            }
        }
        Self(runs)
    }

    /// Each run in the line, left to right, with the tokens that it covers.
    pub fn find<'a>(
        &'a self,
        tokens: &'a Tokens,
    ) -> impl Iterator<Item = (Range<usize>, &'a Meaning)> {
        tokens.iter().enumerate().flat_map(move |(start, token)| {
            let candidates = self.0.get(token).into_iter().flatten();
            candidates
                .filter(move |(words, _)| tokens.has_run_at(start, words))
                .map(move |(words, meaning)| (start..start + words.len(), meaning))
        })
    }
}

impl Runs {
    pub fn plain(texts: &[String], normaliser: &Normaliser) -> Self {
        Self::new(texts.iter().map(|text| (text.as_str(), ())), normaliser)
    }

    pub fn places<'a>(&'a self, tokens: &'a Tokens) -> impl Iterator<Item = Range<usize>> {
        self.find(tokens).map(|(place, ())| place)
    }
}
