//! A set of cells as bits, so that one machine instruction tests or moves sixty cells.
//!
//! A word holds six rows of ten cells, and its top four bits stay zero. These are the numbers of the bits:
//!
//! ```text
//!         x = 0  1  2  3  4  5  6  7  8  9
//! word 1  y=6 0  1  2  3  4  5  6  7  8  9
//!         ---------------------------------
//! word 0  y=5 50 51 52 53 54 55 56 57 58 59
//!         ...
//!         y=1 10 11 12 13 14 15 16 17 18 19
//!         y=0 0  1  2  3  4  5  6  7  8  9
//! ```
//!
//! Adding 1 to the number of a bit therefore moves its cell right, and adding 10 moves it up. A binary
//! literal is the mirror image of its row, because x = 0 is the lowest bit.

use std::array;
use std::ops::Sub;

/// The usual field is this wide, and none is wider. A row of a bitboard always has this many bits.
pub const WIDTH: i8 = 10;

/// The distance in bits from a cell to the one above it.
pub const ROW_BITS: u32 = WIDTH as u32;
pub const ROWS_PER_WORD: usize = 6;
pub const WORD_BITS: u32 = ROWS_PER_WORD as u32 * ROW_BITS;

pub const FULL_ROW: u64 = (1 << ROW_BITS) - 1;
pub const FULL_WORD: u64 = (1 << WORD_BITS) - 1;

/// The cells with x = 0 are bits 0, 10, 20, 30, 40 and 50.
const LEFT_COLUMN: u64 = FULL_WORD / FULL_ROW;

/// Returns a word that has the lowest ten bits of `row` in each of its rows.
#[inline]
pub const fn in_every_row(row: u64) -> u64 {
    // The product is a sum of six copies of the row, each shifted to one bit of the left column.
    (row & FULL_ROW) * LEFT_COLUMN
}

/// Returns the numbers of the bits that are set in `bits`, the lowest first.
#[inline]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros();
        // Subtracting one flips the lowest set bit and the zeros below it, so this clears just that bit.
        bits &= bits - 1;
        Some(lowest)
    })
}

/// The cells of the lowest 6 × `N` rows. `-` is set difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bitboard<const N: usize> {
    /// The bottom word comes first.
    pub words: [u64; N],
}

impl<const N: usize> Bitboard<N> {
    pub const EMPTY: Self = Self { words: [0; N] };
    pub const FULL: Self = Self { words: [FULL_WORD; N] };

    pub fn count(self) -> u32 {
        self.words.into_iter().map(u64::count_ones).sum()
    }

    /// Returns the cells that are in the set or anywhere below one that is.
    ///
    /// ```text
    /// .#...      .#...
    /// ...#.  ->  .#.#.
    /// #....      ##.#.
    /// ```
    #[inline]
    pub fn filled_downwards(self) -> Self {
        let mut filled = self;
        let mut word_above = 0;
        for word in filled.words.iter_mut().rev() {
            // Each step doubles how far a cell has spread, so three steps cover the six rows of a word.
            *word |= *word >> ROW_BITS;
            *word |= *word >> (2 * ROW_BITS);
            *word |= *word >> (4 * ROW_BITS);
            // The bottom row of the word above has a cell in each column that is filled further up.
            *word |= in_every_row(word_above);
            word_above = *word;
        }
        filled
    }
}

/// Returns the index of the word that holds row `y`, and the number of the row's first bit in it.
#[inline]
pub fn locate_row(y: i8) -> (usize, u32) {
    let y = y as usize;
    (y / ROWS_PER_WORD, (y % ROWS_PER_WORD) as u32 * ROW_BITS)
}

impl<const N: usize> Sub for Bitboard<N> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { words: array::from_fn(|i| self.words[i] & !other.words[i]) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filling_downwards_reaches_the_floor() {
        let cells = Bitboard { words: [1 << (ROW_BITS + 7), 1 << (5 * ROW_BITS + 2)] };
        let whole_column = in_every_row(1 << 2);
        assert_eq!(cells.filled_downwards().words, [whole_column | 1 << (ROW_BITS + 7) | 1 << 7, whole_column]);
    }
}
