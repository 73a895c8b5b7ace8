//! A trained model, and prediction.

use ahash::AHashMap;
use pulp::{Simd, WithSimd};

use crate::features::{
    EDGE, NGRAM_SCALE, PAIR_SCALE, WORD_SCALE, each_ngram, pair_bucket, word_bucket, word_hash,
};
use crate::kernels::{self, Block, ByteRow, LANES, Lanes, NO_SCORE, Vector};
use crate::rarity::Rarity;
use crate::row_sum::RowSum;

/// A trained classifier. Share it between threads, and give each its own [`Scratch`].
pub struct Model {
    pub(crate) weights: Weights,
    /// The precomputed sum of each training word's features, keyed by the word's hash.
    word_sums: AHashMap<u64, RowSum>,
}

/// Everything that a model file holds.
pub(crate) struct Weights {
    pub fingerprint: u64,
    pub labels: Vec<String>,
    pub words: Vec<String>,
    /// Each bucket's weight. It is already multiplied into `rows`, and is kept to compute the length of a
    /// text's feature vector.
    pub rarity: Vec<Rarity>,
    pub rows: Vec<ByteRow>,
    pub output: Vec<Block>,
    /// The fixed score of an extra "none of these" class in the softmax. Unfamiliar text scores lower than
    /// this for every label, and so gets a low confidence.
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
    /// Each label's softmax numerator in the last prediction. `total` is the denominator.
    shares: Vec<Lanes>,
    total: f32,
    scalar: bool,
}

impl Scratch {
    /// Returns working memory that predicts without the vector instructions found at run time. It is slower,
    /// and gives the same results.
    pub fn scalar() -> Self {
        Self {
            scalar: true,
            ..Self::default()
        }
    }

    /// Returns the confidence that the last prediction had in `label`, which need not be the best label.
    pub fn confidence_in(&self, label: usize) -> f32 {
        self.shares
            .as_flattened()
            .get(label)
            .map_or(0.0, |share| share / self.total)
    }

    /// Returns the labels in which the last prediction had at least this confidence.
    pub fn labels_from(&self, confidence: f32) -> impl Iterator<Item = usize> {
        let least = confidence * self.total;
        self.shares
            .iter()
            .enumerate()
            .flat_map(move |(block, shares)| {
                let lanes = shares.iter().enumerate();
                let mask = lanes.fold(0, |mask, (lane, share)| {
                    mask | u64::from(*share >= least) << lane
                });
                kernels::set_bits(mask).map(move |lane| block * LANES + lane)
            })
    }

    /// Returns the last prediction's confidence that the text has none of the labels.
    pub fn doubt(&self) -> f32 {
        (1.0 - self.shares.as_flattened().iter().sum::<f32>() / self.total).max(0.0)
    }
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
    fn embed<'a>(&self, tokens: impl IntoIterator<Item = &'a str>) -> Vector {
        let mut sum = RowSum::ZERO;
        let mut previous = EDGE;
        let mut was_known = true;
        for token in tokens {
            let hash = word_hash(token);
            let known = self.word_sums.get(&hash);
            match known {
                Some(known) => sum.add(known),
                None => sum.add(&self.weights.sum_word(token, false)),
            }
            self.weights.add_feature(
                &mut sum,
                pair_bucket(previous, hash),
                PAIR_SCALE,
                was_known && known.is_some(),
            );
            previous = hash;
            was_known = known.is_some();
        }
        if previous == EDGE {
            return kernels::ZERO;
        }
        self.weights
            .add_feature(&mut sum, pair_bucket(previous, EDGE), PAIR_SCALE, was_known);
        sum.normalised()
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
        let hidden = self.model.embed(self.tokens);
        for (scores, block) in shares.iter_mut().zip(&weights.output) {
            *scores = kernels::score(simd, block, &hidden);
        }
        shares.as_flattened_mut()[weights.labels.len()..].fill(NO_SCORE);
        let top = kernels::highest(shares);
        let label = kernels::position(shares, top);
        *total = kernels::exponentiate(shares, top) + kernels::exp(weights.doubt - top);
        Prediction {
            label: label.unwrap_or(0),
            confidence: 1.0 / *total,
        }
    }
}

struct SumWords<'a>(&'a Weights);

impl WithSimd for SumWords<'_> {
    type Output = AHashMap<u64, RowSum>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let mut sums = AHashMap::with_capacity(self.0.words.len());
        for word in &self.0.words {
            sums.insert(word_hash(word), self.0.sum_word(word, true));
        }
        sums
    }
}

impl Weights {
    #[inline(always)]
    fn sum_word(&self, word: &str, is_known: bool) -> RowSum {
        let mut sum = RowSum::ZERO;
        self.add_feature(&mut sum, word_bucket(word), WORD_SCALE, is_known);
        each_ngram(
            word,
            #[inline(always)]
            |bucket| self.add_feature(&mut sum, bucket, NGRAM_SCALE, true),
        );
        sum
    }

    /// Adds a feature to `sum`. If training cannot have seen the feature, the row in its bucket belongs to
    /// another feature (a hash collision), so the row is skipped and only the feature's length is added.
    #[inline(always)]
    fn add_feature(&self, sum: &mut RowSum, bucket: u16, scale: u8, may_be_seen: bool) {
        if may_be_seen {
            sum.add_row(&self.rows[usize::from(bucket)], scale);
        }
        sum.add_length(self.rarity[usize::from(bucket)], scale);
    }
}
