//! A trained model, and prediction.

use ahash::AHashMap;
use half::f16;

use crate::features::{EDGE, each_word_feature, pair_bucket, word_hash};
use crate::kernels::{self, Block, HalfRow, LANES, Lanes, Vector};

/// A trained classifier. Share it between threads, and give each its own [`Scratch`].
pub struct Model {
    pub(crate) weights: Weights,
    /// Each training word's features, added up ahead of time, by the word's hash.
    word_sums: AHashMap<u64, Sum>,
}

/// Everything that a model file holds.
pub(crate) struct Weights {
    pub fingerprint: u64,
    pub labels: Vec<String>,
    pub words: Vec<String>,
    /// How much each bucket counts towards a text's length; already multiplied into `rows`.
    pub rarity: Vec<f16>,
    pub rows: Vec<HalfRow>,
    pub output: Vec<Block>,
    /// The score of an unseen rival, "none of these", which unfamiliar text fails to beat.
    pub doubt: f32,
}

/// The best label for a text.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// An index into [`Model::labels`].
    pub label: usize,
    /// From 0 to 1. It is low both when labels compete and when the text is unlike any example.
    pub confidence: f32,
}

/// Working memory for predictions, reused so that they allocate nothing.
#[derive(Debug, Clone, Default)]
pub struct Scratch {
    /// Each label's share of `total`, after a prediction.
    shares: Vec<Lanes>,
    total: f32,
    scalar: bool,
}

impl Scratch {
    /// Predicts without the vector instructions found at run time: slower, with the same results.
    pub fn scalar() -> Self {
        Self { scalar: true, ..Self::default() }
    }

    /// The confidence in any label, as of the last prediction.
    pub fn confidence_in(&self, label: usize) -> f32 {
        self.shares.as_flattened().get(label).map_or(0.0, |share| share / self.total)
    }
}

#[derive(Clone, Default)]
struct Sum {
    vector: Vector,
    squared_length: f32,
}

impl Model {
    pub(crate) fn new(weights: Weights) -> Self {
        let mut word_sums = AHashMap::with_capacity(weights.words.len());
        for word in &weights.words {
            word_sums.insert(word_hash(word), weights.sum_word(word));
        }
        Self { weights, word_sums }
    }

    /// The labels, sorted. There is at least one.
    pub fn labels(&self) -> &[String] {
        &self.weights.labels
    }

    /// The [`Training::fingerprint`](crate::Training::fingerprint) of what this model learnt from.
    pub fn fingerprint(&self) -> u64 {
        self.weights.fingerprint
    }

    /// Finds the best label for these tokens.
    pub fn predict<'a>(
        &self,
        tokens: impl IntoIterator<Item = &'a str>,
        scratch: &mut Scratch,
    ) -> Prediction {
        let weights = &self.weights;
        scratch.shares.resize(weights.output.len(), [0.0; LANES]);
        kernels::run(
            !scratch.scalar,
            #[inline(always)]
            || {
                let hidden = self.embed(tokens);
                kernels::score(&weights.output, &hidden, weights.labels.len(), &mut scratch.shares);
                let top = kernels::highest(&scratch.shares);
                let label = scratch.shares.as_flattened().iter().position(|&score| score == top);
                scratch.total =
                    kernels::exponentiate(&mut scratch.shares, top) + kernels::exp(weights.doubt - top);
                Prediction { label: label.unwrap_or(0), confidence: 1.0 / scratch.total }
            },
        )
    }

    #[inline(always)]
    fn embed<'a>(&self, tokens: impl IntoIterator<Item = &'a str>) -> Vector {
        let mut sum = Sum::default();
        let mut previous = EDGE;
        for token in tokens {
            let hash = word_hash(token);
            match self.word_sums.get(&hash) {
                Some(known) => sum.add(known),
                None => sum.add(&self.weights.sum_word(token)),
            }
            self.weights.add_feature(&mut sum, pair_bucket(previous, hash), 1.0);
            previous = hash;
        }
        let mut hidden = Vector::default();
        if previous != EDGE {
            self.weights.add_feature(&mut sum, pair_bucket(previous, EDGE), 1.0);
            kernels::add_scaled(&mut hidden, &sum.vector, 1.0 / sum.squared_length.sqrt());
        }
        hidden
    }
}

impl Weights {
    #[inline(always)]
    fn sum_word(&self, word: &str) -> Sum {
        let mut sum = Sum::default();
        each_word_feature(
            word,
            #[inline(always)]
            |bucket, scale| self.add_feature(&mut sum, bucket, scale),
        );
        sum
    }

    #[inline(always)]
    fn add_feature(&self, sum: &mut Sum, bucket: u16, scale: f32) {
        kernels::add_scaled(&mut sum.vector, &kernels::widen(&self.rows[usize::from(bucket)]), scale);
        let weight = self.rarity[usize::from(bucket)].to_f32_const() * scale;
        sum.squared_length += weight * weight;
    }
}

impl Sum {
    #[inline(always)]
    fn add(&mut self, other: &Sum) {
        kernels::add_scaled(&mut self.vector, &other.vector, 1.0);
        self.squared_length += other.squared_length;
    }
}
