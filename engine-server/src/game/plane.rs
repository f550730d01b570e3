//! A set of cells as bits: ten to a row, six rows to a word, the bottom row first.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

pub const ROWS_IN_WORD: usize = 6;
const WORD_BITS: u32 = 60;
const WORD: u64 = (1 << WORD_BITS) - 1;

/// The distance in bits from a cell to the one above it.
pub const ROW: u32 = 10;
pub const FULL_ROW: u64 = (1 << ROW) - 1;

/// A word with `row` in each of its rows.
pub const fn in_every_row(row: u64) -> u64 {
    (row & FULL_ROW) * (WORD / FULL_ROW)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Plane<const N: usize>(pub [u64; N]);

impl<const N: usize> Plane<N> {
    pub const EMPTY: Self = Self([0; N]);

    pub fn repeat(word: u64) -> Self {
        Self([word; N])
    }

    pub fn is_empty(self) -> bool {
        self.0.into_iter().fold(0, |any, word| any | word) == 0
    }

    /// Every cell moved `bits` on, for less than a word.
    pub fn up(self, bits: u32) -> Self {
        let below = |i: usize| if i == 0 { 0 } else { self.0[i - 1] };
        Self(from_fn(|i| (self.0[i] << bits | below(i) >> (WORD_BITS - bits)) & WORD))
    }

    /// Every cell moved `bits` back, for less than a word.
    pub fn down(self, bits: u32) -> Self {
        self.down_from(0, bits)
    }

    /// As `down`, with `sky` as the word above the last.
    pub fn down_from(self, sky: u64, bits: u32) -> Self {
        let above = |i: usize| if i + 1 == N { sky } else { self.0[i + 1] };
        Self(from_fn(|i| (self.0[i] >> bits | above(i) << (WORD_BITS - bits)) & WORD))
    }

    pub fn left(self) -> Self {
        Self(self.0.map(|word| (word & !in_every_row(1)) >> 1))
    }

    pub fn right(self) -> Self {
        Self(self.0.map(|word| (word << 1) & !in_every_row(1) & WORD))
    }

    /// The cells that are in the set or anywhere below one that is.
    pub fn shadow(self) -> Self {
        let mut shadow = self;
        let mut above = 0;
        for word in shadow.0.iter_mut().rev() {
            *word |= *word >> ROW;
            *word |= *word >> (2 * ROW);
            *word |= *word >> (4 * ROW) | in_every_row(above);
            above = *word;
        }
        shadow
    }

    pub fn count(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }
}

impl<const N: usize> BitOr for Plane<N> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl<const N: usize> BitOrAssign for Plane<N> {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<const N: usize> BitAnd for Plane<N> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] & other.0[i]))
    }
}

/// Set difference.
impl<const N: usize> Sub for Plane<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i] & !other.0[i]))
    }
}
