//! Which cells are filled, without their letters. A field is small and `Copy`, so that searches can try moves on it.

use std::array;
use std::hash::{Hash, Hasher};

use super::bitboard::{Bitboard, FULL_ROW, FULL_WORD, ROW_BITS, WIDTH, WORD_BITS, locate_row};
use super::piece::Piece;

/// The usual field shows this many rows, and none shows more.
pub const VISIBLE_ROWS: i8 = 20;

/// Every field goes on above its visible rows, because pieces appear there and garbage pushes the stack there.
pub const ROWS: i8 = 40;

/// The part of a field that a player sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: i8,
    pub height: i8,
}

impl Size {
    pub const USUAL: Self = Self { width: WIDTH, height: VISIBLE_ROWS };
}

/// Forty rows need seven words. The eighth stays empty, so that `window` never reads past the end.
pub const FIELD_WORDS: usize = 8;

const MAX_PIECE_HEIGHT: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    /// The bits of a row beyond `width` stay zero.
    filled: Bitboard<FIELD_WORDS>,
    width: i8,
    /// This follows from the cells. It is kept because most questions about a piece above the stack need nothing else.
    height: i8,
}

/// The height is left out. The bot's levels draw their mistakes from this hash, so it decides the game that a seed gives.
impl Hash for Field {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.filled, self.width).hash(state);
    }
}

impl Field {
    /// This is the empty field of the usual width.
    pub const EMPTY: Self = Self::empty(WIDTH);

    #[inline]
    pub const fn empty(width: i8) -> Self {
        Self { filled: Bitboard::EMPTY, width, height: 0 }
    }

    /// Returns a field of the usual width. See `with_rows`.
    pub fn from_rows(rows: impl IntoIterator<Item = u64>) -> Self {
        Self::EMPTY.with_rows(rows)
    }

    /// Returns a field of this width that has just `rows`: a bit for each column, and the bottom row first.
    /// It ignores the rows that a field has no room for.
    pub fn with_rows(&self, rows: impl IntoIterator<Item = u64>) -> Self {
        let mut field = Self::empty(self.width);
        for (y, row) in rows.into_iter().take(ROWS as usize).enumerate() {
            let (word, first_bit) = locate_row(y as i8);
            field.filled.words[word] |= row << first_bit;
            if row != 0 {
                field.height = y as i8 + 1;
            }
        }
        field
    }

    #[inline]
    pub fn width(&self) -> i8 {
        self.width
    }

    /// Returns the bits of a row that is full.
    #[inline]
    pub fn full_row(&self) -> u64 {
        (1 << self.width) - 1
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.height == 0
    }

    /// Returns the filled cells of the lowest `N` words.
    pub fn bitboard<const N: usize>(&self) -> Bitboard<N> {
        Bitboard { words: array::from_fn(|i| self.filled.words[i]) }
    }

    /// Returns the bits of row `y`.
    #[inline]
    pub fn row(&self, y: i8) -> u64 {
        self.window(y) & FULL_ROW
    }

    /// Returns six rows as one word, with row `y` at the bottom. A shape's mask can be laid right over it.
    #[inline]
    fn window(&self, y: i8) -> u64 {
        let (word, first_bit) = locate_row(y);
        let lower = self.filled.words[word] >> first_bit;
        let upper = self.filled.words[word + 1] << (WORD_BITS - first_bit);
        lower | upper
    }

    /// All that lies outside the field counts as filled.
    #[inline]
    pub fn is_filled(&self, x: i8, y: i8) -> bool {
        let is_inside = (0..self.width).contains(&x) && (0..ROWS).contains(&y);
        !is_inside || self.row(y) & (1 << x) != 0
    }

    /// Whether a piece lies inside the field and covers no filled cell.
    #[inline(always)]
    pub fn fits(&self, piece: Piece) -> bool {
        let shape = piece.shape();
        let left = piece.left();
        let bottom = piece.bottom();
        let is_inside = (0..=self.width - shape.width).contains(&left) && (0..=ROWS - shape.height).contains(&bottom);
        is_inside && (bottom >= self.height || self.window(bottom) & (shape.mask << left) == 0)
    }

    /// Returns where a piece that is between the walls comes to rest if it falls straight down.
    #[inline]
    pub fn landing(&self, piece: Piece) -> Piece {
        let mask = piece.shape().mask << piece.left();
        // Nothing can stop the piece above the stack, so the search starts on top of that.
        let mut bottom = piece.bottom().min(self.height());
        while bottom > 0 && self.window(bottom - 1) & mask == 0 {
            bottom -= 1;
        }
        piece.moved(0, bottom - piece.bottom())
    }

    /// Whether a straight drop from above the stack takes a piece to where it rests.
    pub fn is_open_above(&self, piece: Piece) -> bool {
        self.landing(piece.moved(0, self.height())) == piece
    }

    /// Returns the number of rows up to the highest filled cell.
    #[inline]
    pub fn height(&self) -> i8 {
        self.height
    }

    pub fn column_heights(&self) -> Vec<u8> {
        let mut heights = vec![0; self.width as usize];
        for y in 0..self.height() {
            let row = self.row(y);
            for (x, height) in heights.iter_mut().enumerate() {
                if row & (1 << x) != 0 {
                    *height = y as u8 + 1;
                }
            }
        }
        heights
    }

    /// Counts the empty cells that have a filled one somewhere above them.
    #[inline]
    pub fn holes(&self) -> u32 {
        (self.filled.filled_downwards() - self.filled).count()
    }

    /// Fills the cells of a piece that is inside the field, and removes the rows that it completes.
    /// In the result, bit y is set if row y was removed.
    #[inline(always)]
    pub fn lock(&mut self, piece: Piece) -> u64 {
        let mask = piece.shape().mask << piece.left();
        let bottom = piece.bottom();

        // The piece may reach from one word into the next.
        let (word, first_bit) = locate_row(bottom);
        self.filled.words[word] |= (mask << first_bit) & FULL_WORD;
        self.filled.words[word + 1] |= mask >> (WORD_BITS - first_bit);
        self.height = self.height.max(piece.top() + 1);

        let window = self.window(bottom);
        let mut full_rows = 0;
        for row in 0..MAX_PIECE_HEIGHT {
            if (window >> (row * ROW_BITS)) & FULL_ROW == self.full_row() {
                full_rows |= 1 << row;
            }
        }
        full_rows <<= bottom;

        if full_rows != 0 {
            self.remove_rows(full_rows);
        }
        full_rows
    }

    /// Whether a piece that is inside the field would complete a row.
    #[inline]
    pub fn is_cleared_by(&self, piece: Piece) -> bool {
        let mut after = *self;
        after.lock(piece) != 0
    }

    fn remove_rows(&mut self, removed: u64) {
        let kept = (0..self.height()).filter(|y| removed & (1 << y) == 0);
        *self = self.with_rows(kept.map(|y| self.row(y)));
    }
}
