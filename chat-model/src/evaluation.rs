//! Measures a classifier on texts that it has not seen.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

/// Returns a text's position, from 0 to 1, for splitting a data set into training and test parts. Texts with
/// the same words get the same position whatever their order and punctuation, so near-copies never end up on
/// both sides of a split.
pub fn split_position(tokens: &str) -> f64 {
    let mut words: Vec<_> = tokens
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphanumeric))
        .collect();
    words.sort_unstable();
    words.dedup();
    (xxh3_64(words.join(" ").as_bytes()) >> 11) as f64 / (1u64 << 53) as f64
}

/// The result of classifying one test text.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The text as written.
    pub text: String,
    /// Its right label.
    pub expected: String,
    /// The top label, whatever its confidence.
    pub predicted: String,
    /// The confidence in that label.
    pub confidence: f32,
}

impl Outcome {
    /// Whether the top label is the right one.
    pub fn is_right(&self) -> bool {
        self.expected == self.predicted
    }
}

/// How well one label is recognised.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LabelScore {
    /// The number of texts whose right label is this one.
    pub expected_count: usize,
    /// The number of texts for which this label was predicted.
    pub predicted_count: usize,
    /// The number of texts for which this label was predicted correctly.
    pub right_count: usize,
}

impl LabelScore {
    /// Returns the share of this label's predictions that were right.
    pub fn precision(&self) -> f64 {
        share(self.right_count, self.predicted_count)
    }

    /// Returns the share of this label's texts for which it was predicted.
    pub fn recall(&self) -> f64 {
        share(self.right_count, self.expected_count)
    }
}

/// The outcomes of a test, and the figures that follow from them.
#[derive(Debug, Clone, Default)]
pub struct Report {
    outcomes: Vec<Outcome>,
}

impl Report {
    /// Records one test text.
    pub fn add(&mut self, text: &str, expected: &str, predicted: &str, confidence: f32) {
        self.outcomes.push(Outcome {
            text: text.into(),
            expected: expected.into(),
            predicted: predicted.into(),
            confidence,
        });
    }

    /// Every outcome, in the order recorded.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The outcomes whose top label is wrong.
    pub fn mistakes(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| !outcome.is_right())
    }

    /// The share of texts whose top label is right.
    pub fn accuracy(&self) -> f64 {
        self.share_where(Outcome::is_right)
    }

    /// Returns the share of outcomes that pass `test`, or 0 if the report is empty.
    pub fn share_where(&self, test: impl Fn(&Outcome) -> bool) -> f64 {
        share(
            self.outcomes.iter().filter(|outcome| test(outcome)).count(),
            self.outcomes.len(),
        )
    }

    /// The score of every label that was expected or predicted.
    pub fn label_scores(&self) -> BTreeMap<&str, LabelScore> {
        let mut scores = BTreeMap::<&str, LabelScore>::new();
        for outcome in &self.outcomes {
            scores
                .entry(&outcome.predicted)
                .or_default()
                .predicted_count += 1;
            let score = scores.entry(&outcome.expected).or_default();
            score.expected_count += 1;
            score.right_count += usize::from(outcome.is_right());
        }
        scores
    }

    /// Returns each confusion as (right label, predicted label, count), the commonest first.
    pub fn confusions(&self) -> Vec<(&str, &str, usize)> {
        let mut counts = BTreeMap::<(&str, &str), usize>::new();
        for mistake in self.mistakes() {
            *counts
                .entry((&mistake.expected, &mistake.predicted))
                .or_default() += 1;
        }
        let mut pairs: Vec<_> = counts
            .into_iter()
            .map(|((right, wrong), count)| (right, wrong, count))
            .collect();
        pairs.sort_by_key(|&(_, _, count)| std::cmp::Reverse(count));
        pairs
    }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
