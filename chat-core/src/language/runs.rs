//! Finds a pack's listed words, and runs of words, in a line.

use std::ops::Range;

use ahash::AHashMap;
use smol_str::SmolStr;

use super::normaliser::{Normaliser, Tokens};

/// Runs of normalised words, each with what it means, keyed by their first word.
pub(crate) struct Runs<Meaning = ()>(AHashMap<SmolStr, Vec<Run<Meaning>>>);

struct Run<Meaning> {
    /// Hundreds of runs may start with "i" or "you". Comparing this rules most of them out at once.
    second_word: Option<Outline>,
    words: Vec<String>,
    meaning: Meaning,
}

/// A word's length, its first byte and its last.
#[derive(Clone, Copy, PartialEq)]
struct Outline([u8; 3]);

impl Outline {
    fn of(word: &str) -> Option<Self> {
        let bytes = word.as_bytes();
        Some(Self([bytes.len() as u8, *bytes.first()?, *bytes.last()?]))
    }
}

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
            if let Some(first) = tokens.get(0) {
                let second_word = tokens.get(1).and_then(Outline::of);
                runs.entry(first.into()).or_default().push(Run {
                    second_word,
                    words,
                    meaning,
                });
            }
        }
        Self(runs)
    }

    /// Each run in the line, left to right, with the tokens that it covers.
    pub fn find<'a>(
        &'a self,
        tokens: &'a Tokens,
    ) -> impl Iterator<Item = (Range<usize>, &'a Meaning)> {
        (0..tokens.len()).flat_map(move |start| self.starting_at(tokens, start))
    }

    /// Where the longest run that starts at a token ends, and all that it means. With no run, it ends at `start`.
    pub fn longest_from<'a>(
        &'a self,
        tokens: &'a Tokens,
        start: usize,
    ) -> (usize, Vec<&'a Meaning>) {
        let runs = || self.starting_at(tokens, start);
        let end = runs().map(|(place, _)| place.end).max().unwrap_or(start);
        let longest = runs().filter(|(place, _)| place.end == end);
        (end, longest.map(|(_, meaning)| meaning).collect())
    }

    fn starting_at<'a>(
        &'a self,
        tokens: &'a Tokens,
        start: usize,
    ) -> impl Iterator<Item = (Range<usize>, &'a Meaning)> {
        let candidates = tokens.get(start).and_then(|token| self.0.get(token));
        let next_word = tokens.get(start + 1).and_then(Outline::of);
        candidates
            .map_or(&[][..], Vec::as_slice)
            .iter()
            .filter(move |run| run.second_word.is_none() || run.second_word == next_word)
            .filter(move |run| tokens.has_run_at(start + 1, &run.words[1..]))
            .map(move |run| (start..start + run.words.len(), &run.meaning))
    }
}

impl Runs {
    pub fn plain(texts: &[String], normaliser: &Normaliser) -> Self {
        Self::new(texts.iter().map(|text| (text.as_str(), ())), normaliser)
    }

    pub fn occur_in(&self, tokens: &Tokens) -> bool {
        self.places(tokens).next().is_some()
    }

    /// Where the longest run that starts at a token ends.
    pub fn end_from(&self, tokens: &Tokens, start: usize) -> Option<usize> {
        self.starting_at(tokens, start)
            .map(|(place, ())| place.end)
            .max()
    }

    pub fn places<'a>(&'a self, tokens: &'a Tokens) -> impl Iterator<Item = Range<usize>> {
        self.find(tokens).map(|(place, ())| place)
    }
}
