//! Examples as weighted features, ready to learn from.

use crate::features::{
    BUCKET_COUNT, EDGE, NGRAM_SCALE, PAIR_SCALE, WORD_SCALE, each_ngram, pair_bucket, word_bucket,
    word_hash,
};
use crate::rarity::{self, Rarity};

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
        Self {
            label: label.into(),
            tokens: tokens.into(),
        }
    }
}

pub(crate) struct Sample {
    pub label: usize,
    pub features: Box<[Feature]>,
}

/// A feature of a sample. It takes only four bytes, since training streams through millions on every pass.
#[derive(Clone, Copy)]
pub(crate) struct Feature {
    pub bucket: u16,
    /// Once the sample is normalised to unit length, this is in units of [`Feature::UNIT`].
    pub weight: u16,
}

impl Feature {
    pub const UNIT: f32 = 1.0 / 32_768.0;
}

/// Returns the samples, sorted by label, and the rarity of every bucket. Each sample's features are weighted
/// by their rarity and normalised to unit length.
pub(crate) fn prepare(examples: &[Example], labels: &[String]) -> (Vec<Sample>, Vec<Rarity>) {
    let mut samples = find_features(examples, labels);
    samples.sort_by_key(|sample| sample.label);
    let rarity = rarity::measure(&samples, labels.len());
    let weight = |feature: &Feature| {
        f32::from(feature.weight) * rarity[usize::from(feature.bucket)].weight()
    };
    for sample in &mut samples {
        let length = sample
            .features
            .iter()
            .map(|feature| weight(feature) * weight(feature))
            .sum::<f32>()
            .sqrt();
        let scale = 1.0 / (length * Feature::UNIT);
        for feature in &mut sample.features {
            feature.weight = (weight(feature) * scale + 0.5) as u16;
        }
    }
    (samples, rarity)
}

/// Returns one slice of samples for each label. The samples must be sorted by label, as [`prepare`] leaves
/// them.
pub(crate) fn by_label(samples: &[Sample]) -> impl Iterator<Item = &[Sample]> {
    samples.chunk_by(|a, b| a.label == b.label)
}

/// Turns each example into a sample. A feature counts only once in a sample, because an often repeated word
/// would otherwise cause a huge gradient step.
fn find_features(examples: &[Example], labels: &[String]) -> Vec<Sample> {
    let mut last_example = vec![usize::MAX; BUCKET_COUNT];
    let mut features = Vec::new();
    let sample = |(index, example): (usize, &Example)| {
        features.clear();
        each_feature(&example.tokens, |bucket, scale| {
            if std::mem::replace(&mut last_example[usize::from(bucket)], index) != index {
                let weight = scale.into();
                features.push(Feature { bucket, weight });
            }
        });
        Sample {
            label: labels.partition_point(|label| *label < example.label),
            features: features[..].into(),
        }
    };
    examples.iter().enumerate().map(sample).collect()
}

fn each_feature(tokens: &str, mut visit: impl FnMut(u16, u8)) {
    let mut previous = EDGE;
    for word in tokens.split_ascii_whitespace() {
        visit(word_bucket(word), WORD_SCALE);
        each_ngram(word, |bucket| visit(bucket, NGRAM_SCALE));
        let hash = word_hash(word);
        visit(pair_bucket(previous, hash), PAIR_SCALE);
        previous = hash;
    }
    visit(pair_bucket(previous, EDGE), PAIR_SCALE);
}
