//! Which labels a training step scores, and which of those it corrects.
//!
//! Both choices keep a step's cost from growing with the number of labels.

use rand::{Rng, RngExt};

use crate::kernels::{self, LANES, Lanes};

/// With more blocks of labels than this, each step scores a different part of them.
const MAX_SCORED_BLOCKS: usize = 32;
/// Most errors are smaller than this, and are corrected only now and then.
const SMALL_ERROR: f32 = 0.02;

/// Lists the blocks to score: the right label's first, then a run of the others.
#[inline(always)]
pub(crate) fn choose_blocks(
    label: usize,
    block_count: usize,
    random: &mut impl Rng,
    chosen: &mut Vec<usize>,
) {
    let own = label / LANES;
    // A range of `usize` would draw other numbers on a 32-bit machine.
    let start = random.random_range(0..block_count as u32) as usize;
    let others = (start..block_count)
        .chain(0..start)
        .filter(|&block| block != own);
    chosen.clear();
    chosen.push(own);
    chosen.extend(others.take(MAX_SCORED_BLOCKS - 1));
}

/// The lanes of a block to correct, and by how much, given the size of each one's error.
///
/// A small error is corrected as a `SMALL_ERROR`, but that much less often, so it counts in full on
/// average. Skipping it will not do: among hundreds of labels every wrong one is unlikely, so
/// nothing would ever be pushed down, and the weights would grow without end.
///
/// `draw` is a random number from 0 up to 1.
#[inline(always)]
pub(crate) fn choose_corrections(errors: Lanes, draw: f32) -> impl Iterator<Item = (usize, f32)> {
    // Never zero: the spare lanes of the last block have a tiny error too, but no label.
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
