//! Learns a model from examples, by seeded stochastic gradient descent.

use std::collections::BTreeSet;

use half::f16;
use rand::{Rng, RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::Xxh3;

use crate::features::{BUCKET_COUNT, EDGE, each_word_feature, pair_bucket, word_hash};
use crate::kernels::{self, Block, DIMENSIONS, HalfRow, LANES, Lanes, Vector};
use crate::model::{Model, Weights};

/// Raise this with any change that alters the weights, so that cached models are retrained.
const RECIPE_VERSION: u32 = 1;
pub(crate) const MAX_LABEL_COUNT: usize = 4096;
const MAX_TEXT_BYTES: usize = 32 << 20;

// The recipe. These were chosen on validation data: see docs/performance.md.
const LEARNING_RATE: f32 = 0.2;
const OUTPUT_RATE_SHARE: f32 = 0.1;
const OUTPUT_START_RANGE: f32 = 0.3;
/// Taken off the right label's score in training, so that it learns to win by a margin.
const HANDICAP: f32 = 3.0;
/// The share of its features that an example keeps at each step.
const KEPT_SHARE: f32 = 3.0 / 8.0;
/// Dropout and the handicap inflate scores. This scales them back, so that confidence is honest.
const SCORE_SCALE: f32 = 0.5;
/// The score of "none of these", as a share of a typical example's.
const DOUBT_SHARE: f32 = 0.4;
/// Rows are rounded to multiples of this, which costs no accuracy and lets gzip shrink the file.
const ROW_STEP: f32 = 0.125;
/// A small data set gets more passes, up to this many steps, so that it is learnt as firmly.
const MIN_STEP_COUNT: usize = 20_000;

/// A labelled text.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// What the text means.
    pub label: String,
    /// Its tokens, with spaces between them.
    pub tokens: String,
}

impl Example {
    /// Labels a text, given as tokens with spaces between them.
    pub fn new(label: impl Into<String>, tokens: impl Into<String>) -> Self {
        Self { label: label.into(), tokens: tokens.into() }
    }
}

/// How to train.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Training {
    /// Passes over the examples.
    pub epochs: u32,
    /// Seeds the starting weights, the order of examples and the dropout.
    pub seed: u64,
    /// Whether to use the vector instructions found at run time. The weights are the same either way.
    pub vectorised: bool,
}

impl Default for Training {
    fn default() -> Self {
        Self { epochs: 25, seed: 1, vectorised: true }
    }
}

impl Training {
    /// A hash of everything that decides the weights: the examples, these settings and the recipe.
    pub fn fingerprint(&self, examples: &[Example]) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(&RECIPE_VERSION.to_le_bytes());
        hasher.update(&self.epochs.to_le_bytes());
        hasher.update(&self.seed.to_le_bytes());
        for text in examples.iter().flat_map(|example| [&example.label, &example.tokens]) {
            hasher.update(text.as_bytes());
            // No UTF-8 text holds this byte.
            hasher.update(&[0xff]);
        }
        hasher.digest()
    }
}

/// Why a model cannot be trained.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TrainError {
    /// There is nothing to learn from.
    #[error("there are no examples to train on")]
    NoExamples,
    /// There are more labels than the limit.
    #[error("the examples have {0} labels, and the limit is {MAX_LABEL_COUNT}")]
    TooManyLabels(usize),
    /// There is more text than the limit.
    #[error("the examples hold {0} bytes of text, and the limit is {MAX_TEXT_BYTES}")]
    TooMuchText(usize),
}

