//! Which labels a training step scores, and which of those it corrects.
//!
//! Both choices keep a step's cost from growing with the number of labels.

use rand::{Rng, RngExt};

use crate::kernels::{self, LANES, Lanes};

/// A step scores at most this many blocks of labels. If there are more, it takes a random run of them, as in
/// sampled softmax.
const MAX_SCORED_BLOCKS: usize = 32;
/// An error smaller than this, as most are, is corrected only at random: see `choose_corrections`.
const SMALL_ERROR: f32 = 0.02;

/// Fills `chosen` with the blocks to score: the right label's first, then other blocks from a random start.
#[inline(always)]
pub(crate) fn choose_blocks(
    label: usize,
    block_count: usize,
    random: &mut impl Rng,
    chosen: &mut Vec<usize>,
) {
    let own = label / LANES;
    // The range is of `u32`, because one of `usize` would draw different numbers on a 32-bit machine.
    let start = random.random_range(0..block_count as u32) as usize;
    let others = (start..block_count)
        .chain(0..start)
        .filter(|&block| block != own);
    chosen.clear();
    chosen.push(own);
    chosen.extend(others.take(MAX_SCORED_BLOCKS - 1));
}

/// Returns the lanes of a block to correct, each with the size of its correction.
///
/// A small error is rounded up to `SMALL_ERROR` and corrected with the probability `error / SMALL_ERROR`, so
/// it counts in full on average. Small errors cannot be skipped: among hundreds of labels every wrong one is
/// unlikely, so no score would ever be pushed down, and the weights would grow without end.
///
/// `draw` is a random number from 0 up to 1.
#[inline(always)]
pub(crate) fn choose_corrections(errors: Lanes, draw: f32) -> impl Iterator<Item = (usize, f32)> {
    // The limit is never zero, because the unused lanes of the last block have a tiny error but no label.
    let limit = (1.0 - draw) * SMALL_ERROR;
    kernels::set_bits(kernels::above(&errors, limit))
        .map(move |lane| (lane, errors[lane].max(SMALL_ERROR)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::NO_SCORE;

    #[test]
    fn no_draw_corrects_a_spare_lane() {
        let mut errors = [[NO_SCORE; LANES]];
        errors[0][0] = 0.0;
        kernels::softmax(&mut errors);
        for draw in [0.0, 0.5, 1.0f32.next_down()] {
            let lanes = choose_corrections(errors[0], draw).map(|(lane, _)| lane);
            assert_eq!(Vec::from_iter(lanes), [0], "{draw}");
        }
    }
}
