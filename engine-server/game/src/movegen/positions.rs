//! A set of positions of one piece, in all four orientations at once.
//!
//! A position is one bit of a bitboard: the cell at the bottom left of the piece's bounding box. Each orientation has a
//! bitboard, and the four lie side by side, word by word. So one vector instruction moves 240 positions. All here is
//! `#[inline(always)]`, so that it is compiled for the instructions that its caller has chosen.

use std::ops::{BitAnd, BitOr, Sub};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use crate::board::{Bitboard, FULL_ROW, FULL_WORD, Piece, ROW_BITS, WIDTH, WORD_BITS, in_every_row, locate_row};

/// One number for each orientation, in the order of `Orientation::ALL`.
pub type Lanes = [u64; 4];

/// A move by a few columns and rows, which may be another for each orientation.
#[derive(Clone, Copy)]
pub struct Motion {
    /// The move adds the one to the number of a bit, and takes the other from it. One of them is zero.
    up: Lanes,
    down: Lanes,
    /// From these cells of a word, it does not pass through a wall into another row.
    valid_columns: Lanes,
}

impl Motion {
    pub const UP: Self = Self::by([[0, 1]; 4]);
    pub const DOWN: Self = Self::by([[0, -1]; 4]);
    pub const LEFT: Self = Self::by([[-1, 0]; 4]);
    pub const RIGHT: Self = Self::by([[1, 0]; 4]);

    /// Takes `[dx, dy]` for each orientation. A `const fn` cannot use `for`, which is why its loop uses `while`.
    pub const fn by(offsets: [[i8; 2]; 4]) -> Self {
        let mut motion = Self { up: [0; 4], down: [0; 4], valid_columns: [0; 4] };
        let mut lane = 0;
        while lane < offsets.len() {
            let [dx, dy] = offsets[lane];
            let bits = dy * WIDTH + dx;
            let direction = if bits < 0 { &mut motion.down } else { &mut motion.up };
            direction[lane] = bits.unsigned_abs() as u64;
            motion.valid_columns[lane] = in_every_row(if dx < 0 { FULL_ROW << -dx } else { FULL_ROW >> dx });
            lane += 1;
        }
        motion
    }
}

/// Positions in the lowest 6 × `N` rows. `|` is union, `&` is intersection and `-` is set difference. `S` stands for the
/// instructions that the processor has.
#[derive(Clone, Copy)]
pub struct Positions<S: Simd, const N: usize> {
    /// The bottom word comes first.
    words: [u64x4<S>; N],
}

impl<S: Simd, const N: usize> Positions<S, N> {
    #[inline(always)]
    pub fn empty(simd: S) -> Self {
        Self::repeat(simd, [0; 4])
    }

    #[inline(always)]
    pub fn full(simd: S) -> Self {
        Self::repeat(simd, [FULL_WORD; 4])
    }

    #[inline(always)]
    pub fn repeat(simd: S, word: Lanes) -> Self {
        Self { words: [word.simd_into(simd); N] }
    }

    /// Returns the positions at these cells, in every orientation.
    #[inline(always)]
    pub fn at(simd: S, cells: Bitboard<N>) -> Self {
        let mut positions = Self::empty(simd);
        for i in 0..N {
            positions.words[i] = u64x4::splat(simd, cells.words[i]);
        }
        positions
    }

    /// Returns the set of just one position.
    #[inline(always)]
    pub fn of(simd: S, piece: Piece) -> Self {
        let (word, first_bit) = locate_row(piece.bottom());
        let mut single = Self::empty(simd);
        single.words[word][piece.orientation as usize] = 1 << (first_bit + piece.left() as u32);
        single
    }

    #[inline(always)]
    pub fn simd(&self) -> S {
        self.words[0].simd
    }

    #[inline(always)]
    pub fn words(&self) -> [Lanes; N] {
        let mut words = [[0; 4]; N];
        for (lanes, word) in words.iter_mut().zip(&self.words) {
            *lanes = **word;
        }
        words
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let mut any = self.words[0];
        for i in 1..N {
            any |= self.words[i];
        }
        any.simd_eq(0).all_true()
    }

    /// Gives the positions of each orientation to the one that lies so many quarter turns further clockwise. The
    /// bounding boxes keep their bottom left corners.
    #[inline(always)]
    pub fn turned(mut self, quarters: usize) -> Self {
        for word in &mut self.words {
            *word = match quarters % 4 {
                0 => *word,
                1 => word.rotate_elements_right::<1>(),
                2 => word.rotate_elements_right::<2>(),
                _ => word.rotate_elements_right::<3>(),
            };
        }
        self
    }

