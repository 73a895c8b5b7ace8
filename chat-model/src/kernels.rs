//! The arithmetic.
//!
//! [`run`] has it compiled once for each instruction set, and picks one at run time. The order of
//! every addition is fixed by the code, never by the vector width, and no multiply is fused with an
//! add, so all versions give the same bits. Everything here must be inlined into `run`'s work, or it
//! is compiled for the baseline instruction set only.

use pulp::{Simd, WithSimd};

pub(crate) const DIMENSIONS: usize = 32;
pub(crate) const LANES: usize = 16;

pub(crate) type Vector = [f32; DIMENSIONS];
/// One number for each of sixteen labels.
pub(crate) type Lanes = [f32; LANES];
/// The output weights of sixteen labels, by dimension.
pub(crate) type Block = [Lanes; DIMENSIONS];

/// A stored row in half precision: exactly one cache line.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub(crate) struct HalfRow(pub [u16; DIMENSIONS]);

pub(crate) fn run<W: WithSimd>(vectorised: bool, work: W) -> W::Output {
    if vectorised {
        pulp::Arch::new().dispatch(work)
    } else {
        work.with_simd(pulp::Scalar::new())
    }
}

/// `N` is a multiple of every vector width, so no element is left over.
#[inline(always)]
pub(crate) fn add_scaled<S: Simd, const N: usize>(
    simd: S,
    sum: &mut [f32; N],
    values: &[f32; N],
    scale: f32,
) {
    let scale = simd.splat_f32s(scale);
    for (sum, values) in S::as_mut_simd_f32s(sum)
        .0
        .iter_mut()
        .zip(S::as_simd_f32s(values).0)
    {
        *sum = simd.add_f32s(*sum, simd.mul_f32s(*values, scale));
    }
}

/// Exact for every finite half, and unlike a library call it vectorises inside [`run`].
#[inline(always)]
pub(crate) fn widen(row: &HalfRow) -> Vector {
    const EXPONENT_GAP: f32 = f32::from_bits((127 + 112) << 23);
    let mut wide = Vector::default();
    for (wide, half) in wide.iter_mut().zip(&row.0) {
        let half = u32::from(*half);
        *wide = f32::from_bits((half & 0x8000) << 16 | (half & 0x7fff) << 13) * EXPONENT_GAP;
    }
    wide
}

/// Scores every label. The spare lanes of the last block get a score that never counts.
#[inline(always)]
pub(crate) fn score<S: Simd>(
    simd: S,
    output: &[Block],
    hidden: &Vector,
    label_count: usize,
    scores: &mut [Lanes],
) {
    for (block, scores) in output.iter().zip(scores.iter_mut()) {
        // Two sums, so that each addition need not wait for the one before.
        let (mut even, mut odd) = ([0.0; LANES], [0.0; LANES]);
        for pair in 0..DIMENSIONS / 2 {
            add_scaled(simd, &mut even, &block[2 * pair], hidden[2 * pair]);
            add_scaled(simd, &mut odd, &block[2 * pair + 1], hidden[2 * pair + 1]);
        }
        add_scaled(simd, &mut even, &odd, 1.0);
        *scores = even;
    }
    scores.as_flattened_mut()[label_count..].fill(-1e30);
}

#[inline(always)]
pub(crate) fn highest(scores: &[Lanes]) -> f32 {
    let mut best = [f32::MIN; LANES];
    for lanes in scores {
        for lane in 0..LANES {
            best[lane] = larger(best[lane], lanes[lane]);
        }
    }
    fold(best, larger)
}

/// Replaces each score with `exp(score - top)`, and returns their sum.
#[inline(always)]
pub(crate) fn exponentiate(scores: &mut [Lanes], top: f32) -> f32 {
    let mut sums = [0.0; LANES];
    for lanes in scores {
        for lane in 0..LANES {
            lanes[lane] = exp(lanes[lane] - top);
            sums[lane] += lanes[lane];
        }
    }
    fold(sums, |a, b| a + b)
}

/// A bit for each lane that is above the limit.
#[inline(always)]
pub(crate) fn above(lanes: &Lanes, limit: f32) -> u64 {
    let mut bits = 0u32;
    for (lane, value) in lanes.iter().enumerate() {
        bits |= u32::from(*value > limit) << lane;
    }
    bits.into()
}

/// The positions of the bits that are set.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}

/// Within 0.01% from -30 to 30, and flat outside, which keeps slow subnormal numbers away.
#[inline(always)]
pub(crate) fn exp(x: f32) -> f32 {
    // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = -larger(-larger(x, -30.0), -30.0) * std::f32::consts::LOG2_E;
    let rounded = power + ROUNDER;
    let rest = (power - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let series = 1.0 + rest * (1.0 + rest * (0.5 + rest * (1.0 / 6.0 + rest * (1.0 / 24.0))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
fn fold(mut lanes: Lanes, combine: impl Fn(f32, f32) -> f32) -> f32 {
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] = combine(lanes[lane], lanes[lane + width]);
        }
    }
    lanes[0]
}
