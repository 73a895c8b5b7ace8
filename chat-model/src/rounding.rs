//! Quantisation: turns learnt weights into those that a model keeps, and refuses any that are not finite.
//!
//! The results are exactly what the file stores, so that a fresh model and a cached one predict alike.

use crate::kernels::{Block, ByteRow, Vector};
use crate::rarity::Rarity;
use crate::trainer::TrainError;

/// Dropout and the margin inflate scores. This factor scales them back, to calibrate the confidence.
const SCORE_SCALE: f32 = 0.5;
/// Quantisation this coarse costs no accuracy, and lets gzip shrink the file.
const STEPS_PER_UNIT: f32 = 20.0;

/// Returns the quantisation step: the value that 1 stands for in a stored row. It is proportional to the
/// highest rarity, so that rows fit in bytes.
pub(crate) fn row_step(rarity: &[Rarity]) -> f32 {
    let highest = rarity.iter().max().unwrap_or(&Rarity::LOWEST);
    highest.weight() / STEPS_PER_UNIT
}

/// Quantises a row to bytes. The rarity is multiplied in here, so that prediction need not do it.
pub(crate) fn row(learnt: &Vector, rarity: Rarity, row_step: f32) -> Result<ByteRow, TrainError> {
    require_finite(learnt)?;
    let scale = rarity.weight() / row_step;
    // The cast saturates, so a value that is too big becomes the nearest end of the byte's range.
    let round = |value: f32| (value * scale + 0.5f32.copysign(value)) as i8;
    Ok(ByteRow(learnt.map(round)))
}

pub(crate) fn output(learnt: &[Block], row_step: f32) -> Result<Vec<Block>, TrainError> {
    let mut blocks = learnt.to_vec();
    for weights in blocks.iter_mut().map(|block| block.0.as_flattened_mut()) {
        require_finite(weights)?;
        for weight in weights {
            *weight *= SCORE_SCALE * row_step;
        }
    }
    Ok(blocks)
}

pub(crate) fn score(learnt: f32) -> Result<f32, TrainError> {
    require_finite(&[learnt])?;
    Ok(learnt * SCORE_SCALE)
}

fn require_finite(weights: &[f32]) -> Result<(), TrainError> {
    if weights.iter().all(|weight| weight.is_finite()) {
        Ok(())
    } else {
        Err(TrainError::NotFinite)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::ZERO;

    #[test]
    fn a_weight_that_is_not_finite_is_an_error() {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            let (mut vector, mut blocks) = (ZERO, Block::for_labels(1));
            (vector[7], blocks[0].0[7][0]) = (bad, bad);
            let errors = [
                row(&vector, Rarity::LOWEST, 1.0).err(),
                output(&blocks, 1.0).err(),
                score(bad).err(),
            ];
            assert_eq!(errors, [const { Some(TrainError::NotFinite) }; 3]);
        }
    }
}
