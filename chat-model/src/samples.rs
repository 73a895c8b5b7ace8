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

/// Four bytes, since training streams through millions of these on every pass.
#[derive(Clone, Copy)]
pub(crate) struct Feature {
    pub bucket: u16,
    /// In units of [`Feature::UNIT`], once the sample has unit length.
    pub weight: u16,
}

impl Feature {
    pub const UNIT: f32 = 1.0 / 32_768.0;
}

/// Makes samples of unit length, sorted by label, whose features are weighed by their rarity. Also
/// returns the rarity of every bucket.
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

/// The samples of each label in turn, of those that [`prepare`] made.
pub(crate) fn by_label(samples: &[Sample]) -> impl Iterator<Item = &[Sample]> {
    samples.chunk_by(|a, b| a.label == b.label)
}

/// A feature counts once in a sample, or a word that is repeated often would make a huge step.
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
