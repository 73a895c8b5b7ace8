//! Turns examples into a model.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::Xxh3;

use crate::learner::Learner;
use crate::model::{Model, Weights};
use crate::rounding;
use crate::samples::{self, Example};

/// Raise this with any change that alters the weights, so that cached models are retrained.
const RECIPE_VERSION: u32 = 5;
pub(crate) const MAX_LABEL_COUNT: usize = 4096;
const MAX_TEXT_BYTES: usize = 32 << 20;

// The constants below, like the crate's others, were chosen on validation data: see docs/performance.md.
/// The fixed score of the "none of these" class, as a share of `Learner::modest_score`.
const DOUBT_SHARE: f32 = 0.45;
/// A small data set gets extra epochs until it has had this many steps, so that it is learnt as firmly as a
/// big one.
const MIN_STEP_COUNT: usize = 20_000;

/// How to train.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Training {
    /// The number of passes over the examples.
    pub epochs: u32,
    /// Seeds the starting weights, the order of examples and the dropout.
    pub seed: u64,
    /// Whether to use the vector instructions found at run time. The weights are the same either way.
    pub vectorised: bool,
    /// Whether there are a few labels with thousands of examples each, rather than many narrow ones.
    pub has_broad_labels: bool,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            epochs: 20,
            seed: 1,
            vectorised: true,
            has_broad_labels: false,
        }
    }
}

impl Training {
    /// Returns a hash of everything that decides the weights: the examples, these settings and the version of
    /// the training algorithm.
    pub fn fingerprint(&self, examples: &[Example]) -> u64 {
        let mut hasher = Xxh3::new();
        hasher.update(&RECIPE_VERSION.to_le_bytes());
        hasher.update(&self.epochs.to_le_bytes());
        hasher.update(&self.seed.to_le_bytes());
        if self.has_broad_labels {
            hasher.update(b"broad");
        }
        for text in examples
            .iter()
            .flat_map(|example| [&example.label, &example.tokens])
        {
            hasher.update(text.as_bytes());
            // This byte separates the texts, since it never occurs in UTF-8.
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
    /// A weight came out infinite or not a number. No examples are known to cause this.
    #[error("training gave weights that are not finite")]
    NotFinite,
}

impl Model {
    /// Trains a model. After each pass, `progress` is called with the number of passes done and their total.
    pub fn train(
        examples: &[Example],
        training: &Training,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, TrainError> {
        let labels = sorted_set(examples.iter().map(|example| example.label.as_str()));
        let text_bytes = examples
            .iter()
            .map(|example| example.label.len() + example.tokens.len())
            .sum();
        if labels.is_empty() {
            return Err(TrainError::NoExamples);
        } else if labels.len() > MAX_LABEL_COUNT {
            return Err(TrainError::TooManyLabels(labels.len()));
        } else if text_bytes > MAX_TEXT_BYTES {
            return Err(TrainError::TooMuchText(text_bytes));
        }
        let (samples, rarity) = samples::prepare(examples, &labels);
        let mut learner = Learner::new(&samples, training.seed, training.has_broad_labels);
        let epoch_count =
            (training.epochs as usize).max(MIN_STEP_COUNT.div_ceil(learner.steps_per_epoch()));
        for epoch in 0..epoch_count {
            learner.learn_epoch(epoch, epoch_count, training.vectorised);
            progress(epoch + 1, epoch_count);
        }
        let step = rounding::row_step(&rarity);
        Ok(Self::new(Weights {
            fingerprint: training.fingerprint(examples),
            labels,
            words: sorted_set(
                examples
                    .iter()
                    .flat_map(|example| example.tokens.split_ascii_whitespace()),
            ),
            rows: learner
                .rows()
                .zip(&rarity)
                .map(|(row, rarity)| rounding::row(row, *rarity, step))
                .collect::<Result<_, _>>()?,
            rarity,
            output: rounding::output(learner.output(), step)?,
            doubt: rounding::score(learner.modest_score() * DOUBT_SHARE)?,
        }))
    }
}

fn sorted_set<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let distinct: ahash::AHashSet<_> = texts.collect();
    BTreeSet::from_iter(distinct)
        .into_iter()
        .map(String::from)
        .collect()
}