impl Model {
    /// Trains a model. `progress` hears how many passes are done, and of how many.
    pub fn train(
        examples: &[Example],
        training: &Training,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, TrainError> {
        let labels = sorted_set(examples.iter().map(|example| example.label.as_str()));
        let text_bytes = examples.iter().map(|example| example.label.len() + example.tokens.len()).sum();
        if labels.is_empty() {
            return Err(TrainError::NoExamples);
        } else if labels.len() > MAX_LABEL_COUNT {
            return Err(TrainError::TooManyLabels(labels.len()));
        } else if text_bytes > MAX_TEXT_BYTES {
            return Err(TrainError::TooMuchText(text_bytes));
        }
        let mut samples: Vec<_> = examples.iter().map(|example| Sample::new(example, &labels)).collect();
        let rarity = weigh_by_rarity(&mut samples);

        let mut learner = Learner::new(labels.len(), training.seed);
        let epoch_count = (training.epochs as usize).max(MIN_STEP_COUNT.div_ceil(samples.len()));
        let step_count = samples.len();
        for epoch in 0..epoch_count {
            samples.shuffle(&mut learner.random);
            kernels::run(
                training.vectorised,
                #[inline(always)]
                || {
                    for (step, sample) in samples.iter().enumerate() {
                        let done = (epoch * step_count + step) as f32 / (epoch_count * step_count) as f32;
                        learner.learn(sample, LEARNING_RATE * (1.0 - done));
                    }
                },
            );
            progress(epoch + 1, epoch_count);
        }
        Ok(Self::new(Weights {
            fingerprint: training.fingerprint(examples),
            labels,
            words: sorted_set(examples.iter().flat_map(|example| example.tokens.split_whitespace())),
            doubt: learner.typical_score(&samples) * DOUBT_SHARE * SCORE_SCALE,
            rows: learner.rows.iter().zip(&rarity).map(|(row, rarity)| round(row, rarity.to_f32())).collect(),
            rarity,
            output: learner
                .output
                .iter()
                .map(|block| block.map(|lanes| lanes.map(|weight| weight * SCORE_SCALE)))
                .collect(),
        }))
    }
}

fn sorted_set<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let distinct: ahash::AHashSet<_> = texts.collect();
    BTreeSet::from_iter(distinct).into_iter().map(String::from).collect()
}

/// Rounds to what the file stores, so that a fresh model and a cached one predict alike.
fn round(row: &Row, rarity: f32) -> HalfRow {
    HalfRow(row.0.map(|value| {
        let steps = (value * rarity / ROW_STEP + 0.5f32.copysign(value)) as i16;
        f16::from_f32(f32::from(steps) * ROW_STEP).to_bits()
    }))
}

struct Sample {
    label: usize,
    features: Vec<(u16, f32)>,
}

impl Sample {
    fn new(example: &Example, labels: &[String]) -> Self {
        let mut features = Vec::with_capacity(example.tokens.len() * 3);
        let mut previous = EDGE;
        for word in example.tokens.split_whitespace() {
            each_word_feature(word, |bucket, scale| features.push((bucket, scale)));
            let hash = word_hash(word);
            features.push((pair_bucket(previous, hash), 1.0));
            previous = hash;
        }
        features.push((pair_bucket(previous, EDGE), 1.0));
        Self { label: labels.partition_point(|label| *label < example.label), features }
    }
}

/// Weighs each feature by the square root of its inverse document frequency, and scales each
/// sample to unit length. Returns the weight of each bucket.
fn weigh_by_rarity(samples: &mut [Sample]) -> Vec<f16> {
    let mut counts = vec![0u32; BUCKET_COUNT];
    let mut last_seen_in = vec![usize::MAX; BUCKET_COUNT];
    for (index, sample) in samples.iter().enumerate() {
        for &(bucket, _) in &sample.features {
            let bucket = usize::from(bucket);
            counts[bucket] += u32::from(last_seen_in[bucket] != index);
            last_seen_in[bucket] = index;
        }
    }
    let total = samples.len() as f32 + 1.0;
    let weigh = |count: u32| f16::from_f32((1.0 + libm::logf(total / (count as f32 + 1.0))).sqrt());
    let rarity: Vec<f16> = counts.into_iter().map(weigh).collect();
    let widened: Vec<f32> = rarity.iter().map(|weight| weight.to_f32()).collect();
    for sample in samples {
        sample.features.iter_mut().for_each(|(bucket, weight)| *weight *= widened[usize::from(*bucket)]);
        let length = sample.features.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        sample.features.iter_mut().for_each(|(_, weight)| *weight /= length);
    }
    rarity
}

