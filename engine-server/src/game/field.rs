//! Which cells are filled. Small and `Copy`, for searches.

use super::piece::Piece;
use super::plane::{FULL_ROW, Plane, ROW, ROWS_IN_WORD};

pub const WIDTH: i8 = 10;
pub const VISIBLE_ROWS: i8 = 20;
pub const ROWS: i8 = 40;

/// One word more than forty rows need, so that a piece at the top never reads past the end.
pub const WORDS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field(Plane<WORDS>);

/// The word that holds row `y`, and the row's first bit in it.
fn locate(y: i8) -> (usize, u32) {
    let y = y as usize;
    (y / ROWS_IN_WORD, (y % ROWS_IN_WORD) as u32 * ROW)
}

impl Field {
    pub const EMPTY: Self = Self(Plane::EMPTY);

    /// From rows of ten bits, the bottom row first and x = 0 in the lowest bit.
    pub fn from_rows(rows: impl IntoIterator<Item = u64>) -> Self {
        let mut field = Self::EMPTY;
        for (y, row) in (0..ROWS).zip(rows) {
            let (word, bit) = locate(y);
            field.0.0[word] |= row << bit;
        }
        field
    }

    /// The lowest `N` words.
    pub fn plane<const N: usize>(&self) -> Plane<N> {
        Plane(std::array::from_fn(|i| self.0.0[i]))
    }

    /// At least four rows from row `y` up, in the low bits.
    fn window(&self, y: i8) -> u64 {
        let (word, bit) = locate(y);
        self.0.0[word] >> bit | self.0.0[word + 1] << (6 * ROW - bit)
    }

    pub fn row(&self, y: i8) -> u64 {
        self.window(y) & FULL_ROW
    }

    /// Walls and the floor count as filled.
    pub fn is_filled(&self, x: i8, y: i8) -> bool {
        !(0..WIDTH).contains(&x) || !(0..ROWS).contains(&y) || self.row(y) >> x & 1 == 1
    }

    #[inline]
    pub fn fits(&self, piece: Piece) -> bool {
        let (shape, x, y) = (piece.shape(), piece.left(), piece.bottom());
        (0..=WIDTH - shape.width).contains(&x)
            && (0..=ROWS - shape.height).contains(&y)
            && self.window(y) & shape.mask << x == 0
    }

    /// Where a piece within the walls comes to rest if it falls straight down.
    pub fn landing(&self, mut piece: Piece) -> Piece {
        let (mask, from) = (piece.shape().mask << piece.left(), piece.bottom());
        let blocked_at = (0..from.min(self.height())).rfind(|&y| self.window(y) & mask != 0);
        piece.y -= from - blocked_at.map_or(0, |y| y + 1);
        piece
    }

    /// The number of rows up to the highest filled cell.
    pub fn height(&self) -> i8 {
        let words = &self.0.0;
        words
            .iter()
            .rposition(|&word| word != 0)
            .map_or(0, |i| (i * ROWS_IN_WORD) as i8 + (words[i].ilog2() / ROW) as i8 + 1)
    }

    pub fn column_heights(&self) -> [u8; WIDTH as usize] {
        let shadow = Self(self.0.shadow());
        std::array::from_fn(|x| (0..ROWS).take_while(|&y| shadow.row(y) >> x & 1 == 1).count() as u8)
    }

    /// Empty cells with a filled one somewhere above.
    pub fn holes(&self) -> u32 {
        (self.0.shadow() - self.0).count()
    }

    /// Fills the cells of a piece that is within the walls, and removes the rows that it
    /// completes. Returns those rows, one bit each.
    pub fn lock(&mut self, piece: Piece) -> u64 {
        let (mask, bottom) = (piece.shape().mask << piece.left(), piece.bottom());
        let (word, bit) = locate(bottom);
        self.0.0[word] |= mask << bit & ((1 << (6 * ROW)) - 1);
        self.0.0[word + 1] |= mask >> (6 * ROW - bit);
        let window = self.window(bottom);
        let is_full = |row: u32| u64::from(window >> (row * ROW) & FULL_ROW == FULL_ROW);
        let full = (0..4).fold(0, |full, row| full | is_full(row) << row) << bottom;
        if full != 0 {
            *self = Self::from_rows((0..self.height()).filter(|y| full >> y & 1 == 0).map(|y| self.row(y)));
        }
        full
    }
}
