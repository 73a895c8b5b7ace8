//! Weights features by a kind of inverse document frequency: the fewer labels use a feature, the more it
//! counts.
//!
//! The frequency is counted over labels rather than examples. A word that all five examples of a label share
//! is then a strong clue, and a label with thousands of examples has no more influence than any other.

use crate::features::BUCKET_COUNT;
use crate::samples::{Sample, by_label};

/// A feature's weight, in eighths. The weight runs from 1 to under 29, so it fits in a byte.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rarity(pub u8);

impl Rarity {
    /// The rarity of a feature that all labels use equally.
    pub const LOWEST: Self = Self(8);

    #[inline(always)]
    pub fn weight(self) -> f32 {
        f32::from(self.0) / f32::from(Self::LOWEST.0)
    }
}

/// Returns the rarity of every bucket. The samples must be sorted by label.
pub(crate) fn measure(samples: &[Sample], label_count: usize) -> Vec<Rarity> {
    let mut spreads = vec![Spread::default(); BUCKET_COUNT];
    let mut shares = vec![0.0; BUCKET_COUNT];
    for of_label in by_label(samples) {
        let features = of_label.iter().flat_map(|sample| &sample.features);
        let buckets = features.map(|feature| usize::from(feature.bucket));
        for bucket in buckets.clone() {
            shares[bucket] += 1.0 / of_label.len() as f32;
        }
        for bucket in buckets {
            spreads[bucket].add(std::mem::take(&mut shares[bucket]));
        }
    }
    let rarity = |spread: &Spread| {
        let surprise = 1.0 + libm::logf(label_count as f32 / spread.label_count());
        // The power of 1.5 did best on validation data.
        let weight = surprise * surprise.sqrt();
        Rarity((weight * f32::from(Rarity::LOWEST.0) + 0.5) as u8)
    };
    spreads.iter().map(rarity).collect()
}

/// How a feature is spread over the labels. It sums, for each label, the share of examples with the feature.
#[derive(Clone, Default)]
struct Spread {
    sum: f32,
    sum_of_squares: f32,
}

impl Spread {
    fn add(&mut self, share: f32) {
        self.sum += share;
        self.sum_of_squares += share * share;
    }

    /// Returns the effective number of labels that use the feature (the inverse Simpson index). A label that
    /// seldom uses it adds next to nothing.
    fn label_count(&self) -> f32 {
        if self.sum == 0.0 {
            return 1.0;
        }
        self.sum * self.sum / self.sum_of_squares
    }
}
