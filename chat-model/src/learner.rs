//! Seeded stochastic gradient descent.

use pulp::{Simd, WithSimd};
use rand::{Rng, RngExt, SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::features::BUCKET_COUNT;
use crate::kernels::{self, Block, DIMENSIONS, LANES, Lanes, Vector, add_scaled, set_bits};
use crate::samples::{Feature, Sample};

/// At the start; it falls to zero by the end.
const LEARNING_RATE: f32 = 0.2;
const OUTPUT_RATE_SHARE: f32 = 0.1;
const OUTPUT_START_RANGE: f32 = 0.3;
/// Taken off the right label's score, so that it learns to win by a margin.
const HANDICAP: f32 = 3.0;
/// The share of its features that a sample keeps at each step, so that no label rests on one clue.
const KEPT_SHARE: f32 = 3.0 / 8.0;
/// A wrong label less likely than this has little to unlearn, and most are, so they are skipped.
const NEGLIGIBLE: f32 = 0.005;
/// The output layer learns slowly, so scoring can use a copy that is this many steps old.
const STEPS_PER_COPY: usize = 128;

#[derive(Clone, Default)]
#[repr(align(64))]
struct Row(Vector);

pub(crate) struct Learner {
    rows: Vec<Row>,
    /// The output layer by label, which suits learning.
    label_rows: Vec<Row>,
    /// Its copy by dimension, which suits scoring.
    blocks: Vec<Block>,
    random: ChaCha8Rng,
    kept: Vec<Feature>,
    scores: Vec<Lanes>,
}

impl Learner {
    /// Rows start at zero, so that a feature never seen adds nothing.
    pub fn new(label_count: usize, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut label_rows = vec![Row::default(); label_count];
        for row in &mut label_rows {
            row.0
                .fill_with(|| (random.random::<f32>() * 2.0 - 1.0) * OUTPUT_START_RANGE);
        }
        let block_count = label_count.div_ceil(LANES);
        let (blocks, scores) = (
            vec![[[0.0; LANES]; DIMENSIONS]; block_count],
            vec![[0.0; LANES]; block_count],
        );
        Self {
            rows: vec![Row::default(); BUCKET_COUNT],
            label_rows,
            blocks,
            random,
            kept: Vec::new(),
            scores,
        }
    }

    pub fn learn_epoch(
        &mut self,
        samples: &mut [Sample],
        epoch: usize,
        epoch_count: usize,
        vectorised: bool,
    ) {
        samples.shuffle(&mut self.random);
        let [start, end] =
            [epoch, epoch + 1].map(|done| LEARNING_RATE * (1.0 - done as f32 / epoch_count as f32));
        kernels::run(
            vectorised,
            Epoch {
                learner: self,
                samples,
                start,
                end,
            },
        );
        self.copy_output();
    }

    pub fn rows(&self) -> impl Iterator<Item = &Vector> {
        self.rows.iter().map(|row| &row.0)
    }

    pub fn output(&self) -> &[Block] {
        &self.blocks
    }

    /// The median score of the right label, over some of the (shuffled) samples.
    pub fn typical_score(&self, samples: &[Sample]) -> f32 {
        let score = |sample: &Sample| {
            let hidden = embed(
                pulp::Scalar::new(),
                &self.rows,
                &sample.features,
                Feature::UNIT,
            );
            hidden
                .iter()
                .zip(&self.label_rows[sample.label].0)
                .map(|(a, b)| a * b)
                .sum()
        };
        let mut scores: Vec<f32> = samples.iter().take(1000).map(score).collect();
        scores.sort_by(f32::total_cmp);
        scores[scores.len() / 2]
    }

    #[inline(always)]
    fn learn(&mut self, simd: impl Simd, sample: &Sample, rate: f32) {
        const KEPT_UNIT: f32 = Feature::UNIT / KEPT_SHARE;
        let kept_count = self.keep_some(&sample.features);
        let kept = &self.kept[..kept_count];
        let hidden = embed(simd, &self.rows, kept, KEPT_UNIT);
        kernels::score(
            simd,
            &self.blocks,
            &hidden,
            self.label_rows.len(),
            &mut self.scores,
        );
        self.scores.as_flattened_mut()[sample.label] -= HANDICAP;
        let top = kernels::highest(&self.scores);
        let total = kernels::exponentiate(&mut self.scores, top);

        let (mut gradient, step) = (Vector::default(), rate / total);
        for (group, blocks) in self.scores.chunks(64 / LANES).enumerate() {
            let mut labels = u64::from(sample.label / 64 == group) << (sample.label % 64);
            for (index, lanes) in blocks.iter().enumerate() {
                labels |= kernels::above(lanes, NEGLIGIBLE * total) << (index * LANES);
            }
            for label in set_bits(labels).map(|bit| group * 64 + bit) {
                let wanted = total * f32::from(u8::from(label == sample.label));
                let change = (wanted - self.scores.as_flattened()[label]) * step;
                let row = &mut self.label_rows[label].0;
                add_scaled(simd, &mut gradient, row, change);
                add_scaled(simd, row, &hidden, change * OUTPUT_RATE_SHARE);
            }
        }
        for feature in kept {
            let row = &mut self.rows[usize::from(feature.bucket)].0;
            add_scaled(simd, row, &gradient, f32::from(feature.weight) * KEPT_UNIT);
        }
    }

    /// Puts a random `KEPT_SHARE` of the features at the start of `kept`, and says how many.
    #[inline(always)]
    fn keep_some(&mut self, features: &[Feature]) -> usize {
        self.kept
            .resize(self.kept.len().max(features.len()), Feature::default());
        let (kept, mut count) = (&mut self.kept[..], 0);
        for chunk in features.chunks(64) {
            // Each bit is set three times in eight.
            let coins = self.random.next_u64() & (self.random.next_u64() | self.random.next_u64());
            for index in set_bits(coins & u64::MAX >> (64 - chunk.len())) {
                kept[count] = chunk[index];
                count += 1;
            }
        }
        count
    }

    fn copy_output(&mut self) {
        for (block, rows) in self.blocks.iter_mut().zip(self.label_rows.chunks(LANES)) {
            for (lane, row) in rows.iter().enumerate() {
                block
                    .iter_mut()
                    .zip(&row.0)
                    .for_each(|(lanes, weight)| lanes[lane] = *weight);
            }
        }
    }
}

struct Epoch<'a> {
    learner: &'a mut Learner,
    samples: &'a [Sample],
    start: f32,
    end: f32,
}

impl WithSimd for Epoch<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let slope = (self.end - self.start) / self.samples.len() as f32;
        for (group, samples) in self.samples.chunks(STEPS_PER_COPY).enumerate() {
            self.learner.copy_output();
            // Reading a little of each sample now lets their cache misses overlap.
            let lines = samples
                .iter()
                .flat_map(|sample| sample.features.iter().step_by(16));
            std::hint::black_box(lines.fold(0, |sum, feature| sum ^ feature.bucket));
            for (step, sample) in (group * STEPS_PER_COPY..).zip(samples) {
                self.learner
                    .learn(simd, sample, self.start + slope * step as f32);
            }
        }
    }
}

#[inline(always)]
fn embed(simd: impl Simd, rows: &[Row], features: &[Feature], unit: f32) -> Vector {
    let mut hidden = Vector::default();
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
