//! How much each feature counts: the fewer the labels that use it, the more.
//!
//! Labels are counted, and not examples, so that the word which all five examples of a label share
//! is a strong clue, and so that a label with thousands of examples has no more say than any other.

use crate::features::BUCKET_COUNT;
use crate::samples::{Sample, by_label};

/// A feature's weight, in eighths. The weight runs from 1 to under 29, so it fits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rarity(pub u8);

impl Rarity {
    /// That of a feature which all labels use alike.
    pub const LOWEST: Self = Self(8);

    #[inline(always)]
    pub fn weight(self) -> f32 {
        f32::from(self.0) / f32::from(Self::LOWEST.0)
    }
}

/// The rarity of every bucket. The samples are sorted by label.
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

/// How a feature is spread over the labels, given the share of each one's examples that have it.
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

    /// How many labels use the feature in effect: one that seldom does adds next to nothing.
    fn label_count(&self) -> f32 {
        if self.sum == 0.0 {
            return 1.0;
        }
        self.sum * self.sum / self.sum_of_squares
    }
}
