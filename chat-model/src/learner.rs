//! Seeded stochastic gradient descent.

use pulp::{Simd, WithSimd};
use rand::{Rng, RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::balance::{self, Hardship};
use crate::features::BUCKET_COUNT;
use crate::kernels::{self, Block, LANES, Lanes, NO_SCORE, Row, Vector, add_scaled, set_bits};
use crate::output_layer::OutputLayer;
use crate::rivals;
use crate::samples::{Feature, Sample};

/// The learning rate at the start of training. It falls linearly to zero by the end.
const LEARNING_RATE: f32 = 0.2;
/// The output layer's learning rate, as a share of the rows'. It learns more slowly than they do.
const OUTPUT_RATE_SHARE: f32 = 0.1;
/// Subtracted from the right label's score in training, so that the label learns to win by this margin.
const MARGIN: f32 = 4.0;
/// Feature dropout: a sample keeps this share of its features at each step, so that no label depends on a
/// single feature.
const KEPT_SHARE: f32 = 3.0 / 8.0;
/// The same for broad labels, where a single word often does decide. They have no margin.
const BROAD_KEPT_SHARE: f32 = 3.0 / 4.0;
/// How many samples are prefetched into the processor's cache at a time.
const FETCHED_COUNT: usize = 128;
/// `modest_score` looks at no more samples than this, which is enough for an estimate.
const MAX_SURVEYED_COUNT: usize = 1000;

pub(crate) struct Learner<'a> {
    samples: &'a [Sample],
    /// The samples in the order of the current pass, some of them several times.
    pass: Vec<&'a Sample>,
    rows: Vec<Row>,
    output: OutputLayer,
    /// The hardship of each label.
    hardships: Vec<Hardship>,
    /// The handicaps from `hardships`, laid out in blocks like the scores.
    handicaps: Vec<Lanes>,
    random: ChaCha8Rng,
    has_broad_labels: bool,
    // The remaining fields are buffers that each training step reuses.
    kept: Vec<Feature>,
    scored_blocks: Vec<usize>,
    /// For each of `scored_blocks`, how far each label's softmax probability is from its target of 0 or 1.
    errors: Vec<Lanes>,
}

impl<'a> Learner<'a> {
    /// Rows start at zero, so that a feature never seen adds nothing.
    pub fn new(samples: &'a [Sample], seed: u64, has_broad_labels: bool) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let hardships = balance::hardships(samples);
        // The unused lanes of the last block keep a handicap so large that they never win.
        let mut handicaps = vec![[-NO_SCORE; LANES]; hardships.len().div_ceil(LANES)];
        for (handicap, hardship) in handicaps.as_flattened_mut().iter_mut().zip(&hardships) {
            *handicap = hardship.handicap;
        }
        Self {
            samples,
            pass: balance::repeat_small_labels(samples),
            rows: vec![Row::default(); BUCKET_COUNT],
            output: OutputLayer::new(hardships.len(), &mut random),
            hardships,
            handicaps,
            random,
            has_broad_labels,
            kept: Vec::new(),
            scored_blocks: Vec::new(),
            errors: Vec::new(),
        }
    }

    pub fn steps_per_epoch(&self) -> usize {
        self.pass.len()
    }

    pub fn learn_epoch(&mut self, epoch: usize, epoch_count: usize, vectorised: bool) {
        self.pass.shuffle(&mut self.random);
        let [start, end] =
            [epoch, epoch + 1].map(|done| LEARNING_RATE * (1.0 - done as f32 / epoch_count as f32));
        kernels::run(
            vectorised,
            Epoch {
                learner: self,
                start,
                end,
            },
        );
    }

    pub fn rows(&self) -> impl Iterator<Item = &Vector> {
        self.rows.iter().map(|row| &row.0)
    }

    pub fn output(&self) -> &[Block] {
        self.output.blocks()
    }

    /// Returns the lower quartile of the scores that samples get for their own label. The median would be too
    /// high when there are many near-identical labels, because those learn far higher scores than the rest.
    pub fn modest_score(&self) -> f32 {
        let score = |sample: &Sample| {
            let simd = pulp::Scalar::new();
            let hidden = embed(simd, &self.rows, &sample.features, Feature::UNIT);
            kernels::dot(&hidden, self.output.row(sample.label))
        };
        let stride = self.samples.len().div_ceil(MAX_SURVEYED_COUNT);
        let mut scores: Vec<f32> = self.samples.iter().step_by(stride).map(score).collect();
        scores.sort_by(f32::total_cmp);
        scores[scores.len() / 4]
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, sample: &Sample, rate: f32) {
        self.kept.clear();
        self.keep_some(sample, 1.0);
        let filler_weight = self.hardships[sample.label].filler_weight;
        if filler_weight > 0.0 {
            let filler = self.random.random_range(0..self.samples.len() as u32);
            self.keep_some(&self.samples[filler as usize], filler_weight);
        }
        let kept_share = if self.has_broad_labels {
            BROAD_KEPT_SHARE
        } else {
            KEPT_SHARE
        };
        let unit = Feature::UNIT / kept_share;
        let hidden = embed(simd, &self.rows, &self.kept, unit);
        self.find_errors(simd, &hidden, sample.label);
        let Some(gradient) = self.correct_output(simd, &hidden, sample.label, rate) else {
            return;
        };
        for feature in &self.kept {
            let row = &mut self.rows[usize::from(feature.bucket)].0;
            add_scaled(simd, row, &gradient, f32::from(feature.weight) * unit);
        }
    }

