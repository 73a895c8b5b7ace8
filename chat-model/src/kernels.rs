//! The vector arithmetic of training and prediction.
//!
//! [`run`] compiles a piece of work once for each SIMD instruction set, and picks one at run time. The order
//! of every addition is fixed by the code, never by the vector width, and no multiply is fused with an add,
//! so all versions give the same bits. Every function here must be inlined into the work that is passed to
//! `run`, or it is compiled for the baseline instruction set only.

use pulp::{Simd, WithSimd};

pub(crate) const DIMENSIONS: usize = 64;
pub(crate) const LANES: usize = 16;

pub(crate) type Vector = [f32; DIMENSIONS];
/// One number for each of sixteen labels.
pub(crate) type Lanes = [f32; LANES];

pub(crate) const ZERO: Vector = [0.0; DIMENSIONS];
/// The score of the unused lanes in the last block. It is so low that they never win.
pub(crate) const NO_SCORE: f32 = -1e30;

/// The output weights of sixteen labels, stored dimension by dimension. The block is aligned so that no load
/// spans two cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Block(pub [Lanes; DIMENSIONS]);

impl Block {
    /// Returns enough zeroed blocks to hold `label_count` labels.
    pub fn for_labels(label_count: usize) -> Vec<Self> {
        vec![Self([[0.0; LANES]; DIMENSIONS]); label_count.div_ceil(LANES)]
    }
}

/// A row of weights during training, aligned to fill whole cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Row(pub Vector);

impl Default for Row {
    fn default() -> Self {
        Self(ZERO)
    }
}

/// A row quantised to one byte a number, as a model stores it. It fills exactly one cache line.
#[repr(align(64))]
pub(crate) struct ByteRow(pub [i8; DIMENSIONS]);

pub(crate) fn run<W: WithSimd>(vectorised: bool, work: W) -> W::Output {
    if vectorised {
        pulp::Arch::new().dispatch(work)
    } else {
        work.with_simd(pulp::Scalar::new())
    }
}

/// Adds `values * scale` to `sum`. `N` must be a multiple of every vector width, so that no element is left
/// over.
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

#[inline(always)]
pub(crate) fn dot(a: &Vector, b: &Vector) -> f32 {
    let mut sums = [0.0; LANES];
    for start in (0..DIMENSIONS).step_by(LANES) {
        for lane in 0..LANES {
            sums[lane] += a[start + lane] * b[start + lane];
        }
    }
    fold(sums, |a, b| a + b)
}

/// Scores the labels of one block.
#[inline(always)]
pub(crate) fn score<S: Simd>(simd: S, block: &Block, hidden: &Vector) -> Lanes {
    // Four separate accumulators are used, so that each addition need not wait for the one before.
    let [mut a, mut b, mut c, mut d] = [[0.0; LANES]; 4];
    for (lanes, hidden) in block
        .0
        .as_chunks::<4>()
        .0
        .iter()
        .zip(hidden.as_chunks::<4>().0)
    {
        add_scaled(simd, &mut a, &lanes[0], hidden[0]);
        add_scaled(simd, &mut b, &lanes[1], hidden[1]);
        add_scaled(simd, &mut c, &lanes[2], hidden[2]);
        add_scaled(simd, &mut d, &lanes[3], hidden[3]);
    }
    add_scaled(simd, &mut a, &b, 1.0);
    add_scaled(simd, &mut c, &d, 1.0);
    add_scaled(simd, &mut a, &c, 1.0);
    a
}

/// Replaces each score with its probability.
#[inline(always)]
pub(crate) fn softmax(scores: &mut [Lanes]) {
    let top = highest(scores);
    let scale = 1.0 / exponentiate(scores, top);
    for share in scores.as_flattened_mut() {
        *share *= scale;
    }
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

/// Returns the first label whose score is at least `score`.
#[inline(always)]
pub(crate) fn position(scores: &[Lanes], score: f32) -> Option<usize> {
    for (block, lanes) in scores.iter().enumerate() {
        if let Some(lane) = set_bits(above(lanes, score.next_down())).next() {
            return Some(block * LANES + lane);
        }
    }
    None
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

/// Returns a bit mask of the lanes whose value is above the limit.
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

/// A fast approximation of e^x, within 0.01% from -30 to 30. `x` is clamped to that range, which avoids slow
/// subnormal numbers.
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