#[derive(Clone, Default)]
#[repr(align(64))]
struct Row(Vector);

struct Learner {
    rows: Vec<Row>,
    output: Vec<Block>,
    label_count: usize,
    random: ChaCha8Rng,
    kept: Vec<(u16, f32)>,
    scores: Vec<Lanes>,
}

impl Learner {
    /// Rows start at zero, so that a feature never seen adds nothing.
    fn new(label_count: usize, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let block_count = label_count.div_ceil(LANES);
        let mut output = vec![[[0.0; LANES]; DIMENSIONS]; block_count];
        output
            .as_flattened_mut()
            .as_flattened_mut()
            .fill_with(|| (random.random::<f32>() * 2.0 - 1.0) * OUTPUT_START_RANGE);
        let (rows, scores) = (vec![Row::default(); BUCKET_COUNT], vec![[0.0; LANES]; block_count]);
        Self { rows, output, label_count, random, kept: Vec::new(), scores }
    }

    #[inline(always)]
    fn learn(&mut self, sample: &Sample, rate: f32) {
        self.drop_some(&sample.features);
        let hidden = embed(&self.rows, &self.kept);
        kernels::score(&self.output, &hidden, self.label_count, &mut self.scores);
        self.scores.as_flattened_mut()[sample.label] -= HANDICAP;
        let top = kernels::highest(&self.scores);
        let total = kernels::exponentiate(&mut self.scores, top);
        self.scores.as_flattened_mut()[sample.label] -= total;

        // Scaled by this, `scores` now holds how far each label's score should move.
        let step = -rate / total;
        let mut gradient = Vector::default();
        for dimension in 0..DIMENSIONS {
            let mut sums = [0.0; LANES];
            for (block, errors) in self.output.iter_mut().zip(&self.scores) {
                for lane in 0..LANES {
                    sums[lane] += block[dimension][lane] * errors[lane];
                }
                kernels::add_scaled(
                    &mut block[dimension],
                    errors,
                    hidden[dimension] * step * OUTPUT_RATE_SHARE,
                );
            }
            gradient[dimension] = kernels::total(sums) * step;
        }
        for &(bucket, weight) in &self.kept {
            kernels::add_scaled(&mut self.rows[usize::from(bucket)].0, &gradient, weight);
        }
    }

    /// Keeps a random share of the features, scaled up to make good the rest, so that no label rests on one clue.
    #[inline(always)]
    fn drop_some(&mut self, features: &[(u16, f32)]) {
        self.kept.resize(features.len(), (0, 0.0));
        let mut kept_count = 0;
        for chunk in features.chunks(32) {
            // Each bit is set three times in eight.
            let coins = self.random.next_u32() & (self.random.next_u32() | self.random.next_u32());
            for (index, &(bucket, weight)) in chunk.iter().enumerate() {
                // Writing always and counting sometimes avoids a branch that cannot be predicted.
                self.kept[kept_count] = (bucket, weight * (1.0 / KEPT_SHARE));
                kept_count += (coins >> index & 1) as usize;
            }
        }
        self.kept.truncate(kept_count);
    }

    /// The median score of the right label, over a spread of the (shuffled) samples.
    fn typical_score(&mut self, samples: &[Sample]) -> f32 {
        let mut right_scores = Vec::new();
        for sample in samples.iter().take(1000) {
            let hidden = embed(&self.rows, &sample.features);
            kernels::score(&self.output, &hidden, self.label_count, &mut self.scores);
            right_scores.push(self.scores.as_flattened()[sample.label]);
        }
        right_scores.sort_by(f32::total_cmp);
        right_scores[right_scores.len() / 2]
    }
}

#[inline(always)]
fn embed(rows: &[Row], features: &[(u16, f32)]) -> Vector {
    let mut hidden = Vector::default();
    for &(bucket, weight) in features {
        kernels::add_scaled(&mut hidden, &rows[usize::from(bucket)].0, weight);
    }
    hidden
}
