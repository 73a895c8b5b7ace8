//! Examples as weighted features, ready to learn from.

use half::f16;

use crate::features::{
    BUCKET_COUNT, EDGE, NGRAM_SCALE, each_ngram, pair_bucket, word_bucket, word_hash,
};

const MIN_SAMPLES_PER_LABEL: usize = 32;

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

#[derive(Clone)]
pub(crate) struct Sample {
    pub label: usize,
    pub features: Box<[Feature]>,
}

/// Four bytes, since training streams through millions of these on every pass.
#[derive(Clone, Copy, Default)]
pub(crate) struct Feature {
    pub bucket: u16,
    /// In units of [`Feature::UNIT`].
    pub weight: u16,
}

impl Feature {
    pub const UNIT: f32 = 1.0 / 32_768.0;
}

/// Weighs each feature by the square root of its inverse document frequency, and scales each sample
/// to unit length. Also returns that weight for every bucket.
pub(crate) fn prepare(examples: &[Example], labels: &[String]) -> (Vec<Sample>, Vec<f16>) {
    // By bucket: how many examples have it, and the last that did.
    let mut counts = vec![(0u32, u32::MAX); BUCKET_COUNT];
    let mut samples = Vec::with_capacity(examples.len());
    let mut features = Vec::new();
    for (index, example) in (0..).zip(examples) {
        features.clear();
        each_feature(&example.tokens, |bucket, scale| {
            let (count, last) = &mut counts[usize::from(bucket)];
            *count += u32::from(*last != index);
            *last = index;
            features.push(Feature {
                bucket,
                weight: (scale / Feature::UNIT) as u16,
            });
        });
        let label = labels.partition_point(|label| *label < example.label);
        samples.push(Sample {
            label,
            features: features[..].into(),
        });
    }

    let total = samples.len() as f32 + 1.0;
    let weigh = |(count, _): (u32, u32)| {
        f16::from_f32((1.0 + libm::logf(total / (count as f32 + 1.0))).sqrt())
    };
    let rarity: Vec<f16> = counts.into_iter().map(weigh).collect();
    let widened: Vec<f32> = rarity.iter().map(|weight| weight.to_f32()).collect();
    let weight =
        |feature: &Feature| f32::from(feature.weight) * widened[usize::from(feature.bucket)];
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

/// Beside labels with hundreds of examples, a new one with a handful would never be learnt firmly.
pub(crate) fn repeat_rare_labels(samples: &mut Vec<Sample>, label_count: usize) {
    let mut counts = vec![0; label_count];
    for sample in samples.iter() {
        counts[sample.label] += 1;
    }
    let copies = |sample: &Sample| {
        std::iter::repeat_n(
            sample.clone(),
            MIN_SAMPLES_PER_LABEL.div_ceil(counts[sample.label]) - 1,
        )
    };
    let rare = samples
        .iter()
        .filter(|sample| counts[sample.label] < MIN_SAMPLES_PER_LABEL);
    samples.extend(rare.flat_map(copies).collect::<Vec<_>>());
}

fn each_feature(tokens: &str, mut visit: impl FnMut(u16, f32)) {
    let mut previous = EDGE;
    for word in tokens.split_ascii_whitespace() {
        visit(word_bucket(word), 1.0);
        each_ngram(word, |bucket| visit(bucket, NGRAM_SCALE));
        let hash = word_hash(word);
        visit(pair_bucket(previous, hash), 1.0);
        previous = hash;
    }
    visit(pair_bucket(previous, EDGE), 1.0);
}
