//! Lets a label with a handful of examples hold its own beside one with thousands.

use crate::samples::{Sample, by_label};

/// The samples of a label with fewer than this are repeated, so that it is learnt as firmly.
const MIN_SAMPLES_PER_LABEL: usize = 32;
/// A label with this many examples needs no help.
const AMPLE_EXAMPLE_COUNT: usize = 60;
/// A label with fewer examples gets no more help, or a single line would claim all that is near it.
const SCANT_EXAMPLE_COUNT: usize = 5;
// The help grows with the logarithm of how many times too few examples a label has.
const HANDICAP_SLOPE: f32 = 2.25;
const MARGIN_SLOPE: f32 = 1.25;
const FILLER_SLOPE: f32 = 0.14;

/// How training is made harder for a small label, so that it comes out stronger.
///
/// Five examples show few of the ways to say a thing. A new wording matches them only in part, and
/// would lose to a big label that knows its other words.
pub(crate) struct Hardship {
    /// Taken off the label's score on every sample. It learns to score that much higher, and then a
    /// part of an example is enough.
    pub handicap: f32,
    /// Taken off as well, on its own samples only. Unlike a bigger handicap, this costs the other
    /// labels no confidence on their lines.
    pub margin: f32,
    /// The weight of a random example that is mixed into each of the label's own. It learns to win
    /// among words that belong to others.
    pub filler_weight: f32,
}

/// The hardship of each label. It is none if all are as small as each other.
pub(crate) fn hardships(samples: &[Sample]) -> Vec<Hardship> {
    let counts: Vec<f32> = by_label(samples)
        .map(|of_label| {
            of_label
                .len()
                .clamp(SCANT_EXAMPLE_COUNT, AMPLE_EXAMPLE_COUNT) as f32
        })
        .collect();
    let most = counts.iter().copied().fold(0.0, f32::max);
    let hardship = |count: &f32| {
        let shortfall = libm::logf(most / count);
        Hardship {
            handicap: HANDICAP_SLOPE * shortfall,
            margin: MARGIN_SLOPE * shortfall,
            filler_weight: FILLER_SLOPE * shortfall,
        }
    };
    counts.iter().map(hardship).collect()
}

/// What one pass goes through: every sample, and those of small labels several times.
pub(crate) fn repeat_small_labels(samples: &[Sample]) -> Vec<&Sample> {
    let mut pass = Vec::new();
    for of_label in by_label(samples) {
        for _ in 0..MIN_SAMPLES_PER_LABEL.div_ceil(of_label.len()) {
            pass.extend(of_label);
        }
    }
    pass
}
