//! Corrects class imbalance, so that a label with a handful of examples can compete with one that has
//! thousands.

use crate::samples::{Sample, by_label};

/// A label with fewer samples than this is oversampled, so that it is learnt as firmly as the others.
const MIN_SAMPLES_PER_LABEL: usize = 32;
/// A label with at least this many examples is trained without any `Hardship`.
const AMPLE_EXAMPLE_COUNT: usize = 60;
/// `Hardship` stops growing below this many examples. Otherwise a label with a single example would claim
/// every text that resembles it.
const SCANT_EXAMPLE_COUNT: usize = 5;
// Each part of a `Hardship` is its slope times ln(the largest example count / the label's example count),
// with both counts clamped to the two limits above.
const HANDICAP_SLOPE: f32 = 2.25;
const MARGIN_SLOPE: f32 = 1.25;
const FILLER_SLOPE: f32 = 0.14;

/// How training is made harder for a small label, so that it comes out stronger.
///
/// Five examples show few of the ways to say a thing. A new wording matches them only in part, and without
/// this help it would go to a big label that knows the wording's other words.
pub(crate) struct Hardship {
    /// Subtracted from the label's score on every training sample. The label learns to score that much
    /// higher, so that a partial match with an example is enough to win.
    pub handicap: f32,
    /// An extra margin, subtracted from the label's score on its own samples only. Unlike a bigger handicap,
    /// it does not lower the confidence of other labels on their own texts.
    pub margin: f32,
    /// The weight of a random sample that is mixed into each of the label's samples as noise. The label
    /// learns to win even among words that belong to other labels.
    pub filler_weight: f32,
}

/// Returns the hardship of each label. All are zero if the labels have equally few examples.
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

/// Returns the samples of one epoch: every sample once, and those of small labels several times.
pub(crate) fn repeat_small_labels(samples: &[Sample]) -> Vec<&Sample> {
    let mut pass = Vec::new();
    for of_label in by_label(samples) {
        for _ in 0..MIN_SAMPLES_PER_LABEL.div_ceil(of_label.len()) {
            pass.extend(of_label);
        }
    }
    pass
}
