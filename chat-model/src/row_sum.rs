//! Adds up the stored rows of a word or a text.

use crate::kernels::{self, ByteRow, DIMENSIONS, Vector};
use crate::rarity::Rarity;

/// A sum of rows, with the squared Euclidean length of the feature weights that went into it.
pub(crate) struct RowSum {
    /// These are `i16` because a vector register holds twice as many of them as of `f32`. The sums saturate,
    /// which can happen in a text of hundreds of words.
    numbers: [i16; DIMENSIONS],
    squared_length: f32,
}

impl RowSum {
    pub const ZERO: Self = Self {
        numbers: [0; DIMENSIONS],
        squared_length: 0.0,
    };

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (sum, number) in self.numbers.iter_mut().zip(&other.numbers) {
            *sum = sum.saturating_add(*number);
        }
        self.squared_length += other.squared_length;
    }

    #[inline(always)]
    pub fn add_row(&mut self, row: &ByteRow, scale: u8) {
        for (sum, byte) in self.numbers.iter_mut().zip(&row.0) {
            *sum = sum.saturating_add(i16::from(*byte) * i16::from(scale));
        }
    }

    #[inline(always)]
    pub fn add_length(&mut self, rarity: Rarity, scale: u8) {
        let weight = rarity.weight() * f32::from(scale);
        self.squared_length += weight * weight;
    }

    /// Returns the sum scaled as if the feature vector had unit length. At least one feature must have been
    /// added.
    #[inline(always)]
    pub fn normalised(&self) -> Vector {
        let scale = 1.0 / self.squared_length.sqrt();
        let mut vector = kernels::ZERO;
        for (value, number) in vector.iter_mut().zip(&self.numbers) {
            *value = f32::from(*number) * scale;
        }
        vector
    }
}