    /// Applies dropout: adds a random `KEPT_SHARE` of a sample's features to `kept`, weighted by `scale`.
    #[inline(always)]
    fn keep_some(&mut self, sample: &Sample, scale: f32) {
        for chunk in sample.features.chunks(64) {
            // Each bit is set with a probability of `BROAD_KEPT_SHARE` or `KEPT_SHARE`.
            let half = if self.has_broad_labels {
                u64::MAX
            } else {
                self.random.next_u64()
            };
            let coins = half & (self.random.next_u64() | self.random.next_u64());
            for index in set_bits(coins & u64::MAX >> (64 - chunk.len())) {
                let Feature { bucket, weight } = chunk[index];
                let weight = (f32::from(weight) * scale) as u16;
                self.kept.push(Feature { bucket, weight });
            }
        }
    }

    /// Chooses `scored_blocks`, takes the softmax of their scores, and stores each label's error in `errors`.
    #[inline(always)]
    fn find_errors(&mut self, simd: impl Simd, hidden: &Vector, right_label: usize) {
        let (blocks, chosen) = (self.output.blocks(), &mut self.scored_blocks);
        rivals::choose_blocks(right_label, blocks.len(), &mut self.random, chosen);
        let scores = &mut self.errors;
        scores.resize(chosen.len(), [0.0; LANES]);
        for (scores, &block) in scores.iter_mut().zip(chosen.iter()) {
            *scores = kernels::score(simd, &blocks[block], hidden);
            add_scaled(simd, scores, &self.handicaps[block], -1.0);
        }
        let right_lane = right_label % LANES;
        let margin = if self.has_broad_labels { 0.0 } else { MARGIN };
        scores[0][right_lane] -= margin + self.hardships[right_label].margin;
        kernels::softmax(scores);
        self.errors[0][right_lane] = 1.0 - self.errors[0][right_lane];
    }

    /// Moves the right label's weights towards `hidden`, and those of wrong labels away from it. Returns the
    /// gradient step for `hidden`, or `None` if no label was corrected.
    #[inline(always)]
    fn correct_output(
        &mut self,
        simd: impl Simd,
        hidden: &Vector,
        right_label: usize,
        rate: f32,
    ) -> Option<Vector> {
        let mut gradient = None;
        for (errors, block) in self.errors.iter().zip(&self.scored_blocks) {
            for (lane, error) in rivals::choose_corrections(*errors, self.random.random()) {
                let label = block * LANES + lane;
                let change = error * if label == right_label { rate } else { -rate };
                let gradient = gradient.get_or_insert(kernels::ZERO);
                add_scaled(simd, gradient, self.output.row(label), change);
                self.output
                    .nudge(simd, label, hidden, change * OUTPUT_RATE_SHARE);
            }
        }
        gradient
    }
}

struct Epoch<'l, 'a> {
    learner: &'l mut Learner<'a>,
    start: f32,
    end: f32,
}

impl WithSimd for Epoch<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Self {
            learner,
            start,
            end,
        } = self;
        let slope = (end - start) / learner.pass.len() as f32;
        for step in 0..learner.pass.len() {
            if step % FETCHED_COUNT == 0 {
                // Prefetches the coming samples by reading a little of each, so that their cache misses
                // overlap.
                let coming = learner.pass[step..].iter().take(FETCHED_COUNT);
                let lines = coming.flat_map(|sample| sample.features.iter().step_by(16));
                std::hint::black_box(lines.fold(0, |sum, feature| sum ^ feature.bucket));
            }
            learner.learn(simd, learner.pass[step], start + slope * step as f32);
        }
    }
}

#[inline(always)]
fn embed(simd: impl Simd, rows: &[Row], features: &[Feature], unit: f32) -> Vector {
    let mut hidden = kernels::ZERO;
    for feature in features {
        add_scaled(
            simd,
            &mut hidden,
            &rows[usize::from(feature.bucket)].0,
            f32::from(feature.weight) * unit,
        );
    }
    hidden
}