    /// Moves every position. Those that leave the bitboard are lost.
    #[inline(always)]
    pub fn moved(self, motion: &Motion) -> Self {
        let simd = self.simd();
        let staying = self & Self::repeat(simd, motion.valid_columns);
        staying.shifted(motion.up, motion.down, Self::empty(simd)) & Self::full(simd)
    }

    /// Returns the positions from which `motion` leads into the set.
    #[inline(always)]
    pub fn moved_back(self, motion: &Motion) -> Self {
        self.moved_back_under(Self::empty(self.simd()), motion)
    }

    /// Does as `moved_back` does, for a set that goes on upwards with the positions `above`.
    #[inline(always)]
    pub fn moved_back_under(self, above: Self, motion: &Motion) -> Self {
        self.shifted(motion.down, motion.up, above) & Self::repeat(self.simd(), motion.valid_columns)
    }

    /// Takes `bits` from the number of every bit. What passes the left wall comes back in at the right of the row below.
    #[inline(always)]
    pub fn shifted_down(self, bits: Lanes) -> Self {
        self.shifted([0; 4], bits, Self::empty(self.simd())) & Self::full(self.simd())
    }

    /// The caller must clear the top four bits of each word.
    #[inline(always)]
    fn shifted(self, up: Lanes, down: Lanes, above: Self) -> Self {
        let (up, down) = (u64x4::simd_from(self.simd(), up), u64x4::simd_from(self.simd(), down));
        let whole_word = u64x4::splat(self.simd(), WORD_BITS.into());
        let mut shifted = self;
        for i in 0..N {
            let word_above = if i + 1 == N { above.words[0] } else { self.words[i + 1] };
            shifted.words[i] = (self.words[i] << up >> down) | (word_above << (whole_word - down));
            if i > 0 {
                shifted.words[i] |= self.words[i - 1] >> (whole_word - up);
            }
        }
        shifted
    }

    /// Returns these positions, and all that they can fall to through `free` ones.
    #[inline(always)]
    pub fn fallen(mut self, free: Self) -> Self {
        for i in (0..N).rev() {
            let mut passable = free.words[i];
            if i + 1 < N {
                self.words[i] |= (self.words[i + 1] << (WORD_BITS - ROW_BITS)) & passable;
            }
            // Each step doubles the length of a fall, so three steps cover the six rows of a word.
            for rows in [1, 2, 4] {
                self.words[i] |= (self.words[i] >> (rows * ROW_BITS)) & passable;
                passable &= passable >> (rows * ROW_BITS);
            }
        }
        self
    }
}

impl<S: Simd, const N: usize> BitOr for Positions<S, N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(mut self, other: Self) -> Self {
        for i in 0..N {
            self.words[i] |= other.words[i];
        }
        self
    }
}

impl<S: Simd, const N: usize> BitAnd for Positions<S, N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(mut self, other: Self) -> Self {
        for i in 0..N {
            self.words[i] &= other.words[i];
        }
        self
    }
}

impl<S: Simd, const N: usize> Sub for Positions<S, N> {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for i in 0..N {
            self.words[i] &= !other.words[i];
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use minoline_protocol::types::{Kind, Orientation};

    use super::*;

    /// An O that faces north has its centre in the bottom left corner.
    fn at<S: Simd>(simd: S, [x, y]: [i8; 2]) -> Positions<S, 2> {
        Positions::of(simd, Piece { kind: Kind::O, orientation: Orientation::North, x, y })
    }

    fn check_motions(simd: impl Simd) {
        for (from, offset, to) in [([3, 5], [0, 1], [3, 6]), ([3, 6], [2, -2], [5, 4]), ([3, 6], [-1, 0], [2, 6])] {
            let motion = Motion::by([offset; 4]);
            assert_eq!(at(simd, from).moved(&motion).words(), at(simd, to).words());
            assert_eq!(at(simd, to).moved_back(&motion).words(), at(simd, from).words());
        }
        for (from, offset) in [([0, 3], [-1, 0]), ([8, 5], [2, 1]), ([3, 0], [0, -1]), ([3, 11], [0, 1])] {
            assert!(at(simd, from).moved(&Motion::by([offset; 4])).is_empty());
        }

        let fallen = at(simd, [2, 11]).fallen(Positions::full(simd) - at(simd, [2, 1]));
        let column = (2..=11).fold(Positions::empty(simd), |all, y| all | at(simd, [2, y]));
        assert_eq!(fallen.words(), column.words());
        assert_eq!(at(simd, [0, 0]).turned(1).words()[0], [0, 1, 0, 0]);
    }

    #[test]
    fn positions_move_between_words_and_are_lost_at_the_edges_on_any_processor() {
        for level in [Level::baseline(), Level::new()] {
            dispatch!(level, simd => check_motions(simd));
        }
    }
}
