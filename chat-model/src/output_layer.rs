//! The output layer while it is being learnt.

use pulp::Simd;
use rand::{Rng, RngExt};

use crate::kernels::{self, Block, LANES, Row, Vector};

/// A label's starting weights are drawn from minus this to plus this, which gives them a length of about 1.
const START_RANGE: f32 = 0.22;
/// The cap on the length of a label's weights (a max-norm constraint). The feature rows and this layer each
/// grow in proportion to the other, so capping this layer bounds how far a step can move a row, whatever the
/// examples.
const MAX_LENGTH: f32 = 6.0;

/// Each label's weights, kept in two layouts.
pub(crate) struct OutputLayer {
    /// One row for each label, which suits updates.
    rows: Vec<Row>,
    /// The same weights transposed into blocks of labels, which suits scoring.
    blocks: Vec<Block>,
}

impl OutputLayer {
    pub fn new(label_count: usize, random: &mut impl Rng) -> Self {
        let mut layer = Self {
            rows: vec![Row::default(); label_count],
            blocks: Block::for_labels(label_count),
        };
        for label in 0..label_count {
            layer.rows[label]
                .0
                .fill_with(|| (random.random::<f32>() * 2.0 - 1.0) * START_RANGE);
            layer.copy_to_block(label);
        }
        layer
    }

    #[inline(always)]
    pub fn row(&self, label: usize) -> &Vector {
        &self.rows[label].0
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// Adds a multiple of `direction` to a label's weights.
    #[inline(always)]
    pub fn nudge(&mut self, simd: impl Simd, label: usize, direction: &Vector, amount: f32) {
        let row = &mut self.rows[label].0;
        kernels::add_scaled(simd, row, direction, amount);
        let squared_length = kernels::dot(row, row);
        if squared_length > MAX_LENGTH * MAX_LENGTH {
            let scale = MAX_LENGTH / squared_length.sqrt();
            row.iter_mut().for_each(|weight| *weight *= scale);
        }
        // Scoring with a stale block would correct the same error again and again, and overshoot.
        self.copy_to_block(label);
    }

    #[inline(always)]
    fn copy_to_block(&mut self, label: usize) {
        let block = &mut self.blocks[label / LANES];
        for (lanes, weight) in block.0.iter_mut().zip(&self.rows[label].0) {
            lanes[label % LANES] = *weight;
        }
    }
}
