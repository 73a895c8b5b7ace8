//! Finds which of a few written questions a player has asked in their own words.

use ahash::{AHashMap, AHashSet};
use smol_str::SmolStr;

use super::answers::QuestionWords;
use super::matching::{Matcher, Words};
use super::stems::Stemmer;

/// The weights of a synonym and of a question word such as "who". An exact match of any other word counts 1.
const SYNONYM_WEIGHT: f32 = 0.6;
const OPENER_WEIGHT: f32 = 0.4;
/// A match needs one of two overlaps: the question covers this share of the line's non-filler words, or the
/// line covers `MIN_SHARE_OF_WORDING` of one of the question's wordings.
const MIN_SHARE_OF_LINE: f32 = 0.3;
const MIN_SHARE_OF_WORDING: f32 = 0.5;

/// The packs' `[questions]` tables, ready to compare words.
#[derive(Default)]
pub(crate) struct Likeness {
    stemmer: Stemmer,
    fillers: AHashSet<SmolStr>,
    openers: AHashSet<SmolStr>,
    /// For each stem, the numbers of the lists of synonyms that hold it.
    synonym_lists: AHashMap<SmolStr, Vec<usize>>,
}

impl Likeness {
    pub fn new(words: &QuestionWords) -> Self {
        let mut likeness = Self {
            stemmer: Stemmer::new(&words.endings),
            fillers: words.fillers.iter().map(SmolStr::from).collect(),
            openers: words.openers.iter().map(SmolStr::from).collect(),
            synonym_lists: AHashMap::new(),
        };
        for (list, synonyms) in words.synonyms.iter().enumerate() {
            for synonym in synonyms {
                let stem = likeness.stemmer.stem(synonym).into();
                likeness.synonym_lists.entry(stem).or_default().push(list);
            }
        }
        likeness
    }

    /// Returns the candidate that shares the most with a line, or several if they tie.
    pub fn best<'w, T>(
        &self,
        typed: &[String],
        candidates: impl Iterator<Item = (T, &'w [Words])>,
        matcher: Matcher,
    ) -> Vec<T> {
        let score = |(item, wordings)| Some((self.score(typed, wordings, matcher)?, item));
        let scored: Vec<_> = candidates.filter_map(score).collect();
        let best = scored.iter().map(|(score, _)| *score).fold(0.0, f32::max);
        let winners = scored.into_iter().filter(|(score, _)| *score == best);
        winners.map(|(_, item)| item).collect()
    }

    /// Returns the weight of the words that the line shares with the wordings, or `None` if it is too little.
    fn score(&self, typed: &[String], wordings: &[Words], matcher: Matcher) -> Option<f32> {
        let shared_with = |word: &String, written: &[String]| {
            let weights = self
                .telling(written)
                .map(|other| self.weight(word, other, matcher));
            weights.fold(0.0, f32::max)
        };
        let shared_with_any = |word: &String| {
            let weights = wordings.iter().map(|wording| shared_with(word, wording));
            weights.fold(0.0, f32::max)
        };
        let score: f32 = self.telling(typed).map(shared_with_any).sum();
        let is_covered = |wording: &Words| {
            let words = self.telling(typed);
            let shared: f32 = words.map(|word| shared_with(word, wording)).sum();
            shared > OPENER_WEIGHT && shared >= self.total_weight(wording) * MIN_SHARE_OF_WORDING
        };
        let explains_line = score >= self.total_weight(typed) * MIN_SHARE_OF_LINE;
        let is_enough = explains_line || wordings.iter().any(is_covered);
        (score > OPENER_WEIGHT && is_enough).then_some(score)
    }

    fn telling<'t>(&self, words: &'t [String]) -> impl Iterator<Item = &'t String> {
        words
            .iter()
            .filter(|word| !self.fillers.contains(word.as_str()))
    }

    fn total_weight(&self, words: &[String]) -> f32 {
        self.telling(words).map(|word| self.own_weight(word)).sum()
    }

    /// "who" and "where" say less about a question than its other words.
    fn own_weight(&self, word: &str) -> f32 {
        if self.openers.contains(word) {
            OPENER_WEIGHT
        } else {
            1.0
        }
    }

    fn weight(&self, typed: &str, written: &str, matcher: Matcher) -> f32 {
        let [typed_stem, written_stem] = [typed, written].map(|word| self.stemmer.stem(word));
        let lists = |stem: &str| self.synonym_lists.get(stem).into_iter().flatten();
        if typed_stem == written_stem || matcher.is_same_word(typed, written) {
            self.own_weight(written)
        } else if lists(typed_stem).any(|list| lists(written_stem).any(|other| other == list)) {
            SYNONYM_WEIGHT
        } else {
            0.0
        }
    }
}
