//! Adds up the stored rows of a word or a text.

use crate::kernels::{self, ByteRow, DIMENSIONS, Vector};
use crate::rarity::Rarity;

/// Rows added up, and the length of the features that they stand for.
pub(crate) struct RowSum {
    /// Twice as many of these fit in a vector register as of floats. A text of hundreds of words
    /// may reach the end of their range, where they stay.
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

    /// What the sum would be if the features had unit length. There must be at least one.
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
