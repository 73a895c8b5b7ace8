//! A trained model, and prediction.

use ahash::AHashMap;
use half::f16;
use pulp::{Simd, WithSimd};

use crate::features::{EDGE, NGRAM_SCALE, each_ngram, pair_bucket, word_bucket, word_hash};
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
        Self {
            scalar: true,
            ..Self::default()
        }
    }

    /// The confidence in any label, as of the last prediction.
    pub fn confidence_in(&self, label: usize) -> f32 {
        self.shares
            .as_flattened()
            .get(label)
            .map_or(0.0, |share| share / self.total)
    }
}

#[derive(Clone, Default)]
struct Sum {
    vector: Vector,
    squared_length: f32,
}

impl Model {
    pub(crate) fn new(weights: Weights) -> Self {
        let word_sums = kernels::run(true, SumWords(&weights));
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
        scratch
            .shares
            .resize(self.weights.output.len(), [0.0; LANES]);
        kernels::run(
            !scratch.scalar,
            Predict {
                model: self,
                tokens: tokens.into_iter(),
                scratch,
            },
        )
    }

    #[inline(always)]
    fn embed<'a>(&self, simd: impl Simd, tokens: impl IntoIterator<Item = &'a str>) -> Vector {
        let mut sum = Sum::default();
        let mut previous = EDGE;
        let mut was_known = true;
        for token in tokens {
            let hash = word_hash(token);
            let known = self.word_sums.get(&hash);
            match known {
                Some(known) => sum.add(simd, known),
                None => sum.add(simd, &self.weights.sum_word(simd, token, false)),
            }
            self.weights.add_feature(
                simd,
                &mut sum,
                pair_bucket(previous, hash),
                1.0,
                was_known && known.is_some(),
            );
            previous = hash;
            was_known = known.is_some();
        }
        let mut hidden = Vector::default();
        if previous != EDGE {
            self.weights
                .add_feature(simd, &mut sum, pair_bucket(previous, EDGE), 1.0, was_known);
            kernels::add_scaled(
                simd,
                &mut hidden,
                &sum.vector,
                1.0 / sum.squared_length.sqrt(),
            );
        }
        hidden
    }
}

struct Predict<'a, I> {
    model: &'a Model,
    tokens: I,
    scratch: &'a mut Scratch,
}

impl<'t, I: Iterator<Item = &'t str>> WithSimd for Predict<'_, I> {
    type Output = Prediction;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Prediction {
        let weights = &self.model.weights;
        let Scratch { shares, total, .. } = self.scratch;
        let hidden = self.model.embed(simd, self.tokens);
        kernels::score(simd, &weights.output, &hidden, weights.labels.len(), shares);
        let top = kernels::highest(shares);
        let label = shares.as_flattened().iter().position(|&score| score == top);
        *total = kernels::exponentiate(shares, top) + kernels::exp(weights.doubt - top);
        Prediction {
            label: label.unwrap_or(0),
            confidence: 1.0 / *total,
        }
    }
}

struct SumWords<'a>(&'a Weights);

impl WithSimd for SumWords<'_> {
    type Output = AHashMap<u64, Sum>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Self::Output {
        let mut sums = AHashMap::with_capacity(self.0.words.len());
        for word in &self.0.words {
            sums.insert(word_hash(word), self.0.sum_word(simd, word, true));
        }
        sums
    }
}

impl Weights {
    #[inline(always)]
    fn sum_word(&self, simd: impl Simd, word: &str, is_known: bool) -> Sum {
        let mut sum = Sum::default();
        self.add_feature(simd, &mut sum, word_bucket(word), 1.0, is_known);
        each_ngram(
            word,
            #[inline(always)]
            |bucket| self.add_feature(simd, &mut sum, bucket, NGRAM_SCALE, true),
        );
        sum
    }

    /// If training cannot have seen a feature, its row is some other feature's. It then only adds length.
    #[inline(always)]
    fn add_feature(
        &self,
        simd: impl Simd,
        sum: &mut Sum,
        bucket: u16,
        scale: f32,
        may_be_seen: bool,
    ) {
        if may_be_seen {
            kernels::add_scaled(
                simd,
                &mut sum.vector,
                &kernels::widen(&self.rows[usize::from(bucket)]),
                scale,
            );
        }
        let weight = self.rarity[usize::from(bucket)].to_f32_const() * scale;
        sum.squared_length += weight * weight;
    }
}

impl Sum {
    #[inline(always)]
    fn add(&mut self, simd: impl Simd, other: &Sum) {
        kernels::add_scaled(simd, &mut self.vector, &other.vector, 1.0);
        self.squared_length += other.squared_length;
    }
}
